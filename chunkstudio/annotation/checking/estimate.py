"""How many labels were wrong as they came, from the sentences that were drawn at random."""

from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.checking.checks import Checks
from chunkstudio.base.arrays import Longs

_TAIL = 0.025
# Errors come in clumps. Until a sample shows how large, they are taken to be of this many tokens,
# with the weight of so many wrong ones.
_USUAL_CLUMP, _PRIOR_ERRORS = 3, 10


class Estimate(NamedTuple):
    """Percentages of the tokens that came with a label. `low` to `high` is a 95% interval."""

    low: float
    rate: float
    high: float


def random_sample(checks: Checks) -> Longs:
    """The labelled sentences at the head of the random order, up to the first that is still open.

    One that was checked for another reason counts once the order reaches it, and not before.
    """
    order = checks.random_order[checks.given.labelled[checks.random_order]]
    head = order[: np.append(checks.askable[order], True).argmax()]
    return head[checks.checked[head]]


def error_rate(checks: Checks) -> Estimate:
    """Korn and Graubard's interval: Clopper and Pearson's, at the sample's effective size."""
    from scipy.special import betaincinv

    corpus, given = checks.corpus, checks.given
    wrong = ~given.column.matches(checks.layer.column)
    errors, lengths = np.add.reduceat(wrong, corpus.offsets[:-1], dtype=np.int64), corpus.lengths
    if not (total := int(lengths[given.labelled].sum())):
        return Estimate(0.0, 0.0, 0.0)
    seen = given.labelled & checks.checked
    least = errors[seen].sum() / total
    most = least + 1 - lengths[seen].sum() / total

    sample = random_sample(checks)
    tokens = int(lengths[sample].sum())
    low, rate, high = 0.0, errors[seen].sum() / max(lengths[seen].sum(), 1), 1.0
    if 0 < tokens < total:
        rate = errors[sample].sum() / tokens
        scatter = np.square(errors[sample] - rate * lengths[sample]).sum()
        by_chance = tokens * rate * (1 - rate)
        clump = (scatter + _USUAL_CLUMP * _PRIOR_ERRORS) / (by_chance + _PRIOR_ERRORS)
        size = min(tokens / max(clump, 1), len(sample) ** 2) / (1 - tokens / total)
        hits, misses = rate * size, (1 - rate) * size
        low = betaincinv(hits, misses + 1, _TAIL) if hits else 0
        high = betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1
    return Estimate(*(100 * np.clip([low, rate, high], least, most)).tolist())
