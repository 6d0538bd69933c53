"""The training set laid out for scaling, so that an iteration touches little memory.

Each bundle has a row, with a block for every LANES labels: their factors, and then the sums of
their probabilities. First come the empty rows, then those of the bundles that are one predicate's
alone, as a token's is, and then those of the compound bundles.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chunkstudio.base.arrays import Doubles, Floats, Integers, Ints, Longs, Mask, run_members
from chunkstudio.base.jit import kernel
from chunkstudio.models.maxent.features import Features
from chunkstudio.models.maxent.predicates import NO_PREDICATE, Contexts

# A block fills three cache lines. Its last sums come first, so that the rest fill one line.
LINE_CELLS = 16
LANES = 24
BLOCK_CELLS = 2 * LANES
SUM_CELLS = tuple(LANES + (lane - LINE_CELLS) % LANES for lane in range(LANES))
# Labels are totalled in groups of this many.
GROUP = 8
# After this many tokens times labels, sums move into double precision.
BATCH_CELLS = 1 << 24


class FeatureCells(NamedTuple):
    """Some features, and a cell of a flat array for each. Unsigned, so never tested for a sign."""

    features: NDArray[np.uint32]
    cells: NDArray[np.uint64]


class Compounds(NamedTuple):
    """The compound bundles. Those of a kind differ only in predicates that have no feature."""

    first_row: int
    kinds: Ints
    # Kind k has the members from `starts[k]` up to `starts[k + 1]`.
    starts: Longs
    members: Ints
    # Both are [member, lane], flat.
    weights: Doubles
    sums: Doubles


class ScalingTable(NamedTuple):
    # [token, slot]: the first cell of a row. Empty rows come last, and the very last is row 0.
    tokens: Integers
    batch_starts: Longs
    blocks: int
    cells: Floats
    own_factors: FeatureCells
    own_sums: FeatureCells
    compounds: Compounds
    member_cells: FeatureCells
    # The most features that any label has in any token's context.
    most_active: int


def lay_out(features: Features, contexts: Contexts, label_count: int) -> ScalingTable:
    blocks, slot_count = -(-label_count // LANES), contexts.slots.shape[1]
    busiest, bundles = _busiest_first(contexts, features)
    uses = np.bincount(bundles[bundles != NO_PREDICATE])
    is_compound = (uses[bundles[:, 0]] > 1) | (bundles[:, 1] != NO_PREDICATE)
    rows = slot_count + np.argsort(np.argsort(is_compound, kind="stable")).astype(np.int32)
    tokens = _ordered_tokens(contexts.slots, len(contexts.bundles), busiest, rows)
    empty = np.full((slot_count, bundles.shape[1]), NO_PREDICATE, dtype=np.int32)
    own, compound = bundles[~is_compound], bundles[is_compound]
    bundles = np.vstack([empty, own, compound])

    numbers, owners, labels = _features_of(own[:, 0], features)
    block_starts = ((slot_count + owners) * blocks + labels // LANES) * BLOCK_CELLS
    # Lanes beyond the last label have the factor 0.
    neutral = np.arange(blocks * LANES) < label_count
    cells = _aligned_zeros(len(bundles) * blocks * BLOCK_CELLS, np.float32)
    cells.reshape(-1, blocks, BLOCK_CELLS)[:, :, :LANES] = neutral.reshape(blocks, LANES)
    index_type: type[np.integer] = np.uint32 if len(cells) < 2**32 else np.int64
    batch_size = BATCH_CELLS // (-(-label_count // GROUP) * GROUP)
    return ScalingTable(
        tokens.astype(index_type) * (blocks * BLOCK_CELLS),
        np.append(np.arange(0, len(tokens), batch_size), len(tokens)),
        blocks,
        cells,
        _places(numbers, block_starts + labels % LANES),
        _places(numbers, block_starts + np.take(SUM_CELLS, labels % LANES)),
        *_compounds(compound, slot_count + len(own), features, neutral),
        _most_active(tokens, bundles, features.starts, features.labels, label_count),
    )


def _busiest_first(contexts: Contexts, features: Features) -> tuple[Longs, Ints]:
    """The bundles that have features, by falling use: their numbers, and their members that do."""
    slots, bundles = contexts
    has_features = np.append(np.diff(features.starts), 0)[bundles] > 0  # NO_PREDICATE finds the 0.
    uses = _count_uses(slots, len(bundles)) * has_features.any(axis=1)
    used = np.flatnonzero(uses)
    order = used[np.argsort(-uses[used], kind="stable")]
    kept = np.where(has_features[order], bundles[order], NO_PREDICATE)
    to_front = np.argsort(kept == NO_PREDICATE, axis=1, kind="stable")
    return order, np.take_along_axis(kept, to_front, axis=1)


def _compounds(
    bundles: Ints, first_row: int, features: Features, neutral: Mask
) -> tuple[Compounds, FeatureCells]:
    """With each feature's cell in their `weights` and `sums`."""
    order = np.lexsort(bundles.T)  # np.unique takes many times as long over rows.
    is_new = np.ones(len(bundles), dtype=bool)
    is_new[1:] = np.diff(bundles[order], axis=0).any(axis=1)
    kinds = np.empty(len(bundles), dtype=np.int32)
    kinds[order] = np.cumsum(is_new) - 1
    distinct = bundles[order[is_new]]
    starts = np.append(0, np.cumsum((distinct != NO_PREDICATE).sum(axis=1)))
    predicates, members = np.unique(distinct[distinct != NO_PREDICATE], return_inverse=True)

    weights, sums = (_aligned_zeros(len(predicates) * len(neutral), np.float64) for _ in range(2))
    weights.reshape(-1, len(neutral))[:] = neutral
    numbers, owners, labels = _features_of(predicates, features)
    compounds = Compounds(first_row, kinds, starts, members.astype(np.int32), weights, sums)
    return compounds, _places(numbers, owners * len(neutral) + labels)


def _features_of(predicates: Integers, features: Features) -> tuple[Longs, Longs, Ints]:
    """The predicates' features: their numbers, their predicates' places, and their labels."""
    starts, sizes = features.starts[predicates], np.diff(features.starts)[predicates]
    numbers = run_members(starts, sizes)
    return numbers, np.repeat(np.arange(len(predicates)), sizes), features.labels[numbers]


def _places(features: Longs, cells: Longs) -> FeatureCells:
    return FeatureCells(features.astype(np.uint32), cells.astype(np.uint64))


def _aligned_zeros(size: int, kind: type[np.floating]) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(size + LINE_CELLS, dtype=kind)
    skipped = -spare.ctypes.data % (4 * LINE_CELLS) // spare.itemsize
    return spare[skipped : skipped + size]


@kernel
def _count_uses(slots: Ints, bundle_count: int) -> Longs:
    uses = np.zeros(bundle_count, dtype=np.int64)
    for bundle in slots.ravel():
        uses[bundle] += 1
    return uses


@kernel
def _ordered_tokens(slots: Ints, bundle_count: int, busiest: Longs, rows: Ints) -> Ints:
    """Each token's rows, where bundle busiest[i] has rows[i] and the other bundles have none.

    A counting sort makes neighbours of the tokens that share their rarest bundle. Each slot has
    its own empty row, so that a token's additions do not wait for one another.
    """
    token_count, slot_count = slots.shape
    ranks = np.zeros(bundle_count, dtype=np.int32)
    rows_by_bundle = np.zeros(bundle_count, dtype=np.int32)
    for rank in range(len(busiest)):
        ranks[busiest[rank]], rows_by_bundle[busiest[rank]] = rank + 1, rows[rank]
    rarest = np.zeros(token_count, dtype=np.int32)
    places = np.zeros(len(busiest) + 2, dtype=np.int64)
    for token in range(token_count):
        for slot in range(slot_count):
            rarest[token] = max(rarest[token], ranks[slots[token, slot]])
        places[rarest[token] + 1] += 1
    for rank in range(1, len(places)):
        places[rank] += places[rank - 1]

    tokens = np.empty((token_count, slot_count), dtype=np.int32)
    filled = np.zeros(slot_count, dtype=np.int32)
    for token in range(token_count):
        count = 0
        for slot in range(slot_count):  # No branch here: it could not be predicted.
            filled[count] = rows_by_bundle[slots[token, slot]]
            count += filled[count] != 0
        place = places[rarest[token]]
        places[rarest[token]] += 1
        for slot in range(slot_count):
            tokens[place, slot] = filled[slot] if slot < count else slot_count - 1 - slot
    return tokens


@kernel
def _most_active(rows: Ints, bundles: Ints, starts: Ints, labels: Ints, label_count: int) -> int:
    active = np.zeros((len(bundles), label_count), dtype=np.uint8)
    peaks = np.zeros(len(bundles), dtype=np.uint8)
    for row in range(len(bundles)):
        for predicate in bundles[row]:
            if predicate != NO_PREDICATE:
                for feature in range(starts[predicate], starts[predicate + 1]):
                    active[row, labels[feature]] += 1
                    peaks[row] = max(peaks[row], active[row, labels[feature]])
    most = 0
    for token in range(len(rows)):
        bound = 0
        for slot in range(rows.shape[1]):
            bound += peaks[rows[token, slot]]
        if bound > most:
            for label in range(label_count):
                total = 0
                for slot in range(rows.shape[1]):
                    total += active[rows[token, slot], label]
                most = max(most, total)
    return most
