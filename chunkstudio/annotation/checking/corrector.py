"""Learning from the checked sentences what the true labels of the others are likely to be."""

from itertools import chain

import numpy as np

from chunkstudio.annotation.checking.checks import Checks
from chunkstudio.annotation.checking.evidence import Evidence, read_clues
from chunkstudio.annotation.checking.likeness import as_shares, elsewhere
from chunkstudio.annotation.checking.network import Network
from chunkstudio.base.arrays import Floats, Integers, Ints, Longs
from chunkstudio.base.progress import Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.column import UNKNOWN, Column
from chunkstudio.corpus.layer import NO_TAG, Kind
from chunkstudio.corpus.spans import repaired
from chunkstudio.models.probabilities import totals_by
from chunkstudio.models.sequences import Grammar

# Each voter's weight before any check. The models share theirs.
_GIVEN, _USAGE, _MODELS, _PEERS = 1.25, 0.0, 1.0, 0.5
_LEAST_SHARE = 0.01
_CELLS_AT_ONCE = 2_000_000
# Bounds the memory of a corpus that is mostly checked.
_MOST_TRAINING_CELLS = 60_000_000
# The power of a word's mean shares, their floor, and how much B-X and I-X say of each other.
_POOLED, _LEAST_POOLED, _SAME_TYPE = 0.3, 0.03, 0.5


def correct(checks: Checks, evidence: Evidence, progress: Progress) -> tuple[Grammar, Floats]:
    """(tokens, labels): each label's weight. A checked token has all of it on its own label."""
    reader = _Reader(checks, evidence)
    random = generator("corrector", checks.seed, len(reader.truth))
    width = reader.read(np.arange(1))[0].shape[1]
    network = Network.untrained(width, len(reader.grammar.labels), reader.first_weights, random)
    cells = width + len(network.weights) * len(reader.grammar.labels)
    if len(reader.truth):
        taken = random.permutation(len(reader.truth))[: _MOST_TRAINING_CELLS // cells]
        network.learn(*reader.examples(taken), random, progress.part(0, 0.5))
    weights = np.empty((checks.corpus.token_count, len(reader.grammar.labels)), dtype=np.float32)
    for start in progress.part(0.5, 1).each(range(0, len(weights), _CELLS_AT_ONCE // cells)):
        tokens = np.arange(start, min(start + _CELLS_AT_ONCE // cells, len(weights)))
        weights[tokens] = network.shares(*reader.read(tokens))
    reader.settle(weights)
    _pool(weights, evidence.likeness.words, reader.grammar, checks.corpus.offsets)
    reader.settle(weights)
    return reader.grammar, weights


class _Reader:
    """Turns tokens into the network's clues and votes."""

    def __init__(self, checks: Checks, evidence: Evidence) -> None:
        self._checks, self._evidence = checks, evidence
        self._tokens, truth = _truth(checks)
        known = chain(evidence.usage.labels, *(each.labels for each in evidence.opinions))
        labels = truth.compact().vocabulary.including(known)
        kind = checks.given.kind
        labels = labels.including([kind.blank] * (kind is Kind.SPANS or not labels))
        self.grammar = Grammar.of(labels, kind)
        self.truth = truth.ids_in(self.grammar.labels)
        self._given = evidence.given.ids_in(self.grammar.labels).copy()
        self._given[~checks.given_tokens] = UNKNOWN
        self._peers = [self._peer_table(groups) for groups in evidence.likeness.peers]

    @property
    def first_weights(self) -> list[float]:
        models = len(self._evidence.opinions)
        return [_GIVEN, _USAGE, *[_MODELS / max(models, 1)] * models, *[_PEERS] * len(self._peers)]

    def read(self, tokens: Integers) -> tuple[Floats, Floats]:
        evidence, labels = self._evidence, self.grammar.labels
        votes = [
            2 * (self._given[tokens, None] == np.arange(len(labels))).astype(np.float32),
            2 * evidence.usage.of(tokens, labels),
            *(np.log(each.of(tokens, labels) + _LEAST_SHARE) / 2 for each in evidence.opinions),
            *(2 * shares[rows[groups[tokens]]] for groups, rows, shares in self._peers),
        ]
        clues = read_clues([evidence.given_clue, *evidence.clues], self._checks.corpus, tokens)
        return clues, np.stack(votes)

    def examples(self, taken: Integers) -> tuple[Floats, Floats, Ints]:
        """Some of the checked tokens, each as it would look if its sentence were not checked."""
        clues, votes = self.read(self._tokens[taken])
        sentences = self._checks.corpus.sentences_of(self._tokens).astype(np.int32)
        size = len(self.grammar.labels)
        for vote, (groups, *_) in zip(votes[-len(self._peers) :], self._peers, strict=True):
            others = elsewhere(groups[self._tokens], sentences, self.truth, size, np.float32)
            vote[:] = 2 * others[taken]
        return clues, votes, self.truth[taken]

    def settle(self, weights: Floats) -> None:
        weights[self._tokens] = 0
        weights[self._tokens, self.truth] = 1

    def _peer_table(self, groups: Ints) -> tuple[Ints, Ints, Floats]:
        """The groups, each one's row, and the rows' shares of checked labels. The last is empty."""
        seen, numbers = np.unique(groups[self._tokens], return_inverse=True)
        counts = np.zeros((len(seen) + 1, len(self.grammar.labels)), dtype=np.float32)
        np.add.at(counts, (numbers, self.truth), 1)
        rows = np.full(int(groups.max()) + 1, len(seen), dtype=np.int32)
        rows[seen] = np.arange(len(seen))
        return groups, rows, as_shares(counts)


def _truth(checks: Checks) -> tuple[Longs, Column]:
    """The checked tokens and their labels. A word that was left without a tag teaches nothing."""
    tokens, column = checks.checked_tokens, checks.layer.column
    if checks.given.kind is Kind.SPANS:
        return tokens, repaired(column, checks.corpus.offsets).take(tokens)
    tokens = tokens[~column.take(tokens).where(NO_TAG.__eq__)]
    return tokens, column.take(tokens)


def _pool(weights: Floats, words: Ints, grammar: Grammar, offsets: Ints) -> None:
    """In place, move each token towards the other uses of its word."""
    totals = totals_by(words, grammar.normalise(weights.copy(), offsets), int(words.max()) + 1)
    inside = np.flatnonzero(grammar.is_inside)
    opening = grammar.openings[inside]
    of_inside, of_opening = totals[:, inside], totals[:, opening]
    totals[:, inside] += _SAME_TYPE * of_opening
    totals[:, opening] += _SAME_TYPE * of_inside
    means = totals / totals.sum(axis=1, keepdims=True)
    weights *= ((means + _LEAST_POOLED) ** _POOLED).astype(np.float32)[words]
    weights /= weights.sum(axis=1, keepdims=True)
