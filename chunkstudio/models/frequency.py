"""Numbering labels so that a tie between them falls to the commonest."""

import numpy as np

from chunkstudio.corpus.column import Column, Vocabulary


def commonest_first(labels: Column) -> Column:
    """The same labels, numbered by falling frequency and then by first appearance."""
    used, first_seen, counts = np.unique(labels.ids, return_index=True, return_counts=True)
    order = used[np.lexsort((first_seen, -counts))]
    vocabulary = Vocabulary(labels.vocabulary[number] for number in order.tolist())
    return Column(labels.ids_in(vocabulary), vocabulary)
