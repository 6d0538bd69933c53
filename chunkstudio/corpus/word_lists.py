"""Finding the phrases of a word list, and token patterns, as stretches that do not overlap."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.search import Query, search
from chunkstudio.corpus.spans import Spans


class Entry(NamedTuple):
    """A phrase's words, or a search, and the label for whatever it finds."""

    what: tuple[str, ...] | Query
    label: str


def find_entries(
    corpus: Corpus, entries: Sequence[Entry], *, match_case: bool, progress: Progress = SILENT
) -> Spans:
    """Of two that overlap, the longer wins, then the one that starts first, then the earlier entry.

    `match_case` is for the phrases, since a search says for itself.
    """
    found = list(_phrases(corpus, entries, match_case))
    searches = [(n, each.what) for n, each in enumerate(entries) if isinstance(each.what, Query)]
    for number, query in progress.each(searches):
        matches = search(corpus, query, progress.quiet())
        found += ((-matches.length, start, number) for start in matches.starts.tolist())
    taken, kept = bytearray(corpus.token_count), []
    for shortness, start, number in sorted(found):
        if not any(taken[start : start - shortness]):
            taken[start : start - shortness] = b"\1" * -shortness
            kept.append((start, start - shortness, number))
    starts, stops, numbers = np.array(sorted(kept), dtype=np.int32).reshape(-1, 3).T
    return Spans(starts, stops, Column.from_strings([x.label for x in entries]).take(numbers))


def _phrases(
    corpus: Corpus, entries: Sequence[Entry], match_case: bool
) -> Iterator[tuple[int, int, int]]:
    """Each match's length negated, its start and its entry's number."""

    def fold(word: str) -> str:
        return normalize("NFC", word if match_case else word.casefold())

    words = corpus.words.map(fold)
    numbers: dict[tuple[int, ...], int] = {}
    for number, (what, _) in enumerate(entries):
        if not isinstance(what, Query):
            numbers.setdefault(tuple(words.vocabulary.id_of(fold(x)) for x in what), number)
    ids, ends = words.ids.tolist(), np.repeat(corpus.offsets[1:], corpus.lengths)
    for length in {len(phrase) for phrase in numbers}:
        firsts, lasts = np.array([(x[0], x[-1]) for x in numbers if len(x) == length]).T
        starts: Ints = np.flatnonzero(np.isin(words.ids, firsts)).astype(np.int32)
        starts = starts[starts + length <= ends[starts]]
        for start in starts[np.isin(words.ids[starts + length - 1], lasts)].tolist():
            if (match := numbers.get(tuple(ids[start : start + length]))) is not None:
                yield -length, start, match
