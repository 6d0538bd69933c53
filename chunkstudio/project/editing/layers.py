"""Adding, renaming and removing whole layers."""

from collections.abc import Callable
from dataclasses import replace

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import ALIAS_KINDS, Kind, Layer, check_layer_name
from chunkstudio.project.edits import Edit, LayerChange, Relabelling


def add_layer(corpus: Corpus, name: str, kind: Kind) -> LayerChange:
    """A layer in which every sentence is unlabelled."""
    name = _free_name(corpus, name, kind)
    layer = Layer.unlabelled(name, kind, corpus.token_count, len(corpus))
    return LayerChange(f"Add the layer {name}", len(corpus.all_layers), None, layer)


def copy_layer(corpus: Corpus, original: str, name: str) -> LayerChange:
    layer = corpus.layer(original)
    copy = replace(layer, name=_free_name(corpus, name, layer.kind), alias="")
    description = f"Copy the layer {layer.name} to {copy.name}"
    return LayerChange(description, len(corpus.all_layers), None, copy)


def rename_layer(corpus: Corpus, old: str, name: str) -> LayerChange:
    """A layer called ``pos`` or ``chunk`` keeps that as its alias, so results stay current."""
    layer = corpus.layer(old)
    name = _free_name(corpus.without_layer(layer.name), name, layer.kind)
    is_taken = any(other.alias == layer.name for other in corpus.all_layers if other is not layer)
    alias = layer.name if layer.name in ALIAS_KINDS and not is_taken else layer.alias
    renamed = replace(layer, name=name, alias=alias)
    description = f"Rename the layer {layer.name} to {name}"
    return LayerChange(description, corpus.layers.index(layer.name), layer, renamed)


def remove_layer(corpus: Corpus, name: str) -> LayerChange:
    layer = corpus.layer(name)
    description = f"Remove the layer {layer.name}"
    return LayerChange(description, corpus.layers.index(layer.name), layer, None)


def in_layer(
    corpus: Corpus, name: str, kind: Kind, edit_of: Callable[[Corpus], Relabelling]
) -> Edit:
    """An edit of a layer that the corpus may lack, in which case the same step adds it."""
    if corpus.find_layer(name) is not None:
        return edit_of(corpus)
    addition = add_layer(corpus, name, kind)
    blank = addition.apply(corpus)
    edit = edit_of(blank)
    if edit.is_empty:
        return edit
    return replace(addition, description=edit.description, new=edit.apply(blank).layer(name))


def _free_name(corpus: Corpus, text: str, kind: Kind) -> str:
    name = text.strip()
    check_layer_name(name, kind)
    if name.lower() in map(str.lower, corpus.layers):
        raise ChunkStudioError(f"{corpus.name} already has a layer called {name}.")
    return name
