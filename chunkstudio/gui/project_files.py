"""Starting, opening and saving projects, and asking before unsaved work is left behind."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.samples import sample_corpora
from chunkstudio.gui.studio import Notice, Studio
from chunkstudio.gui.widgets.file_dialogs import ask_open_path, ask_save_path
from chunkstudio.project.project import PROJECT_SUFFIX, Project
from chunkstudio.project.recovery import recent_projects, recover_unsaved, remember_project

__all__ = ["new_project", "open_project", "recent_projects", "save_project_as", "starting_project"]

_FILTERS = f"ChunkStudio projects (*{PROJECT_SUFFIX})"
_Button = QMessageBox.StandardButton


def starting_project(tell: Callable[[Notice], object] = lambda _: None) -> Project:
    """Unsaved work from an earlier run, or else the samples. `tell` gets any news of that."""
    project, failures = recover_unsaved()
    if project is not None:
        last = f" The last edit was: {project.undo_text}." if project.undo_text else ""
        tell(Notice(f"Your unsaved project is as you left it.{last}"))
    for failure in failures:
        tell(Notice(f"Some unsaved work could not be recovered. {failure}", is_error=True))
    try:
        return project or Project.create(sample_corpora())
    except ChunkStudioError as error:
        # The window must open all the same, if only to work on a project on another disk.
        advice = "This project is in a temporary folder: choose Save project as to keep it."
        tell(Notice(f"{error} {advice}", is_error=True))
        return Project.create(sample_corpora(), Path(tempfile.gettempdir()))


def new_project(studio: Studio) -> None:
    _switch(studio, Project.create(sample_corpora()))


def open_project(studio: Studio, path: Path | None = None) -> None:
    path = path or ask_open_path(studio.window, "Open a project", _FILTERS)
    if path is None:
        return
    current = studio.project.path
    if current is not None and current.resolve() == path.resolve():
        studio.show_workspace("Corpus")
    elif _switch(studio, Project.open(path)):
        remember_project(path)
        studio.show_workspace("Corpus")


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
    studio.project.save_as(path)
    remember_project(path)
    studio.file_changed.emit()
    studio.inform(f"Saved as {path}. From now on, every change is saved as you make it.")
    return True


def _switch(studio: Studio, project: Project) -> bool:
    """Show `project`, which is open already, so that nothing is given up for one that fails."""
    leaving = False
    try:
        leaving = _may_leave(studio)
    finally:
        if not leaving:
            project.close()
    if leaving:
        previous = studio.project
        studio.replace_project(project)
        previous.discard()
    return leaving


def _may_leave(studio: Studio) -> bool:
    if studio.project.path is not None or not studio.project.has_work:
        return True
    answer = QMessageBox.question(
        studio.window,
        "Unsaved project",
        "The open project has work in it and no file of its own. Save it first?",
        _Button.Save | _Button.Discard | _Button.Cancel,
        _Button.Save,
    )
    return answer == _Button.Discard or (answer == _Button.Save and save_project_as(studio))
