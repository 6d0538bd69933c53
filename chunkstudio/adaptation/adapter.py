"""Taggers trained on the source and set before the target: where both studies start."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from chunkstudio.adaptation.advice import WordAdvice, advise
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.lists import Answers
from chunkstudio.adaptation.retagging import Retagger
from chunkstudio.adaptation.tagset import checked_tags
from chunkstudio.base.arrays import Floats, Longs, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Kind
from chunkstudio.models.ensemble.model import Advice, Ensemble, Taggers
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.tnt.tagger import TrigramTagger
from chunkstudio.models.trained import TrainedModel
from chunkstudio.scoring.spans import percentage
from chunkstudio.scoring.tags import TagScores, score_tags

BASE_TAGGERS = ("tnt", "maxent", "svm")
TAGGERS = (*BASE_TAGGERS, "ensemble")

# Enough of a word's uses to fit a bias by.
_MOST_USES = 1000


@dataclass(frozen=True, eq=False)
class Outcome:
    """The pool as each tagger tags it after some answers, and the test scores if there are any."""

    answers: Answers
    tags: dict[str, Column]
    scores: dict[str, TagScores]

    @property
    def disagreement(self) -> float:
        """The percentage of the pool's tokens on which the three base taggers differ."""
        first, *others = (self.tags[name].ids for name in BASE_TAGGERS)
        return percentage(int((first != others).any(axis=0).sum()), len(first))


class Adapter:
    """Nothing is retrained for an answer. Any thread may call the methods."""

    def __init__(
        self, domains: Domains, progress: Progress = SILENT, taggers: Taggers | None = None
    ) -> None:
        """`taggers` saves training, if another adapter has the same source."""
        self.domains = domains
        start = 0.0
        if taggers is None:
            progress.update(0, f"Training taggers on {domains.source.name}")
            start = 0.92
            taggers = Taggers.fit(Training(domains.source, POS), progress.part(0, start))
        progress.update(start, f"Tagging {domains.pool.name}")
        self.taggers = taggers
        self._pool = Retagger(taggers, domains.pool, progress.quiet())
        test = domains.test
        self._test = None if test is None else Retagger(taggers, test, progress.quiet())
        self._advised: dict[tuple[str, tuple[str, ...], bool], WordAdvice] = {}
        # The pool's tags before any answer, and its words as answers name them.
        self.baseline = self._pool.baseline
        self.words = self._pool.words
        source = domains.source
        self.caseless = TrigramTagger.fit(
            source.words.map(str.lower), source.column(POS), source.offsets
        )

    @property
    def test(self) -> Corpus:
        if self.domains.test is None:
            raise ChunkStudioError("Scores need a test set with gold POS tags.")
        return self.domains.test

    def known(self, corpus: Corpus) -> Mask:
        """Which tokens are words of the source."""
        return np.asarray(corpus.words.ids_in(self.taggers.tnt.words) != UNKNOWN)

    def uses(self, word: str, most: int | None = None) -> Longs:
        """The word's tokens in the pool, in any casing, or `most` of them evenly spread."""
        tokens = np.flatnonzero(self.words.ids == self.words.vocabulary.id_of(word))
        if most is None or len(tokens) <= most:
            return tokens
        return tokens[np.arange(most) * len(tokens) // most]

    def doubts(self) -> Floats:
        """For each token of the pool, the reviser's chance of being wrong before any answer."""
        return self._pool.doubts

    def source_tags(self, word: str) -> Counter[str]:
        """How often the word has each tag in the source, in any casing."""
        number = self.caseless.words.id_of(word)
        if number == UNKNOWN:
            return Counter()
        entry = self.caseless.lexicon.take(np.array([number]))
        pairs = zip(entry.labels.tolist(), entry.weights.tolist(), strict=True)
        return Counter({self.taggers.labels[label]: int(count) for label, count in pairs})

    def advice(self, answers: Answers, *, ranked: bool = True) -> Advice:
        """If not `ranked`, an answer is the paper's: all of a word's tags, equally likely."""
        lowered = {word.lower(): tuple(tags) for word, tags in answers.items()}
        if not lowered:
            return Advice.none(len(self.taggers.labels))
        shares, biases = zip(
            *(self._advise(*each, ranked) for each in lowered.items()), strict=True
        )
        return Advice(Vocabulary(lowered), np.array(shares), np.array(biases))

    def apply(self, answers: Answers, progress: Progress = SILENT) -> Outcome:
        """Retag the pool, and score on the test set if there is one."""
        advice = self.advice(answers)
        tags = self._pool.tags(advice, progress.part(0, 0.6))
        tested = {} if self._test is None else self.tag_test(advice, progress.part(0.6, 1))
        return Outcome(dict(answers), tags, {name: self.score(tested[name]) for name in tested})

    def tag_test(
        self, advice: Advice, progress: Progress = SILENT, tnt: TrigramTagger | None = None
    ) -> dict[str, Column]:
        """Each tagger's tags for the test set, with another `tnt` in the ensemble if given."""
        text = self._test
        if text is None or tnt is not None:
            taggers = replace(self.taggers, tnt=tnt or self.taggers.tnt)
            text = Retagger(taggers, self.test, progress.quiet())
        tags = text.tags(advice, progress)
        return {name: tags[name] for name in TAGGERS}

    def score(self, test_tags: Column) -> TagScores:
        return score_tags(self.test.column(POS), test_tags, self.known(self.test))

    def tagger(self, answers: Answers) -> TrainedModel:
        """The adapted tagger, to save or to tag other text with."""
        ensemble = Ensemble(self.taggers, self.advice(answers), self.domains.spellings)
        return TrainedModel(ModelSpec("adapted"), POS, Kind.TAGS, ensemble)

    def _advise(self, word: str, tags: tuple[str, ...], ranked: bool) -> WordAdvice:
        if (word, tags, ranked) not in self._advised:
            labels = self.taggers.labels
            listed = checked_tags(tags, labels)
            unlisted = [tag for tag in self.source_tags(word) if ranked and tag not in listed]
            uses = self.uses(word, _MOST_USES)
            self._advised[word, tags, ranked] = advise(
                labels.ids_of(listed).tolist(),
                labels.ids_of(unlisted).tolist(),
                self._pool.scores(uses),
                ranked=ranked,
            )
        return self._advised[word, tags, ranked]
