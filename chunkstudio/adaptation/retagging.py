"""A text that is tagged again as answers come, in just the sentences that they touch."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats, Integers, Ints, Longs, Mask
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.ensemble.advice import Advice
from chunkstudio.models.ensemble.ballots import Ballots
from chunkstudio.models.ensemble.fixes import Fixes, UseContexts
from chunkstudio.models.ensemble.members import Taggers
from chunkstudio.models.ensemble.voting import ENSEMBLE, REVISER, SHARPNESS, Reading
from chunkstudio.models.probabilities import softmax


@dataclass(frozen=True, eq=False)
class Poll:
    """The vote on all of a text under some advice, before any fix."""

    reading: Reading
    advice: Advice
    tags: dict[str, Column]
    ballots: Ballots

    @property
    def labels(self) -> Vocabulary:
        return self.tags[ENSEMBLE].vocabulary

    def contexts(self, tokens: Integers) -> UseContexts:
        return UseContexts.of(self.reading, self.ballots, tokens, len(self.labels))

    def fixed(self, fixes: Fixes | None) -> tuple[dict[str, Column], Floats]:
        """Each tagger's tags, and the ensemble's doubts. Where fixes turn the vote, all follow."""
        voted, kept = self.tags[ENSEMBLE].ids, self.ballots.shares
        # An encoder's head spreads a little over all labels even when it is sure.
        whole = 1 if self.reading.taggers.head is None else kept.sum(axis=1)
        doubts = 1 - kept[:, 0] / whole
        if fixes is None:
            return self.tags, doubts
        best = voted.copy()
        for tokens, shares in fixes.revised(self.reading, self.ballots):
            best[tokens], doubts[tokens] = shares.argmax(axis=1), 1 - shares.max(axis=1)
        turned = best != voted
        ids = {name: np.where(turned, best, column.ids) for name, column in self.tags.items()}
        return {name: Column(ids[name], self.labels) for name in ids}, doubts


class Retagger:
    """Its arrays of tokens by labels are an encoder's alone, as they are large with many tags.

    Any thread may ask.
    """

    def __init__(self, taggers: Taggers, corpus: Corpus, progress: Progress) -> None:
        self._reading = reading = Reading(taggers, corpus, progress.part(0, 0.8))
        # The words as answers name them.
        self.words = reading.lowered
        no_advice = Advice.none(taggers)
        tags, guesses, ballots, doubts = [], [], [], []
        for vote in reading.votes(no_advice, np.arange(len(corpus)), progress.part(0.8, 1)):
            tags.append(vote.tags)
            guesses.append(vote.guesses)
            ballots.append(Ballots.of(vote.shares))
            doubts.append(np.mean([1 - softmax(x).max(axis=1) for x in vote.scores[REVISER:]], 0))
        # Before any advice: each tagger's tags, and the chance that the best of them are wrong.
        self.baseline = {
            name: Column.concatenate([part[name] for part in tags]) for name in tags[0]
        }
        self.doubts: Floats = np.concatenate(doubts)
        self._features = reading.all_features(self.baseline, Column.concatenate(guesses))
        self._first = Poll(reading, no_advice, self.baseline, Ballots.joined(ballots))
        self._latest = self._first

    def scores(self, tokens: Longs) -> list[Floats]:
        """Those of `Vote` for some tokens, before any advice."""
        taggers = self._reading.taggers
        scores = [
            np.sum([tagger.scores(group[tokens]) for group in groups], axis=0) * sharpness
            for tagger, groups, sharpness in zip(
                taggers.linear, self._features, SHARPNESS, strict=True
            )
        ]
        if taggers.head is not None:
            scores.append(self._reading.head_scores[tokens].astype(np.float32))
        return scores

    def poll(self, advice: Advice, progress: Progress) -> Poll:
        reading = self._reading
        earlier = self._latest if len(advice.shares) else self._first
        touched = self._told_otherwise(earlier.advice, advice)[self.words.ids]
        ids = {name: column.ids.copy() for name, column in earlier.tags.items()}
        ballots = Ballots(earlier.ballots.labels.copy(), earlier.ballots.shares.copy())
        if touched.any():
            for vote in reading.votes(advice, reading.corpus.sentences_with(touched), progress):
                ballots.labels[vote.tokens], ballots.shares[vote.tokens] = Ballots.of(vote.shares)
                for name, column in vote.tags.items():
                    ids[name][vote.tokens] = column.ids
        labels = advice.labels(reading.taggers)
        poll = Poll(reading, advice, {name: Column(ids[name], labels) for name in ids}, ballots)
        self._latest = poll
        return poll

    def _told_otherwise(self, earlier: Advice, later: Advice) -> Mask:
        """For each word of the text, whether the two differ about it."""
        old, new = (each.rows_of(self.words.vocabulary) for each in (earlier, later))
        differs: Mask = (old == UNKNOWN) != (new == UNKNOWN)
        both = (old != UNKNOWN) & (new != UNKNOWN)
        old, new = old[both], new[both]
        differs[both] = (earlier.shares[old] != later.shares[new]).any(axis=1)
        differs[both] |= (earlier.biases[old] != later.biases[new]).any(axis=(1, 2))
        differs[both] |= (_renamed(earlier)[old] != _renamed(later)[new]).any(axis=1)
        return differs


def _renamed(advice: Advice) -> Ints:
    """(rows, labels): the new label that each stands in for, or else 0."""
    renamed = np.zeros(advice.shares.shape, dtype=np.int32)
    for each in advice.stand_ins:
        renamed[each.row, each.label] = each.new_label
    return renamed
