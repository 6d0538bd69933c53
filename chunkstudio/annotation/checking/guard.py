"""Which of the corrector's changes may be made: those as sure as ones that clearly won before.

The evidence is what it suggested for sentences before they were checked.
"""

from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.checking.trials import Record
from chunkstudio.base.arrays import Doubles, Floats, Integers, Longs, Mask

# Changes are judged in bands of log-odds, which start at these. The first has no lower end.
_BANDS = np.array([1, 2, 4, 7])
_LEAST_TRIED = 10
# In standard errors. It is above the usual 2, since the question is put anew each round.
_CLEAR_WIN = 2.5
# What a band starts with: one change that gains nothing on average, give or take this.
_PRIOR_SPREAD = 2


class Verdict(NamedTuple):
    # For each change, whether to make it, and the chance that it is right.
    allowed: Mask
    chances: Doubles


def judge(record: Record, sureness: Floats | Doubles) -> Verdict:
    """Take the bands from the surest down for as long as that pays, if the whole clearly does."""
    tried, pending = _bands(record.sureness), _bands(sureness)
    weights, counts = record.weights, _by_band(pending, np.ones(len(pending)))
    evidence = _by_band(tried, weights) + 1
    gains = _by_band(tried, weights * record.gains) / evidence
    # The uses of one phrase stand or fall together, so they count as one larger change.
    _, firsts, phrases = np.unique(
        record.phrases * (len(_BANDS) + 1) + tried, return_index=True, return_inverse=True
    )
    squares = _by_band(tried[firsts], np.bincount(phrases, weights * record.gains) ** 2)
    variances = (squares + _PRIOR_SPREAD**2) / evidence**2

    expected, spread = _from_surest(counts * gains), np.sqrt(_from_surest(counts**2 * variances))
    has_evidence = _from_surest(_by_band(tried[firsts], np.ones(len(firsts)))) >= _LEAST_TRIED
    is_clear = has_evidence & (expected > _CLEAR_WIN * spread)
    lowest = np.where(is_clear, expected, -1).argmax() if is_clear.any() else len(counts)
    chances = (_by_band(tried, weights * record.is_right) + 0.5) / evidence
    return Verdict(pending >= lowest, chances[pending])


def _bands(sureness: Floats | Doubles) -> Longs:
    return _BANDS.searchsorted(sureness, side="right")


def _by_band(bands: Integers, values: Doubles) -> Doubles:
    return np.bincount(bands, values, minlength=len(_BANDS) + 1).astype(np.float64)


def _from_surest(values: Doubles) -> Doubles:
    """For each band, the sum over it and all that are surer."""
    return np.cumsum(values[::-1])[::-1]
