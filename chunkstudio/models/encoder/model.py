"""A model that goes by an encoder's vectors, alone or together with another model."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.models.checks import require, require_weights
from chunkstudio.models.encoder.shapes import layer_shapes
from chunkstudio.models.encoder.source import Encoder
from chunkstudio.models.encoder.vectors import word_vectors
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Model
from chunkstudio.models.sequences import Grammar

# The encoder's power in the product of the two opinions. The other model has the rest.
_ENCODER_POWER = 0.85
_LEAST_SHARE = 1e-6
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
        return self.grammar.likeliest(self.weights(corpus, progress), corpus.offsets)

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        shares = self.grammar.normalise(self.weights(corpus, progress), corpus.offsets)
        return Probabilities(self.labels, shares)

    def weights(self, corpus: Corpus, progress: Progress) -> Floats:
        """(tokens, labels): each word's probabilities, before the grammar has its say."""
        with word_vectors(self.encoder, corpus, progress.part(0, 0.9)) as vectors:
            from chunkstudio.models.encoder.head import head_shares

            if len(corpus) and vectors.width != len(self.layers[0]):
                raise ChunkStudioError(f"The model does not fit its encoder, {self.encoder.name}.")
            progress.update(0.9, "Labelling")
            shares = head_shares(
                self.layers, vectors, np.arange(len(corpus)), progress.part(0.9, 1)
            )
        # Weights from a file may overflow.
        return np.nan_to_num(shares, copy=False)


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
        count, grammar = (
            1 + corpus.token_count * len(self.labels) // _CELLS_AT_ONCE,
            self.head.grammar,
        )
        labels = []
        for done, sentences in enumerate(np.array_split(np.arange(len(corpus)), count)):
            part, share = corpus.select(sentences), progress.part(done / count, (done + 1) / count)
            labels.append(
                grammar.likeliest(self._weights(part, share), part.offsets, share.quiet())
            )
        return Column.concatenate(labels)

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        weights = self._weights(corpus, progress)
        shares = self.head.grammar.normalise(weights, corpus.offsets, progress.quiet())
        return Probabilities(self.labels, shares)

    def _weights(self, corpus: Corpus, progress: Progress) -> Floats:
        other = self.model.probabilities(corpus, progress.part(0, 0.05)).over(self.labels)
        weights = self.head.weights(corpus, progress.part(0.05, 1))
        weights **= _ENCODER_POWER
        weights *= (other + _LEAST_SHARE) ** (1 - _ENCODER_POWER)
        return weights
