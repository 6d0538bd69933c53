"""Adding, renaming, merging, deleting and describing labels. No span's ends move."""

import re
from dataclasses import replace

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.label_set import KEYS, Label, LabelSet
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.corpus.spans import ill_formed, join_label, opening, split_label
from chunkstudio.project.editing.labelling import typed_label
from chunkstudio.project.editing.relabelling import layer_edit
from chunkstudio.project.edits import Relabelling


def add_label(corpus: Corpus, layer: str, text: str) -> Relabelling:
    """A label that no token has yet. It takes the first key that is free."""
    target = corpus.layer(layer)
    name = _free_name(target, text)
    return layer_edit(target, f"Add the label {name}", label_set=target.label_set.including([name]))


def rename_label(corpus: Corpus, layer: str, old: str, text: str) -> Relabelling:
    """The label keeps its place, colour, key and description."""
    target = corpus.layer(layer)
    label = _label(target, old)
    new = old if text.strip() == old else _free_name(target, text)
    label_set = _replacing(target.label_set, label, replace(label, name=new))
    return _retyped(corpus, target, old, new, label_set, f"Rename the label {old} to {new}")


def merge_labels(corpus: Corpus, layer: str, old: str, into: str) -> Relabelling:
    target = corpus.layer(layer)
    if _label(target, old) is _label(target, into):
        raise ChunkStudioError(f"Choose another label to merge {old} into.")
    label_set = _without(target.label_set, old)
    return _retyped(corpus, target, old, into, label_set, f"Merge the label {old} into {into}")


def delete_label(corpus: Corpus, layer: str, name: str) -> Relabelling:
    """The tokens that have the label lose it."""
    target = corpus.layer(layer)
    label_set = _without(target.label_set, _label(target, name).name)
    return _retyped(corpus, target, name, "", label_set, f"Delete the label {name}")


def colour_label(corpus: Corpus, layer: str, name: str, colour: str) -> Relabelling:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise ChunkStudioError(f"Write a colour as in #0072b2, not {colour!r}.")
    return _changed(corpus.layer(layer), name, f"Colour the label {name}", colour=colour.lower())


def describe_label(corpus: Corpus, layer: str, name: str, text: str) -> Relabelling:
    what = f"Describe the label {name}"
    return _changed(corpus.layer(layer), name, what, description=text.strip())


def give_key(corpus: Corpus, layer: str, name: str, key: str) -> Relabelling:
    """A label that has the key gets this one's in exchange. An empty key is none."""
    if key and key not in KEYS:
        raise ChunkStudioError(f"A label's key is one of {KEYS[0]} to {KEYS[-1]}, not {key!r}.")
    target = corpus.layer(layer)
    label, label_set = _label(target, name), target.label_set
    if key and (holder := label_set.with_key(key)) and holder is not label:
        label_set = _replacing(label_set, holder, replace(holder, key=label.key))
    description = f"Give {name} the key {key}" if key else f"Take the key from {name}"
    label_set = _replacing(label_set, label, replace(label, key=key))
    return layer_edit(target, description, label_set=label_set)


def _label(layer: Layer, name: str) -> Label:
    if (label := layer.label_set.named(name)) is None:
        raise ChunkStudioError(f"The layer {layer.name} has no label {name}.")
    return label


def _free_name(layer: Layer, text: str) -> str:
    name = typed_label(text, layer.kind)
    if not name:
        raise ChunkStudioError(f"{layer.kind.blank} stands for no label. Choose another name.")
    if layer.label_set.named(name):
        raise ChunkStudioError(f"There is already a label called {name}.")
    return name


def _replacing(label_set: LabelSet, old: Label, new: Label) -> LabelSet:
    return LabelSet(new if label is old else label for label in label_set)


def _without(label_set: LabelSet, name: str) -> LabelSet:
    return LabelSet(label for label in label_set if label.name != name)


def _changed(layer: Layer, name: str, what: str, **changes: str) -> Relabelling:
    label = _label(layer, name)
    label_set = _replacing(layer.label_set, label, replace(label, **changes))
    return layer_edit(layer, what, label_set=label_set)


def _retyped(
    corpus: Corpus, layer: Layer, old: str, new: str, label_set: LabelSet, description: str
) -> Relabelling:
    """Put the label `new`, or a blank, wherever `old` stands."""
    kind, column = layer.kind, layer.column

    def retyped(label: str) -> str:
        if kind.label_name(label) != old:
            return label
        if not new:
            return kind.blank
        return new if kind is Kind.TAGS else join_label(split_label(label)[0], new)

    labels = column.map(retyped)
    if kind is Kind.SPANS:
        # A stray I- opens a span, which must not now run on from the one before it.
        swallowed = ill_formed(column, corpus.offsets) & ~ill_formed(labels, corpus.offsets)
        labels = labels.with_strings(swallowed, labels.take(swallowed).map(opening).strings())
    tokens = np.flatnonzero(~column.matches(labels))
    return layer_edit(layer, description, tokens, labels.take(tokens), label_set=label_set)
