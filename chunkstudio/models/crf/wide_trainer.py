"""Training and reading the wide lattice over a corpus, as `trainer.py` does the dense one."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Doubles, Floats, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.models.crf import wide_lattice
from chunkstudio.models.crf.lattice import AdaGrad, Text, draw_batch
from chunkstudio.models.crf.states import States
from chunkstudio.models.crf.trainer import all_sentences, batches
from chunkstudio.models.crf.wide_lattice import Beam, WideChain
from chunkstudio.models.sparse_weights import SparseWeights

_TRUSTED_BEAM = Beam(20, 3e-3)
# With a narrower one, hidden states drift away from the labels.
HIDDEN_BEAM = Beam(128, 1e-4)
_READING_BEAM = Beam(48, 1e-7)


class WideTrainer:
    """As `Trainer`, for states in blocks. It learns the values of `weights` in place."""

    def __init__(
        self,
        states: States,
        weights: SparseWeights,
        random: Generator,
        *,
        rate: float,
        dropout: float,
        damping: float,
    ) -> None:
        self.weights = weights
        self.chain = wide_chain(states, weights, states.allowed().astype(np.float32))
        self._random = random
        self._pairs = np.zeros_like(self.chain.transitions)
        self._optimiser = AdaGrad(
            np.full_like(weights.values, damping),
            np.full_like(self.chain.transitions, damping),
            float(rate),
            float(dropout),
            margin=0.0,
        )

    def learn(self, text: Text, sentences: Ints, progress: Progress, margin: float = 0) -> Doubles:
        optimiser = self._optimiser._replace(margin=float(margin))
        beam = _TRUSTED_BEAM if text.is_trusted else HIDDEN_BEAM
        counts = np.zeros(text.evidence.shape)
        seed = int(self._random.integers(2**62))
        for batch in _batches(text, self._random.permutation(sentences), progress):
            active = draw_batch(text, batch, optimiser.dropout, seed)
            wide_lattice.learn(
                self.chain, text, batch, active, optimiser, beam, self._pairs, counts
            )
        return counts

    def best_path(self, text: Text, progress: Progress) -> Ints:
        return best_path(self.chain, text, progress)


def wide_chain(states: States, weights: SparseWeights, transitions: Floats) -> WideChain:
    """The chain that shares these parameters."""
    numbers, types = np.arange(len(states)), states.long_type_count
    sources = numbers[~states.closes].reshape(2, 1, types)
    targets = numbers[~states.opens].reshape(1, 2, types)
    inside = np.ascontiguousarray(transitions[sources, targets])
    arrivals = transitions.T.copy()
    return WideChain(weights.starts, weights.columns, weights.values, transitions, arrivals, inside)


def best_path(chain: WideChain, text: Text, progress: Progress) -> Ints:
    """Each token's state on the likeliest path through its sentence."""
    path = np.zeros(len(text.observations), dtype=np.int32)
    for batch in _batches(text, all_sentences(text), progress):
        active = draw_batch(text, batch, 0.0, 0)
        wide_lattice.fill_best_paths(chain, text, batch, active, _READING_BEAM, path)
    return path


def label_marginals(chain: WideChain, states: States, text: Text, progress: Progress) -> Floats:
    """(tokens, labels): each label's probability, given the words alone."""
    found = np.zeros((len(text.observations), len(states.labels)), dtype=np.float32)
    for batch in _batches(text, all_sentences(text), progress):
        active = draw_batch(text, batch, 0.0, 0)
        wide_lattice.fill_marginals(
            chain, text.offsets, batch, active, _READING_BEAM, states.label_ids, found
        )
    return found


def _batches(text: Text, sentences: Ints, progress: Progress) -> Iterator[Ints]:
    return batches(text, sentences, text.evidence.shape[1] * _TRUSTED_BEAM.size, progress)
