"""Rows gathered over their seeds, and the best setting at each point."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from chunkstudio.experiments.results import Result


@dataclass(frozen=True)
class Repeats:
    """The results at one point of a study, which differ only in their seed."""

    rows: tuple[Result, ...]

    @property
    def first(self) -> Result:
        return self.rows[0]

    def values(self, measure: str = "f1") -> list[float]:
        """A column of the rows, without the cells that are empty."""
        return [value for row in self.rows if (value := getattr(row, measure)) is not None]

    def mean(self, measure: str = "f1") -> float:
        return statistics.fmean(self.values(measure))

    def spread(self, measure: str = "f1") -> float:
        """The sample standard deviation over seeds, or 0 for one seed."""
        values = self.values(measure)
        return statistics.stdev(values) if values[1:] else 0.0

    @property
    def selection_measure(self) -> str:
        """The column that settings are picked by: the held-out score wherever there is one."""
        return "held_out_f1" if self.values("held_out_f1") else "f1"


def points(rows: Iterable[Result]) -> list[Repeats]:
    groups: dict[object, list[Result]] = defaultdict(list)
    for row in rows:
        groups[_identity(row)].append(row)
    return [Repeats(tuple(group)) for group in groups.values()]


def best_settings(rows: Iterable[Result]) -> list[Repeats]:
    """Wherever a model ran with several settings, the point of the best. A tie goes to the first.

    With held-out scores, the point's F is an honest estimate. Without, the test set did the
    picking, and it is optimistic.
    """
    rivals: dict[object, list[Repeats]] = defaultdict(list)
    for point in points(rows):
        rivals[_identity(replace(point.first, settings=""))].append(point)
    return [
        max(group, key=lambda point: point.mean(point.selection_measure))
        for group in rivals.values()
        if len(group) > 1
    ]


def _identity(row: Result) -> object:
    # A table from elsewhere has no fingerprints, and names its corpora at most.
    names = () if row.train_fingerprint else (row.train, row.added, row.test)
    return replace(row, seed=0).key, row.layer, names
