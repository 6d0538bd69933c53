"""A model that goes by an encoder's vectors, alone or together with another model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats, Halves, Integers
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.layer import Kind
from chunkstudio.models.checks import require, require_weights
from chunkstudio.models.encoder.shapes import layer_shapes
from chunkstudio.models.encoder.source import Encoder
from chunkstudio.models.encoder.vectors import Vectors, word_vectors
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Model
from chunkstudio.models.sequences import Grammar

# The encoder's power in the product of the two opinions. The other model has the rest.
_ENCODER_POWER = 0.85
_LEAST_SHARE = 1e-6
# Its share of the progress bar.
_ENCODING = 0.85
# A long text is labelled in parts, since each has arrays of tokens by labels.
_CELLS_AT_ONCE = 4_000_000


@stored("encoder.Head", "encoder labels has_spans layers")
@dataclass(frozen=True, eq=False)
class Head:
    encoder: Encoder
    labels: Vocabulary
    has_spans: bool
    layers: tuple[Floats, ...]

    def check(self) -> None:
        require(self.labels and self.grammar.labels == self.labels)
        shapes = layer_shapes(len(self.layers[0]), len(self.labels))
        for layer, shape in zip(self.layers, shapes, strict=True):
            require_weights(layer, *shape)

    @property
    def grammar(self) -> Grammar:
        return Grammar.of(self.labels, Kind.SPANS if self.has_spans else Kind.TAGS)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        return self.grammar.likeliest(self._all_weights(corpus, progress), corpus.offsets)

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        shares = self.grammar.normalise(self._all_weights(corpus, progress), corpus.offsets)
        return Probabilities(self.labels, shares)

    @contextmanager
    def reading(self, corpus: Corpus, progress: Progress) -> Iterator[tuple[Vectors, Progress]]:
        """The corpus's vectors, and what they leave of the progress bar."""
        with word_vectors(self.encoder, corpus, progress.part(0, _ENCODING)) as vectors:
            if len(corpus) and vectors.width != len(self.layers[0]):
                raise ChunkStudioError(f"The model does not fit its encoder, {self.encoder.name}.")
            progress.update(_ENCODING, "Labelling")
            yield vectors, progress.part(_ENCODING, 1)

    def weights(self, vectors: Vectors, sentences: Integers, progress: Progress) -> Floats:
        """(tokens, labels): each word's probabilities, before the grammar has its say."""
        from chunkstudio.models.encoder.head import head_shares

        # Weights from a file may overflow.
        return np.nan_to_num(head_shares(self.layers, vectors, sentences, progress), copy=False)

    @property
    def direction_width(self) -> int:
        return len(self.layers[2])

    def directions(self, vectors: Halves) -> Halves:
        """Unit vectors after the first layer, where words lie near if they are labelled alike."""
        centre, scale, first, *_ = self.layers
        projected = ((vectors - centre) * scale) @ first.T
        lengths = np.linalg.norm(projected, axis=1, keepdims=True)
        return np.asarray(np.nan_to_num(projected / np.maximum(lengths, _LEAST_SHARE)), np.float16)

    def _all_weights(self, corpus: Corpus, progress: Progress) -> Floats:
        with self.reading(corpus, progress) as (vectors, rest):
            return self.weights(vectors, np.arange(len(corpus)), rest)


@stored("encoder.WithEncoder", "model head")
@dataclass(frozen=True)
class WithEncoder:
    """The product of two opinions, trained apart so that neither leans on the other."""

    model: Model
    head: Head

    def check(self) -> None:
        require(getattr(self.model, "labels", None) == self.labels)

    @property
    def labels(self) -> Vocabulary:
        return self.head.labels

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        grammar, labels = self.head.grammar, []
        batches = corpus.batches(np.arange(len(corpus)), _CELLS_AT_ONCE // len(self.labels))
        with self.head.reading(corpus, progress) as (vectors, rest):
            for sentences in rest.each(batches):
                weights = self._weights(vectors, sentences, rest.quiet())
                offsets = offsets_from_lengths(corpus.lengths[sentences])
                labels.append(grammar.likeliest(weights, offsets, rest.quiet()))
        return Column.concatenate(labels)

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        with self.head.reading(corpus, progress) as (vectors, rest):
            weights = self._weights(vectors, np.arange(len(corpus)), rest)
        shares = self.head.grammar.normalise(weights, corpus.offsets, progress.quiet())
        return Probabilities(self.labels, shares)

    def _weights(self, vectors: Vectors, sentences: Integers, progress: Progress) -> Floats:
        text = vectors.corpus.select(sentences)
        other = self.model.probabilities(text, progress.part(0, 0.4)).over(self.labels)
        weights = self.head.weights(vectors, sentences, progress.part(0.4, 1))
        weights **= _ENCODER_POWER
        weights *= (other + _LEAST_SHARE) ** (1 - _ENCODER_POWER)
        return weights
