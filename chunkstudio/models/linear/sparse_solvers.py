"""Solvers for many labels. Those of scikit-learn keep a weight for every feature and label."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Ints, Longs
from chunkstudio.base.progress import Progress
from chunkstudio.models.linear.index import NO_FEATURE
from chunkstudio.models.linear.sparse_loops import ascend, descend
from chunkstudio.models.linear.tagger import table_of
from chunkstudio.models.sparse_weights import SparseWeights

_BATCH_TOKENS = 10_000
_SOFTMAX_EPOCHS = 3
_RATE = 0.25
_DAMPING = 0.5
# A small corpus can afford more passes.
_LEAST_SVM_EPOCHS, _MOST_SVM_EPOCHS, _SVM_STEPS = 6, 20, 1_000_000
# The right label, and the wrong ones that a token can hold off at once.
_SVM_SLOTS = 6


def solve_softmax(
    features: Ints,
    labels: Ints,
    weights: SparseWeights,
    progress: Progress,
    *,
    random: Generator,
    dropout: float = 0,
) -> None:
    """Logistic regression by AdaGrad."""
    squares = np.full_like(weights.values, _DAMPING)
    for tokens in _batches(len(labels), _SOFTMAX_EPOCHS, random, progress):
        active = features[tokens]
        active[random.random(active.shape, np.float32) < dropout] = NO_FEATURE
        descend(table_of(weights), active, labels[tokens], squares, _RATE)
    weights.values[:] *= 1 - dropout


def solve_svm(
    features: Ints,
    labels: Ints,
    weights: SparseWeights,
    progress: Progress,
    *,
    random: Generator,
    cost: float,
) -> None:
    """Crammer and Singer's SVM, by coordinate ascent on its dual."""
    holders = np.repeat(labels[:, None], _SVM_SLOTS, axis=1)
    masses = np.zeros(holders.shape, dtype=np.float32)
    masses[:, 0] = cost
    epochs = min(max(_LEAST_SVM_EPOCHS, _SVM_STEPS // len(labels)), _MOST_SVM_EPOCHS)
    for tokens in _batches(len(labels), epochs, random, progress):
        held_by, held = holders[tokens], masses[tokens]
        ascend(table_of(weights), features[tokens], held_by, held)
        holders[tokens], masses[tokens] = held_by, held


def _batches(count: int, epochs: int, random: Generator, progress: Progress) -> Iterator[Longs]:
    """The tokens in a new order for each epoch."""
    for _ in progress.each(range(epochs)):
        order = random.permutation(count)
        for start in range(0, count, _BATCH_TOKENS):
            progress.check()
            yield order[start : start + _BATCH_TOKENS]
