"""The ensemble: TnT, maxent and the SVM vote, and a reviser that has read their vote joins in."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Ints
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.checks import require, require_weights, require_within
from chunkstudio.models.encoding import stored
from chunkstudio.models.ensemble.reviser import fit_reviser
from chunkstudio.models.ensemble.spellings import Spellings
from chunkstudio.models.linear.features import TokenKeys
from chunkstudio.models.linear.melt import fit_melt
from chunkstudio.models.linear.svm import SvmSettings, fit_svm
from chunkstudio.models.linear.tagger import LinearTagger
from chunkstudio.models.probabilities import Probabilities, softmax
from chunkstudio.models.protocol import Training
from chunkstudio.models.tnt.candidates import MOST_CANDIDATES, Candidates
from chunkstudio.models.tnt.tagger import TrigramTagger

LINEAR_NAMES = ("maxent", "svm", "reviser")
# Turns each one's scores into log probabilities: an SVM's margins are too narrow as they are.
SHARPNESS = (1.0, 3.0, 1.0)
_VOTES = (1.0, 1.0, 2.0)
_REVISER = 2
# A long text is tagged in parts, since a vote keeps some arrays of tokens by labels.
_CELLS_AT_ONCE = 4_000_000


@stored("ensemble.Taggers", "tnt linear")
@dataclass(frozen=True)
class Taggers:
    """The members, trained on one corpus and so with the same labels."""

    tnt: TrigramTagger
    # In the order of LINEAR_NAMES.
    linear: tuple[LinearTagger, ...]

    def check(self) -> None:
        require(len(self.linear) == len(LINEAR_NAMES))
        require(all(tagger.labels == self.labels for tagger in self.linear))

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


@stored("ensemble.Advice", "words shares biases")
@dataclass(frozen=True)
class Advice:
    """What the members are told about some lower-cased words."""

    words: Vocabulary
    # P(label | word) for TnT, as (words, labels).
    shares: Doubles
    # Added to the linear members' log probabilities, as (words, members, labels).
    biases: Floats

    @classmethod
    def none(cls, label_count: int) -> "Advice":
        biases = np.zeros((0, len(LINEAR_NAMES), label_count), dtype=np.float32)
        return cls(Vocabulary(), np.zeros((0, label_count)), biases)


@stored("ensemble.Ensemble", "taggers advice spellings")
@dataclass(frozen=True)
class Ensemble:
    """The adapted tagger, as it is saved."""

    taggers: Taggers
    advice: Advice
    spellings: Spellings

    def check(self) -> None:
        advice, label_count = self.advice, len(self.taggers.labels)
        require_within(advice.shares, 0, 1, len(advice.words), label_count)
        # The shares of the answer's own tags make 1. With none, TnT would have no path.
        require((advice.shares.sum(axis=1) > 0.5).all())
        require_weights(advice.biases, len(advice.words), len(LINEAR_NAMES), label_count)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        return Column.concatenate([vote.tags["ensemble"] for vote in self._votes(corpus, progress)])

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        """Each label's share of the vote."""
        totals = np.concatenate([vote.total for vote in self._votes(corpus, progress)])
        totals /= totals.sum(axis=1, keepdims=True)
        return Probabilities(self.taggers.labels, totals)

    def _votes(self, corpus: Corpus, progress: Progress) -> Iterator["Vote"]:
        text, quiet = self.spellings.apply(corpus), progress.quiet()
        parts = 1 + text.token_count * len(self.taggers.labels) // _CELLS_AT_ONCE
        for sentences in progress.each(np.array_split(np.arange(len(text)), parts)):
            yield Reading(self.taggers, text.select(sentences), quiet).vote(self.advice, quiet)


@dataclass(frozen=True, eq=False)
class Vote:
    # The tags of each member and of the ``ensemble``.
    tags: dict[str, Column]
    # Each linear member's log probabilities (tokens, labels), up to a constant for each token.
    scores: list[Floats]
    # The members' probabilities (tokens, labels), each times its votes, summed.
    total: Floats


class Reading:
    """A text with everything worked out that advice cannot change, so that retagging is quick."""

    def __init__(self, taggers: Taggers, corpus: Corpus, progress: Progress = SILENT) -> None:
        progress.check()
        self.taggers = taggers
        self.corpus = corpus
        self._keys = TokenKeys(corpus)
        self.words = self._keys.words
        self._candidates = taggers.tnt.candidates(self.words.vocabulary)
        # Members that were trained on one corpus have the same classes.
        self._classes = self.words.map(taggers.linear[0].classes.of)
        self._scores = [
            tagger.scores(tagger.features(self._keys, self._classes, progress.quiet()))
            for tagger in progress.each(taggers.linear)
        ]

    def vote(self, advice: Advice, progress: Progress = SILENT) -> Vote:
        tnt, offsets, quiet = self.taggers.tnt, self.corpus.offsets, progress.quiet()
        rows = advice.words.ids_of(word.lower() for word in self.words.vocabulary)
        candidates = self._advised_candidates(advice, rows)
        tags = {"tnt": tnt.decode(self.words.ids, offsets, candidates, quiet)}
        total = tnt.posteriors(self.words.ids, offsets, candidates, quiet)
        token_rows = rows[self.words.ids]
        advised = np.flatnonzero(token_rows != UNKNOWN)
        all_scores = []
        for member, tagger in enumerate(progress.each(self.taggers.linear)):
            scores = self._scores[member].copy()
            if member == _REVISER:
                guesses = self._best(total)
                scores += tagger.scores(tagger.features(self._keys, self._classes, quiet, guesses))
            scores[advised] += advice.biases[token_rows[advised], member] / SHARPNESS[member]
            tags[LINEAR_NAMES[member]] = Column(tagger.decode(scores, offsets), tagger.labels)
            scores *= SHARPNESS[member]
            total += _VOTES[member] * softmax(scores)
            all_scores.append(scores)
        return Vote({**tags, "ensemble": self._best(total)}, all_scores, total)

    def _advised_candidates(self, advice: Advice, rows: Ints) -> Candidates:
        advised = np.flatnonzero(rows != UNKNOWN)
        shares = advice.shares[rows[advised]]
        words, labels = np.nonzero(shares)
        told = Candidates.tally(words, labels, shares[words, labels], len(advised))
        return self._candidates.replacing(advised, told.heaviest(MOST_CANDIDATES))

    def _best(self, total: Floats) -> Column:
        return Column(total.argmax(axis=1).astype(np.int32), self.taggers.labels)
