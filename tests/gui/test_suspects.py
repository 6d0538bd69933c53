import shlex

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chunkstudio.annotation.suspects.queue import Decision
from chunkstudio.formats.tables.records import read_records
from chunkstudio.noise.registry import apply_noise
from chunkstudio.project.editing.layers import remove_layer, rename_layer
from tests.gui.driver import LEFT
from tests.support import bracketed


def find_errors(user):
    user.press("Ctrl+R")
    user.wait()
    return user.workspace.page


def labels_at(user, suggestion):
    labels = user.studio.current.column(suggestion.layer)
    return tuple(labels.strings(suggestion.start, suggestion.stop))


def offered(page):
    return [(each.words, each.given) for each in page.review.queue.as_found.suggestions]


@pytest.fixture
def page(user, news):
    user.studio.add_corpus(apply_noise(news, "annotator", 5, 1).corpus.renamed("doubtful"))
    user.go_to("Review")
    return find_errors(user)


def test_one_click_gives_a_queue_on_the_sample(user):
    workspace = user.go_to("Review")
    assert "Click Find errors" in workspace.empty.text()
    user.click("Find errors")
    user.wait()
    assert workspace.page.title.text().startswith("1 of ")
    assert "A model that never saw this sentence" in workspace.page.reason.text()
    assert "% of labels" in workspace.error_rate.text()


def test_one_key_accepts_rejects_or_skips(user, page):
    queue = page.review.queue
    user.press("A", "R", "S")
    assert labels_at(user, queue[0]) == queue[0].suggested
    assert [labels_at(user, queue[place]) for place in (1, 2)] == [queue[1].given, queue[2].given]
    assert [page.table.text_at(row, 2) for row in range(3)] == ["accepted", "rejected", ""]
    assert page.title.text().startswith("4 of ")
    assert "1 accepted\n1 rejected" in user.workspace.tally.text()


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
    user.menu("Review", "Forget all rejections")
    assert "0 rejected" in user.workspace.tally.text()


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
    user.choose(user.go_to("Review").corpus, "doubtful")
    again = offered(find_errors(user))
    assert first not in again
    assert second in again
    user.menu("Review", "Forget all rejections")
    assert first in offered(find_errors(user))


def test_each_corpus_and_layer_keeps_its_queue_through_renaming(user, page):
    workspace, chunks = user.workspace, page.review
    user.choose(workspace.layer, "pos")
    assert workspace.empty.isVisible()
    tag = find_errors(user).review.queue[0]
    user.press("A")
    assert labels_at(user, tag) == tag.suggested
    user.studio.project.rename_corpus("doubtful", "checked")
    user.choose(workspace.layer, "chunk")
    user.press("A")
    assert page.review is chunks
    assert labels_at(user, chunks.queue[0]) == chunks.queue[0].suggested
    user.studio.project.remove_corpus("checked")
    assert workspace.empty.isVisible()


def test_a_third_layer_is_reviewed_and_edited_and_may_be_renamed_or_removed(user, news):
    corpus = news.select(range(100))
    corpus = corpus.with_labels(
        "ner", apply_noise(corpus, "annotator", 5, 1).corpus.labels("chunk")
    )
    studio = user.studio
    studio.set_layer(name := studio.add_corpus(corpus), "ner")
    workspace = user.go_to("Review")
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
    assert (workspace.layer.name, workspace.empty.isVisible()) == ("chunk", True)
    user.press("Ctrl+Z")
    user.choose(workspace.layer, "names")
    assert (page.review, review.place) == (review, 3)
    assert "2 accepted" in workspace.tally.text()


def test_the_layer_chosen_here_is_in_hand_in_noise_and_after_reopening(user, launch, tmp_path):
    user.choose(user.go_to("Review").layer, "pos")
    with user.choosing_file(tmp_path / "work"):
        user.press("Ctrl+S")
    path = user.studio.project.path
    user.window.close()
    user = launch()
    user.open_file(path)
    assert user.go_to("Review").layer.name == user.go_to("Noise").fields.layer.name == "pos"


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
    workspace = user.go_to("Review")
    user.press("A")
    assert "no suggestion on screen" in user.notice
    user.studio.add_corpus(bracketed("[NP It/PRP] rains/VBZ"))
    find_errors(user)
    assert "needs at least 5" in user.notice
    user.studio.add_corpus(bracketed(*["a/X b/X"] * 5))
    find_errors(user)
    assert workspace.empty.text() == "No label is left to doubt."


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
