"""Turns an answer into emissions for TnT and biases for the linear taggers.

An answer gives only an order, and forcing fixed shares on a word overrules what its contexts say.
So each tagger keeps its own shares as far as the answer allows, pulled a little towards the fixed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats
from chunkstudio.models.probabilities import softmax

# Each tag of an answer is taken to be this much rarer than the one before.
_DECAY = 0.4
_PULL = 0.3
_LEAST_LISTED_SHARE = 0.13
# A tag that the source gives the word and the answer leaves out is rare, but not impossible.
_MOST_UNLISTED_SHARE = 0.03
_RULED_OUT = -100.0
_ROUNDS = 20


class WordAdvice(NamedTuple):
    """One word's rows of `Advice`."""

    shares: Doubles
    biases: Floats


def advise(
    listed: Sequence[int], unlisted: Sequence[int], scores: Sequence[Floats], *, ranked: bool
) -> WordAdvice:
    """`scores` has each linear member's log probabilities (uses, labels) for the word's uses."""
    size = scores[0].shape[1]
    fixed = (_DECAY if ranked else 1.0) ** np.arange(len(listed))
    fixed /= fixed.sum()
    shares = np.zeros(size)
    shares[listed] = fixed
    biases = np.full((len(scores), size), _RULED_OUT, dtype=np.float32)
    if not len(scores[0]):
        biases[:, listed] = np.log(fixed)
        return WordAdvice(shares, biases)
    allowed = [*listed, *unlisted]
    for member, all_scores in enumerate(scores):
        own = all_scores[:, allowed]
        rare = np.minimum(softmax(own).mean(axis=0)[len(listed) :], _MOST_UNLISTED_SHARE)
        rare = np.maximum(rare, 1e-9) / max(1, 2 * rare.sum())
        usual = softmax(own[:, : len(listed)]).mean(axis=0).astype(np.float64)
        usual = (1 - _PULL) * (_in_order(usual) if ranked else usual) + _PULL * fixed
        biases[member, allowed] = _matching(own, np.concatenate([usual * (1 - rare.sum()), rare]))
        shares[allowed[len(listed) :]] += rare / (2 * len(scores))
    return WordAdvice(shares, biases)


def _in_order(shares: Doubles) -> Doubles:
    """The nearest shares that never rise, of which none is negligible."""
    from scipy.optimize import isotonic_regression

    falling = np.maximum(isotonic_regression(shares, increasing=False).x, _LEAST_LISTED_SHARE)
    return np.asarray(falling / falling.sum())


def _matching(scores: Floats, goal: Doubles) -> Floats:
    """The bias under which the uses' probabilities average to `goal`, by iterative scaling."""
    bias = np.zeros(len(goal), dtype=np.float32)
    for _ in range(_ROUNDS):
        bias += np.log(goal / softmax(scores + bias).mean(axis=0))
    return np.asarray(bias - bias.max())
