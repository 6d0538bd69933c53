"""The one way to change a layer's labels, which keeps its statuses and label set in step."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from chunkstudio.base.arrays import Codes, Integers, Ints
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.limits import MAX_LABELS
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.label_set import LabelSet
from chunkstudio.corpus.layer import NO_TAG, Kind, Layer, Status, layer_title
from chunkstudio.project.edits import LayerPart, Relabelling

NOWHERE = np.empty(0, dtype=np.int32)


class Effect(Enum):
    """What an edit makes of the sentences whose labels it changes."""

    # The user labelled them by hand, so they are checked.
    CHECKS = auto()
    # A rule labelled them, so those that were unlabelled are predicted.
    FILLS = auto()
    KEEPS = auto()


def relabel(
    corpus: Corpus,
    layer: str,
    tokens: Integers | Sequence[int],
    labels: Column | Sequence[str],
    description: str,
    effect: Effect = Effect.KEEPS,
) -> Relabelling:
    """The edit that gives each token its label, or all of them the only one given.

    A sentence that still has a word with no tag keeps its status, whatever the `effect`.
    """
    target, numbers = corpus.layer(layer), np.asarray(tokens, dtype=np.int32)
    new = labels if isinstance(labels, Column) else Column.from_strings(labels)
    if len(new) == 1:
        new = new.take(np.zeros_like(numbers))
    changed = ~target.column.take(numbers).matches(new)
    numbers, new = numbers[changed], new.take(changed)
    sentences: Integers = NOWHERE
    if effect is not Effect.KEEPS:
        sentences = np.unique(corpus.sentences_of(numbers))
        if effect is Effect.FILLS:
            sentences = sentences[~target.labelled[sentences]]
        if target.kind is Kind.TAGS:
            sentences = _fully_tagged(corpus, target, sentences, numbers, new)
    status = Status.CHECKED if effect is Effect.CHECKS else Status.PREDICTED
    return layer_edit(target, description, numbers, new, sentences, status.for_each(len(sentences)))


def layer_edit(
    layer: Layer,
    description: str,
    tokens: Integers = NOWHERE,
    labels: Column | None = None,
    sentences: Integers = NOWHERE,
    statuses: Codes | None = None,
    label_set: LabelSet | None = None,
) -> Relabelling:
    """The edit that sets just what is given. Labels that are new join the label set."""
    old_labels, old_statuses = layer.column.take(tokens), layer.statuses[sentences]
    labels = old_labels if labels is None else labels
    statuses = old_statuses if statuses is None else statuses
    relabelled, restated = ~old_labels.matches(labels), old_statuses != statuses
    labels = labels.take(relabelled).compact()
    names = filter(None, map(layer.kind.label_name, labels.vocabulary))
    label_set = (layer.label_set if label_set is None else label_set).including(names)
    is_same_set = label_set == layer.label_set
    if not is_same_set and len(label_set) > len(layer.label_set):
        _check_size(layer, label_set)
    return Relabelling(
        description,
        layer.name,
        tokens[relabelled].astype(np.int32),
        sentences[restated].astype(np.int32),
        LayerPart(
            old_labels.take(relabelled).compact(),
            old_statuses[restated],
            None if is_same_set else layer.label_set,
        ),
        LayerPart(labels, statuses[restated], None if is_same_set else label_set),
    )


def _check_size(layer: Layer, label_set: LabelSet) -> None:
    """Each type of span may come to have two labels, beside the blank."""
    if len(label_set) * (2 if layer.kind is Kind.SPANS else 1) >= MAX_LABELS:
        raise ChunkStudioError(
            f"The {layer_title(layer.name)} layer would pass the limit of {MAX_LABELS:,} labels."
        )


def _fully_tagged(
    corpus: Corpus, layer: Layer, sentences: Integers, tokens: Ints, tags: Column
) -> Integers:
    """Those of the sentences in which no word lacks a tag once the tokens have theirs."""
    if NO_TAG not in layer.column.vocabulary and NO_TAG not in tags.vocabulary:
        return sentences
    blank = layer.column.ids == layer.column.vocabulary.id_of(NO_TAG)
    blank[tokens] = tags.where(NO_TAG.__eq__)
    return np.setdiff1d(sentences, corpus.sentences_with(blank))
