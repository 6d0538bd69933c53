"""What several models build their features from."""

import re
from functools import lru_cache

import numpy as np

from chunkstudio.base.arrays import Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.corpus.column import UNKNOWN

# Odd, so that multiplying by it loses no bits of a hash.
MIXER = np.int64(0x2545F4914F6CDD1D)


@lru_cache(maxsize=1 << 13)  # Each fold and each model asks about the same words.
def word_shape(word: str) -> str:
    """``McDonald's`` gives ``AaAa'a``, and ``1,250`` gives ``0,0``."""
    kinds = (
        "A" if each.isupper() else "a" if each.isalpha() else "0" if each.isdigit() else each
        for each in word
    )
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def joined_hashes(first: Longs, second: Longs) -> Longs:
    """A hash of each pair, in which order matters."""
    return first * MIXER + second


def places_among(known: Longs, hashes: Longs) -> Ints:
    """For each hash, its place in `known`, or `UNKNOWN`."""
    places = first_occurrences(np.concatenate([known, hashes]))[len(known) :]
    return np.where(places < len(known), places, np.int32(UNKNOWN))


@kernel
def first_occurrences(hashes: Longs) -> Ints:
    """For each of n hashes, the place of the first that equals it. Takes linear time."""
    size = 2
    while size < 2 * len(hashes):
        size *= 2
    table = np.full(size, -1, dtype=np.int32)
    firsts = np.empty(len(hashes), dtype=np.int32)
    for place in range(len(hashes)):
        slot = (hashes[place] >> 20) & (size - 1)
        while table[slot] >= 0 and hashes[table[slot]] != hashes[place]:
            slot = (slot + 1) & (size - 1)
        if table[slot] < 0:
            table[slot] = place
        firsts[place] = table[slot]
    return firsts
