"""A trained CRF with too many states for dense weights."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.checks import require, require_weights
from chunkstudio.models.crf.features import Features
from chunkstudio.models.crf.lattice import Text
from chunkstudio.models.crf.states import States
from chunkstudio.models.crf.trainer import unlabelled
from chunkstudio.models.crf.wide_lattice import WideChain
from chunkstudio.models.crf.wide_trainer import best_path, label_marginals, wide_chain
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.sparse_weights import SparseWeights


@stored("crf.WideCrf", "features states weights transitions")
@dataclass(frozen=True)
class WideCrf:
    features: Features
    # In the order of `States.in_blocks`.
    states: States
    weights: SparseWeights
    transitions: Floats

    def check(self) -> None:
        states, count, types = self.states, len(self.states), self.states.long_type_count
        require(len(self.weights) == len(self.features) and self.weights.width == count)
        require_weights(self.transitions, count, count, signed=False)
        numbers = np.arange(count)
        require(count > 3 * types and (states.closes == (numbers < count - 2 * types)).all())
        require((states.opens == (numbers >= types) & (numbers < count - types)).all())

    @property
    def labels(self) -> Vocabulary:
        return self.states.labels

    @property
    def chain(self) -> WideChain:
        return wide_chain(self.states, self.weights, self.transitions)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        return self.states.labels_of(best_path(self.chain, self._text(corpus, progress), progress))

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        shares = label_marginals(self.chain, self.states, self._text(corpus, progress), progress)
        return Probabilities(self.states.labels, shares)

    def _text(self, corpus: Corpus, progress: Progress) -> Text:
        return unlabelled(self.features.rows(corpus, progress), corpus.offsets, self.states.width)
