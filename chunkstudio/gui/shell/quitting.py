"""What must be settled before the window closes: files being written, and work with no file."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMessageBox

from chunkstudio.gui.project_files import may_leave
from chunkstudio.gui.studio import Notice, Studio

_Button = QMessageBox.StandardButton


def may_quit(studio: Studio) -> bool:
    return _let_exports_finish(studio) and may_leave(studio, keeping_unsaved=True)


def _let_exports_finish(studio: Studio) -> bool:
    return not studio.jobs.exports or _WaitingBox(studio).exec() in (_Button.Ok, _Button.Abort)


class _WaitingBox(QMessageBox):
    """Ends with Ok when the exports do, and with Cancel if one has a fault or a warning to show."""

    def __init__(self, studio: Studio) -> None:
        self._jobs = jobs = studio.jobs
        lines = [f"{job.message}…" for job in jobs.exports]
        text = "\n".join([*lines, "", "ChunkStudio quits when that is done."])
        buttons = _Button.Abort | _Button.Cancel
        super().__init__(QMessageBox.Icon.Information, "Quitting", text, buttons, studio.window)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.button(_Button.Abort).setText("Quit now")
        self.button(_Button.Cancel).setText("Keep working")
        self.button(_Button.Cancel).setIcon(QIcon())
        self.setDefaultButton(_Button.Cancel)
        jobs.failed.connect(self._stay)
        studio.noticed.connect(self._stay_for_error)
        # Queued, since a job tells how it went just after it has ended.
        jobs.changed.connect(self._leave_when_done, Qt.ConnectionType.QueuedConnection)

    def _stay(self) -> None:
        self.done(_Button.Cancel)

    def _stay_for_error(self, notice: Notice) -> None:
        if notice.is_error:
            self._stay()

    def _leave_when_done(self) -> None:
        if self.isVisible() and not self._jobs.exports:
            self.done(_Button.Ok)
