"""Labelling by hand: the labels on offer, their counts, and the first layer of raw text."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from chunkstudio.base.arrays import Integers
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.label_set import Label, LabelSet, label_colour
from chunkstudio.corpus.layer import CHUNK, POS, Kind, Layer, Status
from chunkstudio.corpus.spans import opening
from chunkstudio.formats.tag_descriptions import standard_descriptions
from chunkstudio.project.editing import label_sets
from chunkstudio.project.editing.labelling import label_stretches, typed_label
from chunkstudio.project.editing.layers import add_layer, in_layer
from chunkstudio.project.editing.relabelling import Effect
from chunkstudio.project.edits import Edit, LayerChange, Relabelling

_USUAL_LAYERS = {Kind.SPANS: CHUNK, Kind.TAGS: POS}
_FIRST_SPANS = "spans"


def offered_labels(layer: Layer | None, kind: Kind) -> list[Label]:
    """The layer's label set, used or not. Where there is none yet, the usual chunks or POS tags."""
    usual = _USUAL_LAYERS[kind]
    meanings: Mapping[str, str] = {}
    if layer is None or usual in (layer.name, layer.alias):
        meanings = standard_descriptions(kind)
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
    """Label stretches of a corpus that has no layer for them, and add one in the same step."""

    def labelling(blank: Corpus, layer: str) -> Relabelling:
        return label_stretches(blank, layer, starts, length, label, what, effect)

    return _in_first_layer(corpus, kind, label, labelling)


def add_label(corpus: Corpus, layer: Layer | None, text: str) -> Edit:
    """With no layer, the label begins one of spans."""
    if layer is not None:
        return label_sets.add_label(corpus, layer.name, text)
    return _in_first_layer(corpus, Kind.SPANS, text, partial(label_sets.add_label, text=text))


def new_layer(corpus: Corpus, name: str, kind: Kind, labels: str) -> LayerChange:
    """An unlabelled layer that offers the labels, which commas or spaces part."""
    addition = add_layer(corpus, name, kind)
    assert addition.new is not None
    names = filter(None, (typed_label(each, kind) for each in labels.replace(",", " ").split()))
    return replace(addition, new=replace(addition.new, label_set=LabelSet().including(names)))


def _in_first_layer(
    corpus: Corpus, kind: Kind, label: str | None, edit_of: Callable[[Corpus, str], Relabelling]
) -> Edit:
    """Spans are called chunks only if the label is a type of chunk.

    They are what ``chunk`` means either way, so that commands find them without being told.
    """
    usual = name = _USUAL_LAYERS[kind]
    if kind is Kind.SPANS and label and typed_label(label, kind) not in standard_descriptions(kind):
        name = _FIRST_SPANS
    edit = in_layer(corpus, name, kind, lambda blank: edit_of(blank, name))
    if isinstance(edit, LayerChange) and edit.new is not None and name != usual:
        return replace(edit, new=replace(edit.new, alias=usual))
    return edit


def label_uses(layer: Layer, strays: Integers) -> Counter[str]:
    """How many spans or words have each label. `strays` are the layer's ill-formed tokens."""
    uses: Counter[str] = Counter()
    column, name_of = layer.column, layer.kind.label_name
    # Counting the labels that open a span is many times quicker than finding the spans.
    counted = zip(column.vocabulary, column.counts(), column.take(strays).counts(), strict=True)
    for label, tokens, stray in counted:
        is_inside = layer.kind is Kind.SPANS and label != opening(label)
        uses[name_of(label)] += int(stray if is_inside else tokens)
    return uses


def status_counts(layer: Layer) -> dict[Status, int]:
    return {status: int(np.count_nonzero(layer.statuses == status.value)) for status in Status}
