"""A queue as the rows of a table, made only when they are shown."""

from collections.abc import Sequence
from typing import overload

from chunkstudio.annotation.suspects.queue import Decision, ReviewQueue
from chunkstudio.gui.widgets.table import Cell

HEADER = ("Now", "Suggested", "Decision", "Score", "Sentence")


class QueueRows(Sequence[Sequence[Cell]]):
    def __init__(self, queue: ReviewQueue) -> None:
        self._queue = queue

    def __len__(self) -> int:
        return len(self._queue)

    @overload
    def __getitem__(self, place: int) -> Sequence[Cell]: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Sequence[Cell]]: ...
    def __getitem__(self, place: int | slice) -> Sequence[Cell] | Sequence[Sequence[Cell]]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        suggestion, decision = self._queue[place], self._queue.decision(place)
        values = (
            suggestion.written(suggestion.given),
            suggestion.written(suggestion.suggested),
            "" if decision == Decision.OPEN else decision.name.lower(),
            suggestion.score,
            self._queue.corpus.sentence_of(suggestion.start) + 1,
        )
        return [
            Cell(value, muted=decision != Decision.OPEN, tip=suggestion.reason) for value in values
        ]
