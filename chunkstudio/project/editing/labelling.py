"""Labelling stretches of words: as spans, or with a tag for each word."""

import numpy as np

from chunkstudio.base.arrays import Integers, Longs, Mask, run_members
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import NO_TAG, Kind, Status
from chunkstudio.corpus.spans import (
    OUTSIDE,
    find_spans,
    ill_formed,
    join_label,
    opening,
    split_label,
)
from chunkstudio.project.editing.relabelling import Effect, relabel
from chunkstudio.project.edits import Relabelling


def typed_label(text: str, kind: Kind) -> str:
    """A span's type or a tag as it was typed, if every format can hold it. A blank is empty."""
    label = text.strip()
    if not label:
        raise ChunkStudioError("A label cannot be empty.")
    if len(label.split()) > 1:
        raise ChunkStudioError(f"A label cannot hold spaces. Try {'_'.join(label.split())}.")
    if label == kind.blank:
        return ""
    # Whoever types B-NP means the type NP.
    return kind.label_name(label) or label


def label_stretches(
    corpus: Corpus,
    layer: str,
    starts: Integers,
    length: int,
    label: str | None,
    what: str = "",
    effect: Effect = Effect.CHECKS,
) -> Relabelling:
    """Make each stretch of `length` tokens a span, or tag its words. None clears them.

    The stretches are in order, do not overlap, and each lies within a sentence. `what` names them
    in the edit's description, if their words will not do.
    """
    kind = corpus.layer(layer).kind
    tokens = (starts[:, np.newaxis] + np.arange(length)).ravel()
    what = what or quoted_words(corpus, int(starts[0]), int(starts[0]) + length)
    if len(starts) > 1:
        what = f"{len(starts):,} occurrences of {what}"
    name = "" if label is None else typed_label(label, kind)
    verb = "Tag" if kind is Kind.TAGS else "Label"
    description = f"{verb} {what} as {name}" if name else f"Clear {what}"
    if kind is Kind.TAGS:
        return relabel(corpus, layer, tokens, [name or NO_TAG], description, effect)
    roles = np.tile(np.minimum(np.arange(length) + 1, 2), len(starts)) * bool(name)
    return _respan(corpus, layer, tokens, _span_labels(name, roles), description, effect)


def retype_spans(
    corpus: Corpus, layer: str, touched: Mask, label: str | None, what: str
) -> Relabelling:
    """Give another type to each span that has a touched token, or with None clear it."""
    column = corpus.layer(layer).column
    spans = find_spans(column, corpus.offsets)
    touched_before = np.append(0, np.cumsum(touched))
    chosen = touched_before[spans.stops] > touched_before[spans.starts]
    starts, lengths = spans.starts[chosen], (spans.stops - spans.starts)[chosen]
    tokens = run_members(starts, lengths)
    positions = tokens - np.repeat(starts, lengths)
    name = "" if label is None else typed_label(label, Kind.SPANS)
    what = f"{len(starts):,} {'span' if len(starts) == 1 else 'spans'} of {what}"
    description = f"Label {what} as {name}" if name else f"Clear {what}"
    labels = _span_labels(name, np.minimum(positions + 1, 2) * bool(name))
    return _respan(corpus, layer, tokens, labels, description, Effect.KEEPS)


def cutting_spans(corpus: Corpus, layer: str, starts: Integers, length: int | Integers) -> Mask:
    """Which stretches begin or end within a span, as "New York" does in "New York Times"."""
    labels = corpus.layer(layer).column
    continues = np.append(labels.where(lambda label: label != opening(label)), False)
    continues[corpus.offsets] = False
    return np.asarray(continues[starts] | continues[starts + length])


def in_checked_sentences(corpus: Corpus, layer: str, starts: Integers) -> Mask:
    """Which stretches lie in a sentence that the user has checked."""
    sentences = corpus.sentences_of(starts)
    return np.asarray(corpus.layer(layer).statuses[sentences] == Status.CHECKED)


def resize_span(corpus: Corpus, layer: str, old: range, new: range) -> Relabelling:
    """Move the ends of the span at `old`. It takes words from any neighbour that it grows into."""
    span_type = split_label(corpus.layer(layer).column[old.start])[1]
    tokens = np.arange(min(old.start, new.start), max(old.stop, new.stop))
    roles = np.where((new.start < tokens) & (tokens < new.stop), 2, tokens == new.start)
    description = f"Resize {span_type} to {quoted_words(corpus, new.start, new.stop)}"
    labels = _span_labels(span_type, roles)
    return _respan(corpus, layer, tokens, labels, description, Effect.CHECKS)


def repair(corpus: Corpus, layer: str) -> Relabelling:
    """Turn each stray ``I-`` into ``B-``, which is how scoring reads it already."""
    if corpus.layer(layer).kind is Kind.TAGS:
        raise ChunkStudioError(f"Only spans can be ill-formed, and {layer} holds tags.")
    labels = corpus.layer(layer).column
    tokens = np.flatnonzero(ill_formed(labels, corpus.offsets))
    return relabel(
        corpus, layer, tokens, labels.take(tokens).map(opening), "Repair ill-formed labels"
    )


def copy_labels(
    corpus: Corpus, source: Corpus, layer: str, stretch: range, source_layer: str = ""
) -> Relabelling:
    """Take the labels of a stretch from another version of the same text."""
    tokens = np.arange(stretch.start, stretch.stop)
    description = f"Take {quoted_words(corpus, stretch.start, stretch.stop)} from {source.name}"
    labels = source.layer(source_layer or layer).column.take(tokens)
    return relabel(corpus, layer, tokens, labels, description, Effect.FILLS)


def quoted_words(corpus: Corpus, start: int, stop: int) -> str:
    """The words, short enough for a menu."""
    text = " ".join(corpus.words.strings(start, stop))
    return f"“{text}”" if len(text) <= 40 else f"“{text[:39]}…”"


def _span_labels(span_type: str, roles: Longs) -> Column:
    """Labels from roles: 0 outside, 1 opens the span and 2 continues it."""
    vocabulary = Vocabulary([OUTSIDE, join_label("B", span_type), join_label("I", span_type)])
    return Column(roles.astype(np.int32), vocabulary)


def _respan(
    corpus: Corpus, layer: str, tokens: Longs, labels: Column, description: str, effect: Effect
) -> Relabelling:
    """Relabel the tokens, and let what is left of a span after them stand on its own."""
    followers = tokens[np.diff(tokens, append=-1) != 1] + 1
    followers = followers[corpus.offsets[corpus.offsets.searchsorted(followers)] != followers]
    reopened = corpus.layer(layer).column.take(followers).map(opening)
    changed, new = np.concatenate([tokens, followers]), Column.concatenate([labels, reopened])
    return relabel(corpus, layer, changed, new, description, effect)
