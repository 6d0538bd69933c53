"""Errors that were really made: another labelling mixed in, or its confusions made again.

At rate 100 both have about as many errors as that labelling, so they can be set side by side.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Doubles, Integers, Ints, Mask, run_members
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import OUTSIDE, Spans, find_spans, is_inside, repaired
from chunkstudio.noise.noisy import NoiseSettings, Noisy
from chunkstudio.noise.pairing import OTHER_LABELS


def real(noisy: Noisy, chance: float, random: Generator, _: NoiseSettings) -> Noisy:
    """Give sentences their other labels, whole."""
    corpus, clean = noisy.corpus, noisy.labels
    other = corpus.layer(OTHER_LABELS)
    both = np.flatnonzero(other.labelled & corpus.layer(noisy.layer).labelled)
    chosen = random.permutation(both)[: round(chance * len(both))]
    labels = clean.overlaid(other.column, corpus.tokens_of(chosen))
    counted = noisy.counting(len(chosen), len(corpus), "sentences swapped", "sentences")
    return _relabelled(counted, labels)


def confusion(noisy: Noisy, chance: float, random: Generator, _: NoiseSettings) -> Noisy:
    """Do to spans what the other labelling did to random ones of their type and length.

    So they are missed, retyped, split and stretched as often as they really were, and false spans
    are as common, but all that is blind to the words.
    """
    pair = noisy.corpus if noisy.pair is None else noisy.pair
    pair = pair.labelled(noisy.layer).labelled(OTHER_LABELS)
    if not len(pair):
        raise ChunkStudioError("No sentence has both labellings, so there are no confusions.")
    ours = _Units.of(noisy.corpus, noisy.layer)
    theirs, actual = _Units.of(pair, noisy.layer), pair.column(OTHER_LABELS)
    if noisy.kind is Kind.SPANS:
        actual = repaired(actual, pair.offsets)
    struck = random.random(len(ours.spans)) < chance
    donors = _donors(ours.spans, theirs.spans, random.random(len(ours.spans)))
    takers = np.flatnonzero(struck & (donors >= 0))
    donors = donors[takers]

    vocabulary = noisy.labels.vocabulary.including(actual.vocabulary)
    canvas = _Canvas(noisy.labels.ids_in(vocabulary).copy(), ours.free, noisy.corpus)
    source = _Canvas(actual.ids_in(vocabulary), theirs.free & actual.where(OUTSIDE.__ne__), pair)
    lengths = (ours.spans.stops - ours.spans.starts)[takers]
    starts, their_starts = ours.spans.starts[takers], theirs.spans.starts[donors]
    canvas.ids[run_members(starts, lengths)] = source.ids[run_members(their_starts, lengths)]
    labels = Column(canvas.ids, vocabulary)
    if noisy.kind is Kind.SPANS and chance:
        # Which tokens carry on the span before them. One more, for the end of the corpus.
        joined = np.append(actual.where(is_inside), False)
        _stretch(canvas, source, joined, starts, their_starts, -1)
        _stretch(canvas, source, joined, starts + lengths - 1, their_starts + lengths - 1, 1)
        _invent(canvas, source, joined, theirs.free, chance, random)
        labels = repaired(labels, noisy.corpus.offsets)
    return _relabelled(noisy, labels)


class _Units(NamedTuple):
    """What can go wrong: spans, where a tag is one of a word, and labelled words outside any."""

    spans: Spans
    free: Mask

    @classmethod
    def of(cls, corpus: Corpus, layer: str) -> "_Units":
        labels, kind = corpus.column(layer), corpus.layer(layer).kind
        blank = labels.where(kind.blank.__eq__)
        if kind is Kind.SPANS:
            return cls(find_spans(labels, corpus.offsets), blank & corpus.labelled_tokens(layer))
        tokens = np.flatnonzero(~blank).astype(np.int32)
        return cls(Spans(tokens, tokens + 1, labels.take(tokens)), np.zeros_like(blank))


class _Canvas:
    """Labels, and the tokens outside the clean spans that a copy may go to, or come from."""

    def __init__(self, ids: Ints, is_open: Mask, corpus: Corpus) -> None:
        self.ids, self.is_open = ids, is_open
        self._sentences = np.append(corpus.sentence_numbers(), -1)

    def leads_on(self, tokens: Integers, step: int) -> Mask:
        """Whether the token beside each is open, and in its sentence."""
        is_near = self._sentences[tokens + step] == self._sentences[tokens]
        return np.asarray(is_near & self.is_open.take(tokens + step, mode="clip"))

    def copy(self, tokens: Integers, source: "_Canvas", theirs: Integers) -> None:
        self.ids[tokens], self.is_open[tokens] = source.ids[theirs], False


def _donors(ours: Spans, theirs: Spans, draws: Doubles) -> Integers:
    """For each of our spans, a random one of theirs of its type and length, or -1."""
    types = Vocabulary(sorted({*ours.types.vocabulary, *theirs.types.vocabulary}))
    wanted, offered = (
        (each.types.ids_in(types).astype(np.int64) << 32) + each.stops - each.starts
        for each in (ours, theirs)
    )
    order = np.argsort(offered, kind="stable")
    first, last = (offered[order].searchsorted(wanted, side) for side in ("left", "right"))
    picks = np.append(order, -1)[first + (draws * (last - first)).astype(np.intp)]
    return np.where(first < last, picks, -1)


def _stretch(
    canvas: _Canvas, source: _Canvas, joined: Mask, ours: Integers, theirs: Integers, step: int
) -> None:
    """Where their span runs on past a token, so does ours, as far as there is room."""
    while len(ours):
        runs_on = joined[theirs + (step > 0)] & source.leads_on(theirs, step)
        goes_on = runs_on & canvas.leads_on(ours, step)
        ours, theirs = ours[goes_on] + step, theirs[goes_on] + step
        canvas.copy(ours, source, theirs)


def _invent(
    canvas: _Canvas,
    source: _Canvas,
    joined: Mask,
    their_free: Mask,
    chance: float,
    random: Generator,
) -> None:
    """Put false spans on words outside any, as often as the other labelling has them."""
    starts = np.flatnonzero(source.is_open & ~joined[:-1])
    stops = np.flatnonzero(~joined)[np.flatnonzero(~joined).searchsorted(starts, "right")]
    outside_so_far = np.append(0, np.cumsum(their_free))
    false = starts[outside_so_far[stops] - outside_so_far[starts] == stops - starts]
    likelihood = chance * len(false) / max(int(their_free.sum()), 1)
    draws, picks = random.random((2, len(canvas.ids)))
    tokens = np.flatnonzero((draws < likelihood) & canvas.is_open)
    models = false[(picks[tokens] * len(false)).astype(np.intp)]
    canvas.copy(tokens, source, models)
    _stretch(canvas, source, joined, tokens, models, 1)


def _relabelled(noisy: Noisy, labels: Column) -> Noisy:
    changed = ~labels.matches(noisy.labels)
    return noisy.relabelled(labels, changed).counting(
        int(changed.sum()), len(changed), "labels changed", "tokens"
    )
