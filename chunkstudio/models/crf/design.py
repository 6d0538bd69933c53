"""What a CRF will be made of, before it is trained."""

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Ints
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.crf.dense_model import Crf
from chunkstudio.models.crf.features import collect_features
from chunkstudio.models.crf.states import States
from chunkstudio.models.crf.trainer import Trainer, trusted
from chunkstudio.models.crf.wide_model import WideCrf
from chunkstudio.models.crf.wide_trainer import WideTrainer
from chunkstudio.models.protocol import Training
from chunkstudio.models.sparse_weights import MOST_DENSE_COLUMNS, SPARSE_ROW_COST, SparseWeights


class Design:
    """The states and features of a CRF to be trained, and the lattice that suits so many states.

    `corpus` is that of `training`, perhaps less some tokens.
    """

    def __init__(self, training: Training, corpus: Corpus, progress: Progress) -> None:
        states = States.of(training.labels.vocabulary, training.kind)
        is_wide = len(states) > MOST_DENSE_COLUMNS
        self.states = states = states.in_blocks() if is_wide else states
        row_weights = SPARSE_ROW_COST if is_wide else states.width
        self._features, rows = collect_features(corpus, training.uses_pos, row_weights, progress)
        path = states.path_of(corpus.column(training.layer).compact(), corpus.offsets)
        # The corpus with its labels taken as true.
        self.text = trusted(rows, corpus.offsets, path, states.width)
        self._is_wide, self._quiet = is_wide, progress.quiet()

    def trainer(
        self, sentences: Ints, random: Generator, *, rate: float, dropout: float, damping: float
    ) -> Trainer | WideTrainer:
        """One that has learned nothing yet, and knows no label of the other sentences."""
        settings = {"rate": rate, "dropout": dropout, "damping": damping}
        if self._is_wide:
            return WideTrainer(self.states, self._sparse_weights(sentences), random, **settings)
        return Trainer(self.states, len(self._features), random, **settings)

    def model(self, trainer: Trainer | WideTrainer) -> Crf | WideCrf:
        if isinstance(trainer, WideTrainer):
            return WideCrf(self._features, self.states, trainer.weights, trainer.chain.transitions)
        return Crf(self._features, self.states, trainer.chain.weights, trainer.chain.transitions)

    def _sparse_weights(self, sentences: Ints) -> SparseWeights:
        lengths = np.diff(self.text.offsets)
        is_read = np.repeat(np.isin(np.arange(len(lengths)), sentences), lengths)
        rows, path = self.text.rows[:, is_read], self.text.observations[is_read]
        return SparseWeights.observed(
            rows, path, len(self._features), len(self.states), self._quiet
        )
