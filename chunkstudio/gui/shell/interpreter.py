"""Settings of the Python interpreter that keep a window with worker threads alive and quick."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from chunkstudio.gui.jobs import Jobs

# The GUI thread takes the GIL back after many Qt calls, and waits this long for it each time.
_SWITCH_SECONDS = 0.0002
_COLLECT_EVERY_MS = 200
# A full collection takes a noticeable time, so it is rare, and rarer still while jobs run.
_FULL_WHEN_IDLE, _FULL_AT_LATEST = 20, 5000


class InterpreterSettings(QObject):
    """Collects garbage in the GUI thread alone: a widget freed by a worker crashes Qt."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._previous_interval = sys.getswitchinterval()
        self._timer = QTimer(self, interval=_COLLECT_EVERY_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.disable()

    def restore(self) -> None:
        self._timer.stop()
        sys.setswitchinterval(self._previous_interval)
        gc.enable()

    def _collect(self) -> None:
        new_objects, _, partial_collections = gc.get_count()
        if partial_collections > (_FULL_AT_LATEST if self._jobs.running else _FULL_WHEN_IDLE):
            gc.collect()
        elif new_objects > gc.get_threshold()[0]:
            gc.collect(1)
