"""Where predicted chunks go wrong: errors by kind, and what is confused with what."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from chunkstudio.base.arrays import Ints, Longs, Mask
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.spans import Spans, find_spans
from chunkstudio.scoring.chunks import shared_spans

ErrorKind = Literal["boundary", "type", "missed", "spurious"]
ERROR_KINDS: dict[ErrorKind, str] = {
    "boundary": "A gold chunk overlaps a predicted one that starts or ends elsewhere.",
    "type": "A gold chunk was found with the right words and another type.",
    "missed": "No word of a gold chunk is in a predicted one.",
    "spurious": "No word of a predicted chunk is in a gold one.",
}
# In a confusion of chunk types, the side that has no chunk of exactly those words.
NO_CHUNK = "(none)"


class ChunkError(NamedTuple):
    """A gold chunk that was not found, or a spurious one. Tokens count through the corpus."""

    start: int
    stop: int
    sentence: int
    kind: ErrorKind
    # Empty for a spurious chunk.
    gold_type: str
    # That of the first predicted chunk to overlap it. Empty for a missed chunk.
    predicted_type: str


@dataclass(frozen=True, eq=False)
class Confusion:
    """``counts[g, p]`` is how often gold `labels[g]` was predicted as `labels[p]`."""

    labels: tuple[str, ...]
    counts: Longs


def find_errors(gold: Column, predicted: Column, offsets: Ints) -> list[ChunkError]:
    """One error for each gold chunk that was not found and each spurious one, in text order."""
    expected, found = find_spans(gold, offsets), find_spans(predicted, offsets)
    rivals, overlapped = _first_overlap(expected, found)
    same_ends = _same_ends(expected, found)
    errors = []

    def add(spans: Spans, chunk: int, kind: ErrorKind, gold_type: str, its_type: str) -> None:
        start, stop = int(spans.starts[chunk]), int(spans.stops[chunk])
        sentence = int(offsets.searchsorted(spans.starts[chunk], side="right")) - 1
        errors.append(ChunkError(start, stop, sentence, kind, gold_type, its_type))

    for chunk in np.flatnonzero(~shared_spans(expected, found)).tolist():
        if overlapped[chunk]:
            kind: ErrorKind = "type" if same_ends[chunk] else "boundary"
            add(expected, chunk, kind, expected.types[chunk], found.types[rivals[chunk]])
        else:
            add(expected, chunk, "missed", expected.types[chunk], "")
    for chunk in np.flatnonzero(~_first_overlap(found, expected)[1]).tolist():
        add(found, chunk, "spurious", "", found.types[chunk])
    return sorted(errors)


def errors_not_shared(
    errors: Iterable[ChunkError], others: Iterable[ChunkError]
) -> list[ChunkError]:
    """The errors in places where the other system is right: it found the chunk, or made none."""
    their_gold_chunks, their_spurious_tokens = set(), set[int]()
    for error in others:
        if error.kind == "spurious":
            their_spurious_tokens.update(range(error.start, error.stop))
        else:
            their_gold_chunks.add(error.start)
    return [
        error
        for error in errors
        if error.start not in their_gold_chunks
        and their_spurious_tokens.isdisjoint(range(error.start, error.stop))
    ]


def label_confusion(gold: Column, predicted: Column) -> Confusion:
    """Tokens, by their gold and predicted label."""
    labels = Column.concatenate([gold, predicted]).compact().vocabulary
    return _tabulate(labels, gold.ids_in(labels), predicted.ids_in(labels))


def type_confusion(gold: Column, predicted: Column, offsets: Ints) -> Confusion:
    """Chunks, by gold and predicted type. Rows add up to the gold chunks, columns to the found."""
    expected, found = find_spans(gold, offsets), find_spans(predicted, offsets)
    types = Column.concatenate([expected.types, found.types]).compact().vocabulary
    labels = Vocabulary((*types, NO_CHUNK))
    gold_ids, found_ids = expected.types.ids_in(types), found.types.ids_in(types)
    paired = _same_ends(found, expected)
    answers = np.full(len(expected), len(types), dtype=np.int32)
    answers[_same_ends(expected, found)] = found_ids[paired]
    unasked = np.full(np.count_nonzero(~paired), len(types), dtype=np.int32)
    return _tabulate(labels, np.append(gold_ids, unasked), np.append(answers, found_ids[~paired]))


def _tabulate(labels: Vocabulary, gold: Ints, predicted: Ints) -> Confusion:
    size = len(labels)
    counts = np.bincount(gold * size + predicted, minlength=size * size)
    return Confusion(tuple(labels), counts.reshape(size, size))


def _first_overlap(spans: Spans, others: Spans) -> tuple[Longs, Mask]:
    """For each span, the first of `others` that shares a token with it, and whether any does."""
    first = np.searchsorted(others.stops, spans.starts, side="right")
    after_last = np.searchsorted(others.starts, spans.stops)
    return first, first < after_last


def _same_ends(spans: Spans, others: Spans) -> Mask:
    first, same = _first_overlap(spans, others)
    rivals = first[same]
    same[same.copy()] = (others.starts[rivals] == spans.starts[same]) & (
        others.stops[rivals] == spans.stops[same]
    )
    return same
