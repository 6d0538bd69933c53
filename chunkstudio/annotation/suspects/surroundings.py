"""What the tokens around one say of its label, and of the care with which it was given."""

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Integers, Ints, pair_counts
from chunkstudio.corpus.corpus import Corpus

# Doubts this near a token are mostly of the same error, and prove nothing about its labeller.
_SAME_ERROR_TOKENS = 2
# A sentence this many away counts 1/e as much as the next one.
_PASSAGE_SENTENCES = 3


def neighbours_news(informed: Floats, unseen: Floats, given: Ints, offsets: Ints) -> Floats:
    """(tokens, labels): how much better each label fits between those beside it than it seemed to.

    A model's `unseen` probabilities went by its guesses for the neighbours. The `informed` ones
    have seen the `given` labels too, which also say what follows what.
    """
    size = informed.shape[1]
    pairs = pair_counts(given[:-1], given[1:], (size, size))
    by_chance = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / len(given)
    affinity = ((pairs + 1) / (by_chance + 1)).astype(np.float32)
    news = np.ones_like(informed)
    for table, edges, source, target in (
        (affinity, offsets[1:] - 1, slice(-1), slice(1, None)),
        (affinity.T, offsets[:-1], slice(1, None), slice(-1)),
    ):
        ratios = informed @ table
        ratios /= unseen @ table
        ratios[edges] = 1
        news[target] *= ratios[source]
    return news


def carelessness(doubts: Doubles, likeliest: Integers, corpus: Corpus) -> tuple[Doubles, Doubles]:
    """For each token, how many times the usual doubt is in its sentence and in those around.

    Where a labeller slipped once, a label nearby is more suspect too. What is usual goes by each
    token's `likeliest` label, so that a text full of names is not blamed.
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
