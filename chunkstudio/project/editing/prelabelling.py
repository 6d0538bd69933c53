"""A model's labels as the starting point for annotation."""

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Layer, Status
from chunkstudio.corpus.spans import repaired
from chunkstudio.project.editing.layers import in_layer
from chunkstudio.project.editing.relabelling import layer_edit
from chunkstudio.project.edits import Edit, Relabelling


def prelabel(corpus: Corpus, before: Corpus, predicted: Layer, model: str, up_to: Status) -> Edit:
    """Give `corpus` the labels that a model predicted for its revision `before`.

    They go to the sentences that are trusted no more than `up_to`, and never to a checked one.
    Sentences that were edited while the model ran keep their labels.
    """
    if corpus.words != before.words or not np.array_equal(corpus.offsets, before.offsets):
        raise ChunkStudioError(f"The words of {corpus.name} changed while the model ran.")
    earlier = before.find_layer(predicted.name)

    def edit_of(target: Corpus) -> Relabelling:
        layer = target.layer(predicted.name)
        taken = layer.statuses <= min(up_to, Status.GIVEN)
        if earlier is not None:
            taken[target.sentences_with(~layer.column.matches(earlier.column))] = False
        tokens = np.flatnonzero(np.repeat(taken, target.lengths))
        labels = _around_begun(target, layer, predicted.column).take(tokens)
        sentences = np.flatnonzero(taken)
        statuses = Status.PREDICTED.for_each(len(sentences))
        return layer_edit(layer, f"Pre-label with {model}", tokens, labels, sentences, statuses)

    return in_layer(corpus, predicted.name, predicted.kind, edit_of)


def _around_begun(corpus: Corpus, layer: Layer, predicted: Column) -> Column:
    """The predictions, but for any labels that a sentence has while it is still unlabelled."""
    has_label = ~layer.column.where(layer.kind.blank.__eq__)
    begun = has_label & np.repeat(~layer.labelled, corpus.lengths)
    if not begun.any():
        return predicted
    labels = predicted.with_strings(begun, layer.column.take(begun).strings())
    return labels if layer.kind is Kind.TAGS else repaired(labels, corpus.offsets)
