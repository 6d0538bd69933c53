"""The pairs of a predicate and a label that get a weight."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Doubles, Ints
from chunkstudio.base.jit import kernel
from chunkstudio.models.encoding import stored
from chunkstudio.models.maxent.predicates import NO_PREDICATE, Contexts, Predicates


@stored("maxent.Features", "starts labels")
@dataclass(frozen=True, eq=False)
class Features:
    """Those of predicate p are numbered from ``starts[p]`` up to ``starts[p + 1]``."""

    starts: Ints
    labels: Ints


def select_features(
    predicates: Predicates, contexts: Contexts, labels: Ints, cutoff: int
) -> tuple[Features, Doubles]:
    """Pairs seen `cutoff` times, and every pair of a known token itself, with their counts."""
    is_used = np.zeros(len(predicates) + 1, dtype=bool)
    is_used[contexts.bundles] = True
    used = np.flatnonzero(is_used[:-1])  # The last is NO_PREDICATE's.
    rows = np.cumsum(is_used, dtype=np.int32) - 1
    counts = np.zeros((len(used), predicates.label_count), dtype=np.int32)
    _count_pairs(*contexts, labels, rows, counts)
    least = np.where(used < len(predicates.known), 1, cutoff).astype(np.int32)
    kept = np.flatnonzero(counts >= least[:, None])
    kept_rows, kept_labels = np.divmod(kept, predicates.label_count)
    starts = np.append(0, np.cumsum(np.bincount(used[kept_rows], minlength=len(predicates))))
    features = Features(starts.astype(np.int32), kept_labels.astype(np.int32))
    return features, counts.take(kept).astype(np.float64)


@kernel
def _count_pairs(slots: Ints, bundles: Ints, labels: Ints, rows: Ints, counts: Ints) -> None:
    """Fill counts[rows[predicate], label] from slots[token, slot] and bundles[bundle, member]."""
    by_bundle = np.zeros((len(bundles), counts.shape[1]), dtype=np.int32)
    for token in range(len(slots)):
        for slot in range(slots.shape[1]):
            by_bundle[slots[token, slot], labels[token]] += 1
    for bundle in range(len(bundles)):
        for member in range(bundles.shape[1]):
            if bundles[bundle, member] != NO_PREDICATE:
                row = rows[bundles[bundle, member]]
                for label in range(counts.shape[1]):
                    counts[row, label] += by_bundle[bundle, label]
