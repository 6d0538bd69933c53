"""Opening and exporting, from the menu, the start page, a drop or the command line."""

from collections.abc import Sequence
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.project_files import open_project
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.transfer.importing import Arrival, import_corpus, open_corpus
from chunkstudio.gui.widgets.file_dialogs import ask_folder, ask_open_path, ask_open_paths
from chunkstudio.project.project import PROJECT_SUFFIX


class FileCommands:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio

    def open_paths(self, paths: Sequence[Path], then: Arrival | None = None) -> None:
        """Open any project first, so that the corpora are added to it."""
        for path in sorted(paths, key=lambda path: not _is_project(path)):
            with self._studio.reporting():
                if _is_project(path):
                    open_project(self._studio, path)
                else:
                    open_corpus(self._studio, path, then)

    def open_files(self) -> None:
        self.open_paths(ask_open_paths(self._studio.window, "Open corpora or a project"))

    def open_folder(self) -> None:
        if folder := ask_folder(self._studio.window, "Open a folder as one corpus"):
            open_corpus(self._studio, folder)

    def import_file(self) -> None:
        if path := ask_open_path(self._studio.window, "Import a corpus"):
            import_corpus(self._studio, path)

    def export_current(self) -> None:
        if (corpus := self._studio.current) is None:
            raise ChunkStudioError("There is no corpus to export.")
        export_corpus(self._studio, corpus)


def _is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX
