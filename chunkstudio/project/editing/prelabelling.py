"""A model's labels as the starting point for annotation."""

from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer, Status
from chunkstudio.project.editing.layers import in_layer
from chunkstudio.project.editing.relabelling import layer_edit
from chunkstudio.project.edits import Author, Edit, Relabelling
from chunkstudio.scoring.agreement import differing_stretches


def prelabel(
    corpus: Corpus,
    before: Corpus,
    predicted: Layer,
    model: str,
    up_to: Status,
    settled: Mask | None = None,
) -> Edit:
    """Give `corpus` the labels that a model predicted for its revision `before`.

    They go to the sentences that are trusted no more than `up_to`, and never to a checked one.
    Sentences that were edited while the model ran keep their labels, and so do the tokens that
    the user has `settled`, as by deleting a false span.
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
        labels = around_settled(target, layer, predicted.column, settled).take(tokens)
        sentences = np.flatnonzero(taken)
        statuses = Status.PREDICTED.for_each(len(sentences))
        edit = layer_edit(layer, f"Pre-label with {model}", tokens, labels, sentences, statuses)
        return replace(edit, author=Author.LABELLER)

    return in_layer(corpus, predicted.name, predicted.kind, edit_of)


def around_settled(corpus: Corpus, layer: Layer, new: Column, settled: Mask | None) -> Column:
    """The `new` labels, but for any stretch in which they would overrule the user.

    Labels that a sentence has while it is still unlabelled are the user's too.
    """
    has_label = ~layer.column.where(layer.kind.blank.__eq__)
    spared = has_label & np.repeat(~layer.labelled, corpus.lengths)
    if settled is not None:
        spared |= settled
    if not spared.any():
        return new
    changes = differing_stretches(layer.column, new, corpus.offsets, layer.kind)
    return new.overlaid(layer.column, changes.take(changes.sums(spared) > 0).mask(len(new)))
