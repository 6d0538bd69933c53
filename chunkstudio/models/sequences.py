"""From a weight for each label at each token to well-formed sequences of labels.

A sequence weighs the product of its labels' weights. The one rule, that ``I-X`` follows ``B-X`` or
``I-X``, needs no table of pairs, so the time grows with the labels and not with their square.
"""

from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Floats, Ints, Mask
from chunkstudio.base.jit import kernel
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import OUTSIDE, continuing, opening, split_label
from chunkstudio.models.sentences import sentence_batches

# No weight counts as less than this, so that some sequence always has a share.
_LEAST = 1e-30


class Grammar(NamedTuple):
    """Each array has an entry for each label."""

    labels: Vocabulary
    is_inside: Mask
    # The ``B-`` label of an inside one, and the ``I-`` that may follow a label, or UNKNOWN.
    openings: Ints
    continuations: Ints

    @classmethod
    def of(cls, labels: Vocabulary, kind: Kind) -> "Grammar":
        """For these labels, and the ``B-`` of any ``I-`` that lacks one."""
        if kind is Kind.TAGS:
            none = np.full(len(labels), UNKNOWN, dtype=np.int32)
            return cls(labels, np.zeros(len(labels), dtype=bool), none, none)
        labels = labels.including(map(opening, labels))
        prefixes = np.array([split_label(label)[0] for label in labels])
        continuations = labels.ids_of(map(continuing, labels))
        continuations[prefixes == OUTSIDE] = UNKNOWN
        return cls(labels, prefixes == "I", labels.ids_of(map(opening, labels)), continuations)

    def likeliest(self, weights: Floats, offsets: Ints, progress: Progress = SILENT) -> Column:
        """The heaviest well-formed sequence of each sentence. `weights` is (tokens, labels)."""
        ids = np.empty(len(weights), dtype=np.int32)
        for batch in sentence_batches(offsets, progress):
            _fill_likeliest(weights, batch, self.is_inside, self.openings, ids)
        return Column(ids, self.labels)

    def normalise(self, weights: Floats, offsets: Ints, progress: Progress = SILENT) -> Floats:
        """Turn the weights, in place, into each label's share of all well-formed sequences."""
        for batch in sentence_batches(offsets, progress):
            _normalise(weights, batch, self.is_inside, self.openings, self.continuations)
        return weights

    def weights_of(self, shares: Floats, offsets: Ints, floor: float) -> Floats:
        """The reverse of `normalise`, for shares that are each raised by `floor`.

        A model's shares for the words of one span are mostly one opinion, said several times.
        Taken as weights, they would make a long span too hard for other evidence to overturn.
        """
        weights = np.empty_like(shares)
        _fill_weights(shares, offsets, self.is_inside, self.openings, floor, weights)
        return weights


@kernel(error_model="numpy")
def _fill_likeliest(
    weights: Floats, offsets: Ints, is_inside: Mask, openings: Ints, out: Ints
) -> None:
    size = weights.shape[1]
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        # best[t + 1, j] = the heaviest sequence up to token t that ends in j, over the heaviest.
        best = np.zeros((length + 1, size))
        leaders = np.zeros(length + 1, dtype=np.int32)
        for t in range(length):
            top = 0.0
            for j in range(size):
                before = max(best[t, j], best[t, openings[j]]) if is_inside[j] else 1.0
                best[t + 1, j] = before * max(weights[start + t, j], _LEAST)
                if best[t + 1, j] > top:
                    top, leaders[t + 1] = best[t + 1, j], j
            for j in range(size):
                best[t + 1, j] /= top
        label = leaders[length]
        for t in range(length - 1, -1, -1):
            out[start + t] = label
            if not is_inside[label]:
                label = leaders[t]
            elif best[t, openings[label]] >= best[t, label]:
                label = openings[label]


@kernel(fastmath=True, error_model="numpy")
def _normalise(
    weights: Floats, offsets: Ints, is_inside: Mask, openings: Ints, continuations: Ints
) -> None:
    size = weights.shape[1]
    behind, ahead = np.empty(size), np.empty(size)
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        # forward[t + 1, j] = the share of the sequences up to token t that end in j.
        forward = np.zeros((length + 1, size))
        for t in range(length):
            total = 0.0
            for j in range(size):
                before = forward[t, j] + forward[t, openings[j]] if is_inside[j] else 1.0
                forward[t + 1, j] = before * max(weights[start + t, j], _LEAST)
                total += forward[t + 1, j]
            for j in range(size):
                forward[t + 1, j] /= total
        # behind[j] = the weight of all that may follow j at token t, up to a factor.
        behind[:] = 1.0
        for t in range(length - 1, -1, -1):
            total = after_any = 0.0
            for j in range(size):
                total += forward[t + 1, j] * behind[j]
                ahead[j] = behind[j] * max(weights[start + t, j], _LEAST)
                after_any += 0.0 if is_inside[j] else ahead[j]
            top = 0.0
            for j in range(size):
                weights[start + t, j] = forward[t + 1, j] * behind[j] / total
                behind[j] = after_any + (ahead[continuations[j]] if continuations[j] >= 0 else 0.0)
                top = max(top, behind[j])
            for j in range(size):
                behind[j] = max(behind[j] / top, _LEAST)


@kernel(fastmath=True, error_model="numpy")
def _fill_weights(
    shares: Floats, offsets: Ints, is_inside: Mask, openings: Ints, floor: float, out: Floats
) -> None:
    """The chain in which a span goes on or ends, and after an end a label is drawn afresh."""
    size = shares.shape[1]
    for sentence in range(len(offsets) - 1):
        for t in range(offsets[sentence], offsets[sentence + 1]):
            fresh = 0.0
            for j in range(size):
                fresh += 0.0 if is_inside[j] else shares[t, j] + floor
            for j in range(size):
                out[t, j] = 0.0 if is_inside[j] else (shares[t, j] + floor) / fresh
            for j in range(size if t > offsets[sentence] else 0):
                if is_inside[j]:
                    # The word before is weighed as if its span ended. Going on undoes that.
                    within = shares[t - 1, j] + shares[t - 1, openings[j]] + 2 * floor
                    goes_on = shares[t, j] + floor
                    ends = max(within - goes_on, floor)
                    out[t, j] = goes_on / ends
                    out[t - 1, j] *= ends / (ends + goes_on)
                    out[t - 1, openings[j]] *= ends / (ends + goes_on)
