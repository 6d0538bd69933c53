"""Left-to-right beam search for the likeliest labels."""

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Ints
from chunkstudio.base.jit import kernel
from chunkstudio.base.progress import Progress
from chunkstudio.models.maxent.features import Features
from chunkstudio.models.maxent.predicates import NO_PREDICATE, Contexts, Predicates
from chunkstudio.models.sentences import sentence_batches

# `Features.starts`, `Features.labels` and each feature's weight.
_Weights = tuple[Ints, Ints, Doubles]


def search(
    predicates: Predicates,
    features: Features,
    weights: Doubles,
    contexts: Contexts,
    offsets: Ints,
    beam: int,
    progress: Progress,
    shares: Floats | None = None,
) -> Ints:
    """The label of each token, on the best path that a beam of this width finds.

    `shares` (tokens, labels), if given, gets each label's probability.
    """
    labels = np.zeros(len(contexts.slots), dtype=np.int32)
    for batch in sentence_batches(offsets, progress):
        _search(
            batch,
            *contexts,
            (features.starts, features.labels, weights),
            len(predicates.known),
            predicates.history_start,
            predicates.label_count,
            beam,
            labels,
            np.empty((0, 0), dtype=np.float32) if shares is None else shares,
        )
    return labels


@kernel(inline="always")
def _apply(predicate: int, weights: _Weights, scores: Doubles) -> None:
    """Multiply scores[label] by the predicate's weights."""
    starts, labels, values = weights
    # Unsigned indexes spare numba a test of their sign.
    for feature in range(np.uint64(starts[predicate]), np.uint64(starts[predicate + 1])):
        scores[np.uint32(labels[feature])] *= values[feature]


@kernel(inline="always")
def _score_context(slots: Ints, bundles: Ints, weights: _Weights, scores: Doubles) -> None:
    """Set scores[label] to the product of all weights that do not depend on earlier labels."""
    scores[:] = 1
    for bundle in slots:
        for member in range(bundles.shape[1]):
            if bundles[bundle, member] != NO_PREDICATE:
                _apply(bundles[bundle, member], weights, scores)


# Weights from a file may multiply to zero, which must not raise.
@kernel(error_model="numpy")
def _search(
    offsets: Ints,
    slots: Ints,
    bundles: Ints,
    weights: _Weights,
    known_count: int,
    history_start: int,
    label_count: int,
    beam: int,
    best_labels: Ints,
    shares: Floats,
) -> None:
    """Fill `best_labels`, and `shares` unless it is empty, for the sentences between `offsets`.

    paths[2 + position, rank] is the last label of a hypothesis and the rank of its parent. The
    first two rows stand before the sentence, with the label `label_count`.
    """
    starts, feature_labels, _ = weights
    fixed, scores, totals = np.empty(label_count), np.empty(label_count), np.empty(label_count)
    chances, new_chances = np.empty(beam), np.empty(beam)
    every_label = np.empty(label_count, dtype=np.int32)
    for label in range(label_count):
        every_label[label] = label
    for sentence in range(len(offsets) - 1):
        first, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        paths = np.zeros((length + 2, beam, 2), dtype=np.int32)
        paths[0, 0, 0] = paths[1, 0, 0] = label_count
        chances[0], alive = 1.0, 1
        for row in range(2, length + 2):
            token = first + row - 2
            _score_context(slots[token], bundles, weights, fixed)
            # The tag dictionary: a known token takes only labels that it has had.
            own = bundles[slots[token, 0], 0]
            known = 0 <= own < known_count
            allowed = feature_labels[starts[own] : starts[own + 1]] if known else every_label

            kept = 0
            totals[:] = 0
            for parent in range(alive):
                previous = paths[row - 1, parent, 0]
                before = paths[row - 2, paths[row - 1, parent, 1], 0]
                for label in range(label_count):
                    scores[label] = fixed[label]
                _apply(history_start + previous, weights, scores)
                _apply(history_start + (before + 1) * (label_count + 1) + previous, weights, scores)
                share = chances[parent] / scores.sum()
                for label in allowed:
                    chance = scores[label] * share
                    totals[label] += chance
                    if kept == beam and chance <= new_chances[beam - 1]:
                        continue
                    kept = min(kept + 1, beam)
                    rank = kept - 1
                    while rank and chance > new_chances[rank - 1]:
                        new_chances[rank] = new_chances[rank - 1]
                        paths[row, rank, 0] = paths[row, rank - 1, 0]
                        paths[row, rank, 1] = paths[row, rank - 1, 1]
                        rank -= 1
                    new_chances[rank] = chance
                    paths[row, rank, 0], paths[row, rank, 1] = label, parent
            if len(shares):
                total = totals.sum()
                for label in allowed:
                    shares[token, label] = totals[label] / total
            alive = kept
            for rank in range(alive):  # Relative to the best, so that long sentences stay in range.
                chances[rank] = new_chances[rank] / new_chances[0]

        rank = 0
        for row in range(length + 1, 1, -1):
            best_labels[first + row - 2], rank = paths[row, rank, 0], paths[row, rank, 1]
