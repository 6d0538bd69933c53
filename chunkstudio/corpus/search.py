"""Finding words, tags, labels and phrases. Each term is tried once on each distinct string."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Ints, Longs, Mask
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.patterns import Budget, whole_match
from chunkstudio.corpus.spans import split_label

ANY_WORD = "*"
_FIELD = re.compile(r"(?:^|&)(word|pos|label):(?=.)", re.IGNORECASE)
# The time that a search may take grows with the corpus, far faster than a sound search does.
_LEAST_SECONDS = 2
_SECONDS_PER_WORD = 5e-5
_SECONDS_PER_TOKEN = 1e-6


@dataclass(frozen=True)
class Query:
    """Terms for consecutive tokens of a sentence, as in ``the pos:JJ label:NP``.

    A term is a word, ``pos:TAG``, ``label:TYPE`` or ``label:B-TYPE``, several of those joined by
    ``&``, or ``*`` for any word. With `regex`, each value is a pattern for the whole string.
    """

    text: str
    regex: bool = False
    match_case: bool = False


@dataclass(frozen=True, eq=False)
class Matches:
    """Stretches of `length` tokens, in order, that do not overlap."""

    starts: Ints
    length: int

    def __len__(self) -> int:
        return len(self.starts)

    def mask(self, token_count: int) -> Mask:
        """Which tokens are in a match."""
        marked = np.zeros(token_count, dtype=bool)
        for position in range(self.length):
            marked[self.starts + position] = True
        return marked


NO_MATCHES = Matches(np.empty(0, dtype=np.int32), 1)


def search(
    corpus: Corpus, query: Query, progress: Progress = SILENT, *, seconds: float | None = None
) -> Matches:
    """Raises `TooSlowError` after `seconds`, or by default when it has become hopeless."""
    words, tokens = len(corpus.words.vocabulary), corpus.token_count
    hopeless = _LEAST_SECONDS + _SECONDS_PER_WORD * words + _SECONDS_PER_TOKEN * tokens
    budget, terms = Budget(seconds or hopeless, progress), query.text.split()
    places = max(tokens - len(terms) + 1, 0) if terms else 0
    begins = np.ones(places, dtype=bool)
    for position, term in enumerate(terms):
        budget.left()
        begins &= _passing(corpus, term, query, budget)[position : position + places]
    return _matches(corpus, np.flatnonzero(begins), len(terms))


def occurrences(corpus: Corpus, start: int, stop: int, *, match_case: bool = True) -> Matches:
    """Wherever the corpus has the words that it has from `start` up to `stop`."""
    words = corpus.words if match_case else corpus.words.map(str.casefold)
    starts = np.flatnonzero(words.ids == words.ids[start])
    starts = starts[starts + stop - start <= corpus.token_count]
    for position in range(1, stop - start):
        starts = starts[words.ids[starts + position] == words.ids[start + position]]
    return _matches(corpus, starts, stop - start)


def _passing(corpus: Corpus, term: str, query: Query, budget: Budget) -> Mask:
    """Which tokens meet every condition of one term."""
    passing = np.ones(corpus.token_count, dtype=bool)
    if term == ANY_WORD:
        return passing
    word, *conditions = _FIELD.split(term)
    if word:
        conditions += ["word", word]
    for field, value in zip(conditions[::2], conditions[1::2], strict=True):
        passing &= _meeting(corpus, field.lower(), _test(value, query, budget))
    return passing


def _meeting(corpus: Corpus, field: str, test: Callable[[str], object]) -> Mask:
    if field == "label":
        return corpus.labels("chunk").where(lambda s: test(s) or test(split_label(s)[1] or s))
    return (corpus.labels("pos") if field == "pos" else corpus.words).where(test)


def _test(value: str, query: Query, budget: Budget) -> Callable[[str], object]:
    if query.regex:
        return whole_match(value, budget, match_case=query.match_case)
    folded = value.casefold()
    return value.__eq__ if query.match_case else lambda string: string.casefold() == folded


def _matches(corpus: Corpus, starts: Longs, length: int) -> Matches:
    """Keep the stretches that lie within a sentence, and the first of any that overlap."""
    if length > 1:
        sentence_ends = np.repeat(corpus.offsets[1:], corpus.lengths)
        starts = starts[starts + length <= sentence_ends[starts]]
        if (np.diff(starts) < length).any():
            starts = _without_overlaps(starts, length)
    return Matches(starts.astype(np.int32), length)


def _without_overlaps(starts: Longs, length: int) -> Longs:
    kept, free = [], 0
    for start in starts.tolist():
        if start >= free:
            kept.append(start)
            free = start + length
    return np.array(kept, dtype=np.int64)
