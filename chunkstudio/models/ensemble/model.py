"""The ensemble: TnT, maxent and the SVM vote, and a reviser that has read their vote joins in."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Integers, Ints, Longs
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
from chunkstudio.models.linear.tagger import GreedyTagger
from chunkstudio.models.probabilities import Probabilities, softmax
from chunkstudio.models.protocol import Training
from chunkstudio.models.tnt.candidates import MOST_CANDIDATES, Candidates
from chunkstudio.models.tnt.tagger import TrigramTagger

LINEAR_NAMES = ("maxent", "svm", "reviser")
# Turns each one's scores into log probabilities: an SVM's margins are too narrow as they are.
SHARPNESS = (1.0, 3.0, 1.0)
_VOTES = (1.0, 1.0, 2.0)
_REVISER = 2
# A long text is read in parts, and voted on in smaller ones: a vote has arrays of tokens by labels.
_TOKENS_AT_ONCE = 100_000
_CELLS_AT_ONCE = 1_000_000


@stored("ensemble.Taggers", "tnt linear")
@dataclass(frozen=True)
class Taggers:
    """The members, trained on one corpus and so with the same labels."""

    tnt: TrigramTagger
    # In the order of LINEAR_NAMES.
    linear: tuple[GreedyTagger, ...]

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
        for sentences in progress.each(text.batches(np.arange(len(text)), _TOKENS_AT_ONCE)):
            reading = Reading(self.taggers, text.select(sentences), quiet)
            yield from reading.votes(self.advice, np.arange(len(sentences)), quiet)


@dataclass(frozen=True, eq=False)
class Vote:
    """The vote on some sentences."""

    # Their tokens' places in the text.
    tokens: Longs
    # The tags of each member and of the ``ensemble``, and those that the reviser read.
    tags: dict[str, Column]
    guesses: Column
    # Each linear member's log probabilities (tokens, labels), up to a constant for each token.
    scores: list[Floats]
    # The members' probabilities (tokens, labels), each times its votes, summed.
    total: Floats


class Reading:
    """A text with the features that advice cannot change, so that retagging is quick."""

    def __init__(self, taggers: Taggers, corpus: Corpus, progress: Progress = SILENT) -> None:
        progress.check()
        self.taggers = taggers
        self.corpus = corpus
        keys = TokenKeys(corpus)
        self.words = keys.words
        self._candidates = taggers.tnt.candidates(self.words.vocabulary)
        # Members that were trained on one corpus have the same classes.
        self._classes = self.words.map(taggers.linear[0].classes.of)
        self._features = [
            tagger.features(keys, self._classes, progress.quiet())
            for tagger in progress.each(taggers.linear)
        ]

    def votes(self, advice: Advice, sentences: Integers, progress: Progress) -> Iterator[Vote]:
        """The vote on these sentences, a part at a time."""
        rows = advice.words.ids_of(word.lower() for word in self.words.vocabulary)
        candidates = self._advised_candidates(advice, rows)
        part_tokens = _CELLS_AT_ONCE // len(self.taggers.labels)
        for part in progress.each(self.corpus.batches(sentences, part_tokens)):
            yield self._vote(part, candidates, advice.biases, rows, progress.quiet())

    def all_features(self, tags: dict[str, Column], guesses: Column) -> list[list[Ints]]:
        """For each linear member, the groups of features behind its `tags` for the whole text."""
        groups = [[features] for features in self._features]
        reviser, keys = self.taggers.linear[_REVISER], TokenKeys(self.corpus)
        groups[_REVISER].append(reviser.features(keys, self._classes, guesses=guesses))
        for group, tagger, name in zip(groups, self.taggers.linear, LINEAR_NAMES, strict=True):
            group.append(tagger.history(tags[name].ids, self.corpus))
        return groups

    def _vote(
        self,
        sentences: Integers,
        candidates: Candidates,
        biases: Floats,
        rows: Ints,
        quiet: Progress,
    ) -> Vote:
        """`rows` has each word's row of `biases`."""
        tnt, part = self.taggers.tnt, self.corpus.select(sentences)
        tokens = self.corpus.tokens_of(sentences)
        words = self.words.ids[tokens]
        tags = {"tnt": tnt.decode(words, part.offsets, candidates, quiet)}
        total = tnt.posteriors(words, part.offsets, candidates, quiet)
        advised = np.flatnonzero(rows[words] != UNKNOWN)
        all_scores = []
        for member, tagger in enumerate(quiet.each(self.taggers.linear)):
            scores = tagger.scores(self._features[member][tokens])
            if member == _REVISER:
                guesses, classes = self._best(total), self._classes.take(tokens)
                scores += tagger.scores(tagger.features(TokenKeys(part), classes, quiet, guesses))
            scores[advised] += biases[rows[words[advised]], member] / SHARPNESS[member]
            tags[LINEAR_NAMES[member]] = Column(tagger.decode(scores, part.offsets), tagger.labels)
            scores *= SHARPNESS[member]
            total += _VOTES[member] * softmax(scores)
            all_scores.append(scores)
        return Vote(tokens, {**tags, "ensemble": self._best(total)}, guesses, all_scores, total)

    def _advised_candidates(self, advice: Advice, rows: Ints) -> Candidates:
        advised = np.flatnonzero(rows != UNKNOWN)
        shares = advice.shares[rows[advised]]
        words, labels = np.nonzero(shares)
        told = Candidates.tally(words, labels, shares[words, labels], len(advised))
        return self._candidates.replacing(advised, told.heaviest(MOST_CANDIDATES))

    def _best(self, total: Floats) -> Column:
        return Column(total.argmax(axis=1).astype(np.int32), self.taggers.labels)
