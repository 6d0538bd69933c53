"""Training and reading the lattice over a corpus, in batches short enough to cancel."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Doubles, Floats, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.models.crf import lattice
from chunkstudio.models.crf.lattice import AdaGrad, Chain, Text
from chunkstudio.models.crf.states import States

# Tokens times pairs of states in a batch: a few hundredths of a second.
_BATCH_WORK = 30_000_000


class Trainer:
    """AdaGrad with feature dropout.

    `damping` is where the sums of squared gradients start. The larger it is, the more often a
    feature must be seen before it moves, so that wrong labels are not learned by heart.
    """

    def __init__(
        self,
        states: States,
        feature_count: int,
        random: Generator,
        *,
        rate: float,
        dropout: float,
        damping: float,
    ) -> None:
        self.chain = blank_chain(states, feature_count)
        self._random = random
        self._optimiser = AdaGrad(
            np.full_like(self.chain.weights, damping),
            np.full_like(self.chain.transitions, damping),
            float(rate),
            float(dropout),
            margin=0.0,
        )

    def learn(self, text: Text, sentences: Ints, progress: Progress, margin: float = 0) -> Doubles:
        """Pass over the sentences once. Gives the expected counts of (observation, state).

        A margin is for `trusted` text alone. Hidden states would drift away from the labels.
        """
        optimiser = self._optimiser._replace(margin=float(margin))
        counts = np.zeros(text.evidence.shape)
        seed = int(self._random.integers(2**62))
        for batch in _batches(text, self._random.permutation(sentences), progress):
            lattice.learn(self.chain, text, batch, optimiser, seed, counts)
        return counts

    def best_path(self, text: Text, progress: Progress) -> Ints:
        return best_path(self.chain, text, progress)


def blank_chain(states: States, feature_count: int) -> Chain:
    """A chain to which every well-formed sequence is as likely as any other."""
    padding = (0, states.width - len(states))
    return Chain(
        np.zeros((feature_count, states.width), dtype=np.float32),
        np.pad(states.allowed(), padding).astype(np.float32),
        np.pad(states.opens, padding).astype(np.float32),
        np.pad(states.closes, padding).astype(np.float32),
    )


def unlabelled(rows: Ints, offsets: Ints, width: int) -> Text:
    """Text whose one observation says nothing of the states."""
    observations = np.zeros(rows.shape[1], dtype=np.int32)
    return Text(rows, offsets, observations, np.ones((1, width), dtype=np.float32))


def trusted(rows: Ints, offsets: Ints, path: Ints, width: int) -> Text:
    """Text whose states are known."""
    return Text(rows, offsets, path, np.eye(width, dtype=np.float32), is_trusted=True)


def all_sentences(text: Text) -> Ints:
    return np.arange(len(text.offsets) - 1, dtype=np.int32)


def best_path(chain: Chain, text: Text, progress: Progress) -> Ints:
    """Each token's state on the likeliest path through its sentence."""
    path = np.zeros(len(text.observations), dtype=np.int32)
    for batch in _batches(text, all_sentences(text), progress):
        lattice.fill_best_paths(chain, text, batch, path)
    return path


def marginals(chain: Chain, text: Text, progress: Progress) -> Floats:
    """(tokens, padded states): each state's probability."""
    found = np.zeros((len(text.observations), text.evidence.shape[1]), dtype=np.float32)
    for batch in _batches(text, all_sentences(text), progress):
        lattice.fill_marginals(chain, text, batch, found)
    return found


def _batches(text: Text, sentences: Ints, progress: Progress) -> Iterator[Ints]:
    return batches(text, sentences, text.evidence.shape[1] ** 2, progress)


def batches(text: Text, sentences: Ints, work_per_token: int, progress: Progress) -> Iterator[Ints]:
    tokens_so_far = np.cumsum(np.diff(text.offsets)[sentences])
    batch_numbers = tokens_so_far * work_per_token // _BATCH_WORK
    return progress.each(np.split(sentences, np.flatnonzero(np.diff(batch_numbers)) + 1))
