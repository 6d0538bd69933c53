"""Taggers trained on the source and set before the target: where both studies start."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from chunkstudio.adaptation.advice import Adviser
from chunkstudio.adaptation.answers import Answers, Pattern, Topic, Use, heading, tag_name
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.places import Places
from chunkstudio.adaptation.retagging import Poll, Retagger
from chunkstudio.base.arrays import Floats, Longs, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import UNKNOWN, Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Kind
from chunkstudio.models.ensemble.advice import matcher
from chunkstudio.models.ensemble.fixes import Fixes, UseContexts
from chunkstudio.models.ensemble.members import ENCODER, Taggers
from chunkstudio.models.ensemble.model import Ensemble
from chunkstudio.models.ensemble.voting import ENSEMBLE
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.tnt.tagger import TrigramTagger
from chunkstudio.models.trained import TrainedModel
from chunkstudio.scoring.spans import percentage
from chunkstudio.scoring.tags import TagScores, score_tags

BASE_TAGGERS = ("tnt", "maxent", "svm")
# Those that are scored. There is an encoder's only if one was chosen.
TAGGERS = (*BASE_TAGGERS, ENCODER, ENSEMBLE)

# Enough of a word's uses to fit a bias by.
_MOST_USES = 1000


@dataclass(frozen=True, eq=False)
class Outcome:
    """What some answers teach, and the pool as each tagger then tags it."""

    answers: Answers
    poll: Poll
    fixes: Fixes | None
    tags: dict[str, Column]
    # For each token, the share of the vote that is against the ensemble's tag.
    doubts: Floats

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
        """`taggers` are those of the source, if they were trained before."""
        self.domains = domains
        source, pool, test = domains.source, domains.pool, domains.test
        if taggers is None:
            progress.update(0, f"Training taggers on {source.name}")
            taggers = Taggers.fit(Training(source, POS), progress.part(0, 0.92))
            progress = progress.part(0.92, 1)
        progress.update(0, f"Tagging {pool.name}")
        self.taggers = taggers
        self._pool = Retagger(taggers, pool, progress.part(0, 0.6))
        self._test = None if test is None else Retagger(taggers, test, progress.part(0.6, 1))
        self._adviser = Adviser(
            taggers, lambda topic: self._pool.scores(self.uses(topic, _MOST_USES)), self.source_tags
        )
        self._elsewhere = lru_cache(maxsize=1)(self._read_alone)
        self.places = Places(pool, domains.spellings)
        # The pool's tags and doubts before any answer, and its words as answers name them.
        self.baseline, self.doubts = self._pool.baseline, self._pool.doubts
        self.words = self._pool.words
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

    def uses(self, topic: Topic, most: int | None = None, start: float = 0) -> Longs:
        """The topic's tokens in the pool, in any casing, or `most` of them evenly spread.

        Those begin `start` of a step in.
        """
        if isinstance(topic, Pattern):
            tokens = np.flatnonzero(self.words.where(matcher(topic.text)))
        else:
            tokens = np.flatnonzero(self.words.ids == self.words.vocabulary.id_of(heading(topic)))
        if most is None or len(tokens) <= most:
            return tokens
        return tokens[((np.arange(most) + start) * len(tokens) / most).astype(np.int64)]

    def source_tags(self, topic: Topic) -> Counter[str]:
        """How often a word has each tag in the source, in any casing. A pattern has none."""
        number = self.caseless.words.id_of(heading(topic))
        if number == UNKNOWN or isinstance(topic, Pattern):
            return Counter()
        entry = self.caseless.lexicon.take(np.array([number]))
        pairs = zip(entry.labels.tolist(), entry.weights.tolist(), strict=True)
        return Counter({self.taggers.labels[label]: int(count) for label, count in pairs})

    def apply(
        self, answers: Answers, progress: Progress = SILENT, *, ranked: bool = True
    ) -> Outcome:
        """Retag the pool. If not `ranked`, a word's tags are equally likely, as in the paper."""
        poll = self._pool.poll(self._adviser.advice(answers, ranked=ranked), progress)
        fixes = self._fixes(answers, poll, progress.quiet())
        tags, doubts = poll.fixed(fixes)
        tags = tags | {ENSEMBLE: self.places.pinned(tags[ENSEMBLE], answers)}
        return Outcome(dict(answers), poll, fixes, tags, doubts)

    def tag_test(
        self, outcome: Outcome, progress: Progress = SILENT, tnt: TrigramTagger | None = None
    ) -> dict[str, Column]:
        """Each tagger's tags for the test set, with another `tnt` in the ensemble if given."""
        text = self._test
        if text is None or tnt is not None:
            taggers = replace(self.taggers, tnt=tnt or self.taggers.tnt)
            text = Retagger(taggers, self.test, progress.quiet())
        tags, _ = text.poll(outcome.poll.advice, progress).fixed(outcome.fixes)
        return {name: tags[name] for name in TAGGERS if name in tags}

    def score(self, test_tags: Column) -> TagScores:
        return score_tags(self.test.column(POS), test_tags, self.known(self.test))

    def accuracies(self, outcome: Outcome, progress: Progress = SILENT) -> dict[str, float]:
        """Each tagger's, on the test set."""
        tagged = self.tag_test(outcome, progress)
        return {name: self.score(tags).accuracy for name, tags in tagged.items()}

    def tagger(self, answers: Answers) -> TrainedModel:
        """The adapted tagger, to save or to tag other text with."""
        outcome = self.apply(answers)
        model = Ensemble(self.taggers, outcome.poll.advice, outcome.fixes, self.domains.spellings)
        return TrainedModel(ModelSpec("adapted"), POS, Kind.TAGS, model)

    def _fixes(self, answers: Answers, poll: Poll, progress: Progress) -> Fixes | None:
        if not (fixed := self.places.fixed_in(answers)):
            return None
        present = [use for use, token in fixed.items() if token != UNKNOWN]
        tokens = np.array([fixed[use] for use in present], dtype=np.int64)
        contexts, words = poll.contexts(tokens), self.words.take(tokens).strings()
        # A use from another text, or from a sentence that was edited since, still teaches.
        if absent := tuple(use for use, token in fixed.items() if token == UNKNOWN):
            text, places = self._elsewhere(absent)
            contexts = UseContexts.joined(
                [contexts, text.poll(poll.advice, progress).contexts(places)]
            )
            words += text.words.take(places).strings()
        labels = poll.labels.ids_of(tag_name(answers[use][0]) for use in (*present, *absent))
        return Fixes.fit(Column.from_strings(words), contexts, labels)

    def _read_alone(self, uses: tuple[Use, ...]) -> tuple[Retagger, Longs]:
        corpus, tokens = self.places.alone(uses)
        return Retagger(self.taggers, corpus, SILENT), tokens
