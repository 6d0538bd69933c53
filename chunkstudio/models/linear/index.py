"""Finds features' keys among those that training kept."""

import numpy as np

from chunkstudio.base.arrays import Ints, Longs
from chunkstudio.base.jit import kernel

NO_FEATURE = -1


class KeyIndex:
    """Keys are hashes, so their top bits cut a sorted array into buckets of about one key."""

    def __init__(self, sorted_keys: Longs) -> None:
        bits = max(len(sorted_keys), 1).bit_length()
        self._keys = sorted_keys
        self._shift = 64 - bits
        buckets = np.arange(-(2 ** (bits - 1)), 2 ** (bits - 1) + 1)
        self._starts = np.searchsorted(sorted_keys >> self._shift, buckets).astype(np.int32)

    def find(self, keys: Longs) -> Ints:
        """The place of each key, or NO_FEATURE."""
        places = np.full(len(keys), NO_FEATURE, dtype=np.int32)
        _find(self._keys, self._starts, self._shift, keys, places)
        return places


@kernel
def _find(known: Longs, starts: Ints, shift: int, keys: Longs, places: Ints) -> None:
    """Write the places of those `keys` (n,) that are `known`. Bucket 0 is amid `starts`."""
    for number in range(len(keys)):
        bucket = (keys[number] >> shift) + len(starts) // 2
        for place in range(starts[bucket], starts[bucket + 1]):
            if known[place] == keys[number]:
                places[number] = place
