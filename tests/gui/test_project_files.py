import pytest
from PySide6.QtWidgets import QMessageBox

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import HOME_VARIABLE
from chunkstudio.gui.project_files import recent_projects, starting_project
from chunkstudio.gui.widgets.file_dialogs import ask_save_path
from chunkstudio.project.project import Project, unsaved_folder


@pytest.fixture
def edited(user):
    user.go_to("Corpus")
    user.press("Right", "3")
    return user.studio.current


def answer(user, text):
    return user.answering(lambda _: user.click(text), QMessageBox)


def test_unsaved_work_is_there_after_quitting(user, edited, launch):
    user.press("Ctrl+Q")
    notices = []
    starting_project(notices.append).close()
    assert "as you left it" in notices[0].text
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
    with answer(user, "Cancel"):
        user.press("Ctrl+N")
    assert user.studio.current is edited
    with user.answering(lambda box: box.button(QMessageBox.Discard).click(), QMessageBox):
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
    notices = []
    assert starting_project(notices.append).path.parent == tmp_path
    assert "temporary folder" in notices[0].text
