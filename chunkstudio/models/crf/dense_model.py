"""A trained CRF with a weight for every feature and state."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.checks import require, require_weights
from chunkstudio.models.crf.features import Features
from chunkstudio.models.crf.lattice import Chain, Text
from chunkstudio.models.crf.states import States
from chunkstudio.models.crf.trainer import (
    best_path,
    blank_chain,
    marginals,
    unlabelled,
)
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities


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
    def labels(self) -> Vocabulary:
        return self.states.labels

    @property
    def chain(self) -> Chain:
        blank = blank_chain(self.states, 0)
        return blank._replace(weights=self.weights, transitions=self.transitions)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        text = self._text(corpus, progress)
        return self.states.labels_of(best_path(self.chain, text, progress))

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        text, states = self._text(corpus, progress), self.states
        by_state = marginals(self.chain, text, progress)
        spelling = states.spelling().astype(np.float32)
        return Probabilities(states.labels, by_state[:, : len(states)] @ spelling)

    def _text(self, corpus: Corpus, progress: Progress) -> Text:
        return unlabelled(self.features.rows(corpus, progress), corpus.offsets, self.states.width)
