"""In CoNLL-U, ``pos`` is a token's XPOS or, where it has none, its UPOS."""

from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import NO_TAG, Layer


def filled(xpos: Layer, upos: Layer) -> Layer:
    """The layer that ``pos`` shows."""
    ids, vocabulary = xpos.column.ids, xpos.column.vocabulary
    if NO_TAG not in vocabulary:
        return xpos
    both = vocabulary.including(upos.column.vocabulary)
    column = Column(np.where(ids == both.id_of(NO_TAG), upos.column.ids_in(both), ids), both)
    statuses = np.where(xpos.labelled, xpos.statuses, upos.statuses)
    return replace(xpos.with_column(column), statuses=statuses)


def unfilled(new: Layer, xpos: Layer, upos: Layer, starts: Ints) -> Layer:
    """XPOS after `new` has taken the place of what ``pos`` showed: its gaps stay where they can.

    `starts` has the first token of each sentence.
    """
    gaps = xpos.column.where(NO_TAG.__eq__) & new.column.matches(upos.column)
    stays = ~xpos.labelled & np.logical_or.reduceat(gaps, starts)
    layer = xpos.with_column(new.column.with_strings(gaps, [NO_TAG]))
    return replace(layer, statuses=np.where(stays, xpos.statuses, new.statuses))
