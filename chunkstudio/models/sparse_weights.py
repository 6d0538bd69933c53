"""Weights of features by labels, for so many labels that most pairs can have none."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats, Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.base.progress import Progress
from chunkstudio.models.checks import require_ids, require_starts, require_weights
from chunkstudio.models.encoding import stored

# Up to this many labels, or states of a lattice, every feature has a weight for each.
MOST_DENSE_COLUMNS = 64
# A feature that was seen with this share of the labels gets a full row, which is as quick to add.
_FULL_SHARE = 1 / 16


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
        seen_rows, seen_columns = np.divmod(seen[np.diff(seen, prepend=-1) > 0], width)
        sizes = np.bincount(seen_rows, minlength=row_count)
        is_full = sizes >= _FULL_SHARE * width
        sizes[is_full] = width
        starts = np.append(0, np.cumsum(sizes))
        columns = np.empty(starts[-1], dtype=np.int32)
        in_full_row = np.repeat(is_full, sizes)
        columns[in_full_row] = np.tile(np.arange(width, dtype=np.int32), is_full.sum())
        columns[~in_full_row] = seen_columns[~is_full[seen_rows]]
        return cls(width, starts, columns, np.zeros(len(columns), dtype=np.float32))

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
