import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import HOME_VARIABLE
from chunkstudio.gui.widgets.file_dialogs import ask_save_path
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.project import Project, unsaved_folder
from chunkstudio.project.recent import recent_projects
from chunkstudio.tasks.projects import risk_of_closing, starting_project
from tests.project.processes import OPEN, other_process, posix_only
from tests.support import bracketed


@pytest.fixture
def edited(user):
    user.go_to("Corpus")
    user.press("Right", "3")
    return user.studio.current


@pytest.fixture
def saved(user, edited, tmp_path):
    (tmp_path / "folder").mkdir()
    with user.choosing_file(tmp_path / "folder" / "work"):
        user.press("Ctrl+S")
    return user.studio.project.path


def discarding(user):
    """Each platform has its own words for this button."""
    return user.answering(lambda box: user.click(box.button(QMessageBox.Discard)), QMessageBox)


def leave_unsaved(name, modified):
    project = Project.create([bracketed("a/A", name=name)])
    project.apply(name, relabel(project.corpora[name], "pos", [0], ["B"], f"Tag {name}"))
    path = project._database.path
    project.close()
    os.utime(path, (modified, modified))


def listed(user):
    table = user.go_to("Start").unsaved.table
    return [table.text_at(row, 1) for row in range(table.model().rowCount() * table.isVisible())]


def test_unsaved_work_is_there_after_quitting(user, edited, launch):
    user.press("Ctrl+Q")
    project, news, _ = starting_project()
    project.close()
    assert "as you left it" in news
    assert launch().studio.current == edited


def test_a_saved_project_reopens_with_its_history(user, edited, tmp_path):
    path = tmp_path / "my.work.chunkstudio"
    with user.choosing_file(tmp_path / "my.work"):
        user.press("Ctrl+S")
    assert recent_projects() == [path]
    user.press("Ctrl+N")
    original = user.studio.current
    user.menu("File", "Recent projects", str(path))
    assert user.studio.current == edited != original
    user.press("Ctrl+Z")
    assert user.studio.current == original
    assert not list(unsaved_folder().iterdir())


@pytest.mark.parametrize("suggested", ["corpus.conll", "tagger.csmodel", "table.tex"])
def test_no_export_takes_the_name_of_a_project(user, tmp_path, suggested):
    with (
        pytest.raises(ChunkStudioError, match="name of a project"),
        user.choosing_file(tmp_path / "work.ChunkStudio"),
    ):
        ask_save_path(user.window, "Export", suggested)


def test_reopening_shows_the_corpus_that_was_edited_last(user, launch):
    user.click_item(user.window.sidebar.corpora, "Sample dialogue")
    user.go_to("Corpus")
    user.press("Right", "L", "X", "Return", "Ctrl+Q")
    assert launch().studio.current_name == "Sample dialogue"


def test_a_new_project_asks_about_unsaved_work(user, edited):
    with user.pressing("Cancel"):
        user.press("Ctrl+N")
    assert user.studio.current is edited
    with discarding(user):
        user.press("Ctrl+N")
    assert user.studio.current != edited
    assert len(list(unsaved_folder().glob("*.chunkstudio"))) == 1


def test_a_project_that_cannot_open_leaves_this_one(user, edited, tmp_path):
    other = Project.create()
    other.save_as(tmp_path / "held.chunkstudio")
    user.open_file(other.path)
    assert "open in another window" in user.notice
    assert user.studio.current is edited


def test_the_window_starts_where_the_data_folder_cannot_be_made(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "file"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    project, _, (warning,) = starting_project()
    assert "temporary folder" in warning
    project.rename_corpus("Sample train", "mine")
    assert "no file of its own" in risk_of_closing(project, keeping_unsaved=True)
    project.save_as(tmp_path / "kept.chunkstudio")
    assert not risk_of_closing(project, keeping_unsaved=False)
    assert list(tmp_path.glob("*.chunkstudio")) == [project.path]


def test_looking_into_the_projects_folder_keeps_a_second_window_out(user, saved):
    with user.answering(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Escape), QFileDialog):
        user.press("Ctrl+O")
    with user.choosing_file(saved.parent):
        user.menu("File", "Open folder")
    user.wait()
    with other_process(saved, OPEN) as other:
        assert "open in another window" in other.refusal


@posix_only
def test_saving_writes_a_deleted_file_again(user, edited, saved):
    saved.unlink()
    user.press("Ctrl+S")
    assert "written again" in user.notice
    user.press("Ctrl+Q")
    with closing(Project.open(saved)) as reopened:
        assert reopened.corpora[edited.name] == edited


@posix_only
def test_saving_says_so_when_it_cannot_and_offers_another_place(user, edited, saved, tmp_path):
    shutil.rmtree(saved.parent)
    user.press("Ctrl+S")
    assert user.window.banner.notice.is_error
    with user.choosing_file(tmp_path / "rescued"):
        user.click("Save project as")
    user.press("Ctrl+Q")
    with closing(Project.open(tmp_path / "rescued.chunkstudio")) as reopened:
        assert reopened.corpora[edited.name] == edited


@posix_only
@pytest.mark.parametrize("leave", ["Ctrl+Q", "Ctrl+N"])
def test_leaving_a_project_whose_file_is_gone_asks(user, edited, saved, leave):
    shutil.rmtree(saved.parent)
    for choice in ("Cancel", "Save"):  # Saving fails too, without the folder.
        with user.pressing(choice):
            user.press(leave)
        assert user.window.isVisible()
        assert user.studio.current is edited
    saved.parent.mkdir()
    with user.pressing("Save"):
        user.press(leave)
    with closing(Project.open(saved)) as reopened:
        assert reopened.corpora[edited.name] == edited


@posix_only
def test_quitting_asks_about_unsaved_work_that_cannot_be_recovered(user, edited):
    shutil.rmtree(unsaved_folder())
    with discarding(user):
        user.press("Ctrl+Q")
    assert not user.window.isVisible()
    assert user.window.close()


def test_the_disk_full_message_goes_once_a_change_is_stored(user, tmp_path):
    (tmp_path / "long.conll").write_text("".join(f"w{n} NN B-NP\n\n" for n in range(5000)))
    connection = user.studio.project._database._connection
    connection.execute("PRAGMA max_page_count = 1")
    user.open_file(tmp_path / "long.conll")
    assert "disk is full" in user.notice
    connection.execute("PRAGMA max_page_count = 100000")
    user.go_to("Corpus")
    user.press("Right", "3")
    assert not user.notice


def test_the_start_page_lists_every_unsaved_project(launch):
    for modified, name in enumerate(["oldest", "older", "latest"], start=10**9):
        leave_unsaved(name, modified)
    user = launch()
    assert (user.studio.current_name, listed(user)) == ("latest", ["older", "oldest"])
    user.click_cell(user.workspace.unsaved.table, 1)
    user.click("Recover")
    assert user.studio.project.undo_text == "Tag oldest"
    assert listed(user) == ["latest", "older"]
    for choice, left in (("No", ["latest", "older"]), ("Yes", ["older"]), ("Yes", [])):
        with user.pressing(choice):
            user.click("Delete")
        assert listed(user) == left
    assert len(list(unsaved_folder().glob("*.chunkstudio"))) == 1


def test_a_migrated_project_names_the_old_file_once_and_reopens_where_it_was_left(user, tmp_path):
    released = Path(__file__).parents[1] / "released" / "v1" / "project.chunkstudio"
    path = shutil.copyfile(released, tmp_path / "old.chunkstudio")
    user.open_file(path)
    assert "old.format1.chunkstudio" in user.notice
    last = list(user.studio.project.corpora)[-1]
    user.click_item(user.window.sidebar.corpora, last)
    user.go_to("Noise")
    user.press("Ctrl+N")
    assert not user.notice
    user.go_to("Start")
    user.open_file(path)
    assert (user.window.stack.title, user.studio.current_name, user.notice) == ("Noise", last, "")
