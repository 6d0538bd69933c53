"""A text that is tagged again as advice comes, in just the sentences that the advice touches."""

import numpy as np

from chunkstudio.base.arrays import Floats, Longs, Mask
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import UNKNOWN, Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.ensemble.model import SHARPNESS, Advice, Reading, Taggers
from chunkstudio.models.probabilities import softmax


class Retagger:
    """It keeps no array of tokens by labels, which is large with many tags. Any thread may ask."""

    def __init__(self, taggers: Taggers, corpus: Corpus, progress: Progress) -> None:
        self._reading = Reading(taggers, corpus, progress.quiet())
        # The words as answers name them.
        self.words = self._reading.words.map(str.lower)
        no_advice = Advice.none(len(taggers.labels))
        tags, guesses, doubts = [], [], []
        for vote in self._reading.votes(no_advice, np.arange(len(corpus)), progress):
            tags.append(vote.tags)
            guesses.append(vote.guesses)
            doubts.append(1 - softmax(vote.scores[-1]).max(axis=1))
        # Before any advice: each tagger's tags, and the reviser's chance of being wrong.
        self.baseline = {
            name: Column.concatenate([part[name] for part in tags]) for name in tags[0]
        }
        self.doubts: Floats = np.concatenate(doubts)
        self._features = self._reading.all_features(self.baseline, Column.concatenate(guesses))
        self._latest = no_advice, self.baseline

    def scores(self, tokens: Longs) -> list[Floats]:
        """Those of `Vote` for some tokens, before any advice."""
        members = zip(self._reading.taggers.linear, self._features, SHARPNESS, strict=True)
        return [
            np.sum([tagger.scores(group[tokens]) for group in groups], axis=0) * sharpness
            for tagger, groups, sharpness in members
        ]

    def tags(self, advice: Advice, progress: Progress) -> dict[str, Column]:
        """Each tagger's tags under this advice."""
        if not advice.words:
            return self.baseline
        earlier, tags = self._latest
        corpus = self._reading.corpus
        sentences = corpus.sentences_with(self._told_otherwise(earlier, advice)[self.words.ids])
        ids = {name: column.ids.copy() for name, column in tags.items()}
        for vote in self._reading.votes(advice, sentences, progress):
            for name, column in vote.tags.items():
                ids[name][vote.tokens] = column.ids
        tags = {name: Column(ids[name], self._reading.taggers.labels) for name in ids}
        self._latest = advice, tags
        return tags

    def _told_otherwise(self, earlier: Advice, later: Advice) -> Mask:
        """For each word of the text, whether the two differ about it."""
        old, new = (each.words.ids_of(self.words.vocabulary) for each in (earlier, later))
        differs: Mask = (old == UNKNOWN) != (new == UNKNOWN)
        both = (old != UNKNOWN) & (new != UNKNOWN)
        old, new = old[both], new[both]
        differs[both] = (earlier.shares[old] != later.shares[new]).any(axis=1)
        differs[both] |= (earlier.biases[old] != later.biases[new]).any(axis=(1, 2))
        return differs
