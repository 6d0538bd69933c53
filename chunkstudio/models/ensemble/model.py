"""The adapted tagger: the members, and all that a user's answers have taught them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats, Ints
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.encoding import stored
from chunkstudio.models.ensemble.advice import Advice
from chunkstudio.models.ensemble.ballots import Ballots
from chunkstudio.models.ensemble.fixes import Fixes
from chunkstudio.models.ensemble.members import Taggers
from chunkstudio.models.ensemble.spellings import Spellings
from chunkstudio.models.ensemble.voting import Reading
from chunkstudio.models.probabilities import Probabilities

# A long text is read in parts, since each has arrays of tokens by labels.
_CELLS_AT_ONCE = 5_000_000


@stored("ensemble.Ensemble", "taggers advice fixes spellings")
@dataclass(frozen=True)
class Ensemble:
    taggers: Taggers
    advice: Advice
    fixes: Fixes | None
    spellings: Spellings

    def check(self) -> None:
        self.advice.check_for(self.taggers)
        if self.fixes is not None:
            head, labels = self.taggers.head, self.advice.labels(self.taggers)
            self.fixes.check_for(len(labels), 0 if head is None else head.direction_width)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        parts = [shares.argmax(axis=1) for shares in self._shares(corpus, progress)]
        ids: Ints = np.concatenate(parts).astype(np.int32)
        return Column(ids, self.advice.labels(self.taggers))

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        """Each label's share of the vote."""
        shares = np.concatenate(list(self._shares(corpus, progress)))
        return Probabilities(self.advice.labels(self.taggers), shares)

    def _shares(self, corpus: Corpus, progress: Progress) -> Iterator[Floats]:
        text, quiet = self.spellings.apply(corpus), progress.quiet()
        part_tokens = _CELLS_AT_ONCE // len(self.taggers.labels)
        for sentences in progress.each(text.batches(np.arange(len(text)), part_tokens)):
            reading = Reading(self.taggers, text.select(sentences), quiet)
            votes = reading.votes(self.advice, np.arange(len(sentences)), quiet)
            shares = np.concatenate([vote.shares for vote in votes])
            if self.fixes is not None:
                for tokens, revised in self.fixes.revised(reading, Ballots.of(shares)):
                    shares[tokens] = revised
            yield shares
