"""A project file, as a program sees it."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self

from chunkstudio.api.frames import results_frame
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.project.project import Project
from chunkstudio.project.studies import StudyStore

if TYPE_CHECKING:
    from pandas import DataFrame


class OpenProject:
    """The public part of a project. It holds the file's lock until it is closed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def corpora(self) -> Mapping[str, Corpus]:
        """The current revision of each corpus that was not removed, by name."""
        return self._project.corpora

    @property
    def results(self) -> "DataFrame":
        """A row for each stored run, and for each imported set of predictions."""
        store = StudyStore(self._project)
        return results_frame([*store.results.values(), *store.imports.values()])

    def undo(self) -> bool:
        """Take back the last step, in the file too. False if there was none."""
        return self._open().undo()

    def redo(self) -> bool:
        return self._open().redo()

    def close(self) -> None:
        self._is_closed = True
        self._project.close()

    def _open(self) -> Project:
        if self._is_closed:
            raise ChunkStudioError("The project is closed.")
        return self._project


def open_project(path: Path | str) -> OpenProject:
    """Open a project of any released format, with the lock that the window takes."""
    return OpenProject(Project.open(path))
