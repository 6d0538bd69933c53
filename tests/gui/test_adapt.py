import shlex

import pytest
from PySide6.QtWidgets import QDialog

from chunkstudio.adaptation.tagset import TagInfo
from chunkstudio.gui.adapt.tag_picker import TagPicker
from chunkstudio.models.ensemble.model import Taggers
from chunkstudio.project.adaptation import AdaptationStore
from chunkstudio.project.command_line import command_text
from chunkstudio.project.project import Project
from tests.support import bracketed


@pytest.fixture(scope="module", autouse=True)
def taggers_trained_once():
    fit, trained = Taggers.fit, {}

    def fit_once(training, progress):
        if training.corpus not in trained:
            trained[training.corpus] = fit(training, progress)
        return trained[training.corpus]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Taggers, "fit", fit_once)
        yield


def start(user):
    user.go_to("Adapt")
    user.click("Start")
    user.wait()
    return user.workspace


@pytest.fixture
def screen(user):
    return start(user)


def reply(user, text):
    user.type(text)
    user.press("Return")
    user.wait()


def ask_about(user, word):
    user.press("Ctrl+F")
    reply(user, word)


def test_an_answer_by_keyboard_changes_the_tags_and_grows_the_curve(user, screen):
    page = screen.questions
    while (word := page.word) not in ("uh", "um"):
        user.press("Alt+Right")
    assert page.uses.text_at(0, 1).lower() == word
    assert page.uses.text_at(0, 3) != "UH"
    reply(user, "uh")
    tagged = page.effects.view.corpus
    assert set(tagged.pos.take(tagged.words.where(lambda w: w == word)).strings()) == {"UH"}
    assert page.effects.changes.text().startswith("Tags changed")
    shown = page.effects.view.selection
    assert tagged[shown.sentence].words[shown.cursor].lower() == word
    before, after = page.effects.plot.figure.curves[0].points
    assert after.y > before.y
    assert page.word != word
    user.press("Alt+Left")
    assert (page.word, page.uses.text_at(0, 3)) == (word, "UH")


def test_tags_are_picked_by_number_description_arrows_and_mouse(user, screen):
    picker, word = screen.questions.picker, screen.questions.word
    first, second, third = (picker.list.text_at(row, 1) for row in range(3))
    user.type("2interj ")
    user.press("Down", "Space")
    user.click_cell(picker.list, 2, 1)
    user.press("Return")
    assert screen.runner.loop.answers == {word: (second, "UH", first, third)}


def test_a_morphological_tag_is_found_by_any_of_its_parts(qtbot):
    qtbot.addWidget(picker := TagPicker())
    tags = ("NOUN|Case=Gen", "NOUN|Case=Nom", "AGENT", "GEN")
    picker.offer([TagInfo(tag, "", ()) for tag in tags])
    qtbot.keyClicks(picker.field, "gen case=n")
    assert picker.answer() == ["GEN", "NOUN|Case=Nom"]


def test_skip_go_back_change_and_withdraw(user, screen):
    page, loop, first = screen.questions, screen.runner.loop, screen.questions.word
    reply(user, "nn")
    second = page.word
    user.press("Alt+Right")
    third = page.word
    user.press("Alt+Left", "Alt+Left")
    user.press("Alt+Right")
    assert page.word == second
    user.press("Alt+Left")
    assert page.picker.field.text() == "NN "
    reply(user, "uh rb")
    assert screen.runner.adaptation.store.replies == {first: ("UH", "RB"), second: ()}
    assert page.word == third
    user.click_cell(screen.answers.table, 1)
    user.press("Alt+Delete")
    user.wait()
    assert loop.outcome.tags == loop.adapter.baseline
    user.click("Undo")
    assert loop.answers == {first: ("UH", "RB")}


def test_bad_answers_get_a_message_and_the_question_stays(user, screen):
    page, word = screen.questions, screen.questions.word
    user.press("Return")
    assert page.problem.text() == "An answer needs at least one tag."
    reply(user, "nnx")
    assert "nnx is not a tag of the source corpus. Did you mean NN" in page.problem.text()
    assert (page.word, page.problem.isVisible(), screen.runner.loop.answers) == (word, True, {})
    ask_about(user, "<b>zebra")
    assert user.notice == "Sample dialogue does not have the word '<b>zebra'."


def test_closing_in_the_middle_loses_no_answer(launch):
    user = launch()
    screen = start(user)
    reply(user, "uh")
    user.type("uh")
    user.press("Return")
    answers, waiting = screen.runner.loop.answers, screen.questions.word
    user.window.close()
    screen = start(launch())
    assert (screen.runner.loop.outcome.answers, screen.questions.word) == (answers, waiting)
    assert [point.x for point in screen.questions.effects.plot.figure.curves[0].points] == [0, 1, 2]


def test_answers_leave_and_return_as_a_lexicon(user, screen, tmp_path):
    ask_about(user, "Well")
    reply(user, "uh rb")
    with user.choosing_file(tmp_path / "words.tsv"):
        user.menu("Adapt", "Export answers")
    assert (tmp_path / "words.tsv").read_text() == "word\ttags\nwell\tUH RB\n"
    user.menu("Adapt", "Withdraw all answers")
    assert screen.runner.loop.answers == {}
    with user.choosing_file(tmp_path / "words.tsv"):
        user.menu("Adapt", "Import answers")
    user.wait()
    assert screen.runner.loop.outcome.answers == {"well": ("UH", "RB")}


def test_tagsets_that_differ_are_named_and_can_be_mapped(user):
    user.studio.add_corpus(bracketed("the/DT dog/NOUN ./.", name="other tags"))
    screen = user.go_to("Adapt")
    user.choose(screen.fields.test, "other tags")
    start(user)
    assert "The tagsets do not match" in user.notice
    user.click("Tag map")
    dialog = user.front
    assert isinstance(dialog, QDialog)
    user.type("NOPE")
    user.click("Save")
    assert dialog.problem.text() == "NOPE is not a tag of Sample train."
    user.click_cell(dialog.table, 0, 1)
    dialog.table.setFocus()
    user.type("NN")
    user.click("Save")
    start(user)
    assert screen.runner.loop.adapter.test.pos.strings() == ["DT", "NN", "."]


def test_a_spelling_is_tagged_as_its_usual_form(user, screen):
    ask_about(user, "uh")
    reply(user, "uh")
    user.click("Spellings")
    user.type("um")
    user.press("Tab")
    user.type("uh")
    user.click("Save")
    user.wait()
    user.menu("Adapt", "Keep tagged text as corpus")
    user.wait()
    kept = user.studio.project.corpora["Sample dialogue tagged"]
    assert set(kept.pos.take(kept.words.where(lambda word: word == "um")).strings()) == {"UH"}


def test_a_target_with_nothing_to_ask_says_so(user):
    user.studio.add_corpus(bracketed("The/X company/X said/X ./X").without_layer("pos"))
    screen = start(user)
    assert screen.questions.reason.text().startswith("There is nothing to ask about typed")
    user.click_tab("Agreement")
    user.click("Run")
    assert "needs a test set" in user.notice


def test_one_click_simulates_and_the_command_repeats_it(user, command, tmp_path, monkeypatch):
    screen = user.go_to("Adapt")
    user.click_tab("Simulated user")
    user.fill("Numbers of answers", "0, 10")
    user.click("Simulate")
    user.wait()
    assert screen.simulation.plot.figure.x_label == "Answers by a simulated user"
    with user.choosing_file(tmp_path / "window.csv"):
        user.menu("Adapt", "Export results as CSV")
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(command_text(screen.command_line()))[1:]).code == 0
    assert (tmp_path / "answers.csv").read_text() == (tmp_path / "window.csv").read_text()


def test_agreement_shows_what_was_selected(user):
    page = user.go_to("Adapt").agreement
    user.click_tab("Agreement")
    user.click("maxent")
    user.click("svm")
    user.click("Run")
    user.wait()
    user.click_cell(page.table, 1)
    shown = page.view.corpus.select(page.view.sentences)
    assert shown.token_count == page.rows[1].tokens_added > 0
    assert len(page.plot.figure.curves[0].points) == 10


def test_another_project_has_no_answers_and_no_offer_to_bring_them_back(user, screen, news):
    reply(user, "nn")
    user.menu("Adapt", "Withdraw all answers")
    assert user.notice == "No answers are left."
    user.studio.replace_project(Project.create([news]))
    assert (user.window.banner.notice, screen.questions.placeholder.isVisible()) == (None, True)


def test_choices_alone_are_not_work_to_keep(user, screen):
    assert AdaptationStore(user.studio.project).choices
    assert not user.studio.project.has_work
    reply(user, "nn")
    assert user.studio.project.has_work
