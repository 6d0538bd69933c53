"""A trained linear tagger, and its greedy decoding."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chunkstudio.base.arrays import Floats, Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.checks import require, require_sorted, require_weights, require_within
from chunkstudio.models.encoding import stored
from chunkstudio.models.linear import sparse_loops
from chunkstudio.models.linear.classes import AmbiguityClasses
from chunkstudio.models.linear.features import TokenKeys, is_template
from chunkstudio.models.linear.index import NO_FEATURE, KeyIndex
from chunkstudio.models.probabilities import Probabilities, softmax
from chunkstudio.models.sentences import sentence_batches, shifted_ids
from chunkstudio.models.sparse_weights import SparseWeights

# Turns an SVM's margins, which are too narrow as they are, into log probabilities.
_MARGIN_SHARPNESS = 5.0
# A model file does not name its solver, but only the SVM has this template.
MARGIN_TEMPLATE = "class:0 class:1"


@dataclass(frozen=True)
class GreedyTagger(ABC):
    """All of a linear tagger but the form of its weights."""

    labels: Vocabulary
    templates: tuple[str, ...]
    classes: AmbiguityClasses
    # The sorted keys of the features, in the order of the rows of weights.
    keys: Longs
    # The rows for the previous label, and for the previous two. The last label is "none yet".
    previous_rows: Ints
    pair_rows: Ints

    def check(self) -> None:
        require(self.labels and all(map(is_template, self.templates)))
        require_sorted(self.keys)
        size, rows = len(self.labels) + 1, (NO_FEATURE, len(self.keys))
        require_within(self.previous_rows, *rows, size)
        require_within(self.pair_rows, *rows, size, size)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        labels = np.empty(corpus.token_count, dtype=np.int32)
        for tokens, chosen, _ in self._decoded(corpus, progress):
            labels[tokens] = chosen
        return Column(labels, self.labels)

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        """Each token's, given the labels that were chosen before it."""
        sharpness = _MARGIN_SHARPNESS if MARGIN_TEMPLATE in self.templates else 1.0
        shares = np.empty((corpus.token_count, len(self.labels)), dtype=np.float32)
        for tokens, _, scores in self._decoded(corpus, progress):
            shares[tokens] = softmax(scores * sharpness)
        return Probabilities(self.labels, shares)

    def features(
        self,
        tokens: TokenKeys,
        classes: Column,
        progress: Progress = SILENT,
        guesses: Column | None = None,
    ) -> Ints:
        """The row of weights for each token and template.

        The templates are those that read `guesses` if there are any, and otherwise all the rest.
        """
        given = {"class": classes} if guesses is None else {"class": classes, "guess": guesses}
        templates = [each for each in self.templates if ("guess" in each) == ("guess" in given)]
        rows = np.empty((len(classes), len(templates)), dtype=np.int32)
        for number, template in enumerate(progress.each(templates)):
            rows[:, number] = self._index.find(tokens.of(template, given))
        return rows

    def history(self, labels: Ints, corpus: Corpus) -> Ints:
        """(tokens, 2): the rows that `decode` adds if it chooses these labels."""
        previous, earlier = (shifted_ids(labels, corpus, -n, len(self.labels)) for n in (1, 2))
        return np.column_stack([self.previous_rows[previous], self.pair_rows[earlier, previous]])

    @abstractmethod
    def scores(self, features: Ints) -> Floats:
        """The sums (tokens, labels) of each token's rows of weights."""

    @abstractmethod
    def decode(self, scores: Floats, offsets: Ints) -> Ints:
        """Choose labels from left to right, adding what the earlier ones say to `scores`."""

    def _decoded(self, corpus: Corpus, progress: Progress) -> Iterator[tuple[slice, Ints, Floats]]:
        """Each batch of tokens, with its labels and its complete scores."""
        progress.check()
        keys = TokenKeys(corpus)
        features = self.features(keys, keys.words.map(self.classes.of), progress.part(0, 0.7))
        for batch in sentence_batches(corpus.offsets, progress.part(0.7, 1)):
            tokens = slice(batch[0], batch[-1])
            scores = self.scores(features[tokens])
            yield tokens, self.decode(scores, batch - batch[0]), scores

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys)


@stored("linear.LinearTagger", "labels templates classes keys weights previous_rows pair_rows")
@dataclass(frozen=True)
class LinearTagger(GreedyTagger):
    # (rows, labels). The last row is zero, and stands for every feature that training did not keep.
    weights: Floats

    def check(self) -> None:
        super().check()
        require_weights(self.weights, len(self.keys) + 1, len(self.labels))

    def scores(self, features: Ints) -> Floats:
        scores = np.zeros((len(features), len(self.labels)), dtype=np.float32)
        _add_rows(self.weights, features, scores)
        return scores

    def decode(self, scores: Floats, offsets: Ints) -> Ints:
        labels = np.empty(len(scores), dtype=np.int32)
        _decode(self.weights, self.previous_rows, self.pair_rows, offsets, scores, labels)
        return labels


@stored("linear.SparseTagger", "labels templates classes keys weights previous_rows pair_rows")
@dataclass(frozen=True)
class SparseTagger(GreedyTagger):
    """One with too many labels for dense weights."""

    weights: SparseWeights

    def check(self) -> None:
        super().check()
        require(len(self.weights) == len(self.keys) and self.weights.width == len(self.labels))

    def scores(self, features: Ints) -> Floats:
        scores = np.zeros((len(features), len(self.labels)), dtype=np.float32)
        sparse_loops.add_rows(table_of(self.weights), features, scores)
        return scores

    def decode(self, scores: Floats, offsets: Ints) -> Ints:
        table, labels = table_of(self.weights), np.empty(len(scores), dtype=np.int32)
        sparse_loops.decode(table, self.previous_rows, self.pair_rows, offsets, scores, labels)
        return labels


def table_of(weights: SparseWeights) -> sparse_loops.WeightRows:
    return sparse_loops.WeightRows(weights.width, weights.starts, weights.columns, weights.values)


@kernel
def _add_rows(weights: Floats, features: Ints, scores: Floats) -> None:
    """Add the rows of `weights` that `features` (tokens, templates) names to `scores`."""
    for token in range(len(features)):
        sums = scores[token]
        for feature in features[token]:
            row = weights[feature]
            for label in range(len(sums)):
                sums[label] += row[label]


@kernel
def _decode(
    weights: Floats, previous_rows: Ints, pair_rows: Ints, offsets: Ints, scores: Floats, out: Ints
) -> None:
    """Complete `scores` (tokens, labels) in place, and write each token's best label to `out`."""
    size = scores.shape[1]
    for sentence in range(len(offsets) - 1):
        earlier = previous = size
        for token in range(offsets[sentence], offsets[sentence + 1]):
            single, pair = weights[previous_rows[previous]], weights[pair_rows[earlier, previous]]
            sums = scores[token]
            best = 0
            for label in range(size):
                sums[label] += single[label] + pair[label]
                if sums[label] > sums[best]:
                    best = label
            out[token] = best
            earlier, previous = previous, best
