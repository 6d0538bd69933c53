"""Where predicted spans go wrong: errors by kind, and what is confused with what."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from chunkstudio.base.arrays import Ints, Longs, Mask, pair_counts
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.spans import Spans, find_spans
from chunkstudio.scoring.spans import shared_spans

ErrorKind = Literal["boundary", "type", "missed", "spurious"]
ERROR_KINDS: dict[ErrorKind, str] = {
    "boundary": "A gold span overlaps a predicted one that starts or ends elsewhere.",
    "type": "A gold span was found with the right words and another type.",
    "missed": "No word of a gold span is in a predicted one.",
    "spurious": "No word of a predicted span is in a gold one.",
}
# In a confusion of span types, the side that has no span of exactly those words.
NO_SPAN = "(none)"


class SpanError(NamedTuple):
    """A gold span that was not found, or a spurious one. Tokens count through the corpus."""

    start: int
    stop: int
    sentence: int
    kind: ErrorKind
    # Empty for a spurious span.
    gold_type: str
    # That of the first predicted span to overlap it. Empty for a missed span.
    predicted_type: str


@dataclass(frozen=True, eq=False)
class Confusion:
    """``counts[g, p]`` is how often gold `labels[g]` was predicted as `labels[p]`."""

    labels: tuple[str, ...]
    counts: Longs


def find_errors(gold: Column, predicted: Column, offsets: Ints) -> list[SpanError]:
    """One error for each gold span that was not found and each spurious one, in text order."""
    expected, found = find_spans(gold, offsets), find_spans(predicted, offsets)
    rivals, overlapped = _first_overlap(expected, found)
    same_ends = _same_ends(expected, found)
    errors = []

    def add(spans: Spans, span: int, kind: ErrorKind, gold_type: str, its_type: str) -> None:
        start, stop = int(spans.starts[span]), int(spans.stops[span])
        sentence = int(offsets.searchsorted(spans.starts[span], side="right")) - 1
        errors.append(SpanError(start, stop, sentence, kind, gold_type, its_type))

    for span in np.flatnonzero(~shared_spans(expected, found)).tolist():
        if overlapped[span]:
            kind: ErrorKind = "type" if same_ends[span] else "boundary"
            add(expected, span, kind, expected.types[span], found.types[rivals[span]])
        else:
            add(expected, span, "missed", expected.types[span], "")
    for span in np.flatnonzero(~_first_overlap(found, expected)[1]).tolist():
        add(found, span, "spurious", "", found.types[span])
    return sorted(errors)


def errors_not_shared(errors: Iterable[SpanError], others: Iterable[SpanError]) -> list[SpanError]:
    """The errors in places where the other system is right: it found the span, or made none."""
    their_gold_spans, their_spurious_tokens = set(), set[int]()
    for error in others:
        if error.kind == "spurious":
            their_spurious_tokens.update(range(error.start, error.stop))
        else:
            their_gold_spans.add(error.start)
    return [
        error
        for error in errors
        if error.start not in their_gold_spans
        and their_spurious_tokens.isdisjoint(range(error.start, error.stop))
    ]


def label_confusion(gold: Column, predicted: Column) -> Confusion:
    """Tokens, by their gold and predicted label."""
    labels = Column.concatenate([gold, predicted]).compact().vocabulary
    return _tabulate(labels, gold.ids_in(labels), predicted.ids_in(labels))


def type_confusion(gold: Column, predicted: Column, offsets: Ints) -> Confusion:
    """Spans, by gold and predicted type. Rows add up to the gold spans, columns to the found."""
    expected, found = find_spans(gold, offsets), find_spans(predicted, offsets)
    types = Column.concatenate([expected.types, found.types]).compact().vocabulary
    labels = Vocabulary((*types, NO_SPAN))
    gold_ids, found_ids = expected.types.ids_in(types), found.types.ids_in(types)
    paired = _same_ends(found, expected)
    answers = np.full(len(expected), len(types), dtype=np.int32)
    answers[_same_ends(expected, found)] = found_ids[paired]
    unasked = np.full(np.count_nonzero(~paired), len(types), dtype=np.int32)
    return _tabulate(labels, np.append(gold_ids, unasked), np.append(answers, found_ids[~paired]))


def _tabulate(labels: Vocabulary, gold: Ints, predicted: Ints) -> Confusion:
    return Confusion(tuple(labels), pair_counts(gold, predicted, (len(labels), len(labels))))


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
