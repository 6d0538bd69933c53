"""A second pass that reads a first one's tags, so that it sees tags on both sides of a word.

It is a softmax classifier trained by AdaGrad with feature dropout, which scikit-learn lacks, and
which makes it lean less on contexts that only the source domain has.
"""

from functools import partial
from typing import Any

import numpy as np

from chunkstudio.base.arrays import Floats, Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.base.progress import Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.column import Column
from chunkstudio.models.linear.sparse_solvers import solve_softmax
from chunkstudio.models.linear.tagger import GreedyTagger
from chunkstudio.models.linear.training import fit_linear
from chunkstudio.models.protocol import Training
from chunkstudio.models.tnt.model import TntSettings, fit_tnt

TEMPLATES = (
    *("word:0", "lower:0", "shape:0", "class:0", "prefix2:0", "prefix3:0"),
    *("suffix1:0", "suffix2:0", "suffix3:0", "suffix4:0", "shape:-1 shape:0", "class:1"),
    *("lower:-3", "lower:-2", "lower:-1", "lower:1", "lower:2"),
    *("lower:-2 lower:-1", "lower:-1 lower:0", "lower:0 lower:1"),
    *("guess:1", "guess:2", "guess:1 guess:2", "guess:-1 guess:1", "guess:-3 guess:-2 guess:-1"),
    *("lower:0 guess:-1", "lower:0 guess:1", "lower:0 guess:1 guess:2"),
    *("lower:0 guess:-2 guess:-1", "lower:-2 guess:-1", "class:0 guess:-1", "class:0 guess:1"),
)

_FOLDS = 3
_EPOCHS = 3
_DROPOUT = 0.2
_RATE = 0.12
_DAMPING = 0.5
# Most labels of most tokens are this near their goal, and skipping them saves most of the time.
_SETTLED = 0.003
_BATCH_TOKENS = 20_000


def fit_reviser(training: Training, progress: Progress) -> GreedyTagger:
    random = generator("reviser", training.seed)

    def solve(matrix: Any, labels: Ints) -> Floats:
        weights = np.zeros((matrix.shape[1], labels.max() + 1), dtype=np.float32)
        squares = np.full_like(weights, _DAMPING)
        for _ in range(_EPOCHS):
            kept = np.where(random.random(matrix.nnz, np.float32) < _DROPOUT, -1, matrix.indices)
            order = random.permutation(len(labels))
            for start in range(0, len(order), _BATCH_TOKENS):
                progress.check()
                tokens = order[start : start + _BATCH_TOKENS]
                _descend(tokens, matrix.indptr, kept, labels, weights, squares)
        return weights.T * np.float32(1 - _DROPOUT)

    guesses = _held_out_guesses(training, progress.part(0, 0.15))
    solve_sparse = partial(solve_softmax, random=random, dropout=_DROPOUT)
    return fit_linear(training, TEMPLATES, solve, solve_sparse, progress.part(0.15, 1), guesses)


def _held_out_guesses(training: Training, progress: Progress) -> Column:
    """TnT's tags for each part of the corpus when trained on the rest: as wrong as on new text."""
    corpus = training.corpus
    if len(corpus) < _FOLDS:
        return training.labels
    sentences = np.arange(len(corpus))
    guesses = []
    for part in progress.each(np.array_split(sentences, _FOLDS)):
        rest = Training(corpus.select(np.delete(sentences, part)), training.layer)
        tagger = fit_tnt(rest, TntSettings(), progress.quiet())
        guesses.append(tagger.predict(corpus.select(part), progress.quiet()))
    return Column.concatenate(guesses)


@kernel(fastmath=True)
def _descend(
    tokens: Longs, starts: Ints, features: Ints, labels: Ints, weights: Floats, squares: Floats
) -> None:
    """An AdaGrad step on `weights` (features, labels) for each token. Features below 0 are off."""
    shares = np.empty(weights.shape[1], dtype=np.float32)
    for token in tokens:
        active = features[starts[token] : starts[token + 1]]
        shares.fill(0)
        for feature in active:
            if feature >= 0:
                row = weights[feature]
                for label in range(len(shares)):
                    shares[label] += row[label]
        top, total = shares.max(), 0.0
        for label in range(len(shares)):
            shares[label] = np.exp(shares[label] - top)
            total += shares[label]
        for label in range(len(shares)):
            gradient = shares[label] / total - (label == labels[token])
            if abs(gradient) > _SETTLED:
                for feature in active:
                    if feature >= 0:
                        squares[feature, label] += gradient * gradient
                        step = _RATE * gradient / np.sqrt(squares[feature, label])
                        weights[feature, label] -= step
