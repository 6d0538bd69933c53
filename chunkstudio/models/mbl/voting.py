"""From a query's neighbours to its label."""

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.base.jit import kernel


@kernel
def elect(found: Ints, places: Ints, counts: Ints, k: int, widen_ties: bool) -> Ints:
    """The label with most instances at the k nearest distances. See `Neighbours` for shapes.

    A tie goes to the lowest label, unless `widen_ties` lets distance k + 1 give a clear winner.
    """
    winners = np.empty(len(found), dtype=np.int32)
    votes = np.empty(counts.shape[2], dtype=np.int32)
    for query in range(len(found)):
        votes[:] = 0
        entry = 0
        for distances in range(k, k + 1 + widen_ties):
            while entry < found[query] and places[entry, query] < distances:
                for label in range(len(votes)):
                    votes[label] += counts[entry, query, label]
                entry += 1
            leader, tied = 0, False
            for label in range(1, len(votes)):
                if votes[label] > votes[leader]:
                    leader, tied = label, False
                elif votes[label] == votes[leader]:
                    tied = True
            if distances == k or not tied:
                winners[query] = leader
            if not tied:
                break
    return winners
