"""Seeded choices of sentences, which stay in the order they had."""

import numpy as np

from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.corpus import Corpus


def split_corpus(corpus: Corpus, share: float, seed: int | None) -> tuple[Corpus, Corpus]:
    """`share` (between 0 and 1) of the sentences, and the rest. Neither part is empty.

    With no seed, the first part is the start of the corpus, so that documents stay whole.
    """
    if not 0 < share < 1:
        raise ChunkStudioError(f"The share must be between 0 and 1, not {share:g}.")
    if len(corpus) < 2:
        raise ChunkStudioError(f"{corpus.name} needs at least two sentences to be split.")
    count = min(max(round(share * len(corpus)), 1), len(corpus) - 1)
    chosen = _choose(len(corpus), count, seed)
    return (
        corpus.select(np.flatnonzero(chosen)).renamed(f"{corpus.name} train"),
        corpus.select(np.flatnonzero(~chosen)).renamed(f"{corpus.name} test"),
    )


def sample_corpus(corpus: Corpus, sentences: int, seed: int | None) -> Corpus:
    """So many sentences: the first, with no seed. A sample holds every smaller one of its seed."""
    if not 1 <= sentences <= len(corpus):
        raise ChunkStudioError(
            f"A sample of {corpus.name} has from 1 to {len(corpus):,} sentences, not {sentences:,}."
        )
    chosen = _choose(len(corpus), sentences, seed)
    return corpus.select(np.flatnonzero(chosen)).renamed(f"{corpus.name} sample")


def _choose(total: int, count: int, seed: int | None) -> Mask:
    ranks = np.arange(total) if seed is None else generator("sentences", seed).permutation(total)
    return ranks < count
