"""Guesses the labels of unknown words from the endings of rare ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Doubles, Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.models.checks import require_counts, require_shape
from chunkstudio.models.encoding import stored
from chunkstudio.models.tnt.candidates import MOST_CANDIDATES, Candidates

LONGEST_SUFFIX = 10
RARE_COUNT = 10
# A label this much less likely than the likeliest would fall outside any useful beam.
_NEGLIGIBLE = 1e-4


@stored("tnt.Suffixes", "keys labels counts")
@dataclass(frozen=True)
class Suffixes:
    """The (word, label) pairs of rare words, sorted by key: a trie in which a node is a range."""

    keys: Ints
    labels: Ints
    counts: Doubles

    def check(self) -> None:
        require_shape(self.keys, len(self.labels), LONGEST_SUFFIX + 1)
        require_counts(self.counts, len(self.labels))

    @classmethod
    def collect(cls, words: Sequence[str], lexicon: Candidates) -> "Suffixes":
        rare = np.flatnonzero(lexicon.totals() <= RARE_COUNT)
        order, keys = _sorted_keys([words[word] for word in rare.tolist()])
        entries = lexicon.take(rare[order])
        return cls(keys[entries.rows], entries.labels, entries.weights)

    def guess(self, words: Sequence[str], priors: Doubles) -> Candidates:
        """P(label | ending) for each word."""
        order, keys = _sorted_keys(words)
        room = len(words) * min(len(priors), MOST_CANDIDATES)
        starts = np.zeros(len(words) + 1, dtype=np.int64)
        labels, shares = np.empty(room, dtype=np.int32), np.empty(room)
        theta = float(priors.std(ddof=1)) if len(priors) > 1 else 0.0
        _smooth(keys, self.keys, self.labels, self.counts, priors, theta, starts, labels, shares)
        return Candidates(starts, labels, shares).take(np.argsort(order))


def _sorted_keys(words: Sequence[str]) -> tuple[Longs, Ints]:
    """The order of the words' keys, and the sorted keys (n, 11) as code points.

    A key is a capitalisation flag and then the last letters, backwards.
    """
    width = LONGEST_SUFFIX + 1
    texts = [("A" if word[:1].isupper() else "a") + word[:-width:-1] for word in words]
    keys = np.array(texts, dtype=f"U{width}")
    order = np.argsort(keys, kind="stable")
    return order, keys[order].view(np.int32).reshape(len(words), width)


@kernel
def _smooth(
    queries: Ints,
    keys: Ints,
    labels: Ints,
    counts: Doubles,
    priors: Doubles,
    theta: float,
    out_starts: Longs,
    out_labels: Ints,
    out_shares: Doubles,
) -> None:
    """Successive abstraction for sorted `queries` (n, width), written as sparse rows.

    P(t | i letters) = (share of t among rare words with those letters + theta P(t | i - 1 letters))
    / (1 + theta). A query keeps the part of the path that it shares with the one before.
    """
    width, size = queries.shape[1], len(priors)
    path = np.empty((width + 1, size))
    ranges = np.zeros((width + 1, 2), dtype=np.int64)
    ranges[0, 1] = len(keys)
    for label in range(size):
        path[0, label] = priors[label]
    reached = 0
    for query in range(len(queries)):
        depth = 0
        while depth < reached and queries[query, depth] == queries[query - 1, depth]:
            depth += 1
        while depth < width and queries[query, depth] != 0:
            letter = queries[query, depth]
            low = _first_from(keys, depth, letter, ranges[depth, 0], ranges[depth, 1])
            high = _first_from(keys, depth, letter + 1, low, ranges[depth, 1])
            if low == high:
                break
            _abstract(path[depth], labels[low:high], counts[low:high], theta, path[depth + 1])
            depth += 1
            ranges[depth, 0], ranges[depth, 1] = low, high
        reached = depth
        out_starts[query + 1] = _keep_likely(path[depth], out_starts[query], out_labels, out_shares)


@kernel
def _first_from(keys: Ints, depth: int, letter: int, low: int, high: int) -> int:
    """The first row from `low` up to `high` whose letter at `depth` is at least `letter`."""
    while low < high:
        middle = (low + high) // 2
        if keys[middle, depth] < letter:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _abstract(shorter: Doubles, labels: Ints, counts: Doubles, theta: float, out: Doubles) -> None:
    """One step of the recurrence, from the distribution (labels,) of the shorter ending."""
    total = 0.0
    for count in counts:
        total += count
    for label in range(len(out)):
        out[label] = theta * shorter[label] / (1 + theta)
    for entry in range(len(labels)):
        out[labels[entry]] += counts[entry] / total / (1 + theta)


@kernel
def _keep_likely(shares: Doubles, start: int, out_labels: Ints, out_shares: Doubles) -> int:
    """Write the likeliest of `shares` (labels,) from `start` on, and return where they end."""
    best = 0.0
    for share in shares:
        best = max(best, share)
    stop = start
    for label in range(len(shares)):
        if shares[label] < best * _NEGLIGIBLE:
            continue
        place = stop
        if stop - start < MOST_CANDIDATES:
            stop += 1
        else:
            place = start
            for kept in range(start, stop):
                if out_shares[kept] < out_shares[place]:
                    place = kept
            if out_shares[place] >= shares[label]:
                continue
        out_labels[place], out_shares[place] = label, shares[label]
    return stop
