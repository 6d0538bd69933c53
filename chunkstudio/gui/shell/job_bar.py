"""The status line: the newest job, its progress and time left, and Cancel."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from chunkstudio.gui.jobs import Job, Jobs
from chunkstudio.gui.widgets.controls import button, label
from chunkstudio.gui.widgets.layout import row

_REFRESH_MS = 200
_BAR_STEPS = 1000


class JobBar(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.text = label(role="hint")
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar = QProgressBar(textVisible=False, maximum=_BAR_STEPS)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(220)
        self.cancel = button("Cancel", self._cancel, role="link", tip="Stop this job.")
        self.setLayout(row(self.text, self._bar, self.cancel, gap=12, grow=self.text))
        self.setFixedHeight(self.cancel.sizeHint().height())
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        jobs.changed.connect(self._refresh)
        self._refresh()

    def _shown(self) -> list[Job]:
        return [job for job in self._jobs.running if job.visible]

    def _cancel(self) -> None:
        if shown := self._shown():
            self._jobs.cancel(shown[-1].key)

    def _refresh(self) -> None:
        shown = self._shown()
        self._bar.setVisible(bool(shown))
        self.cancel.setVisible(bool(shown))
        if not shown:
            self.text.clear()
            self._timer.stop()
            return
        job = shown[-1]
        text = job.message
        if (seconds := job.seconds_left) is not None:
            text += f", {seconds / 60:.0f} min left" if seconds > 100 else f", {seconds:.0f} s left"
        self.text.setText(text + (f"   (and {len(shown) - 1} more)" if len(shown) > 1 else ""))
        self._bar.setValue(round(job.fraction * _BAR_STEPS))
        self._timer.start()
