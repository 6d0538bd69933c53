"""The compiled loops of a linear tagger with sparse weights: scores, decoding and two solvers."""

from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Floats, Ints, Longs
from chunkstudio.base.jit import kernel

# A label this near its goal moves no weights.
_SETTLED = 0.003
# A label this far behind the best has a share of under 0.00005, which is not worked out.
_NEGLIGIBLE_SCORE = 10

_fast = kernel(fastmath=True, error_model="numpy")


class WeightRows(NamedTuple):
    """The fields of `SparseWeights`."""

    width: int
    starts: Longs
    columns: Ints
    values: Floats


@_fast
def _add(table: WeightRows, features: Ints, scores: Floats) -> None:
    """Add the rows of one token's `features` to its `scores`. Features below 0 are off."""
    width, starts, columns, values = table
    for row in features:
        if row < 0:
            continue
        start, stop = starts[row], starts[row + 1]
        # Unsigned places spare numba its test for negative ones, which prevents vectors.
        if stop - start == width:
            for label in range(width):
                scores[label] += values[np.uint64(start + label)]
        else:
            for entry in range(np.uint64(start), np.uint64(stop)):
                scores[np.uint32(columns[entry])] += values[entry]


@_fast
def _entry(table: WeightRows, row: int, label: int) -> int:
    """The place of a feature's weight for a label, or -1 if it has none."""
    if row < 0:
        return -1
    start, stop = table.starts[row], table.starts[row + 1]
    if stop - start == table.width:
        return int(start + label)
    for entry in range(start, stop):
        if table.columns[entry] == label:
            return entry
    return -1


@_fast
def _best(scores: Floats) -> int:
    best, top = 0, scores[0]
    for label in range(len(scores)):
        if scores[label] > top:
            best, top = label, scores[label]
    return best


@_fast
def add_rows(table: WeightRows, features: Ints, scores: Floats) -> None:
    """Add the rows that `features` (tokens, templates) names to `scores` (tokens, labels)."""
    for token in range(len(features)):
        _add(table, features[token], scores[token])


@_fast
def decode(
    table: WeightRows,
    previous_rows: Ints,
    pair_rows: Ints,
    offsets: Ints,
    scores: Floats,
    out: Ints,
) -> None:
    """Complete `scores` (tokens, labels) in place, and write each token's best label to `out`."""
    history = np.empty(2, dtype=np.int32)
    for sentence in range(len(offsets) - 1):
        earlier = previous = table.width
        for token in range(offsets[sentence], offsets[sentence + 1]):
            history[0], history[1] = previous_rows[previous], pair_rows[earlier, previous]
            _add(table, history, scores[token])
            out[token] = best = _best(scores[token])
            earlier, previous = previous, best


@_fast
def descend(table: WeightRows, features: Ints, labels: Ints, squares: Floats, rate: float) -> None:
    """An AdaGrad step on each token's log loss. `squares` has a sum for each of the values."""
    scores, shares = np.empty(table.width, dtype=np.float32), np.empty(table.width)
    near = np.empty(table.width, dtype=np.int32)
    for token in range(len(features)):
        scores.fill(0)
        _add(table, features[token], scores)
        top, right, count, total = scores[_best(scores)], labels[token], 0, 0.0
        for label in range(table.width):
            if scores[label] > top - _NEGLIGIBLE_SCORE or label == right:
                near[count], shares[count] = label, np.exp(scores[label] - top)
                total += shares[count]
                count += 1
        for place in range(count):
            gradient = shares[place] / total - (near[place] == right)
            if abs(gradient) > _SETTLED:
                for row in features[token]:
                    entry = _entry(table, row, near[place])
                    if entry >= 0:
                        squares[entry] += gradient * gradient
                        table.values[entry] -= rate * gradient / np.sqrt(squares[entry])


@_fast
def ascend(table: WeightRows, features: Ints, holders: Ints, masses: Floats) -> None:
    """A step on each token's part of the dual of Crammer and Singer's SVM.

    A token's cost is shared out as `masses` (tokens, slots) among the labels in `holders`, of
    which the first is the right one. Some moves from the holder that most clears the margin to
    the label that most violates it.
    """
    scores = np.empty(table.width, dtype=np.float32)
    for token in range(len(features)):
        labels, held = holders[token], masses[token]
        scores.fill(1)
        scores[labels[0]] = 0
        _add(table, features[token], scores)
        violator, giver, taker = _best(scores), -1, -1
        for slot in range(len(labels)):
            if held[slot] > 0 and (giver < 0 or scores[labels[slot]] < scores[labels[giver]]):
                giver = slot
            is_free = slot > 0 and held[slot] == 0
            if (taker < 0 and is_free) or (labels[slot] == violator and not is_free):
                taker = slot
        gap = scores[violator] - scores[labels[giver]]
        if taker < 0 or gap < _SETTLED:
            continue
        moved = min(held[giver], np.float32(gap / (2 * features.shape[1])))
        labels[taker] = violator
        held[giver] -= moved
        held[taker] += moved
        for label, change in ((labels[giver], moved), (labels[taker], -moved)):
            for row in features[token]:
                entry = _entry(table, row, label)
                if entry >= 0:
                    table.values[entry] += change
