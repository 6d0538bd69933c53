"""Asking for a file or folder, starting where the user last was."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.preferences import preferences
from chunkstudio.project.project import PROJECT_SUFFIX

PYTHON_FILES = "Python files (*.py)"
ANY_FILE = "All files (*)"
TABLE_FILES = f"Tables (*.csv *.tsv *.xlsx *.txt);;{ANY_FILE}"


def ask_open_paths(parent: QWidget, title: str, filters: str = ANY_FILE) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()), filters)
    return [path for name in names if (path := _remembered(name))]


def ask_open_path(parent: QWidget, title: str, filters: str = ANY_FILE) -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, str(_last_folder()), filters)[0])


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, str(_last_folder())))


def ask_save_path(
    parent: QWidget, title: str, suggested: str, filters: str = ANY_FILE
) -> Path | None:
    """A name typed with no extension gets that of the `suggested` one, or of a chosen filter."""

    def follow_filter(chosen: str) -> None:
        if suffix := re.search(r"\*\.(\w+)", chosen):
            dialog.setDefaultSuffix(suffix[1])

    dialog = QFileDialog(parent, title, str(_last_folder()), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(suggested).suffix)
    dialog.filterSelected.connect(follow_filter)
    dialog.selectFile(suggested.replace("/", "-"))
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    if chosen.lower().endswith(PROJECT_SUFFIX) and not suggested.lower().endswith(PROJECT_SUFFIX):
        raise ChunkStudioError(f"{chosen} is the name of a project. Give the export another.")
    return _remembered(chosen)


def _last_folder() -> Path:
    return Path(str(preferences().value("folder", str(Path.home()))))


def _remembered(name: str) -> Path | None:
    if not name:
        return None
    preferences().setValue("folder", str(Path(name).parent))
    return Path(name)
