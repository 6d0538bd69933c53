"""Fixed uses, each of which moves the vote on the uses of its word that are like it.

It is kernel logistic regression on top of the vote, for each word apart:

    scores[use] = log(vote[use] + floor) + sum over fixes of likeness(use, fix) * pulls[fix]
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats, Integers, Ints, Longs
from chunkstudio.corpus.column import UNKNOWN, Column
from chunkstudio.models.checks import require_shape, require_weights, require_within
from chunkstudio.models.encoding import stored
from chunkstudio.models.ensemble.ballots import Ballots
from chunkstudio.models.ensemble.voting import Reading
from chunkstudio.models.probabilities import softmax

# What a difference costs in log likeness: in the word and the tag at each distance, and in casing.
# These are part of the model format.
_DISTANCES = np.array([-2, -1, 1, 2])
_COSTS = np.array([0.05, 0.3, 0.2, 0.05, 0.1, 0.2, 0.3, 0.1, 0.1], dtype=np.float32)
# An encoder's vectors take the place of those. This is the cost of being at right angles.
_ANGLE_COST = 2.5
# Spread over all labels, so that a fix can give one that had no vote.
_FLOOR = 0.45

# The variance of the prior: how far a few fixes may move the scores.
_STRENGTH = 8.0
_ROUNDS = 60


@stored("ensemble.Contexts", "keys shares vectors")
@dataclass(frozen=True)
class UseContexts:
    """What some uses are compared by, with a row for each."""

    # In the order of _COSTS.
    keys: Longs
    # The vote, as (uses, labels).
    shares: Floats
    # As `Reading` has them.
    vectors: Floats

    @classmethod
    def of(
        cls, reading: Reading, ballots: Ballots, tokens: Integers, label_count: int
    ) -> "UseContexts":
        """`ballots` are for all of the text."""
        corpus, lowered, words = reading.corpus, reading.lowered, reading.words
        sentences, places = corpus.sentences_of(tokens)[:, None], tokens[:, None] + _DISTANCES
        inside = (corpus.offsets[sentences] <= places) & (places < corpus.offsets[sentences + 1])
        places *= inside
        keys = [
            np.where(inside, lowered.vocabulary.hashes[lowered.ids[places]], UNKNOWN),
            np.where(inside, ballots.labels[places, 0], UNKNOWN),
            words.vocabulary.hashes[words.ids[tokens, None]],
        ]
        vectors = reading.vectors[tokens].astype(np.float32)
        return cls(np.hstack(keys), ballots.spread(tokens, label_count), vectors)

    @classmethod
    def joined(cls, parts: Sequence["UseContexts"]) -> "UseContexts":
        return cls(
            np.concatenate([each.keys for each in parts]),
            np.concatenate([each.shares for each in parts]),
            np.concatenate([each.vectors for each in parts]),
        )

    @property
    def scores(self) -> Floats:
        return np.asarray(np.log(self.shares + _FLOOR / self.shares.shape[1]))

    def take(self, rows: Integers) -> "UseContexts":
        return UseContexts(self.keys[rows], self.shares[rows], self.vectors[rows])

    def likeness(self, others: "UseContexts") -> Floats:
        """(these, others), from 0 to 1. Uses are alike if their contexts and their votes are."""
        if self.vectors.shape[1]:
            costs = _ANGLE_COST * (1 - self.vectors @ others.vectors.T)
        else:
            costs = (self.keys[:, None] != others.keys) @ _COSTS
        overlap = _roots(self.shares) @ _roots(others.shares).T
        return np.asarray(np.exp(-np.maximum(costs, 0)) * overlap**2)


@stored("ensemble.Fixes", "words contexts pulls")
@dataclass(frozen=True)
class Fixes:
    # Lower-cased, one for each fix.
    words: Column
    contexts: UseContexts
    # (fixes, labels)
    pulls: Floats

    @classmethod
    def fit(cls, words: Column, contexts: UseContexts, labels: Ints) -> "Fixes":
        """Learn that the uses in `contexts` have these labels."""
        goals = np.eye(contexts.shares.shape[1], dtype=np.float32)[labels]
        pulls = np.zeros_like(goals)
        same_word = words.ids[:, None] == words.ids
        kernel = _STRENGTH * contexts.likeness(contexts) * same_word
        votes = contexts.scores
        # At the optimum each pull is what its fix still lacks. Steps this short cannot overshoot.
        steps = 1 / (1 + kernel.sum(axis=1, keepdims=True) / 2)
        for _ in range(_ROUNDS):
            pulls += steps * (goals - softmax(votes + kernel @ pulls) - pulls)
        return cls(words, contexts, _STRENGTH * pulls)

    def check_for(self, label_count: int, width: int) -> None:
        count = len(self.words)
        require_shape(self.contexts.keys, count, len(_COSTS))
        require_within(self.contexts.shares, 0, 1, count, label_count)
        require_within(self.contexts.vectors, -1, 1, count, width)
        require_weights(self.pulls, count, label_count)

    def of_word(self, word: str) -> Longs:
        return np.flatnonzero(self.words.ids == self.words.vocabulary.id_of(word))

    def revised(self, reading: Reading, ballots: Ballots) -> Iterator[tuple[Longs, Floats]]:
        """For each word with a fix, its tokens in the text and their shares as (tokens, labels)."""
        numbers = reading.lowered.ids_in(self.words.vocabulary)
        tokens, label_count = np.flatnonzero(numbers != UNKNOWN), self.pulls.shape[1]
        numbers = numbers[tokens]
        for number in np.unique(numbers).tolist():
            own, fixes = tokens[numbers == number], np.flatnonzero(self.words.ids == number)
            uses = UseContexts.of(reading, ballots, own, label_count)
            pulls = uses.likeness(self.contexts.take(fixes)) @ self.pulls[fixes]
            floored = softmax(uses.scores + pulls)
            # Less the floor again, or a fix would add doubt to every use.
            shares = np.maximum(floored - _FLOOR / label_count / (1 + _FLOOR), floored / 100)
            # A use keeps its tag or takes a fixed one. It never falls to a third.
            best, taught = shares.argmax(axis=1), self.pulls[fixes].argmax(axis=1)
            strays = (best != ballots.labels[own, 0]) & ~np.isin(best, taught)
            shares[strays] = uses.shares[strays]
            yield own, shares / shares.sum(axis=1, keepdims=True)


def _roots(shares: Floats) -> Floats:
    """Rows of length 1, though ballots leave out the least likely labels."""
    return np.asarray(np.sqrt(shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)))
