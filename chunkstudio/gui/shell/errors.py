"""What happens to an exception that nothing caught."""

import platform
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import data_folder
from chunkstudio.base.version import VERSION
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, file_view, heading, hint
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, row


def log_path() -> Path:
    return data_folder() / "errors.log"


def report_error(studio: Studio, error: BaseException, *, from_job: bool = False) -> None:
    """The user's mistakes get a notice. Ours get a dialog, and go to the log."""
    if isinstance(error, ChunkStudioError):
        # A job ends while the user is busy with other things, which must not clear its notice.
        if from_job:
            studio.complain(error.plain_message)
        else:
            studio.refuse(error)
        return
    details = (
        f"ChunkStudio {VERSION}, Python {platform.python_version()}, {platform.platform()}, "
        f"{datetime.now().isoformat(timespec='seconds')}\n"
        + "".join(traceback.format_exception(error))
    )
    with suppress(OSError), log_path().open("a", encoding="utf-8") as log:
        print(details, file=log)
    # An error in painting would otherwise open dialogs without end.
    if not any(dialog.isVisible() for dialog in studio.window.findChildren(ErrorDialog)):
        ErrorDialog(studio.window, details).show()


class ErrorDialog(QDialog):
    def __init__(self, parent: QWidget, details: str) -> None:
        super().__init__(parent)
        self.details = details
        self.setWindowTitle("Unexpected error")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text = file_view("Details")
        text.setPlainText(details)
        copy = button("Copy details", lambda: QGuiApplication.clipboard().setText(details))
        self.setLayout(
            column(
                heading("Something went wrong inside ChunkStudio."),
                hint(f"Your edits are saved, and you can carry on. The log is {log_path()}."),
                text,
                row(STRETCH, copy, button("Close", self.accept, role="primary")),
                margin=MARGIN,
            )
        )
        self.resize(720, 400)
