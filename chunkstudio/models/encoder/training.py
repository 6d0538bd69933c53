"""Training a head on an encoder's vectors: for another model, alone, or once for each fold."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Integers, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import repaired
from chunkstudio.models.cross_validation import each_fold
from chunkstudio.models.encoder.model import Head
from chunkstudio.models.encoder.settings import HeadSettings
from chunkstudio.models.encoder.source import Encoder, needs_download, obtain
from chunkstudio.models.encoder.vectors import Vectors, word_vectors
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import ModelKind, Training
from chunkstudio.models.sequences import Grammar

# Shares of the progress bar, each of what the one before leaves.
_DOWNLOADING, _ENCODING = 0.3, 0.7


@dataclass(frozen=True)
class HeadTrainer:
    vectors: Vectors
    encoder: Encoder
    training: Training
    settings: HeadSettings
    # What is left of the progress bar.
    progress: Progress

    def fit(self, labels: Column, progress: Progress, sentences: Integers | None = None) -> Head:
        """A head with the column's whole vocabulary. A stray ``I-`` opens a span."""
        from chunkstudio.models.encoder.head import train_head

        progress.update(0, "Training on the encoder's vectors")
        has_spans = self.training.kind is Kind.SPANS
        known = Grammar.of(labels.vocabulary, self.training.kind).labels
        ids = (repaired(labels, self.vectors.corpus.offsets) if has_spans else labels).ids_in(known)
        if sentences is None:
            sentences = np.arange(len(self.vectors.corpus))
        random = generator("encoder", self.training.seed)
        layers = train_head(
            self.vectors, sentences, ids, len(known), self.settings, random, progress
        )
        return Head(self.encoder, known, has_spans, layers)


@contextmanager
def head_trainer(
    training: Training, corpus: Corpus, settings: HeadSettings, progress: Progress
) -> Iterator[HeadTrainer]:
    """Get the encoder and the vectors. `corpus` is that of `training`, perhaps less some tokens."""
    progress.check()
    downloaded = _DOWNLOADING * needs_download(settings.encoder)
    encoder = obtain(settings.encoder, progress.part(0, downloaded))
    progress = progress.part(downloaded, 1)
    with word_vectors(encoder, corpus, progress.part(0, _ENCODING)) as vectors:
        yield HeadTrainer(vectors, encoder, training, settings, progress.part(_ENCODING, 1))


def _fit_head(training: Training, settings: HeadSettings, progress: Progress) -> Head:
    with head_trainer(training, training.corpus, settings, progress) as trainer:
        return trainer.fit(training.labels, trainer.progress)


def _held_out(
    training: Training, settings: HeadSettings, folds: Ints, progress: Progress
) -> Probabilities:
    corpus, labels = training.corpus, training.labels
    grammar = Grammar.of(labels.vocabulary, training.kind)
    weights = np.empty((corpus.token_count, len(grammar.labels)), dtype=np.float32)
    with head_trainer(training, corpus, settings, progress) as trainer:
        from chunkstudio.models.encoder.head import head_shares

        vectors = trainer.vectors
        for others, unseen, share in each_fold(folds, trainer.progress):
            layers = trainer.fit(labels, share, others).layers
            weights[corpus.tokens_of(unseen)] = head_shares(layers, vectors, unseen, share.quiet())
    return Probabilities(grammar.labels, grammar.normalise(weights, corpus.offsets))


HEAD = ModelKind(
    "head", "A small network on an encoder's vectors.", HeadSettings, _fit_head, held_out=_held_out
)
