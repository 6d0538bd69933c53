"""A corpus's tokens within their sentences: neighbours, trigrams and batches."""

from collections.abc import Iterator

import numpy as np

from chunkstudio.base.arrays import Integers, Ints, Longs
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus

_BATCH_TOKENS = 4000


def shifted(column: Column, corpus: Corpus, distance: int) -> Column:
    """The string `distance` tokens further on, or an empty one outside the sentence."""
    vocabulary = column.vocabulary.including([""])
    return Column(shifted_ids(column.ids, corpus, distance, vocabulary.id_of("")), vocabulary)


def shifted_ids(ids: Ints, corpus: Corpus, distance: int, outside: int) -> Ints:
    """The number `distance` tokens further on, or `outside` beyond the sentence's ends."""
    moved = np.roll(ids, -distance)
    for step in range(abs(distance)):
        edges = corpus.offsets[1:] - 1 - step if distance > 0 else corpus.offsets[:-1] + step
        moved[edges[corpus.lengths > step]] = outside
    return moved


def sentence_trigrams(values: Integers, offsets: Ints, mark: int) -> Longs:
    """Each value with the two before it (n, 3), with `mark` before and after every sentence."""
    marked = np.insert(values.astype(np.int64), np.repeat(offsets, 2), mark)
    windows = np.lib.stride_tricks.sliding_window_view(marked, 3)
    # The window that ends on a sentence's second opening mark predicts nothing.
    return np.delete(windows, offsets[1:] + 2 * np.arange(1, len(offsets)) - 1, axis=0)


def sentence_batches(offsets: Ints, progress: Progress) -> Iterator[Ints]:
    """Runs of `offsets` short enough for a kernel to finish before Cancel is missed."""
    cuts = np.unique(np.searchsorted(offsets, np.arange(0, offsets[-1], _BATCH_TOKENS))).tolist()
    for first, last in progress.each(list(zip(cuts, [*cuts[1:], len(offsets)], strict=False))):
        yield offsets[first : last + 1]
