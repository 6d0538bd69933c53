import shlex

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chunkstudio.annotation.suspects.queue import Decision
from chunkstudio.formats.tables.records import read_records
from chunkstudio.noise.registry import apply_noise
from tests.gui.driver import LEFT
from tests.support import bracketed


def find_errors(user):
    user.press("Ctrl+R")
    user.wait()
    return user.workspace.walker


def labels_at(user, suggestion):
    labels = user.studio.current.column(suggestion.layer)
    return tuple(labels.strings(suggestion.start, suggestion.stop))


def offered(walker):
    return [(each.words, each.given) for each in walker.walk.queue.as_found.suggestions]


@pytest.fixture
def walker(user, news):
    user.studio.add_corpus(apply_noise(news, "annotator", 5, 1).corpus.renamed("doubtful"))
    user.go_to("Review")
    return find_errors(user)


def test_one_click_gives_a_queue_on_the_sample(user):
    workspace = user.go_to("Review")
    assert "Click Find errors" in workspace.empty.text()
    user.click("Find errors")
    user.wait()
    assert workspace.walker.title.text().startswith("1 of ")
    assert "A model that never saw this sentence" in workspace.walker.reason.text()
    assert "% of labels" in workspace.error_rate.text()


def test_one_key_accepts_rejects_or_skips(user, walker):
    queue = walker.walk.queue
    user.press("A", "R", "S")
    assert labels_at(user, queue[0]) == queue[0].suggested
    assert [labels_at(user, queue[place]) for place in (1, 2)] == [queue[1].given, queue[2].given]
    assert [walker.table.text_at(row, 2) for row in range(3)] == ["accepted", "rejected", ""]
    assert walker.title.text().startswith("4 of ")
    assert "1 accepted\n1 rejected" in user.workspace.tally.text()


def test_undo_reopens_a_suggestion_and_goes_back_to_it(user, walker):
    before = user.studio.current
    user.press("A", "S", "Ctrl+Z")
    assert user.studio.current == before
    assert (walker.walk.place, walker.walk.queue.decision(0)) == (0, Decision.OPEN)


def test_undo_takes_back_a_rejection_and_not_the_edit_before_it(user, walker):
    queue, rejected = walker.walk.queue, offered(walker)[1]
    user.press("A", "R", "Ctrl+Z")
    assert user.notice == "Undone: Reject a suggestion"
    assert [queue.decision(0), queue.decision(1)] == [Decision.ACCEPTED, Decision.OPEN]
    assert walker.walk.place == 1
    user.press("Ctrl+Y")
    assert queue.decision(1) == Decision.REJECTED
    user.press("Ctrl+Z")
    assert rejected in offered(find_errors(user))


def test_forgotten_rejections_open_at_once(user, walker):
    user.press("R")
    user.menu("Review", "Forget all rejections")
    assert "0 rejected" in user.workspace.tally.text()


def test_a_decision_can_be_changed(user, walker):
    before, first = user.studio.current, offered(walker)[0]
    user.press("A", "B", "R")
    assert (user.studio.current, walker.walk.queue.decision(0)) == (before, Decision.REJECTED)
    user.click_cell(walker.table, 0)
    user.press("A", "Ctrl+Z")
    assert walker.walk.queue.decision(0) == Decision.REJECTED
    user.press("Ctrl+Z", "Ctrl+Z")
    assert first in offered(find_errors(user))


def test_the_user_edits_in_place(user, walker):
    first = walker.walk.queue[0]
    user.press("L")
    user.type("MINE")
    user.press("Return")
    assert labels_at(user, first) == ("B-MINE", *["I-MINE"] * (len(first.words) - 1))
    assert walker.title.text().endswith("edited")
    user.press("A")
    assert "lapsed" in user.notice
    user.press("Space")
    assert walker.walk.place == 1


def test_accepting_hits_the_right_words_after_an_edit_shifts_them(user, walker):
    queue = walker.walk.queue
    early, late = sorted((0, 1), key=lambda place: queue[place].start)
    old = queue[late]
    user.click_cell(walker.table, early)
    user.press("Home", "J")
    user.click_cell(walker.table, late)
    user.press("A")
    assert queue[late].start == old.start - 1
    assert labels_at(user, queue[late]) == old.suggested


def test_a_rejected_suggestion_stays_away_after_edits_and_a_restart(user, walker, launch, tmp_path):
    first, second = offered(walker)[:2]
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


def test_each_corpus_and_layer_keeps_its_queue_through_renaming(user, walker):
    workspace, chunks = user.workspace, walker.walk
    user.choose(workspace.layer, "POS tags")
    assert workspace.empty.isVisible()
    tag = find_errors(user).walk.queue[0]
    user.press("A")
    assert labels_at(user, tag) == tag.suggested
    user.studio.project.rename_corpus("doubtful", "checked")
    user.choose(workspace.layer, "Chunks")
    user.press("A")
    assert walker.walk is chunks
    assert labels_at(user, chunks.queue[0]) == chunks.queue[0].suggested
    user.studio.project.remove_corpus("checked")
    assert workspace.empty.isVisible()


def test_the_exported_list_is_what_the_command_writes(user, walker, command, tmp_path, monkeypatch):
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


def test_the_highlight_is_on_the_suggestion_that_is_shown(user, walker):
    table = walker.table

    def shown_and_highlighted():
        return [walker.walk.place, *(row.row() for row in table.selectionModel().selectedRows())]

    lowest = table.rowAt(table.viewport().height() - table.rowHeight(0))
    assert lowest > 0
    user.click_cell(table, lowest)
    assert shown_and_highlighted() == [lowest, lowest]
    point = table.visualRect(table.currentIndex()).center()
    QTest.mouseClick(table.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, point)
    assert shown_and_highlighted() == [lowest, lowest]
    user.press("A", "Ctrl+Z", "S")
    assert shown_and_highlighted() == [lowest + 1, lowest + 1]
