"""Runs plain functions in background threads, and brings their results to the GUI thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from chunkstudio.base.errors import Cancelled, ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.base.system import lower_priority, return_freed_memory

Result = TypeVar("Result")


@dataclass(eq=False)
class Job:
    """A running job. Its worker writes the progress, and the status bar polls that."""

    key: str
    message: str
    visible: bool
    on_ended: Callable[[], object] | None
    # It writes a file that the user has asked for, so only the user may cancel it.
    exports: bool = False
    fraction: float = 0.0
    started: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        self.progress = Progress(self._note)

    def _note(self, fraction: float, message: str) -> None:
        self.fraction = fraction
        self.message = message or self.message

    @property
    def seconds_left(self) -> float | None:
        """An estimate, once there is enough to go by."""
        elapsed, fraction = time.monotonic() - self.started, self.fraction
        return elapsed * (1 - fraction) / fraction if fraction > 0.02 and elapsed > 2 else None


class Jobs(QObject):
    """At most one job runs under each key: a new one replaces the last.

    Callbacks run in the GUI thread, and never once their job is cancelled or replaced. The work
    itself must touch no widget and no project: hand it corpora, which are immutable.
    """

    changed = Signal()
    failed = Signal(object)
    # A job that had failed with this message was started again, or is no longer wanted.
    retried = Signal(str)
    _posted = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []
        self._failures: dict[str, str] = {}
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def running(self) -> list[Job]:
        return list(self._running.values())

    @property
    def exports(self) -> list[Job]:
        return [job for job in self.running if job.exports]

    def is_running(self, key: str) -> bool:
        return key in self._running

    def start(
        self,
        key: str,
        title: str,
        work: Callable[[Progress], Result],
        on_done: Callable[[Result], object] | None = None,
        *,
        on_refused: Callable[[ChunkStudioError], object] | None = None,
        on_ended: Callable[[], object] | None = None,
        visible: bool = True,
        exports: bool = False,
    ) -> None:
        """Run `work`. `on_ended` comes first, whether it was done, failed or was cancelled.

        An error that the user can put right goes to `on_refused`, and any other to `failed`.
        """
        self._launch(Job(key, title, visible, on_ended, exports), work, on_done, on_refused)

    def stream(
        self,
        key: str,
        title: str,
        work: Callable[[Progress, Callable[[Any], None]], Result],
        on_partial: Callable[[Any], object],
        on_done: Callable[[Result], object] | None = None,
        *,
        on_ended: Callable[[], object] | None = None,
    ) -> None:
        """Run ``work(progress, publish)``. Whatever any thread publishes reaches `on_partial`."""
        job = Job(key, title, True, on_ended)

        def publish(result: Any) -> None:
            self._posted.emit(job, partial(on_partial, result))

        self._launch(job, lambda progress: work(progress, publish), on_done, None)

    def cancel(self, key: str) -> None:
        """End the job at once for the user. Its thread stops at its next check."""
        self._withdraw_failure(key)
        if job := self._running.get(key):
            self._end(job)

    def cancel_all(self, *, spare_exports: bool = False) -> None:
        for job in self.running:
            if not (spare_exports and job.exports):
                self.cancel(job.key)

    def shut_down(self) -> None:
        self.cancel_all()
        while self._threads:
            self._threads.pop().join()

    def _launch(
        self,
        job: Job,
        work: Callable[[Progress], Result],
        on_done: Callable[[Result], object] | None,
        on_refused: Callable[[ChunkStudioError], object] | None,
    ) -> None:
        def run() -> None:
            if job.visible:
                lower_priority()
            try:
                outcome = partial(self._end, job, on_done, work(job.progress))
            except Cancelled:
                outcome = partial(self._end, job)
            except ChunkStudioError as error:
                outcome = partial(self._end, job, on_refused or self.failed.emit, error)
            except Exception as error:
                outcome = partial(self._end, job, self.failed.emit, error)
            self._posted.emit(job, outcome)
            if job.visible:
                return_freed_memory()

        self._withdraw_failure(job.key)
        if replaced := self._running.get(job.key):
            replaced.progress.cancel()
        self._running[job.key] = job
        thread = threading.Thread(target=run, name=f"job {job.key}")
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        self.changed.emit()

    def _withdraw_failure(self, key: str) -> None:
        if failure := self._failures.pop(key, ""):
            self.retried.emit(failure)

    def _deliver(self, job: Job, callback: Callable[[], object]) -> None:
        if self._running.get(job.key) is job:
            callback()

    def _end(
        self, job: Job, then: Callable[[Any], object] | None = None, value: Any = None
    ) -> None:
        job.progress.cancel()
        del self._running[job.key]
        if isinstance(value, ChunkStudioError):
            self._failures[job.key] = value.plain_message
        self.changed.emit()
        if job.on_ended is not None:
            job.on_ended()
        if then is not None:
            then(value)
