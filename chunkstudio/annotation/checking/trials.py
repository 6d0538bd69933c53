"""How the loop's suggestions fared, in the sentences that were then checked."""

from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.checking.checks import Checks, Trial
from chunkstudio.base.arrays import Doubles, Ints, Mask
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import find_spans
from chunkstudio.scoring.agreement import Differences, differing_stretches
from chunkstudio.scoring.spans import shared_spans

# Of the sentences that users pick, at least this share is right unless they pick for errors.
_USUALLY_RIGHT = 0.2


class TrackRecord(NamedTuple):
    """Each array has a place for each change that was suggested to a given label."""

    sureness: Doubles
    # Errors mended less errors made.
    gains: Doubles
    is_right: Mask
    # How much it counts, from 0 to 1.
    weights: Doubles
    # Equal for changes to the same words.
    phrases: Ints


class Trials:
    """The trials that can still be compared with a checked sentence, as one text."""

    def __init__(self, checks: Checks) -> None:
        corpus, checked = checks.corpus, np.flatnonzero(checks.checked)
        numbers = dict(zip(corpus.info.ids[checked].tolist(), checked.tolist(), strict=True))
        lengths, layer = corpus.lengths, checks.layer
        kept = {
            numbers[sentence_id]: trial
            for sentence_id, trial in checks.trials.items()
            if sentence_id in numbers and trial.fits(lengths[numbers[sentence_id]], layer)
        }
        self._trials: list[Trial] = list(kept.values())
        self._text: Corpus = corpus.select(list(kept))
        self._kind = checks.given.kind
        self._had_labels = checks.given.labelled[list(kept)]
        self._truth = self._text.layer(checks.given.name).column
        self._given = Column.from_strings([x for each in self._trials for x in each.given])
        self._suggested = Column.from_strings([x for each in self._trials for x in each.suggested])

    def suggestions_right(self) -> Mask:
        """For each sentence, oldest first: whether the user took the suggestion as it was."""
        return self._throughout(self._suggested.matches(self._truth))

    def record(self) -> TrackRecord:
        text = self._text
        changes = differing_stretches(self._given, self._suggested, text.offsets, self._kind)
        changes = changes.take(self._had_labels[text.sentences_of(changes.starts)])
        sentences, gains = text.sentences_of(changes.starts), self._gains(changes)
        sureness = changes.sums(np.array([each for trial in self._trials for each in trial.odds]))
        is_right = changes.sums(~self._suggested.matches(self._truth)) == 0
        learnt = np.array([trial.learnt for trial in self._trials], dtype=np.float64)
        # An early corrector says less of today's than a late one does.
        weights = np.sqrt((learnt + 1) / (learnt.max(initial=0) + 1))[sentences]
        was_asked = np.array([trial.was_asked for trial in self._trials], dtype=bool)
        weights[~was_asked[sentences] & (gains > 0)] *= self._fairness(~was_asked)
        stretches = zip(changes.starts, changes.stops, strict=True)
        phrases = Column.from_strings([" ".join(text.words.strings(*each)) for each in stretches])
        return TrackRecord(sureness, gains, is_right, weights, phrases.map(str.casefold).ids)

    def _fairness(self, picked: Mask) -> float:
        """A user who picks the sentences that look wrong makes any change look good."""
        were_right = self._throughout(self._given.matches(self._truth))[picked & self._had_labels]
        return min(were_right.sum() / (_USUALLY_RIGHT * len(were_right) + 1), 1)

    def _gains(self, changes: Differences) -> Doubles:
        (old_hits, old_misses), (new_hits, new_misses) = map(
            self._hits_and_misses, (self._given, self._suggested)
        )
        hits, misses = changes.sums(new_hits - old_hits), changes.sums(new_misses - old_misses)
        # F moves with (2 - F) hits - F misses. This is the worse of F at 1 and at a half.
        return np.minimum(hits - misses, 1.5 * hits - 0.5 * misses)

    def _hits_and_misses(self, labels: Column) -> tuple[Doubles, Doubles]:
        """For each token, 1 if a right tag or span starts there, and likewise a wrong one."""
        if self._kind is Kind.TAGS:
            right = labels.matches(self._truth).astype(np.float64)
            return right, 1 - right
        spans, true = (find_spans(each, self._text.offsets) for each in (labels, self._truth))
        hits, misses = np.zeros((2, len(labels)))
        hits[spans.starts] = shared_spans(spans, true)
        misses[spans.starts] = 1 - hits[spans.starts]
        return hits, misses

    def _throughout(self, holds: Mask) -> Mask:
        return np.logical_and.reduceat(holds, self._text.offsets[:-1])
