"""A sparse table with a row of weighted labels for each word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Doubles, Integers, Ints, Longs, run_members
from chunkstudio.models.checks import require_shape, require_starts
from chunkstudio.models.encoding import stored

# A lattice has the square of this many states for each token, whatever the number of labels.
MOST_CANDIDATES = 64


@stored("tnt.Candidates", "starts labels weights")
@dataclass(frozen=True)
class Candidates:
    """Row r has the labels and weights from `starts[r]` up to `starts[r + 1]`."""

    starts: Longs
    labels: Ints
    weights: Doubles

    @classmethod
    def tally(
        cls, rows: Integers, labels: Integers, weights: Doubles | None, row_count: int
    ) -> "Candidates":
        """Sum the weights of equal (row, label) pairs, or count them if there are none."""
        size = int(labels.max(initial=0)) + 1
        codes = rows.astype(np.int64) * size + labels
        if weights is None:  # Counting needs no inverse, which is most of the time.
            pairs, sums = np.unique(codes, return_counts=True)
        else:
            pairs, places = np.unique(codes, return_inverse=True)
            sums = np.bincount(places, weights)
        return cls(
            np.searchsorted(pairs, np.arange(row_count + 1) * size),
            (pairs % size).astype(np.int32),
            sums.astype(np.float64),
        )

    @classmethod
    def stack(cls, tables: Sequence["Candidates"]) -> "Candidates":
        return cls(
            _starts(np.concatenate([table.sizes for table in tables])),
            np.concatenate([table.labels for table in tables]),
            np.concatenate([table.weights for table in tables]),
        )

    def check(self) -> None:
        require_shape(self.labels, None)
        require_starts(self.starts, len(self.labels))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Longs:
        return np.diff(self.starts)

    @property
    def rows(self) -> Longs:
        """The row of each entry."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def totals(self) -> Doubles:
        return np.bincount(self.rows, self.weights, len(self)).astype(np.float64)

    def take(self, rows: Integers) -> "Candidates":
        sizes = self.sizes[rows]
        entries = run_members(self.starts[rows], sizes)
        return Candidates(_starts(sizes), self.labels[entries], self.weights[entries])

    def replacing(self, rows: Integers, others: "Candidates") -> "Candidates":
        """This table with the rows of `others` in place of `rows`."""
        chosen = np.arange(len(self))
        chosen[rows] = len(self) + np.arange(len(others))
        return Candidates.stack([self, others]).take(chosen)

    def heaviest(self, count: int) -> "Candidates":
        """At most `count` entries of each row."""
        if self.sizes.max(initial=0) <= count:
            return self
        rows = self.rows
        order = np.lexsort((-self.weights, rows))
        kept = order[np.arange(len(rows)) - self.starts[rows] < count]
        starts = _starts(np.minimum(self.sizes, count))
        return Candidates(starts, self.labels[kept], self.weights[kept])


def _starts(sizes: Longs) -> Longs:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
