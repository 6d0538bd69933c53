"""Numbering labels so that a tie between them falls to the commonest."""

import numpy as np

from chunkstudio.corpus.column import Column, Vocabulary


def commonest_first(labels: Column) -> Column:
    """The same labels, numbered by falling frequency and then by first appearance."""
    counts = labels.counts()
    first_seen = np.full(len(counts), len(labels))
    np.minimum.at(first_seen, labels.ids, np.arange(len(labels)))
    order = np.lexsort((first_seen, -counts))[: np.count_nonzero(counts)]
    vocabulary = Vocabulary(labels.vocabulary[number] for number in order.tolist())
    return Column(labels.ids_in(vocabulary), vocabulary)
