"""The slips of a careless annotator: whole chunks go wrong, and labels stay well-formed."""

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Doubles, Ints
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.spans import Spans, find_spans, labels_from_spans
from chunkstudio.noise.noisy import NoiseSettings, Noisy

_NO_SLIP, _MISSED, _RETYPED, _SPLIT, _SHORTENED = range(5)
_COMMON_TYPES = 6


def annotator(noisy: Noisy, chance: float, random: Generator, _: NoiseSettings) -> Noisy:
    """Miss, retype or split chunks, or leave out their first word, each equally often."""
    corpus = noisy.corpus
    spans = find_spans(corpus.labels("chunk"), corpus.offsets)
    types = spans.types.compact()
    lengths = spans.stops - spans.starts
    struck = random.random(len(spans)) < chance
    slips = np.where(struck, random.integers(_MISSED, _SHORTENED + 1, len(spans)), _NO_SLIP)
    slips[(lengths == 1) & (slips > _RETYPED)] = _RETYPED
    if len(types.vocabulary) == 1:
        slips[slips == _RETYPED] = _MISSED
    draws = random.random(len(spans))

    type_ids = types.ids.copy()
    retyped = np.flatnonzero(slips == _RETYPED)
    type_ids[retyped] = _other_common_type(types, types.ids[retyped], draws[retyped])
    cuts = spans.starts + 1 + (draws * (lengths - 1)).astype(np.int32)
    split = slips == _SPLIT

    # A missed chunk leaves no piece and a split one leaves two.
    pieces = np.repeat(np.arange(len(spans)), (slips != _MISSED).astype(np.intp) + split)
    starts = (spans.starts + (slips == _SHORTENED))[pieces]
    stops = spans.stops[pieces]
    first_halves = np.flatnonzero(pieces[:-1] == pieces[1:])
    stops[first_halves] = starts[first_halves + 1] = cuts[split]

    slipped = Spans(starts, stops, Column(type_ids[pieces], types.vocabulary))
    clean = corpus.labels("chunk")
    # Writing the chunks out again would mend ill-formed labels, and rate 0 must change nothing.
    labels = labels_from_spans(slipped, corpus.token_count) if chance else clean
    noisy = noisy.relabelled(labels, ~labels.matches(clean))
    return noisy.counting(int(struck.sum()), len(spans), "slips", "chunks").counting(
        int(np.count_nonzero(noisy.changes)), corpus.token_count, "labels changed", "tokens"
    )


def _other_common_type(types: Column, current: Ints, draws: Doubles) -> Ints:
    common = np.argsort(-types.counts(), kind="stable")[:_COMMON_TYPES].astype(np.int32)
    ranks = np.full(len(types.vocabulary), len(common))
    ranks[common] = np.arange(len(common))
    rank = ranks[current]
    chosen = (draws * (len(common) - (rank < len(common)))).astype(np.intp)
    return common[chosen + (chosen >= rank)]
