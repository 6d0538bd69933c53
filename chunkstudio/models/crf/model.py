"""A linear-chain CRF that trusts its training labels."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Floats
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.seeds import generator
from chunkstudio.base.settings import Settings, setting
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.checks import require, require_weights
from chunkstudio.models.crf.features import Features, collect_features
from chunkstudio.models.crf.lattice import Chain, Text
from chunkstudio.models.crf.states import States
from chunkstudio.models.crf.trainer import (
    Trainer,
    all_sentences,
    best_path,
    blank_chain,
    marginals,
    trusted,
    unlabelled,
)
from chunkstudio.models.crf.wide_model import WideCrf
from chunkstudio.models.crf.wide_trainer import WideTrainer
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import ModelKind, Training
from chunkstudio.models.sparse_weights import MOST_DENSE_COLUMNS, SPARSE_ROW_COST, SparseWeights


@dataclass(frozen=True)
class CrfSettings(Settings):
    epochs: int = setting(9, "Passes over the training data.", minimum=1, maximum=1000)
    dropout: float = setting(
        0.3, "The share of features hidden at each step of training.", minimum=0, maximum=0.9
    )
    rate: float = setting(0.1, "AdaGrad's learning rate.", minimum=0.001, maximum=0.5)
    margin: float = setting(
        2.5, "The lead in score that training asks of the right label.", minimum=0, maximum=6
    )
    damping: float = setting(
        0.1,
        "The larger, the more often a feature must be seen before it counts.",
        minimum=0.01,
        maximum=100,
    )


@stored("crf.Crf", "features states weights transitions")
@dataclass(frozen=True)
class Crf:
    features: Features
    states: States
    weights: Floats
    transitions: Floats

    def check(self) -> None:
        count, width = len(self.states), self.states.width
        require_weights(self.weights, len(self.features), width)
        require_weights(self.transitions, width, width, signed=False)
        # No path may lead into the padding.
        require(not self.transitions[:, count:].any())

    @property
    def chain(self) -> Chain:
        blank = blank_chain(self.states, 0)
        return blank._replace(weights=self.weights, transitions=self.transitions)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        text = self._text(corpus, progress)
        return self.states.labels_of(best_path(self.chain, text, progress))

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        text, states = self._text(corpus, progress), self.states
        by_state = marginals([(self.chain, all_sentences(text))], text, progress)
        spelling = states.spelling().astype(np.float32)
        return Probabilities(states.labels, by_state[:, : len(states)] @ spelling)

    def _text(self, corpus: Corpus, progress: Progress) -> Text:
        return unlabelled(self.features.rows(corpus, progress), corpus.offsets, self.states.width)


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
        self._sparse = None
        if is_wide:
            row_count, quiet = len(self._features), progress.quiet()
            self._sparse = SparseWeights.observed(rows, path, row_count, len(states), quiet)

    def trainer(
        self, random: Generator, *, rate: float, dropout: float, damping: float
    ) -> Trainer | WideTrainer:
        """One that has learned nothing yet."""
        settings = {"rate": rate, "dropout": dropout, "damping": damping}
        if self._sparse is None:
            return Trainer(self.states, len(self._features), random, **settings)
        weights = replace(self._sparse, values=np.zeros_like(self._sparse.values))
        return WideTrainer(self.states, weights, random, **settings)

    def model(self, trainer: Trainer | WideTrainer) -> Crf | WideCrf:
        if isinstance(trainer, WideTrainer):
            return WideCrf(self._features, self.states, trainer.weights, trainer.chain.transitions)
        return Crf(self._features, self.states, trainer.chain.weights, trainer.chain.transitions)


def fit_crf(training: Training, settings: CrfSettings, progress: Progress) -> Crf | WideCrf:
    design = Design(training, training.corpus, progress)
    trainer = design.trainer(
        generator("crf", training.seed),
        rate=settings.rate,
        dropout=settings.dropout,
        damping=settings.damping,
    )
    for _ in progress.each(range(settings.epochs)):
        trainer.learn(design.text, all_sentences(design.text), progress.quiet(), settings.margin)
    return design.model(trainer)


CRF = ModelKind("crf", "A conditional random field: the best on clean data.", CrfSettings, fit_crf)
