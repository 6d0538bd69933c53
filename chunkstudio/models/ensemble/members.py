"""The taggers that vote, and their training."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.models.checks import require
from chunkstudio.models.encoder.model import Head
from chunkstudio.models.encoder.settings import HeadSettings
from chunkstudio.models.encoder.training import HEAD
from chunkstudio.models.encoding import stored
from chunkstudio.models.ensemble.reviser import fit_reviser
from chunkstudio.models.linear.melt import fit_melt
from chunkstudio.models.linear.svm import SvmSettings, fit_svm
from chunkstudio.models.linear.tagger import GreedyTagger
from chunkstudio.models.protocol import Training
from chunkstudio.models.tnt.tagger import TrigramTagger

LINEAR_NAMES = ("maxent", "svm", "reviser")
ENCODER = "encoder"

# Encoding is slow, and three times as much of the source tags a new domain no better.
_MOST_ENCODED_TOKENS = 120_000
_HEAD_EPOCHS = 4


@stored("ensemble.Taggers", "tnt linear head")
@dataclass(frozen=True)
class Taggers:
    """The members, trained on one corpus and so with the same labels."""

    tnt: TrigramTagger
    # In the order of LINEAR_NAMES.
    linear: tuple[GreedyTagger, ...]
    head: Head | None = None

    def check(self) -> None:
        require(len(self.linear) == len(LINEAR_NAMES))
        require(all(tagger.labels == self.labels for tagger in self.linear))
        require(self.head is None or self.head.labels == self.labels)

    @classmethod
    def fit(cls, training: Training, progress: Progress = SILENT) -> "Taggers":
        corpus = training.corpus
        tnt = TrigramTagger.fit(corpus.words, training.labels, corpus.offsets)
        with ThreadPoolExecutor(1) as other_core:
            svm = other_core.submit(fit_svm, training, SvmSettings(), progress.quiet())
            reviser = fit_reviser(training, progress.part(0, 0.35))
            maxent = fit_melt(training, progress.part(0.35, 1))
            return cls(tnt, (maxent, svm.result(), reviser))

    @property
    def labels(self) -> Vocabulary:
        return self.tnt.labels

    @property
    def scorer_count(self) -> int:
        """How many members give scores that advice can add to: the linear ones, then the head."""
        return len(self.linear) + (self.head is not None)


def fit_head(encoder: str, training: Training, progress: Progress = SILENT) -> Head:
    """The member that goes by an encoder's vectors."""
    head = HEAD.fit(_sample(training), HeadSettings(encoder, _HEAD_EPOCHS), progress)
    assert isinstance(head, Head)
    return head


def _sample(training: Training) -> Training:
    """Sentences drawn at random, and the first with each label so that none is missing."""
    corpus = training.corpus
    order = generator("encoded sentences", training.seed).permutation(len(corpus))
    drawn = corpus.batches(order, _MOST_ENCODED_TOKENS)[0]
    _, firsts = np.unique(training.labels.ids, return_index=True)
    return replace(training, corpus=corpus.select(np.union1d(drawn, corpus.sentences_of(firsts))))
