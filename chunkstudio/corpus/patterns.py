"""Users' regular expressions, and the time that a search may take.

Python's `re` holds the GIL and cannot be stopped, and some patterns would take it years.
"""

import math
import re
import time
from collections.abc import Callable

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress

# Compiling has no time limit, and writes out each repeat that must occur.
_MOST_COPIES = 20_000


class TooSlowError(ChunkStudioError):
    """A search has used up its time."""


class Budget:
    """Processor time of the calling thread, so that a busy machine does not fail a search."""

    def __init__(self, seconds: float, progress: Progress) -> None:
        self._end = time.thread_time() + seconds
        self._progress = progress

    def left(self) -> float:
        """The seconds that remain. Raises once there are none, or the search is cancelled."""
        self._progress.check()
        if (seconds := self._end - time.thread_time()) <= 0:
            raise TooSlowError("The search was stopped, as it takes too long. Try a simpler one.")
        return seconds


def whole_match(pattern: str, budget: Budget, *, match_case: bool) -> Callable[[str], object]:
    """A test of whether the pattern matches all of a string."""
    import regex

    counts = [int(digits[:9]) + 1 for digits in re.findall(r"\{0*(\d+)", pattern)]
    if math.prod(counts) * 2 ** _depth(pattern) > _MOST_COPIES:
        raise ChunkStudioError(f"{pattern} has too many repeats within repeats to search for.")
    try:
        compiled = regex.compile(pattern, 0 if match_case else regex.IGNORECASE)
    except (regex.error, OverflowError, RecursionError, ValueError, KeyError) as error:
        raise ChunkStudioError(f"{pattern} is not a regular expression: {error}.") from None

    def test(string: str) -> object:
        try:
            return compiled.fullmatch(string, concurrent=True, timeout=budget.left())
        except (TimeoutError, MemoryError):
            raise TooSlowError(
                f"The search was stopped, as {pattern} takes too long. "
                "A repeat within a repeat is the usual cause."
            ) from None

    return test


def _depth(pattern: str) -> int:
    """How deeply its groups nest, each of which may be repeated."""
    depth = deepest = 0
    for bracket in re.findall(r"\\.|[()]", pattern):
        depth = max(depth + (bracket == "(") - (bracket == ")"), 0)
        deepest = max(deepest, depth)
    return deepest
