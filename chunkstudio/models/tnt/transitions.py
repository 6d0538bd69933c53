"""Label trigram counts, and the interpolated probabilities that follow from them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Doubles, Integers, Ints, Longs
from chunkstudio.models.checks import require, require_counts, require_ids, require_sorted
from chunkstudio.models.encoding import stored
from chunkstudio.models.sentences import sentence_trigrams

_ABOVE_ROUNDING = 1 + 1e-9


class TransitionTables(NamedTuple):
    """P(c | a, b) is `short[b, c]` plus the weight of c in the sparse row of the context (a, b).

    A dense table of trigrams would take gigabytes at 1,000 labels.
    """

    short: Doubles
    context_starts: Longs
    labels: Ints
    weights: Doubles
    # For each context, a little more than the largest P(c | a, b) / short[b, c].
    boosts: Doubles


@stored("tnt.Transitions", "label_count order codes counts")
@dataclass(frozen=True)
class Transitions:
    """Sorted trigram codes with their counts. The label after the last is the sentence mark."""

    label_count: int
    order: int
    codes: Longs
    counts: Longs

    def check(self) -> None:
        size = self.label_count + 1
        require(1 <= self.order <= 3)
        require_sorted(self.codes)
        require_ids(self.codes, size**3)
        require_counts(self.counts, len(self.codes))
        # A label that never occurs could leave a sentence with no path.
        require(len(np.unique(self.codes % size)) == size)

    @classmethod
    def count(cls, labels: Ints, offsets: Ints, label_count: int, order: int) -> "Transitions":
        codes = trigram_codes(sentence_trigrams(labels, offsets, label_count), label_count)
        return cls(label_count, order, *np.unique(codes, return_counts=True))

    def adding(self, trigrams: Integers) -> "Transitions":
        """These counts, and one more for each row of `trigrams` (n, 3)."""
        joined = np.concatenate([self.codes, trigram_codes(trigrams, self.label_count)])
        codes, places = np.unique(joined, return_inverse=True)
        counts = np.bincount(places, np.concatenate([self.counts, np.ones(len(trigrams))]))
        return replace(self, codes=codes, counts=counts.astype(np.int64))

    @cached_property
    def tables(self) -> TransitionTables:
        size = self.label_count + 1
        contexts, last = np.divmod(self.codes, size)
        middle = contexts % size
        in_context = np.bincount(contexts, self.counts)[contexts]
        bigrams = np.bincount(self.codes % size**2, self.counts, size**2).reshape(size, size)
        before, unigrams = bigrams.sum(axis=1), bigrams.sum(axis=0)
        # Deleted interpolation: a trigram votes for the order that predicts it best without it.
        held_out = [
            (unigrams[last] - 1) / max(unigrams.sum() - 1, 1),
            (bigrams[middle, last] - 1) / np.maximum(before[middle] - 1, 1),
            (self.counts - 1) / np.maximum(in_context - 1, 1),
        ]
        votes = np.bincount(np.argmax(held_out[: self.order], axis=0), self.counts, 3)
        votes[0] += 1  # However small the corpus, no sequence is impossible.
        lambdas = votes / votes.sum()
        short = lambdas[0] * unigrams / unigrams.sum()
        short = short + lambdas[1] * bigrams / np.maximum(before, 1)[:, None]
        listed = contexts if lambdas[2] else contexts[:0]
        weights = lambdas[2] * self.counts / in_context
        boosts = np.ones(size**2)
        np.maximum.at(boosts, contexts, 1 + weights / short[middle, last])
        return TransitionTables(
            short,
            np.searchsorted(listed, np.arange(size**2 + 1)),
            last.astype(np.int32),
            weights,
            boosts * _ABOVE_ROUNDING,
        )


def trigram_codes(trigrams: Integers, label_count: int) -> Longs:
    size = label_count + 1
    return np.asarray(trigrams @ np.array([size**2, size, 1], dtype=np.int64))
