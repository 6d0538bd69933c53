"""Finding words, tags, labels and phrases. Each term is tried once on each distinct string."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Ints, Longs, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.spans import split_label

ANY_WORD = "*"
_FIELD = re.compile(r"(?:^|&)(word|pos|label):(?=.)", re.IGNORECASE)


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


def search(corpus: Corpus, query: Query) -> Matches:
    return _in_sequence(corpus, [_passing(corpus, term, query) for term in query.text.split()])


def occurrences(corpus: Corpus, start: int, stop: int, *, match_case: bool = True) -> Matches:
    """Wherever the corpus has the words that it has from `start` up to `stop`."""
    words = corpus.words if match_case else corpus.words.map(str.casefold)
    starts = np.flatnonzero(words.ids == words.ids[start])
    starts = starts[starts + stop - start <= corpus.token_count]
    for position in range(1, stop - start):
        starts = starts[words.ids[starts + position] == words.ids[start + position]]
    return _matches(corpus, starts, stop - start)


def _passing(corpus: Corpus, term: str, query: Query) -> Mask:
    """Which tokens meet every condition of one term."""
    passing = np.ones(corpus.token_count, dtype=bool)
    if term == ANY_WORD:
        return passing
    word, *conditions = _FIELD.split(term)
    if word:
        conditions += ["word", word]
    for field, value in zip(conditions[::2], conditions[1::2], strict=True):
        passing &= _meeting(corpus, field.lower(), _test(value, query))
    return passing


def _meeting(corpus: Corpus, field: str, test: Callable[[str], object]) -> Mask:
    if field == "label":
        return corpus.labels("chunk").where(lambda s: test(s) or test(split_label(s)[1] or s))
    return (corpus.labels("pos") if field == "pos" else corpus.words).where(test)


def _test(value: str, query: Query) -> Callable[[str], object]:
    if not query.regex:
        folded = value.casefold()
        return value.__eq__ if query.match_case else lambda string: string.casefold() == folded
    try:
        return re.compile(value, re.NOFLAG if query.match_case else re.IGNORECASE).fullmatch
    except (re.error, OverflowError, RecursionError) as error:
        raise ChunkStudioError(f"{value} is not a regular expression: {error}.") from None


def _in_sequence(corpus: Corpus, terms: list[Mask]) -> Matches:
    places = corpus.token_count - len(terms) + 1
    if not terms or places < 1:
        return Matches(np.empty(0, dtype=np.int32), len(terms))
    begins = np.logical_and.reduce([term[n : n + places] for n, term in enumerate(terms)])
    return _matches(corpus, np.flatnonzero(begins), len(terms))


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
