"""Finds each query's nearest training instances, exactly, without measuring every distance.

Under the overlap metric a distance depends only on which features match, and 7 features have
just 128 such patterns. They are taken nearest first. For each, the queries that still lack
neighbours go into a hash table, and the training set streams past it. Both are sorted by their
first feature, the word, so that for a pattern with the word a small table meets few instances.
"""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chunkstudio.base.arrays import Doubles, Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.base.progress import Progress

_Hashes = NDArray[np.uint32]

# Distances nearer to each other than this are one distance.
_TOLERANCE = 1e-12
_SHORTEST_BLOCK, _BLOCK = 256, 2048
_QUERIES_A_TABLE = 4096
_SIDES: tuple[Literal["left"], Literal["right"]] = ("left", "right")
_EMPTY = -1
_GOLDEN_RATIO = 0x9E3779B1


class Patterns(NamedTuple):
    """Sets of matching features as bit masks, nearest first, and each before its subsets."""

    masks: Longs
    # Patterns at one distance share a rank.
    ranks: Longs

    @classmethod
    def of(cls, weights: Doubles) -> "Patterns":
        matches = np.arange(1 << len(weights))[:, None] >> np.arange(len(weights)) & 1
        distances = ((1 - matches) * weights).sum(axis=1)
        by_distance = np.argsort(distances)
        ranks = np.zeros(len(distances), dtype=np.int64)
        ranks[by_distance[1:]] = np.cumsum(np.diff(distances[by_distance]) > _TOLERANCE)
        masks = np.lexsort((-matches.sum(axis=1), ranks))
        return cls(masks, ranks[masks])

    def most_within(self, distances: int) -> int:
        """The most patterns that this many distances can hold."""
        return int(np.sort(np.bincount(self.ranks))[-distances:].sum())


class Neighbours(NamedTuple):
    """For each query, the patterns under which it has neighbours, nearest first."""

    # [query]: how many entries the other arrays hold for it.
    found: Ints
    # [entry, query]: the pattern's mask, and how many nearer distances had neighbours.
    masks: Ints
    places: Ints
    # [entry, query, label]: the instances that match on exactly that pattern.
    counts: Ints


def find_neighbours(
    instances: Ints,
    labels: Ints,
    label_count: int,
    queries: Ints,
    patterns: Patterns,
    distances: int,
    exact_wins: bool,
    progress: Progress,
) -> Neighbours:
    """Neighbours at each query's nearest `distances`.

    Both arrays are [feature, token], and sorted by their first feature.
    With `exact_wins`, a query that has an equal among the instances looks no further.
    """
    feature_count, query_count = queries.shape
    shape = patterns.most_within(distances), query_count
    neighbours = Neighbours(
        np.zeros(query_count, dtype=np.int32),
        np.empty(shape, dtype=np.int32),
        np.empty(shape, dtype=np.int32),
        np.empty((*shape, label_count), dtype=np.int32),
    )
    last_ranks = np.full(query_count, -1, dtype=np.int32)
    waiting = np.arange(query_count, dtype=np.int32)
    own_word = np.stack([instances[0].searchsorted(queries[0], side) for side in _SIDES], axis=1)
    any_word = np.tile([0, len(labels)], (query_count, 1))
    for step, (mask, rank) in enumerate(zip(*(each.tolist() for each in patterns), strict=True)):
        progress.update(step / len(patterns.masks))
        features = np.array([f for f in range(feature_count) if mask >> f & 1], dtype=np.int64)
        ranges, size = (own_word, _QUERIES_A_TABLE) if mask & 1 else (any_word, len(waiting))
        for start in range(0, len(waiting), size):
            some = waiting[start : start + size]
            matches = _count_matches(
                instances, labels, label_count, ranges, queries, some, features
            )
            _record(mask, rank, some, *matches, last_ranks, neighbours)
        if step == 0 and exact_wins:
            waiting = waiting[neighbours.found == 0]
        if step + 1 < len(patterns.ranks) and patterns.ranks[step + 1] != rank:
            waiting = _still_waiting(waiting, neighbours.found, neighbours.places, distances)
        if not len(waiting):
            break
    return neighbours


@kernel(inline="always")
def _mix(hashed: np.uint32, value: np.int32) -> np.uint32:
    return np.uint32((hashed ^ np.uint32(value)) * np.uint32(_GOLDEN_RATIO))


@kernel(inline="always")
def _in_sieve(hashed: np.uint32, shift: int) -> tuple[np.uint64, np.uint64]:
    """The hash's slot, and its bit in that slot of the sieve, which the next five bits give."""
    key = np.uint64(hashed) >> np.uint64(shift - 5)
    return key >> np.uint64(5), key & np.uint64(31)


@kernel
def _group_queries(
    queries: Ints, waiting: Ints, features: Longs, shift: int
) -> tuple[Ints, Ints, Ints, _Hashes]:
    """Group the waiting queries that agree on `features`.

    Gives each one's group, the groups' values [group, feature], an open-addressing table from
    the top bits of a hash to a group, and a sieve with a bit set for each group's hash.
    """
    table = np.full(1 << (32 - shift), _EMPTY, dtype=np.int32)
    sieve = np.zeros(len(table), dtype=np.uint32)
    groups = np.empty(len(waiting), dtype=np.int32)
    values = np.empty((len(waiting), len(features)), dtype=np.int32)
    count = 0
    for place in range(len(waiting)):
        hashed = np.uint32(0)
        for column in range(len(features)):
            values[count, column] = queries[features[column], waiting[place]]
            hashed = _mix(hashed, values[count, column])
        word, bit = _in_sieve(hashed, shift)
        sieve[word] |= np.uint64(1) << bit
        slot = np.int64(hashed) >> shift
        while table[slot] != _EMPTY:
            differences = 0
            for column in range(len(features)):
                differences |= values[table[slot], column] ^ values[count, column]
            if not differences:
                break
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] == _EMPTY:
            table[slot] = count
            count += 1
        groups[place] = table[slot]
    return groups, values[:count], table, sieve


@kernel
def _hash_block(instances: Ints, features: Longs, start: int, hashes: _Hashes) -> None:
    """Hash the instances from `start` on, a feature at a time, which the compiler vectorises."""
    hashes[:] = 0
    for feature in features:
        values = instances[feature, start : start + len(hashes)]
        for place in range(len(hashes)):
            hashes[place] = _mix(hashes[place], values[place])


@kernel
def _sift(hashes: _Hashes, sieve: _Hashes, shift: int, places: _Hashes) -> np.uint64:
    """Write the places of the hashes that are in the sieve, and count them."""
    count = np.uint64(0)
    for place in range(len(hashes)):  # No branch here: it could not be predicted.
        word, bit = _in_sieve(hashes[place], shift)
        places[count] = place
        count += sieve[word] >> bit & np.uint64(1)
    return count


@kernel
def _blocks(ranges: Longs, waiting: Ints, total: int) -> Longs:
    """The starts and sizes of blocks that cover the queries' ranges, and do not overlap."""
    blocks, count, start = np.empty((total // _SHORTEST_BLOCK + 1, 2), dtype=np.int64), 0, 0
    for query in waiting:
        start, stop = max(start, ranges[query, 0]), ranges[query, 1]
        while start < stop:
            size = min(max(stop - start, _SHORTEST_BLOCK), _BLOCK, total - start)
            blocks[count, 0], blocks[count, 1] = start, size
            count, start = count + 1, start + size
    return blocks[:count]


@kernel
def _count_matches(
    instances: Ints,
    labels: Ints,
    label_count: int,
    ranges: Longs,
    queries: Ints,
    waiting: Ints,
    features: Longs,
) -> tuple[Ints, Ints]:
    """Each waiting query's group, and [group, label]: the instances that match on `features`.

    A last column holds each group's total. Only the instances in ranges[query] can match.
    """
    shift = 20
    while shift > 5 and 1 << (32 - shift) < 2 * len(waiting):
        shift -= 1
    groups, values, table, sieve = _group_queries(queries, waiting, features, shift)
    totals = np.zeros((len(values), label_count + 1), dtype=np.int32)
    hashes = np.empty(_BLOCK, dtype=np.uint32)
    candidates = np.empty(_BLOCK + 1, dtype=np.uint32)
    blocks = _blocks(ranges, waiting, len(labels))
    for block in range(len(blocks)):
        start, size = blocks[block, 0], blocks[block, 1]
        _hash_block(instances, features, start, hashes[:size])
        for place in candidates[: _sift(hashes[:size], sieve, shift, candidates)]:
            slot = np.int64(hashes[place]) >> shift
            while table[slot] != _EMPTY:
                group, differences = table[slot], 0
                for column in range(len(features)):
                    value = instances[features[column], start + place]
                    differences |= values[group, column] ^ value
                if not differences:
                    totals[group, labels[start + place]] += 1
                    totals[group, label_count] += 1
                    break
                slot = (slot + 1) & (len(table) - 1)
    return groups, totals


@kernel
def _record(
    mask: int,
    rank: int,
    waiting: Ints,
    groups: Ints,
    totals: Ints,
    last_ranks: Ints,
    neighbours: Neighbours,
) -> None:
    """Give each query its group's matches, less those it has under a larger pattern."""
    found, masks, places, counts = neighbours
    label_count = counts.shape[2]
    new = np.empty(label_count, dtype=np.int32)
    for place in range(len(waiting)):
        query, group = waiting[place], groups[place]
        remaining, entries = totals[group, label_count], found[query]
        if not remaining:
            continue
        for label in range(label_count):
            new[label] = totals[group, label]
        for entry in range(entries):
            if masks[entry, query] & mask == mask:
                for label in range(label_count):
                    new[label] -= counts[entry, query, label]
                    remaining -= counts[entry, query, label]
        if remaining:
            for label in range(label_count):
                counts[entries, query, label] = new[label]
            masks[entries, query] = mask
            nearer = places[entries - 1, query] if entries else -1
            places[entries, query] = nearer + (last_ranks[query] != rank)
            last_ranks[query] = rank
            found[query] += 1


@kernel
def _still_waiting(waiting: Ints, found: Ints, places: Ints, distances: int) -> Ints:
    """The queries that have neighbours at fewer distances than they need."""
    count = 0
    for query in waiting:
        if not found[query] or places[found[query] - 1, query] + 1 < distances:
            waiting[count] = query
            count += 1
    return waiting[:count]
