"""Starting, opening and saving projects, and asking before unsaved work is left behind."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.shell.workspaces import WORKSPACES
from chunkstudio.gui.studio import Notice, Studio
from chunkstudio.gui.widgets.dialog import question_box
from chunkstudio.gui.widgets.file_dialogs import ask_open_path, ask_save_path
from chunkstudio.project.project import PROJECT_SUFFIX, Project
from chunkstudio.project.recent import remember_project
from chunkstudio.tasks import projects

_FILTERS = f"ChunkStudio projects (*{PROJECT_SUFFIX})"
_Button = QMessageBox.StandardButton


def new_project(studio: Studio) -> None:
    _switch(studio, projects.new_project())


def open_project(studio: Studio, path: Path | None = None) -> None:
    path = path or ask_open_path(studio.window, "Open a project", _FILTERS)
    if path is None:
        return
    if not studio.project.is_in(path):
        if not _switch(studio, Project.open(path)):
            return
    elif trouble := studio.project.file_trouble():
        advice = "Save this window's version first, under that name or another."
        studio.complain(f"{trouble} while it was open. {advice}", *_save_as_offer(studio))
        return
    if studio.project.path is not None:
        remember_project(path)
    _resume(studio)


def open_unsaved(studio: Studio, path: Path) -> None:
    """Unsaved work that is open now takes this one's place on the start page."""
    if _switch(studio, Project.open(path), keeping_unsaved=True):
        _resume(studio)


def last_workspace(studio: Studio) -> str | None:
    title = studio.bookmarks.workspace
    return title if title in WORKSPACES else None


def tell_of_kept_copy(studio: Studio) -> None:
    """Once, if opening the project has changed its format."""
    kept, studio.project.kept_copy = studio.project.kept_copy, None
    if kept is not None:
        news = "This project was brought up to date, and earlier releases can no longer open it."
        studio.noticed.emit(Notice(f"{news} The file as it was is kept as {kept}."))


def save_project(studio: Studio) -> bool:
    """Gives False unless the project's file holds all of it afterwards."""
    if (path := studio.project.path) is None:
        return save_project_as(studio)
    try:
        was_gone = studio.project.save()
    except ChunkStudioError as error:
        studio.complain(error.plain_message, *_save_as_offer(studio))
        return False
    if was_gone:
        studio.inform(f"The file was gone, and is written again: {path}")
    else:
        studio.inform(f"Every change is saved to {path} as you make it.")
    return True


def save_project_as(studio: Studio) -> bool:
    """Ask for a file and carry on in it. Gives False if the user cancels."""
    current = studio.project.path
    suggested = f"project{PROJECT_SUFFIX}" if current is None else current.name
    path = ask_save_path(studio.window, "Save the project", suggested, _FILTERS)
    if path is None:
        return False
    # The suffix is how Open tells a project from a corpus, and it keeps a corpus from being hit.
    if path.suffix.lower() != PROJECT_SUFFIX:
        path = path.with_name(path.name + PROJECT_SUFFIX)
        if path.exists():
            raise ChunkStudioError(f"{path} exists. Choose it by its full name to replace it.")
    last_edit = studio.project.undo_text
    studio.project.save_as(path)
    studio.bookmarks.save()
    remember_project(path)
    studio.file_changed.emit()
    news = f"Saved as {path}. From now on, every change is saved as you make it."
    if studio.project.undo_text != last_edit:
        news += " The undo history was in the file that another program changed, and is not kept."
    studio.inform(news)
    return True


def may_leave(studio: Studio, *, keeping_unsaved: bool) -> bool:
    """Ask first, if closing the project would lose work."""
    if not (risk := projects.risk_of_closing(studio.project, keeping_unsaved=keeping_unsaved)):
        return True
    question = f"{risk} Save it first?"
    buttons = _Button.Save | _Button.Discard | _Button.Cancel
    answer = question_box(studio.window, "Unsaved work", question, buttons, _Button.Save).exec()
    if answer == _Button.Save:
        with studio.reporting():
            return save_project(studio)
    return answer == _Button.Discard


def _switch(studio: Studio, project: Project, *, keeping_unsaved: bool = False) -> bool:
    """Show `project`, which is open already, so that nothing is given up for one that fails."""
    leaving = False
    try:
        leaving = may_leave(studio, keeping_unsaved=keeping_unsaved)
    finally:
        if not leaving:
            project.close()
    if leaving:
        studio.bookmarks.save()
        if not keeping_unsaved:
            studio.project.discard()
        studio.replace_project(project)
    return leaving


def _resume(studio: Studio) -> None:
    studio.show_workspace(last_workspace(studio) or "Corpus")
    tell_of_kept_copy(studio)


def _save_as_offer(studio: Studio) -> tuple[str, Callable[[], object]]:
    return "Save project as…", partial(save_project_as, studio)
