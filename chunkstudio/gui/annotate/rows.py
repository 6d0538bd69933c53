"""A queue as the rows of a table, one by one or in groups, made only when they are shown."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import overload

import numpy as np

from chunkstudio.annotation.suspects.queue import Decision, Grouping, ReviewQueue
from chunkstudio.gui.widgets.table import Cell


class _LazyRows(Sequence[Sequence[Cell]]):
    @overload
    def __getitem__(self, row: int) -> Sequence[Cell]: ...
    @overload
    def __getitem__(self, row: slice) -> Sequence[Sequence[Cell]]: ...
    def __getitem__(self, row: int | slice) -> Sequence[Cell] | Sequence[Sequence[Cell]]:
        if isinstance(row, slice):
            return [self[each] for each in range(len(self))[row]]
        return self._cells(row)

    @abstractmethod
    def _cells(self, row: int) -> Sequence[Cell]: ...


class QueueRows(_LazyRows):
    HEADER = ("Now", "Suggested", "Decision", "Score", "Sentence")

    def __init__(self, queue: ReviewQueue) -> None:
        self._queue = queue

    def __len__(self) -> int:
        return len(self._queue)

    def row_of(self, place: int) -> int:
        return place

    def place_of(self, row: int) -> int:
        return row

    def _cells(self, row: int) -> Sequence[Cell]:
        suggestion, decision = self._queue[row], self._queue.decision(row)
        values = (
            suggestion.written(suggestion.given),
            suggestion.written(suggestion.suggested),
            "" if decision == Decision.OPEN else decision.name.lower(),
            suggestion.score,
            self._queue.corpus.sentence_of(suggestion.start) + 1,
        )
        muted = decision != Decision.OPEN
        return [Cell(value, muted=muted, tip=suggestion.reason) for value in values]


class GroupRows(_LazyRows):
    HEADER = ("Words", "Change", "Times", "Open", "Mean score")

    def __init__(self, queue: ReviewQueue, grouping: Grouping) -> None:
        self._queue, self._groups = queue, queue.ranked_groups(grouping)
        self._rows = {place: row for row, places in enumerate(self._groups) for place in places}

    def __len__(self) -> int:
        return len(self._groups)

    def row_of(self, place: int) -> int:
        return self._rows[place]

    def place_of(self, row: int) -> int:
        """The group's first open suggestion, or else its first."""
        places = self._groups[row]
        return places[int(np.argmax(self._queue.decisions[places] == Decision.OPEN))]

    def _cells(self, row: int) -> Sequence[Cell]:
        places, found = self._groups[row], self._queue.as_found.suggestions
        phrases = list(dict.fromkeys(found[place].phrase for place in places[:20]))
        still_open = int(np.count_nonzero(self._queue.decisions[places] == Decision.OPEN))
        score = float(self._queue.scores[places].mean())
        values = (", ".join(phrases), found[places[0]].change, len(places), still_open, score)
        return [Cell(value, muted=not still_open) for value in values]
