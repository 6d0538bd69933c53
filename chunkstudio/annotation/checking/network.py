"""The small network of the corrector, in NumPy, since it must work without the encoder's extra.

scores[t] = V relu(W clues[t] + b) + c + the sum over voters k of weights[k] * votes[t, k]

V starts at zero, so with few checks it leaves the votes as they are. A voter has one weight for all
labels, so it is heard even on a label that no checked sentence has.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Floats, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.models.probabilities import softmax

_UNITS = 128
_STEP_TOKENS = 256
_LEAST_STEPS, _MOST_STEPS, _PASSES = 200, 1500, 10
_RATE, _WARM_UP, _DECAY = 0.008, 0.1, 0.1
# The last biases and the voters' weights have farther to go.
_RATE_OF_WEIGHTS = 3
_DROPOUT, _MASKS = 0.3, 1024
_SMOOTHING = 0.02
_MEAN_MEMORY, _SQUARE_MEMORY = 0.9, 0.98


class Network(NamedTuple):
    first: Floats
    first_bias: Floats
    last: Floats
    last_bias: Floats
    weights: Floats

    @classmethod
    def untrained(
        cls, width: int, label_count: int, weights: Sequence[float], random: Generator
    ) -> "Network":
        first = random.normal(0, 0.5 / np.sqrt(width), (width, _UNITS))
        rest = np.zeros(_UNITS), np.zeros((_UNITS, label_count)), np.zeros(label_count), weights
        return cls(*(np.array(each, dtype=np.float32) for each in (first, *rest)))

    def shares(self, clues: Floats, votes: Floats) -> Floats:
        """(tokens, labels), from (tokens, numbers) and (voters, tokens, labels)."""
        return self._forward(clues, votes)[1]

    def learn(
        self, clues: Floats, votes: Floats, truth: Ints, random: Generator, progress: Progress
    ) -> None:
        """AdamW, in place."""
        steps = int(np.clip(_PASSES * len(truth) / _STEP_TOKENS, _LEAST_STEPS, _MOST_STEPS))
        masks = (random.random((_MASKS, clues.shape[1])) > _DROPOUT).astype(np.float32)
        masks /= 1 - _DROPOUT
        means, squares = ([np.zeros_like(each) for each in self] for _ in range(2))
        for step in progress.each(range(steps)):
            batch = random.choice(len(truth), min(_STEP_TOKENS, len(truth)), replace=False)
            kept = masks[random.integers(_MASKS - _STEP_TOKENS) :][: len(batch)]
            gradients = self._gradients(clues[batch] * kept, votes[:, batch], truth[batch])
            rate = _RATE * min((step + 1) / _WARM_UP, (steps - step) / (1 - _WARM_UP)) / steps
            unbiased = (1 - _SQUARE_MEMORY ** (step + 1)) ** 0.5
            for array, gradient, mean, square in zip(self, gradients, means, squares, strict=True):
                mean += (1 - _MEAN_MEMORY) * (gradient - mean)
                square += (1 - _SQUARE_MEMORY) * (gradient * gradient - square)
                if array.ndim > 1:
                    array *= 1 - rate * _DECAY
                pace = _RATE_OF_WEIGHTS if array is self.last_bias or array is self.weights else 1
                array -= rate * pace * unbiased * mean / (np.sqrt(square) + 1e-7)

    def _forward(self, clues: Floats, votes: Floats) -> tuple[Floats, Floats]:
        hidden = np.maximum(clues @ self.first + self.first_bias, 0)
        scores = hidden @ self.last + self.last_bias + np.tensordot(self.weights, votes, 1)
        return hidden, softmax(scores)

    def _gradients(self, clues: Floats, votes: Floats, truth: Ints) -> "Network":
        """Of the mean cross-entropy with the smoothed truth."""
        hidden, errors = self._forward(clues, votes)
        errors -= _SMOOTHING / errors.shape[1]
        errors[np.arange(len(truth)), truth] -= 1 - _SMOOTHING
        errors /= len(truth)
        blame = (errors @ self.last.T) * (hidden > 0)
        of_votes = np.tensordot(votes, errors, 2)
        return Network(clues.T @ blame, blame.sum(0), hidden.T @ errors, errors.sum(0), of_votes)
