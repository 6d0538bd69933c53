import shlex
from copy import deepcopy

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chunkstudio.annotation.suspects import finding
from chunkstudio.annotation.suspects.queue import Decision
from chunkstudio.corpus.layer import Status
from chunkstudio.formats.tables.records import read_records
from chunkstudio.noise.registry import apply_noise
from chunkstudio.project.editing.layers import remove_layer, rename_layer
from chunkstudio.project.editing.marking import set_status
from tests.gui.driver import LEFT
from tests.support import bracketed


def find_errors(user):
    user.press("Ctrl+R")
    user.wait()
    return user.workspace.suspects.page


def labels_at(user, suggestion):
    labels = user.studio.current.column(suggestion.layer)
    return tuple(labels.strings(suggestion.start, suggestion.stop))


def offered(page):
    return [(each.words, each.given) for each in page.review.queue.as_found.suggestions]


@pytest.fixture(scope="module")
def first_beliefs():
    """Every page begins with the same search, so its models are trained once."""
    form, formed = finding.form_beliefs, {}

    def form_once(corpus, layer, encoder, progress):
        if (key := (corpus, layer, encoder)) not in formed:
            formed[key] = form(*key, progress)
        return deepcopy(formed[key])

    return form_once


@pytest.fixture
def page(user, news, first_beliefs):
    user.studio.add_corpus(apply_noise(news, "annotator", 5, 1).corpus.renamed("doubtful"))
    user.go_to("Annotate", "Suspects")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(finding, "form_beliefs", first_beliefs)
        return find_errors(user)


def test_one_click_gives_a_queue_on_the_sample(user):
    workspace = user.go_to("Annotate", "Suspects")
    assert "Click Find errors" in workspace.suspects.empty.text()
    user.click("Find errors")
    user.wait()
    assert workspace.suspects.page.title.text().startswith("1 of ")
    assert "A model that never saw this sentence" in workspace.suspects.page.reason.text()
    assert workspace.error_rate.text().startswith("Not known until")


def test_one_key_accepts_rejects_or_skips(user, page):
    queue = page.review.queue
    user.press("A", "R", "S")
    assert labels_at(user, queue[0]) == queue[0].suggested
    assert [labels_at(user, queue[place]) for place in (1, 2)] == [queue[1].given, queue[2].given]
    assert [page.table.text_at(row, 2) for row in range(3)] == ["accepted", "rejected", ""]
    assert page.title.text().startswith("4 of ")
    assert "1 accepted or applied\n1 rejected" in user.workspace.suspects.tally.text()


def test_undo_reopens_a_suggestion_and_goes_back_to_it(user, page):
    before = user.studio.current
    user.press("A", "S", "Ctrl+Z")
    assert user.studio.current == before
    assert (page.review.place, page.review.queue.decision(0)) == (0, Decision.OPEN)


def test_undo_takes_back_a_rejection_and_not_the_edit_before_it(user, page):
    queue, rejected = page.review.queue, offered(page)[1]
    user.press("A", "R", "Ctrl+Z")
    assert user.notice == "Undone: Reject a suggestion"
    assert [queue.decision(0), queue.decision(1)] == [Decision.ACCEPTED, Decision.OPEN]
    assert page.review.place == 1
    user.press("Ctrl+Y")
    assert queue.decision(1) == Decision.REJECTED
    user.press("Ctrl+Z")
    assert rejected in offered(find_errors(user))


def test_forgotten_rejections_open_at_once(user, page):
    user.press("R")
    with user.pressing("Yes"):
        user.menu("Annotate", "Suspects", "Forget all rejections")
    assert "0 rejected" in user.workspace.suspects.tally.text()


def test_a_decision_can_be_changed(user, page):
    before, first = user.studio.current, offered(page)[0]
    user.press("A", "B", "R")
    assert (user.studio.current, page.review.queue.decision(0)) == (before, Decision.REJECTED)
    user.click_cell(page.table, 0)
    user.press("A", "Ctrl+Z")
    assert page.review.queue.decision(0) == Decision.REJECTED
    user.press("Ctrl+Z", "Ctrl+Z")
    assert first in offered(find_errors(user))


def test_the_user_edits_in_place(user, page):
    first = page.review.queue[0]
    user.press("L")
    user.type("MINE")
    user.press("Return")
    assert labels_at(user, first) == ("B-MINE", *["I-MINE"] * (len(first.words) - 1))
    assert page.title.text().endswith("edited")
    user.press("A")
    assert "lapsed" in user.notice
    user.press("Space")
    assert page.review.place == 1


def test_accepting_hits_the_right_words_after_an_edit_shifts_them(user, page):
    queue = page.review.queue
    early, late = sorted((0, 1), key=lambda place: queue[place].start)
    old = queue[late]
    user.click_cell(page.table, early)
    user.press("Home", "J")
    user.click_cell(page.table, late)
    user.press("A")
    assert queue[late].start == old.start - 1
    assert labels_at(user, queue[late]) == old.suggested


def test_a_rejected_suggestion_stays_away_after_edits_and_a_restart(user, page, launch, tmp_path):
    first, second = offered(page)[:2]
    user.press("R", "B", "Home", "Ctrl+Backspace")
    with user.choosing_file(tmp_path / "work"):
        user.press("Ctrl+S")
    path = user.studio.project.path
    user.window.close()
    user = launch()
    user.open_file(path)
    user.choose(user.go_to("Annotate", "Suspects").corpus, "doubtful")
    again = offered(find_errors(user))
    assert first not in again
    assert second in again
    with user.pressing("Yes"):
        user.menu("Annotate", "Suspects", "Forget all rejections")
    assert first in offered(find_errors(user))


def test_each_corpus_and_layer_keeps_its_queue_through_renaming(user, page):
    workspace, chunks = user.workspace, page.review
    user.choose(workspace.layer, "pos")
    assert workspace.suspects.empty.isVisible()
    tag = find_errors(user).review.queue[0]
    user.press("A")
    assert labels_at(user, tag) == tag.suggested
    user.studio.project.rename_corpus("doubtful", "checked")
    user.choose(workspace.layer, "chunk")
    user.press("A")
    assert page.review is chunks
    assert labels_at(user, chunks.queue[0]) == chunks.queue[0].suggested
    user.studio.project.remove_corpus("checked")
    assert workspace.suspects.empty.isVisible()


def test_a_third_layer_is_reviewed_and_edited_and_may_be_renamed_or_removed(user, news):
    corpus = news.select(range(100))
    corpus = corpus.with_labels(
        "ner", apply_noise(corpus, "annotator", 5, 1).corpus.labels("chunk")
    )
    studio = user.studio
    studio.set_layer(name := studio.add_corpus(corpus), "ner")
    workspace = user.go_to("Annotate", "Suspects")
    page = find_errors(user)
    review = page.review
    assert [tier.shown_layer.name for tier in page.view.tiers] == ["ner", "ner"]
    user.press("A", "L")
    user.type("MINE")
    user.press("Return")
    assert labels_at(user, review.queue[1])[0] == "B-MINE"
    assert (page.title.text().endswith("edited"), studio.current) == (True, corpus)
    studio.project.apply(name, rename_layer(studio.current, "ner", "names"))
    user.press("S", "A")
    assert labels_at(user, review.queue[2]) == review.queue[2].suggested
    studio.project.apply(name, remove_layer(studio.current, "names"))
    assert (workspace.layer.name, workspace.suspects.empty.isVisible()) == ("chunk", True)
    user.press("Ctrl+Z")
    user.choose(workspace.layer, "names")
    assert (page.review, review.place) == (review, 3)
    assert "2 accepted" in workspace.suspects.tally.text()


def test_the_layer_chosen_here_is_in_hand_in_noise_and_after_reopening(user, launch, tmp_path):
    user.choose(user.go_to("Annotate", "Suspects").layer, "pos")
    with user.choosing_file(tmp_path / "work"):
        user.press("Ctrl+S")
    path = user.studio.project.path
    user.window.close()
    user = launch()
    user.open_file(path)
    assert (
        user.go_to("Annotate", "Suspects").layer.name
        == user.go_to("Noise").fields.layer.name
        == "pos"
    )


def test_the_exported_list_is_what_the_command_writes(user, page, command, tmp_path, monkeypatch):
    with user.choosing_file(tmp_path / "list.csv"):
        user.click("Export the list…")
    user.wait()
    user.press("Ctrl+Shift+C")
    user.wait()
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(QApplication.clipboard().text())[1:]).code == 0
    assert len(read_records("list.csv", ["suggestion"])) > 100
    assert (tmp_path / "list.csv").read_bytes() == (tmp_path / "review.csv").read_bytes()


def test_corpora_that_cannot_be_reviewed_say_why(user):
    workspace = user.go_to("Annotate", "Suspects")
    user.press("A")
    assert "no suggestion on screen" in user.notice
    user.studio.add_corpus(bracketed("[NP It/PRP] rains/VBZ"))
    find_errors(user)
    assert "needs at least 5" in user.notice
    user.studio.add_corpus(bracketed(*["a/X b/X"] * 5))
    find_errors(user)
    assert workspace.suspects.empty.text() == "No label is left to doubt."


def test_the_highlight_is_on_the_suggestion_that_is_shown(user, page):
    table = page.table

    def shown_and_highlighted():
        return [page.review.place, *(row.row() for row in table.selectionModel().selectedRows())]

    lowest = table.rowAt(table.viewport().height() - table.rowHeight(0))
    assert lowest > 0
    user.click_cell(table, lowest)
    assert shown_and_highlighted() == [lowest, lowest]
    point = table.visualRect(table.currentIndex()).center()
    QTest.mouseClick(table.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, point)
    assert shown_and_highlighted() == [lowest, lowest]
    user.press("A", "Ctrl+Z", "S")
    assert shown_and_highlighted() == [lowest + 1, lowest + 1]


@pytest.mark.parametrize(("listing", "key"), [("By phrase", "A"), ("By change", "R")])
def test_one_key_decides_a_group_outside_checked_sentences(user, news, listing, key):
    labels = [[x.replace("NP", "VP") for x in row] for row in news.labels("chunk")]
    spoiled = [
        [
            bad if word == "it" and number % 3 == 0 else good
            for word, good, bad in zip(*rows, strict=True)
        ]
        for number, rows in enumerate(
            zip((x.words for x in news), news.labels("chunk"), labels, strict=True)
        )
    ]
    user.studio.add_corpus(news.with_labels("chunk", spoiled).renamed("doubtful"))
    user.go_to("Annotate", "Suspects")
    page = find_errors(user)
    user.choose(page.grouping, listing)
    queue, first = page.review.queue, page.review.suggestion
    alike = (lambda x: x.change) if listing == "By change" else (lambda x: (x.phrase, x.change))
    group = [place for place in range(len(queue)) if alike(queue[place]) == alike(first)]
    assert len(group) == int(page.table.text_at(0, 2)) > 1
    spared = user.studio.current.sentence_of(queue[group[-1]].start)
    user.studio.project.apply(
        "doubtful", set_status(user.studio.current, "chunk", [spared], Status.CHECKED)
    )
    user.press(f"Shift+{key}")
    decided = Decision.ACCEPTED if key == "A" else Decision.REJECTED
    for place in group:
        is_spared = user.studio.current.sentence_of(queue[place].start) == spared
        assert queue.decision(place) == (Decision.OPEN if is_spared else decided)
    assert page.table.currentIndex().row() == 1
    user.press("Ctrl+Z")
    assert queue.count(Decision.OPEN) == len(queue)


def test_reopening_lists_the_suspects_again_as_they_were_grouped(user, page, launch):
    user.choose("List", "By change")
    user.window.close()
    user = launch()
    page = user.workspace.suspects.page
    user.wait_until(lambda: page.review)
    assert (page.isVisible(), page.table.header[0]) == (True, "Words")
