"""The commonest label for each POS tag, or for each word where there is no POS to go by."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.settings import Settings
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.models.checks import require_ids
from chunkstudio.models.encoding import stored
from chunkstudio.models.protocol import ModelKind, Training


@stored("models.Baseline", "uses_pos keys labels commonest")
@dataclass(frozen=True)
class Baseline:
    uses_pos: bool
    keys: Vocabulary
    labels: Vocabulary
    # The label for each key, then the one for unknown keys, where UNKNOWN (-1) finds it.
    commonest: Ints

    def check(self) -> None:
        require_ids(self.commonest, len(self.labels), len(self.keys) + 1)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        progress.check()
        keys = corpus.column(POS) if self.uses_pos else corpus.words
        return Column(self.commonest[keys.ids_in(self.keys)], self.labels)


def fit_baseline(training: Training, _: Settings, progress: Progress) -> Baseline:
    progress.check()
    corpus, labels = training.corpus, training.labels
    keys = (corpus.column(POS) if training.uses_pos else corpus.words).compact()
    counts = np.zeros((len(keys.vocabulary) + 1, len(labels.vocabulary)), dtype=np.int32)
    np.add.at(counts, (keys.ids, labels.ids), 1)
    counts[-1] = labels.counts()
    commonest = counts.argmax(axis=1).astype(np.int32)
    return Baseline(training.uses_pos, keys.vocabulary, labels.vocabulary, commonest)


BASELINE = ModelKind("baseline", "The commonest label for each POS tag.", Settings, fit_baseline)
