"""Which of the corrector's changes may be made: those as sure as ones that clearly won before.

The evidence is what it suggested for sentences before they were checked.
"""

from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.checking.trials import TrackRecord
from chunkstudio.base.arrays import Doubles, Floats, Integers, Longs, Mask

# Changes are judged in bands of log-odds, which start at these. The first has no lower end.
_BANDS = np.array([1, 2, 4, 7])
_LEAST_TRIED = 10
# In standard errors. It is above the usual 2, since the question is put anew each round.
_CLEAR_WIN = 2.5
# The changes that remain may lie in other bands than those that were tried, and must gain too.
_LIKELY_GAIN = 1
# What a band starts with: one change that gains nothing on average, give or take this.
_PRIOR_SPREAD = 2


class Verdict(NamedTuple):
    # For each change, whether to make it, and the chance that it is right.
    allowed: Mask
    chances: Doubles


def judge(record: TrackRecord, sureness: Floats | Doubles) -> Verdict:
    """Take the bands from the surest down for as long as that pays, if the whole clearly does."""
    tried, pending = _bands(record.sureness), _bands(sureness)
    weights, counts = record.weights, _by_band(pending, np.ones(len(pending)))
    won, evidence = _by_band(tried, weights * record.gains), _by_band(tried, weights) + 1
    # The uses of one phrase stand or fall together, so they count as one larger change.
    _, firsts, phrases = np.unique(
        record.phrases * (len(_BANDS) + 1) + tried, return_index=True, return_inverse=True
    )
    squares = _by_band(tried[firsts], np.square(np.bincount(phrases, weights * record.gains)))
    has_won = _from_surest(won) > _CLEAR_WIN * np.sqrt(_from_surest(squares))
    has_won &= _from_surest(_by_band(tried[firsts], np.ones(len(firsts)))) >= _LEAST_TRIED

    expected = _from_surest(counts * won / evidence)
    variance = _from_surest((counts / evidence) ** 2 * (squares + _PRIOR_SPREAD**2))
    is_safe = has_won & (expected > _LIKELY_GAIN * np.sqrt(variance))
    lowest = np.where(is_safe, expected, -1).argmax() if is_safe.any() else len(counts)
    # The corrector improves, so the chance that it is right goes by late trials still more.
    chances = (_by_band(tried, weights**2 * record.is_right) + 0.5) / (
        _by_band(tried, weights**2) + 1
    )
    return Verdict(pending >= lowest, chances[pending])


def _bands(sureness: Floats | Doubles) -> Longs:
    return _BANDS.searchsorted(sureness, side="right")


def _by_band(bands: Integers, values: Doubles | Longs) -> Doubles:
    return np.bincount(bands, values, minlength=len(_BANDS) + 1).astype(np.float64)


def _from_surest(values: Doubles) -> Doubles:
    """For each band, the sum over it and all that are surer."""
    return np.cumsum(values[::-1])[::-1]
