"""Which of the columns that were read are layers, and which sentences they leave unlabelled."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Ints, Mask
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import CHUNK, POS, Kind
from chunkstudio.corpus.schemes import detect_scheme
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.formats.columns.ud.fields import EMPTY, FIRST_KEY, UPOS
from chunkstudio.formats.columns.ud.further_columns import FurtherColumn
from chunkstudio.formats.grid import UNLABELLED, Grid
from chunkstudio.formats.layer_columns import LayerColumn
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.roles import is_sure_label, share

_Labels = dict[LayerColumn, Column]
_Further = Mapping[int, FurtherColumn]


def filled_layers(grid: Grid, options: ReadOptions, further: _Further) -> _Labels:
    """The layers that have any label, with their unlabelled sentences marked so."""
    filled = {x: labels for x, labels in grid.labels.items() if labels.vocabulary != (EMPTY,)}
    upos = next((x for x in filled if x.place == UPOS and x.kind is Kind.TAGS), None)
    is_default = POS not in options.chosen_roles()
    if upos and is_default and not any(layer.alias == POS for layer in filled):
        filled = {replace(x, alias=POS) if x is upos else x: filled[x] for x in filled}
    marked = {}
    for layer, labels in filled.items():
        empty, is_key = _empty_sentences(labels, grid.offsets), layer.place not in further
        if layer.alias == CHUNK and (options.scheme or "").lower() == "io":
            empty[:] = False  # Told so, we take any text for a type.
        elif layer.place > FIRST_KEY and layer.kind is Kind.SPANS:
            if is_key and not layer.is_required and not _has_labels(labels):
                continue
            if _leaves_out_o(labels, empty, grid.offsets):
                empty[:] = False
            labels = labels.map(lambda label: OUTSIDE if label == EMPTY else label)
        tokens = np.repeat(empty, np.diff(grid.offsets))
        if is_key and layer.place >= FIRST_KEY and layer.kind is Kind.SPANS:
            layer = _trusted_with_bars(layer, labels, grid.offsets)
        marked[layer] = labels.with_strings(tokens, [UNLABELLED]) if empty.any() else labels
    return marked


def with_main_spans(labels: _Labels, further: _Further, stated: Collection[int | None]) -> _Labels:
    """With no ``Chunk``, ``chunk`` means the first column of spans, or else the first key.

    The file has `stated` the roles at some places. A key with other values too might be anything.
    """
    spans = [x for x in labels if x.kind is Kind.SPANS and x.place not in stated]
    columns = [x for x in spans if x.place in further]
    columns.sort(key=lambda layer: further[layer.place].depth is not None)
    keys = (x for x in spans if x.place not in further and _has_labels_alone(labels[x]))
    main = next(iter(columns), None) or next(keys, None)
    if any(layer.alias == CHUNK for layer in labels):
        return labels
    return {replace(x, alias=CHUNK) if x is main else x: labels[x] for x in labels}


def _trusted_with_bars(layer: LayerColumn, labels: Column, offsets: Ints) -> LayerColumn:
    """A bar in MISC was escaped, so it joins no two labels. To name the scheme says as much."""
    if not any("|" in label for label in labels.vocabulary):
        return layer
    filled = labels.map(lambda label: OUTSIDE if label in ("", EMPTY) else label)
    return replace(layer, scheme=detect_scheme(filled, offsets))


def _empty_sentences(labels: Column, offsets: Ints) -> Mask:
    return np.asarray(np.logical_and.reduceat(labels.where(EMPTY.__eq__), offsets[:-1]))


def _has_labels(values: Column) -> bool:
    """One word's gloss or spelling may look like a label."""
    return share(set(values.vocabulary) - {EMPTY}, lambda x: x == "B" or is_sure_label(x)) >= 0.5


def _has_labels_alone(values: Column) -> bool:
    return share(set(values.vocabulary) - {OUTSIDE, UNLABELLED}, is_sure_label) == 1


def _leaves_out_o(labels: Column, empty: Mask, offsets: Ints) -> bool:
    """Whether only the tokens in spans have the key, so that a sentence without it has no span."""
    has_gaps = np.logical_or.reduceat(labels.where(EMPTY.__eq__), offsets[:-1])
    return OUTSIDE not in labels.vocabulary and bool((has_gaps & ~empty).any())
