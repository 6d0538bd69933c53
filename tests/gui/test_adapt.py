import csv
import shlex

import pytest
from PySide6.QtWidgets import QDialog

from chunkstudio.adaptation.answers import Use, Uses
from chunkstudio.adaptation.tagset import TagInfo
from chunkstudio.gui.adapt.tag_picker import TagPicker
from chunkstudio.models.ensemble.members import Taggers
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


def keys(screen):
    rows = screen.questions.picker.list.rows
    return {key.text: tag.text for key, tag, _ in rows if key.text}


def ask_about(user, word):
    user.press("Ctrl+F")
    reply(user, word)


def test_an_answer_by_keyboard_changes_the_tags_and_grows_the_curve(user, screen):
    page = screen.questions
    while (word := page.word) not in ("uh", "um"):
        user.press("Alt+Right")
    assert page.uses.text_at(0, 1).lower() == word
    assert page.uses.text_at(0, 2) != "UH"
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
    assert (page.word, page.uses.text_at(0, 2)) == (word, "UH •")


def test_tags_are_picked_by_key_description_arrows_and_mouse(user, screen):
    picker, word, keyed = screen.questions.picker, screen.questions.word, keys(screen)["2"]
    first, _, third = (picker.list.text_at(row, 1) for row in range(3))
    user.type("2interj ")
    user.press("Down", "Space")
    user.click_cell(picker.list, 2, 1)
    user.press("Return")
    assert screen.runner.loop.answers == {word: tuple(dict.fromkeys((keyed, "UH", first, third)))}


def test_a_key_gives_one_tag_for_every_word_until_it_is_given_another(user, screen):
    first = keys(screen)
    for word in ("uh", "the", "you"):
        ask_about(user, word)
        assert keys(screen) == first
        reply(user, "1")
    assert set(screen.runner.loop.answers.values()) == {(first["1"],)}
    user.type("interj")
    user.press("Alt+1", "Space")
    assert keys(screen) == first | {"1": "UH"}


def test_a_use_is_fixed_by_keyboard_and_the_question_stays(user, screen):
    page, loop = screen.questions, screen.runner.loop
    ask_about(user, "the")
    user.press("Alt+Down", "Down")
    token = page.uses.token
    assert (page.task.text(), token) == ("This use", loop.prompt.profile.lines[1].token)
    reply(user, "1uh")
    assert page.problem.text().startswith("One use has one tag")
    user.press("Ctrl+A")
    reply(user, "uh")
    assert (page.word, page.uses.token, page.uses.text_at(1, 2)) == ("the", token, "UH ✓")
    assert "[the]" in screen.answers.table.text_at(0, 0)
    user.press("Escape")
    reply(user, "dt")
    user.click_cell(screen.answers.table, 1)
    assert page.uses.token == token
    user.press("Alt+Delete")
    assert loop.answers == {"the": ("DT",)}


def test_enter_alone_passes_doubtful_uses(user, screen):
    page, loop = screen.questions, screen.runner.loop
    while not isinstance(topic := loop.topic, Uses):
        user.press("Alt+Right")
    assert page.uses.token is not None
    user.press("Return")
    assert (screen.answers.table.text_at(0, 1), loop.topic != topic) == ("passed", True)


def test_any_use_opens_in_its_context(user, screen):
    ask_about(user, "uh")
    user.click_cell(screen.questions.uses, 2)
    user.press("Ctrl+Return")
    view, shown = user.front.view, user.front.view.selection
    assert view.corpus.bounds(shown.sentence)[0] + shown.cursor == screen.questions.uses.token
    assert not view.token_box(shown.sentence - 1, 0).isEmpty()
    user.press("Escape")
    assert user.front is user.window


def test_a_pattern_is_previewed_and_given_a_tag_that_the_source_lacks(user, screen):
    page = screen.questions
    ask_about(user, "u[hm]")
    assert page.reason.text().startswith("It fits 2 words")
    assert {page.uses.text_at(row, 1).lower() for row in range(10)} == {"uh", "um"}
    reply(user, "hesit")
    assert "To add it, write new:hesit" in page.problem.text()
    user.press("Down", "Return")
    ask_about(user, "oh")
    reply(user, "hes")
    tagged = page.effects.view.corpus
    for word in ("uh", "um", "oh"):
        assert set(tagged.pos.take(tagged.words.where(word.__eq__)).strings()) == {"HESIT"}


def test_answers_undo_and_redo_and_the_curve_follows_and_exports(user, screen, tmp_path):
    page = screen.questions
    for word in ("uh", "um"):
        ask_about(user, word)
        reply(user, "uh")
    whole = page.effects.plot.figure.curves[0].points
    user.press("Ctrl+Z")
    user.wait()
    assert (user.notice, page.word) == ("Undone: Tag um UH", "um")
    assert page.effects.plot.figure.curves[0].points == whole[:2]
    user.press("Ctrl+Shift+Z")
    user.wait()
    with user.choosing_file(tmp_path / "curve.csv"):
        user.menu("Adapt", "Export results as CSV")
    rows = list(csv.DictReader((tmp_path / "curve.csv").read_text().splitlines()))
    assert [row["About"] for row in rows] == ["", "uh", "um"]
    assert [float(row["ensemble"]) for row in rows] == pytest.approx([x.y for x in whole], abs=0.01)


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
    user.press("Alt+Left", "Alt+Left")
    user.press("Alt+Right")
    assert page.word == second
    user.press("Alt+Left")
    assert page.picker.field.text() == "NN "
    reply(user, "uh rb")
    assert screen.runner.adaptation.store.replies == {first: ("UH", "RB"), second: ()}
    assert page.word not in (first, second)
    user.click_cell(screen.answers.table, 1)
    user.press("Alt+Delete")
    user.wait()
    assert loop.update.outcome.tags == loop.adapter.baseline
    user.menu("Edit", f"Undo: Withdraw the answer for {first}")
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
    answers = screen.runner.loop.answers
    user.window.close()
    user = launch()
    screen = user.workspace
    user.wait_until(lambda: screen.runner.loop)
    user.wait()
    assert screen.runner.loop.update.outcome.answers == answers
    assert screen.questions.word not in answers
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
    assert screen.runner.loop.update.outcome.answers == {"well": ("UH", "RB")}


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
    for strategy in ("words", "frequent", "suffix+trigrams"):
        user.click(strategy)
    user.fill("Seeds", 2)
    user.fill("Wrong answers", "20")
    user.choose("Test against", "suffix")
    user.click("Simulate")
    user.wait()
    assert screen.simulation.plot.figure.x_label == "Answers by a simulated user"
    assert screen.simulation.plot.figure.curves[0].points[-1].spread > 0
    assert screen.simulation.table.header[-1] == "p"
    with user.choosing_file(tmp_path / "window.csv"):
        user.menu("Adapt", "Export results as CSV")
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(command_text(screen.command_line()))[1:]).code == 0
    assert (tmp_path / "answers.csv").read_text() == (tmp_path / "window.csv").read_text()

    whole = screen.simulation.rows
    user.click("Simulate")
    user.wait_until(lambda: screen.simulation.rows != whole)
    user.studio.jobs.cancel_all()
    assert screen.simulation.rows == whole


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


def test_another_project_has_no_answers(user, screen, news):
    reply(user, "nn")
    user.menu("Adapt", "Withdraw all answers")
    assert user.notice == "No answers are left. Undo takes it back."
    user.studio.replace_project(Project.create([news]))
    assert (user.window.banner.notice, screen.questions.placeholder.isVisible()) == (None, True)


def test_choices_alone_are_not_work_to_keep(user, screen):
    assert AdaptationStore(user.studio.project).choices
    assert not user.studio.project.has_work
    reply(user, "nn")
    assert user.studio.project.has_work


def test_an_encoder_adds_a_tagger_and_goes_into_the_command(user, tiny_encoder):
    screen = user.go_to("Adapt")
    screen.fields.encoder.pick(str(tiny_encoder))
    start(user)
    assert "encoder:" in screen.questions.opinions.text()
    assert str(tiny_encoder) in screen.command_line()


def test_a_use_that_the_target_lacks_can_be_changed_and_withdrawn(user, screen, tmp_path):
    (path := tmp_path / "list.csv").write_text("word,tags,applies_to,before\nlike,UH,use,zebras\n")
    with user.choosing_file(path):
        user.menu("Adapt", "Import answers")
    user.wait()
    user.click_cell(screen.answers.table, 0)
    assert [screen.questions.uses.text_at(0, n) for n in range(3)] == ["zebras", "like", "UH ✓"]
    reply(user, "vb")
    assert screen.runner.loop.answers == {Use("zebras", "like", ""): ("VB",)}
    user.press("Alt+Delete")
    assert screen.runner.loop.answers == {}


def test_looking_at_a_use_loses_nothing_that_was_typed(user, screen):
    ask_about(user, "like")
    user.type("in ")
    user.click_cell(screen.questions.uses, 1)
    user.click("Context")
    user.press("Escape")
    user.type("vb")
    user.press("Escape", "Return")
    assert screen.runner.loop.answers == {"like": ("IN", "VB")}


def test_a_hidden_question_takes_no_keys_and_an_old_error_goes(user, screen):
    user.click_tab("Simulated user")
    user.press("Alt+Right")
    assert screen.runner.adaptation.store.replies == {}
    ask_about(user, "zebra")
    assert user.notice
    user.press("Ctrl+A")
    reply(user, "uh")
    assert (screen.tabs.currentWidget(), user.notice) == (screen.questions, "")


def test_a_chunker_reads_a_new_tag_as_one_that_it_knows(user, screen):
    ask_about(user, "uh")
    reply(user, "new:FILLER")
    for _ in range(2):
        user.go_to("Adapt")
        user.menu("Adapt", "Label spans of tagged text")
        user.wait()
        assert user.front.training.currentText() == "Sample train: chunk"
        user.choose("Read FILLER as", "UH")
        user.click("Label")
        user.wait()
    chunked = user.studio.current
    fillers = chunked.pos.where("FILLER".__eq__)
    assert fillers.any()
    assert "B-NP" not in chunked.chunks.take(fillers).strings()
