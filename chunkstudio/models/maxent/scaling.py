"""Generalised Iterative Scaling (Darroch and Ratcliff, 1972), with no smoothing.

A feature is a pair of a predicate and a label, and P(label | context) is proportional to the
product of the active features' weights.
"""

from collections.abc import Iterable

import numpy as np

from chunkstudio.base.arrays import Doubles
from chunkstudio.base.progress import Progress
from chunkstudio.models.maxent.features import Features
from chunkstudio.models.maxent.predicates import Contexts
from chunkstudio.models.maxent.table import lay_out

# Each return from compiled code may wait for the GIL, and each call delays Cancel.
_MOST_BATCHES_A_CALL = 5
_MOST_BLOCKS_A_CALL = 1_500_000


def scale(
    features: Features,
    observed: Doubles,
    contexts: Contexts,
    label_count: int,
    iterations: Iterable[int],
    progress: Progress,
) -> dict[int, Doubles]:
    """The weights after each of these numbers of iterations."""
    from chunkstudio.models.maxent.iteration import run_batches

    table = lay_out(features, contexts, label_count)
    # GIS needs as many active features in every context. A correction feature fills the gap, and
    # if that were never observed its weight would be zero.
    if table.most_active * len(table.tokens) == observed.sum():
        table = table._replace(most_active=table.most_active + 1)
    batches, batch_blocks = len(table.batch_starts) - 1, int(table.batch_starts[1]) * table.blocks
    stride = min(max(_MOST_BLOCKS_A_CALL // batch_blocks, 1), _MOST_BATCHES_A_CALL)
    weights, expected = np.ones_like(observed), np.zeros_like(observed)
    counts, found, done = sorted(set(iterations)), {}, 0
    for count in counts:
        while done < count * batches:
            progress.update(done / (counts[-1] * batches))
            stop = min(done + stride, count * batches)
            run_batches(table, weights, observed, expected, done, stop)
            done = stop
        assert np.isfinite(weights).all()
        found[count] = weights.copy()
    return found
