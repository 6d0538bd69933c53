"""Labelling by hand: which labels to offer, and the layer that raw text gets with its first."""

from collections.abc import Mapping
from dataclasses import replace

from chunkstudio.base.arrays import Integers
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.label_set import Label, label_colour
from chunkstudio.corpus.layer import CHUNK, POS, Kind, Layer
from chunkstudio.formats.tag_descriptions import tag_descriptions
from chunkstudio.project.editing.labelling import label_stretches, typed_label
from chunkstudio.project.editing.layers import in_layer
from chunkstudio.project.editing.relabelling import Effect
from chunkstudio.project.edits import Edit, LayerChange

_USUAL_LAYERS = {Kind.SPANS: CHUNK, Kind.TAGS: POS}
_FIRST_SPANS = "spans"


def offered_labels(layer: Layer | None, kind: Kind) -> list[Label]:
    """The layer's label set, used or not. Where there is none yet, the usual chunks or POS tags."""
    usual = _USUAL_LAYERS[kind]
    meanings: Mapping[str, str] = {}
    if layer is None or usual in (layer.name, layer.alias):
        meanings = tag_descriptions(usual)
    if layer is None or (layer.name == usual and not layer.label_set):
        return [Label(name, label_colour(name), "", text) for name, text in meanings.items()]
    return [
        replace(label, description=label.description or meanings.get(label.name, ""))
        for label in layer.label_set
    ]


def first_labels(
    corpus: Corpus,
    kind: Kind,
    starts: Integers,
    length: int,
    label: str | None,
    what: str = "",
    effect: Effect = Effect.CHECKS,
) -> Edit:
    """Label stretches of a corpus that has no layer for them, and add one in the same step.

    Spans are called chunks only if the label is a type of chunk. They are what ``chunk`` means
    either way, so that commands find them without being told.
    """
    usual = name = _USUAL_LAYERS[kind]
    if kind is Kind.SPANS and label and typed_label(label, kind) not in tag_descriptions(CHUNK):
        name = _FIRST_SPANS
    edit = in_layer(
        corpus,
        name,
        kind,
        lambda blank: label_stretches(blank, name, starts, length, label, what, effect),
    )
    if isinstance(edit, LayerChange) and edit.new is not None and name != usual:
        return replace(edit, new=replace(edit.new, alias=usual))
    return edit
