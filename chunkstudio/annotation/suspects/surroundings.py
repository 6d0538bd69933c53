"""Errors come together: where a labeller slipped once, a label nearby is more suspect too."""

import numpy as np

from chunkstudio.base.arrays import Doubles, Integers
from chunkstudio.corpus.corpus import Corpus

# Doubts this near a token are mostly of the same error, and prove nothing about its labeller.
_SAME_ERROR_TOKENS = 2
# A sentence this many away counts 1/e as much as the next one.
_PASSAGE_SENTENCES = 3


def carelessness(doubts: Doubles, likeliest: Integers, corpus: Corpus) -> tuple[Doubles, Doubles]:
    """For each token, how many times the usual doubt is in its sentence and in those around.

    What is usual goes by each token's `likeliest` label, so a text full of names is not blamed.
    """
    usual = (np.bincount(likeliest, doubts) / (np.bincount(likeliest) + 1))[likeliest]
    (own, around), (usual_own, usual_around) = _sums(doubts, corpus), _sums(usual, corpus)
    return (own + 1) / (usual_own + 1), (around + 1) / (usual_around + 1)


def _sums(values: Doubles, corpus: Corpus) -> tuple[Doubles, Doubles]:
    """For each token, over the rest of its sentence, and over other sentences by their nearness."""
    sentences = corpus.sentence_numbers()
    starts, stops = corpus.offsets[sentences], corpus.offsets[sentences + 1]
    tokens, so_far = np.arange(len(values)), np.append(0, np.cumsum(values))
    before = so_far[np.maximum(tokens - _SAME_ERROR_TOKENS, starts)] - so_far[starts]
    after = so_far[stops] - so_far[np.minimum(tokens + _SAME_ERROR_TOKENS + 1, stops)]
    reach = 4 * _PASSAGE_SENTENCES
    nearness = np.exp(-np.abs(np.arange(-reach, reach + 1)) / _PASSAGE_SENTENCES)
    nearness[reach] = 0
    around = np.convolve(np.diff(so_far[corpus.offsets]), nearness)[reach:-reach]
    return before + after, around[sentences]
