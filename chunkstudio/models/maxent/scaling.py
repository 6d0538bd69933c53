"""Generalised Iterative Scaling (Darroch and Ratcliff, 1972), with no smoothing.

A feature is a pair of a predicate and a label, and P(label | context) is proportional to the
product of the active features' weights.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.base.progress import Progress
from chunkstudio.models.encoding import stored
from chunkstudio.models.maxent.predicates import NO_PREDICATE, Contexts, Predicates

# After this many tokens times labels, sums move into double precision and Cancel is looked for.
_BATCH_CELLS = 1 << 24
_CACHE_LINE_BYTES = 64


@stored("maxent.Features", "starts labels")
@dataclass(frozen=True, eq=False)
class Features:
    """Those of predicate p are numbered from ``starts[p]`` up to ``starts[p + 1]``."""

    starts: Ints
    labels: Ints


def select_features(
    predicates: Predicates, contexts: Contexts, labels: Ints, cutoff: int
) -> tuple[Features, Doubles]:
    """Pairs seen `cutoff` times, and every pair of a known token itself, with their counts."""
    used, members = np.unique(contexts.bundles, return_inverse=True)
    counts = np.zeros((len(used), predicates.label_count), dtype=np.int32)
    _count_pairs(contexts.slots, members.reshape(contexts.bundles.shape), labels, counts)
    counts[used == NO_PREDICATE] = 0
    least = np.where(used < len(predicates.known), 1, cutoff)
    rows, kept_labels = np.nonzero(counts >= least[:, None])
    starts = np.searchsorted(used[rows], np.arange(len(predicates) + 1))
    features = Features(starts.astype(np.int32), kept_labels.astype(np.int32))
    return features, counts[rows, kept_labels].astype(np.float64)


def scale(
    features: Features, observed: Doubles, contexts: Contexts, label_count: int, progress: Progress
) -> Iterator[Doubles]:
    """Yield the weights after each iteration, for ever. The next iteration overwrites them."""
    from chunkstudio.models.maxent.expectation import LANES, add_expectations

    width = -(-label_count // LANES) * LANES
    rows, bundles = _busiest_first(contexts, features)
    cells, cell_features = _cells(bundles, features, width)
    factors, sums = (_aligned_zeros(len(bundles) * width) for _ in range(2))
    factors.reshape(-1, width)[:, :label_count] = 1

    # GIS needs as many active features in every context. A correction feature fills the gap.
    most_active = _most_active(rows, cells, len(bundles), width)
    if most_active * len(rows) == observed.sum():
        most_active += 1  # Or the correction would never be observed, and its weight be zero.
    weights, expected = np.ones_like(observed), np.zeros_like(observed)
    batch = _BATCH_CELLS // width
    while True:
        for start in range(0, len(rows), batch):
            progress.check()
            add_expectations(rows[start : start + batch], factors, sums, width)
            _collect(sums, cells, cell_features, expected)
        _rescale(weights, observed, expected, most_active, len(rows))
        _multiply_out(weights, cells, cell_features, factors)
        yield weights


def _busiest_first(contexts: Contexts, features: Features) -> Contexts:
    """Arrange bundles and tokens for the cache, which more than halves the time of training.

    Tokens that share their rarest bundle become neighbours. Bundles with no feature merge, into
    one for each slot so that a token's additions do not wait for one another.
    """
    slots, bundles = contexts
    slot_count = slots.shape[1]
    sizes = np.append(np.diff(features.starts), 0)  # NO_PREDICATE finds the 0.
    uses = np.bincount(slots.ravel(), minlength=len(bundles)) * sizes[bundles].any(axis=1)
    order = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    new_rows = np.zeros(len(bundles), dtype=np.int32)
    new_rows[order] = slot_count + np.arange(len(order))
    rows = np.maximum(new_rows[slots], np.arange(slot_count, dtype=np.int32))
    rows = rows[np.argsort(rows.max(axis=1), kind="stable")]
    return Contexts(rows, bundles[np.append([0] * slot_count, order)])


def _cells(bundles: Ints, features: Features, width: int) -> tuple[Longs, Longs]:
    """Each place where a feature enters the flat [bundle, label] table, and which feature."""
    rows, members = np.nonzero(bundles != NO_PREDICATE)
    predicates = bundles[rows, members]
    starts, sizes = features.starts[predicates], np.diff(features.starts)[predicates]
    numbers = np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return np.repeat(rows, sizes) * width + features.labels[numbers], numbers


def _aligned_zeros(size: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(size + _CACHE_LINE_BYTES // 4, dtype=np.float32)
    skipped = -spare.ctypes.data % _CACHE_LINE_BYTES // 4
    return spare[skipped : skipped + size]


@kernel
def _count_pairs(slots: Ints, bundles: Longs, labels: Ints, counts: Ints) -> None:
    """Fill counts[predicate, label] from slots[token, slot] and bundles[bundle, member]."""
    by_bundle = np.zeros((len(bundles), counts.shape[1]), dtype=np.int32)
    for token in range(len(slots)):
        for slot in range(slots.shape[1]):
            by_bundle[slots[token, slot], labels[token]] += 1
    for bundle in range(len(bundles)):
        for member in range(bundles.shape[1]):
            for label in range(counts.shape[1]):
                counts[bundles[bundle, member], label] += by_bundle[bundle, label]


@kernel
def _most_active(rows: Ints, cells: Longs, row_count: int, width: int) -> int:
    """The most features that any label has in any token's context."""
    active = np.zeros((row_count, width), dtype=np.uint8)
    peaks = np.zeros(row_count, dtype=np.uint8)
    for cell in cells:
        row, label = divmod(cell, width)
        active[row, label] += 1
        peaks[row] = max(peaks[row], active[row, label])
    most = 0
    for token in range(len(rows)):
        bound = 0
        for slot in range(rows.shape[1]):
            bound += peaks[rows[token, slot]]
        if bound > most:
            for label in range(width):
                total = 0
                for slot in range(rows.shape[1]):
                    total += active[rows[token, slot], label]
                most = max(most, total)
    return most


@kernel
def _collect(sums: Floats, cells: Longs, cell_features: Longs, expected: Doubles) -> None:
    """Move the bundles' expectations to their features."""
    for entry in range(len(cells)):
        expected[cell_features[entry]] += sums[cells[entry]]
    sums[:] = 0


@kernel
def _rescale(
    weights: Doubles, observed: Doubles, expected: Doubles, most_active: int, token_count: int
) -> None:
    """Take one step, and clear `expected` for the next.

    Dividing every weight by the correction's step equals giving the correction a weight of its
    own, since a factor common to all labels cancels.
    """
    capacity = most_active * token_count
    correction = (capacity - observed.sum()) / (capacity - expected.sum())
    for feature in range(len(weights)):
        step = observed[feature] / expected[feature] / correction
        weights[feature] *= np.float32(step) ** np.float32(1 / most_active)
        expected[feature] = 0


@kernel
def _multiply_out(weights: Doubles, cells: Longs, cell_features: Longs, factors: Floats) -> None:
    """Set each cell of the [bundle, label] table to the product of its features' weights."""
    for cell in cells:
        factors[cell] = 1
    for entry in range(len(cells)):
        factors[cells[entry]] *= weights[cell_features[entry]]
