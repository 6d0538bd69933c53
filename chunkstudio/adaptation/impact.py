"""How many tags an answer should put right, for each word, its doubtful uses and some patterns."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from chunkstudio.adaptation.adapter import Adapter, Outcome
from chunkstudio.adaptation.answers import WILDCARDS, Pattern, Topic, Use, Uses, heading
from chunkstudio.adaptation.company import company
from chunkstudio.base.arrays import Doubles
from chunkstudio.corpus.column import UNKNOWN, Column
from chunkstudio.models.ensemble.advice import matcher
from chunkstudio.models.ensemble.voting import ENSEMBLE

# A word met in all of this many stretches of the pool is the domain's, and not one topic's.
_STRETCHES = 12
_SPREAD_POWER = 0.3
_UNSURE_WEIGHT = 2
_MISFIT_OFFSET = 0.5
_TAUGHT_WEIGHT = 8
_TAUGHT_SOURCE_POWER = 0.2
_DOUBT_POWER = 1.5
# A fix reaches only the uses that are like it, so its worth grows more slowly than the doubt.
_USES_WEIGHT = 5
_USES_POWER = 0.5
# An encoder knows better which uses are alike.
_USES_WEIGHT_WITH_ENCODER = 8
# What is left of the worth of a word's uses after each fix.
_DECAY = 0.8
_LEAST_WORTH = 0.5
_LEAST_PATTERN_WORDS = 5
_LEAST_UNKNOWN_SHARE = 0.8


class Worth(NamedTuple):
    topic: Topic
    impact: float
    reason: str


class Impact:
    """What is known of the pool's words before any answer, from which each ranking starts."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._words = words = adapter.words
        self._counts, caseless = words.counts(), adapter.caseless
        totals = np.append(caseless.lexicon.totals(), 0)
        self._in_source = totals[caseless.words.ids_of(words.vocabulary)]
        # The share of a word's uses beyond what the source would lead one to expect.
        expected = self._in_source * len(words) / totals.sum()
        self._surplus = np.maximum(1 - expected / self._counts, 0)
        opinions = [tags for name, tags in adapter.baseline.items() if name != ENSEMBLE]
        # Taggers that all read "Well" as a name agree, and only one blind to capitals shows it.
        candidates = caseless.candidates(words.vocabulary)
        opinions.append(caseless.decode(words.ids, adapter.domains.pool.offsets, candidates))
        distances = [_distances(words, adapter.baseline[ENSEMBLE], tags) for tags in opinions]
        # One tagger alone is mostly wrong in its dissent.
        self._disputed = np.sort(distances, axis=0)[-2]
        # A new word with a telling form, such as "centimetres", is seldom worth a question.
        self._unsure = np.bincount(words.ids, adapter.doubts) / (1 + self._in_source)
        stretches = np.arange(len(words)) * _STRETCHES // len(words)
        met = np.unique(words.ids * np.int64(_STRETCHES) + stretches)
        self._spread = np.bincount(met // _STRETCHES)
        self._patterns = dict(self._marked_words())
        self._plain_marks = set(filter(self._is_plain_mark, words.vocabulary))

    def of_words(self, outcome: Outcome) -> list[Worth]:
        """An answer can move a word's overall tag shares, so look for signs that those are off."""
        vocabulary, in_source, disputed = self._words.vocabulary, self._in_source, self._disputed
        misfit, taught = company(self._adapter, outcome, in_source == 0)
        # "And" too opens sentences as interjections do, but it is as common in the source.
        taught *= _TAUGHT_WEIGHT * self._surplus**2 / (1 + in_source) ** _TAUGHT_SOURCE_POWER
        doubted = (disputed + _UNSURE_WEIGHT * self._unsure) * (_MISFIT_OFFSET + misfit)
        impacts = (doubted + taught) * self._spread**_SPREAD_POWER
        novel = self._counts / (1 + in_source)

        def reason(word: int) -> str:
            if taught[word] > doubted[word]:
                return "It is used like words that your answers have retagged."
            if not in_source[word]:
                return "The source never has it."
            if disputed[word] >= novel[word]:
                return "The taggers disagree about it."
            return "It is far commoner here than in the source."

        is_open = outcome.poll.advice.rows_of(vocabulary) == UNKNOWN
        worth_asking = np.flatnonzero(is_open & (disputed + novel + taught >= 1)).tolist()
        return [Worth(vocabulary[word], impacts[word], reason(word)) for word in worth_asking]

    def of_all(self, outcome: Outcome) -> list[Worth]:
        words = self.of_words(outcome)
        impacts = {each.topic: each.impact for each in words}
        reason = "The source lacks these words, and one answer may do for them all."
        patterns = [
            Worth(pattern, sum(impacts.get(word, 0) for word in matched), reason)
            for pattern, matched in self._patterns.items()
        ]
        return [*words, *(each for each in patterns if each.impact), *self._of_uses(outcome)]

    def _of_uses(self, outcome: Outcome) -> Iterator[Worth]:
        words = self._words
        weight = _USES_WEIGHT if self._adapter.taggers.head is None else _USES_WEIGHT_WITH_ENCODER
        fixed = Counter(heading(each) for each in outcome.answers if isinstance(each, Use))
        doubts = np.maximum(outcome.doubts, 0) ** _DOUBT_POWER
        # A fix teaches only about other uses.
        doubted = np.bincount(words.ids, doubts) * (1 - 1 / self._counts)
        for number in np.flatnonzero(doubted >= _LEAST_WORTH).tolist():
            word = words.vocabulary[number]
            impact = weight * doubted[number] ** _USES_POWER * _DECAY ** fixed[word]
            is_plain = word in self._plain_marks and not fixed[word]
            if fixed[word] < self._counts[number] and not is_plain:
                yield Worth(Uses(word), impact, "The taggers are unsure of some.")

    def _is_plain_mark(self, word: str) -> bool:
        """Punctuation with one tag in source and pool, whose trifles of doubt only add up."""
        adapter = self._adapter
        if any(map(str.isalnum, word)) or len(tags := adapter.source_tags(word)) != 1:
            return False
        return adapter.baseline[ENSEMBLE].take(adapter.uses(word)).tally().keys() == tags.keys()

    def _marked_words(self) -> Iterator[tuple[Pattern, list[str]]]:
        """Patterns for new words that begin or end with one mark, such as "th-" or "#tbt"."""
        vocabulary, marked = self._words.vocabulary, defaultdict(list)
        for number, word in enumerate(vocabulary):
            for mark, pattern in ((word[:1], "{}*"), (word[-1:], "*{}")):
                text = pattern.format(f"[{mark}]" if mark in WILDCARDS else mark)
                if not mark.isalnum() and matcher(text)(word):
                    marked[text].append(number)
        for text, numbers in marked.items():
            counts, is_new = self._counts[numbers], self._in_source[numbers] == 0
            is_mostly_new = counts[is_new].sum() >= _LEAST_UNKNOWN_SHARE * counts.sum()
            if is_mostly_new and len(numbers) >= _LEAST_PATTERN_WORDS:
                yield Pattern(text), [vocabulary[number] for number in numbers]


def _distances(words: Column, one: Column, other: Column) -> Doubles:
    """For each word, how many tokens must change tag for the two taggers' counts to be equal."""
    size, differs = len(one.vocabulary), one.ids != other.ids
    pairs = [words.ids[differs] * np.int64(size) + tags.ids[differs] for tags in (one, other)]
    distinct, places = np.unique(np.concatenate(pairs), return_inverse=True)
    surplus = np.bincount(places, np.repeat([1, -1], differs.sum()), len(distinct))
    return np.asarray(np.bincount(distinct // size, abs(surplus), len(words.vocabulary)) / 2)
