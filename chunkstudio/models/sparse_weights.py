"""Weights of features by labels, for so many labels that most pairs can have none."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats, Integers, Ints, Longs, run_members
from chunkstudio.base.jit import kernel
from chunkstudio.base.progress import Progress
from chunkstudio.models.checks import require_ids, require_starts, require_weights
from chunkstudio.models.encoding import stored

# Up to this many labels, or states of a lattice, every feature has a weight for each.
MOST_DENSE_COLUMNS = 64
# About what a sparse row costs, in dense weights, when features are cut down to fit in memory.
SPARSE_ROW_COST = 24
# A feature that was seen with this share of the labels may need a weight for any.
_FULL_SHARE_TO_LEARN = 1 / 16
# From this share on, a full row is as quick to add.
_FULL_SHARE_TO_READ = 1 / 4


@stored("models.SparseWeights", "width starts columns values")
@dataclass(frozen=True, eq=False)
class SparseWeights:
    """Row r has the columns and values from `starts[r]` up to `starts[r + 1]`.

    A row of `width` entries is full: its columns are in order, and kernels do not read them.
    """

    width: int
    starts: Longs
    columns: Ints
    values: Floats

    @classmethod
    def observed(
        cls, rows: Ints, labels: Ints, row_count: int, width: int, progress: Progress
    ) -> "SparseWeights":
        """Zeros for the labels that each feature is seen with, and for the commonest label.

        `rows` (templates, tokens) numbers each token's features, and is negative for none.
        """
        commonest = int(np.bincount(labels).argmax())
        by_label = np.argsort(labels, kind="stable")
        pairs = [np.arange(row_count) * width + commonest]
        last_labels = np.full(row_count, -1, dtype=np.int32)
        tokens = by_label[labels[by_label] != commonest]
        for template in progress.each(range(len(rows))):
            pairs.append(_new_pairs(rows[template][tokens], labels[tokens], width, last_labels))
        seen = np.sort(np.concatenate(pairs))
        seen_rows, columns = np.divmod(seen[np.diff(seen, prepend=-1) > 0], width)
        zeros = np.zeros(len(columns), dtype=np.float32)
        return cls._of(seen_rows, columns, zeros, (row_count, width), _FULL_SHARE_TO_LEARN)

    @classmethod
    def _of(
        cls, rows: Longs, columns: Integers, values: Floats, shape: tuple[int, int], share: float
    ) -> "SparseWeights":
        """From sorted entries. A row that has this `share` of the columns is filled with zeros."""
        row_count, width = shape
        given = np.bincount(rows, minlength=row_count)
        is_full = given >= share * width
        sizes = np.where(is_full, width, given)
        starts = np.append(0, np.cumsum(sizes))
        ranks = run_members(np.zeros_like(given), given)
        places = starts[rows] + np.where(is_full[rows], columns, ranks)
        all_columns = run_members(np.zeros_like(sizes), sizes).astype(np.int32)
        all_values = np.zeros(starts[-1], dtype=np.float32)
        all_columns[places], all_values[places] = columns, values
        return cls(width, starts, all_columns, all_values)

    def pruned(self, least: float) -> "SparseWeights":
        """Without the weights that are nearer to zero than `least`."""
        kept = np.flatnonzero(np.abs(self.values) >= least)
        rows, shape = np.searchsorted(self.starts, kept, "right") - 1, (len(self), self.width)
        return self._of(rows, self.columns[kept], self.values[kept], shape, _FULL_SHARE_TO_READ)

    def check(self) -> None:
        require_ids(self.columns, self.width)
        require_starts(self.starts, len(self.columns))
        require_weights(self.values, len(self.columns))

    def __len__(self) -> int:
        return len(self.starts) - 1


@kernel
def _new_pairs(rows: Ints, labels: Ints, width: int, last_labels: Ints) -> Longs:
    """row * width + label for tokens in order of label, less those that repeat a row's last."""
    pairs = np.empty(len(rows), dtype=np.int64)
    count = 0
    for token in range(len(rows)):
        row = rows[token]
        if row >= 0 and last_labels[row] != labels[token]:
            last_labels[row] = labels[token]
            pairs[count] = row * width + labels[token]
            count += 1
    return pairs[:count].copy()
