"""Spans read from IOB2 labels, and labels written from spans.

A stray ``I-X``, one that continues no span of type X, opens a span, as it does for conlleval.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Ints, Mask
from chunkstudio.corpus.column import Column, Vocabulary

OUTSIDE = "O"
NO_TYPE = -1


class Span(NamedTuple):
    """A span of one sentence. `stop` is the position after its last word."""

    start: int
    stop: int
    type: str


@dataclass(frozen=True, eq=False)
class Spans:
    """Every span of a corpus, in order, by token number."""

    starts: Ints
    stops: Ints
    types: Column

    def __len__(self) -> int:
        return len(self.starts)


def split_label(label: str) -> tuple[str, str]:
    """``B-work-of-art`` gives ``("B", "work-of-art")``; what is not B or I gives ``("O", "")``."""
    prefix, _, span_type = label.partition("-")
    return (prefix, span_type) if prefix in ("B", "I") else (OUTSIDE, "")


def join_label(prefix: str, span_type: str) -> str:
    return f"{prefix}-{span_type}" if span_type else prefix


def is_inside(label: str) -> bool:
    """Whether it is an ``I-``, stray or not."""
    return split_label(label)[0] == "I"


def opening(label: str) -> str:
    """The label of the same token when no span may run on into it."""
    prefix, span_type = split_label(label)
    return join_label("B", span_type) if prefix == "I" else label


def continuing(label: str) -> str:
    """The label of a token that carries on this one's span, or O after O."""
    prefix, span_type = split_label(label)
    return OUTSIDE if prefix == OUTSIDE else join_label("I", span_type)


def sentence_spans(labels: Sequence[str]) -> list[Span]:
    spans: list[Span] = []
    for position, label in enumerate(labels):
        prefix, span_type = split_label(label)
        if prefix == "I" and spans and spans[-1][1:] == (position, span_type):
            spans[-1] = spans[-1]._replace(stop=position + 1)
        elif prefix != OUTSIDE:
            spans.append(Span(position, position + 1, span_type))
    return spans


def sentence_labels(spans: Iterable[Span], length: int) -> list[str]:
    labels = [OUTSIDE] * length
    for start, stop, span_type in spans:
        labels[start:stop] = [join_label("I", span_type)] * (stop - start)
        labels[start] = join_label("B", span_type)
    return labels


def bracketed(words: Sequence[str], labels: Sequence[str]) -> str:
    """A sentence written as ``[NP the cat] sat``."""
    pieces = list(words)
    for start, stop, span_type in sentence_spans(labels):
        pieces[start] = f"[{span_type} {pieces[start]}"
        pieces[stop - 1] += "]"
    return " ".join(pieces)


def find_spans(labels: Column, offsets: Ints) -> Spans:
    types, names, continues = _read(labels, offsets)
    inside = types != NO_TYPE
    starts = np.flatnonzero(inside & ~continues).astype(np.int32)
    stops = np.flatnonzero(inside & ~np.append(continues[1:], False)).astype(np.int32) + 1
    return Spans(starts, stops, Column(types[starts], names))


def labels_from_spans(spans: Spans, token_count: int) -> Column:
    """Well-formed labels for spans that are in order and do not overlap."""
    names = spans.types.vocabulary
    vocabulary = Vocabulary([OUTSIDE, *(join_label(p, name) for name in names for p in "BI")])
    inside_ids = 2 * spans.types.ids + 2
    steps = np.zeros(token_count + 1, dtype=np.int32)
    steps[spans.starts] += inside_ids
    steps[spans.stops] -= inside_ids
    ids = np.cumsum(steps[:-1], dtype=np.int32)
    ids[spans.starts] -= 1
    return Column(ids, vocabulary)


def continuations(labels: Column, offsets: Ints) -> Mask:
    """Which tokens are in one span with the token before."""
    return _read(labels, offsets)[2]


def ill_formed(labels: Column, offsets: Ints) -> Mask:
    """Which tokens have a stray ``I-``."""
    return _parsed(labels.vocabulary).is_inside.take(labels.ids) & ~continuations(labels, offsets)


def opened_by_strays(labels: Column, spans: Spans) -> Mask:
    """Which of the labels' spans start with a stray ``I-``."""
    return _parsed(labels.vocabulary).is_inside.take(labels.ids[spans.starts])


def repaired(labels: Column, offsets: Ints) -> Column:
    """The same spans with each stray ``I-`` turned into ``B-``."""
    return labels_from_spans(find_spans(labels, offsets), len(labels))


class _Parsed(NamedTuple):
    """For each label of a vocabulary: its type's number in `names`, and whether it is an ``I-``."""

    names: Vocabulary
    type_ids: Ints
    is_inside: Mask


# The window reads the spans of one sentence at a time, each with the whole layer's vocabulary.
@lru_cache(32)
def _parsed(labels: Vocabulary) -> _Parsed:
    parts = [split_label(label) for label in labels]
    names = Vocabulary(sorted({name for prefix, name in parts if prefix != OUTSIDE}))
    type_ids = [NO_TYPE if prefix == OUTSIDE else names.id_of(name) for prefix, name in parts]
    inside = np.array([prefix == "I" for prefix, _ in parts], dtype=bool)
    return _Parsed(names, np.array(type_ids, dtype=np.int32), inside)


def _read(labels: Column, offsets: Ints) -> tuple[Ints, Vocabulary, Mask]:
    """Each token's span type, the types' names, and whether it continues the token before."""
    names, type_ids, inside = _parsed(labels.vocabulary)
    types, continues = type_ids[labels.ids], inside.take(labels.ids)
    continues[1:] &= types[1:] == types[:-1]
    continues[offsets[:-1]] = False
    return types, names, continues
