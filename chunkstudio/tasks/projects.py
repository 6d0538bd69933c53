"""The project to start with, and whether closing one would lose work."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.datasets.samples import sample_corpora
from chunkstudio.project.project import Project
from chunkstudio.project.recovery import recover_unsaved


class Start(NamedTuple):
    project: Project
    news: str
    warnings: list[str]


def new_project() -> Project:
    return Project.create(sample_corpora())


def starting_project() -> Start:
    """Unsaved work from an earlier run, or else the samples."""
    project, failures = recover_unsaved()
    warnings = [f"Some unsaved work could not be recovered. {each}" for each in failures]
    if project is not None:
        last = f" The last edit was: {project.undo_text}." if project.undo_text else ""
        return Start(project, f"Your unsaved project is as you left it.{last}", warnings)
    try:
        return Start(new_project(), "", warnings)
    except ChunkStudioError as error:
        # The window must open all the same, if only to work on a project on another disk.
        advice = "This project is in a temporary folder: choose Save project as to keep it."
        project = Project.create(sample_corpora(), Path(tempfile.gettempdir()))
        project.is_temporary = True
        return Start(project, "", [*warnings, f"{error} {advice}"])


def risk_of_closing(project: Project, *, keeping_unsaved: bool) -> str:
    """Why work would be lost, if it would. The next start finds unsaved work that is kept."""
    is_unsaved = project.path is None
    if is_unsaved and not project.has_work:
        return ""
    if trouble := project.file_trouble():
        return f"{trouble}, so your work is in this window alone."
    if is_unsaved and (project.is_temporary or not keeping_unsaved):
        return "The open project has work in it and no file of its own."
    return ""
