"""Edits of chunks and POS tags."""

import numpy as np

from chunkstudio.base.arrays import Integers, Longs, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus, Layer
from chunkstudio.corpus.spans import OUTSIDE, ill_formed, join_label, split_label
from chunkstudio.project.edits import Relabelling, labels_or_blanks, relabel


def _checked_label(text: str) -> str:
    """A chunk type or POS tag as it was typed, if every format can hold it."""
    label = text.strip()
    if not label:
        raise ChunkStudioError("A label cannot be empty.")
    if len(label.split()) > 1:
        raise ChunkStudioError(f"A label cannot hold spaces. Try {'_'.join(label.split())}.")
    return label


def label_stretches(
    corpus: Corpus, layer: Layer, starts: Integers, length: int, label: str | None, what: str = ""
) -> Relabelling:
    """Make each stretch of `length` tokens a chunk, or tag its words. None clears chunks.

    The stretches are in order, do not overlap, and each lies within a sentence. `what` names them
    in the edit's description, if their words will not do.
    """
    tokens = (starts[:, np.newaxis] + np.arange(length)).ravel()
    what = what or quoted_words(corpus, int(starts[0]), int(starts[0]) + length)
    if len(starts) > 1:
        what = f"{len(starts):,} occurrences of {what}"
    label = None if label is None else _checked_label(label)
    if label is None or (layer, label) == ("chunk", OUTSIDE):
        return _rechunk(corpus, tokens, _chunk_labels("", np.zeros_like(tokens)), f"Clear {what}")
    if layer == "pos":
        return relabel(corpus, layer, tokens, [label], f"Tag {what} as {label}")
    # Whoever types B-NP means the type NP.
    label = split_label(label)[1] or label
    roles = np.tile(np.minimum(np.arange(length) + 1, 2), len(starts))
    return _rechunk(corpus, tokens, _chunk_labels(label, roles), f"Label {what} as {label}")


def cutting_chunks(corpus: Corpus, starts: Integers, length: int) -> Mask:
    """Which stretches begin or end within a chunk, as "New York" does in "New York Times"."""
    labels = labels_or_blanks(corpus, "chunk")
    continues = np.append(labels.where(lambda label: label != opening(label)), False)
    continues[corpus.offsets] = False
    return np.asarray(continues[starts] | continues[starts + length])


def resize_chunk(corpus: Corpus, old: range, new: range) -> Relabelling:
    """Move the ends of the chunk at `old`. It takes words from any neighbour that it grows into."""
    chunk_type = split_label(corpus.labels("chunk")[old.start])[1]
    tokens = np.arange(min(old.start, new.start), max(old.stop, new.stop))
    roles = np.where((new.start < tokens) & (tokens < new.stop), 2, tokens == new.start)
    description = f"Resize {chunk_type} to {quoted_words(corpus, new.start, new.stop)}"
    return _rechunk(corpus, tokens, _chunk_labels(chunk_type, roles), description)


def repair(corpus: Corpus) -> Relabelling:
    """Turn each stray ``I-`` into ``B-``, which is how scoring reads it already."""
    labels = corpus.labels("chunk")
    tokens = np.flatnonzero(ill_formed(labels, corpus.offsets))
    return relabel(
        corpus, "chunk", tokens, labels.take(tokens).map(opening), "Repair ill-formed labels"
    )


def copy_labels(corpus: Corpus, source: Corpus, layer: Layer, stretch: range) -> Relabelling:
    """Take the labels of a stretch from another version of the same text."""
    tokens = np.arange(stretch.start, stretch.stop)
    description = f"Take {quoted_words(corpus, stretch.start, stretch.stop)} from {source.name}"
    return relabel(corpus, layer, tokens, source.labels(layer).take(tokens), description)


def opening(label: str) -> str:
    """The label of the same token when no chunk may run on into it."""
    prefix, chunk_type = split_label(label)
    return join_label("B", chunk_type) if prefix == "I" else label


def quoted_words(corpus: Corpus, start: int, stop: int) -> str:
    """The words, short enough for a menu."""
    text = " ".join(corpus.words.strings(start, stop))
    return f"“{text}”" if len(text) <= 40 else f"“{text[:39]}…”"


def _chunk_labels(chunk_type: str, roles: Longs) -> Column:
    """Labels from roles: 0 outside, 1 opens the chunk and 2 continues it."""
    vocabulary = Vocabulary([OUTSIDE, join_label("B", chunk_type), join_label("I", chunk_type)])
    return Column(roles.astype(np.int32), vocabulary)


def _rechunk(corpus: Corpus, tokens: Longs, labels: Column, description: str) -> Relabelling:
    """Relabel the tokens, and let what is left of a chunk after them stand on its own."""
    followers = tokens[np.diff(tokens, append=-1) != 1] + 1
    followers = followers[corpus.offsets[corpus.offsets.searchsorted(followers)] != followers]
    reopened = labels_or_blanks(corpus, "chunk").take(followers).map(opening)
    changed = np.concatenate([tokens, followers])
    return relabel(corpus, "chunk", changed, Column.concatenate([labels, reopened]), description)
