"""A vote, kept small enough to hold for a whole text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Floats, Integers, Ints

# The rest have next to no share.
_LABELS_KEPT = 4


class Ballots(NamedTuple):
    """Each token's likeliest few labels, the likeliest first, and their shares of the vote."""

    labels: Ints
    shares: Floats

    @classmethod
    def of(cls, shares: Floats) -> "Ballots":
        """From (tokens, labels). With too few labels, the places left over have no share."""
        rest, tokens = shares.copy(), np.arange(len(shares))
        shape = len(rest), _LABELS_KEPT
        kept = cls(np.empty(shape, np.int32), np.empty(shape, np.float32))
        for place in range(_LABELS_KEPT):
            best = kept.labels[:, place] = rest.argmax(axis=1)
            kept.shares[:, place] = rest[tokens, best]
            rest[tokens, best] = 0
        return kept

    @classmethod
    def joined(cls, parts: Sequence["Ballots"]) -> "Ballots":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def spread(self, tokens: Integers, label_count: int) -> Floats:
        """Some tokens' shares as (tokens, labels)."""
        shares = np.zeros((len(tokens), label_count), dtype=np.float32)
        for place in range(_LABELS_KEPT):
            shares[np.arange(len(tokens)), self.labels[tokens, place]] += self.shares[tokens, place]
        return shares
