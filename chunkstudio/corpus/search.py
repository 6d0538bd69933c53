"""Finding words, tags, labels and phrases. Each term is tried once on each distinct string."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Ints, Longs, Mask
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, POS
from chunkstudio.corpus.patterns import Budget, whole_match

ANY_WORD = "*"
# The time that a search may take grows with the corpus, far faster than a sound search does.
_LEAST_SECONDS = 2
_SECONDS_PER_WORD = 5e-5
_SECONDS_PER_TOKEN = 1e-6


@dataclass(frozen=True)
class Query:
    """Terms for consecutive tokens of a sentence, as in ``the pos:JJ label:NP``.

    A term is a word, ``LAYER:LABEL``, several of those joined by ``&``, or ``*`` for any word.
    ``label:`` stands for `layer`. A span's label is its type, as in ``NP``, or as in ``B-NP``.
    With `regex`, each value is a pattern for the whole string.
    """

    text: str
    regex: bool = False
    match_case: bool = False
    layer: str = CHUNK

    def layers_named(self, corpus: Corpus) -> list[str]:
        """The names of the layers on which the terms have a condition."""
        conditions = (each for term in self.text.split() for each in _conditions(corpus, term))
        fields = (self.layer if field == "label" else field for field, _ in conditions)
        return list(dict.fromkeys(corpus.layer(each).name for each in fields if each != "word"))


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
    for field, value in _conditions(corpus, term):
        name = query.layer if field == "label" else field
        passing &= _meeting(corpus, name, _test(value, query, budget))
    return passing


def _conditions(corpus: Corpus, term: str) -> list[tuple[str, str]]:
    """Each field and its value. What only looks like a field, as in ``re:mail``, is a word."""
    fields = "|".join(map(re.escape, ["word", "label", POS, *corpus.layers]))
    word, *rest = re.split(rf"(?:^|&)({fields}):(?=.)", term, flags=re.IGNORECASE)
    named = zip(map(str.lower, rest[::2]), rest[1::2], strict=True)
    return [*named, ("word", word)] if word else list(named)


def _meeting(corpus: Corpus, name: str, test: Callable[[str], object]) -> Mask:
    if name == "word":
        return corpus.words.where(test)
    kind = corpus.layer(name).kind
    return corpus.column(name).where(lambda s: test(s) or test(kind.label_name(s) or s))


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
