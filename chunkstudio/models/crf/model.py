"""A linear-chain CRF that trusts its training labels."""

from dataclasses import dataclass

import numpy as np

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
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import ModelKind, Training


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


def fit_crf(training: Training, settings: CrfSettings, progress: Progress) -> Crf:
    corpus, labels = training.corpus, training.labels
    states = States.of(labels.vocabulary, training.kind)
    features, rows = collect_features(corpus, training.uses_pos, states.width, progress)
    text = trusted(rows, corpus.offsets, states.path_of(labels, corpus.offsets), states.width)
    trainer = Trainer(
        states,
        len(features),
        generator("crf", training.seed),
        rate=settings.rate,
        dropout=settings.dropout,
        damping=settings.damping,
    )
    for _ in progress.each(range(settings.epochs)):
        trainer.learn(text, all_sentences(text), progress.quiet(), settings.margin)
    return Crf(features, states, trainer.chain.weights, trainer.chain.transitions)


CRF = ModelKind("crf", "A conditional random field: the best on clean data.", CrfSettings, fit_crf)
