"""How a long function reports its progress and learns that it should stop."""

import copy
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from chunkstudio.base.errors import Cancelled

Item = TypeVar("Item")
Listener = Callable[[float, str], None]


class Progress:
    """A handle shared by a job and whoever started it. Any thread may use it.

    The listener gets the fraction done and a message, which is empty when the last one still holds.
    """

    def __init__(self, listener: Listener | None = None) -> None:
        self._listener = listener
        self._stop = threading.Event()
        self._start = 0.0
        self._width = 1.0

    @property
    def cancelled(self) -> bool:
        return self._stop.is_set()

    def cancel(self) -> None:
        self._stop.set()

    def check(self) -> None:
        """Raise `Cancelled` if the job should stop."""
        if self._stop.is_set():
            raise Cancelled

    def update(self, fraction: float, message: str = "") -> None:
        """Report the fraction done, from 0 to 1, and stop here if cancelled."""
        self.check()
        if self._listener is not None:
            self._listener(self._start + self._width * fraction, message)

    def each(self, items: Sequence[Item]) -> Iterator[Item]:
        """Yield the items, reporting before each."""
        for done, item in enumerate(items):
            self.update(done / len(items))
            yield item

    def part(self, start: float, end: float) -> "Progress":
        """A handle for a step that fills the stretch from `start` to `end` of this one."""
        part = copy.copy(self)
        part._start = self._start + self._width * start
        part._width = self._width * (end - start)
        return part

    def quiet(self) -> "Progress":
        """A handle that is cancelled with this one and reports nothing, for parallel steps."""
        quiet = copy.copy(self)
        quiet._listener = None
        return quiet


# The default of every long function: nobody listens and nobody cancels.
SILENT = Progress()
