"""Probabilities for a corpus's own tokens, from models that never saw them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Model, ModelKind, S, Training
from chunkstudio.models.sequences import Grammar


def held_out(
    kind: ModelKind[S], settings: S, training: Training, folds: Ints, progress: Progress = SILENT
) -> Probabilities:
    """`folds` numbers each sentence's fold. A fold is read by a model of the others."""
    if kind.held_out is not None:
        return kind.held_out(training, settings, folds, progress)
    corpus = training.corpus

    def fit(sentences: Ints, share: Progress) -> Model:
        return kind.fit(replace(training, corpus=corpus.select(sentences)), settings, share)

    labels = Grammar.of(training.labels.vocabulary, training.kind).labels
    return fold_by_fold(fit, corpus, labels, folds, progress)


def fold_by_fold(
    fit: Callable[[Ints, Progress], Model],
    corpus: Corpus,
    labels: Vocabulary,
    folds: Ints,
    progress: Progress,
) -> Probabilities:
    """`fit` gives a model of the sentences with these numbers."""
    shares = np.empty((corpus.token_count, len(labels)), dtype=np.float32)
    for others, unseen, share in each_fold(folds, progress):
        found = fit(others, share).probabilities(corpus.select(unseen), share.quiet())
        shares[np.repeat(folds == folds[unseen[0]], corpus.lengths)] = found.over(labels)
    return Probabilities(labels, shares)


def each_fold(folds: Ints, progress: Progress) -> Iterator[tuple[Ints, Ints, Progress]]:
    """The sentences outside a fold, those in it, and its part of the progress."""
    sentences, numbers = np.arange(len(folds), dtype=np.int32), np.unique(folds)
    for done, fold in enumerate(numbers):
        share = progress.part(done / len(numbers), (done + 1) / len(numbers))
        yield sentences[folds != fold], sentences[folds == fold], share
