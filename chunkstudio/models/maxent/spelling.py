"""How the tokens that are too rare to be known begin and end.

Osborne's tokens are nearly all rare, so this works on arrays of letters and not on strings, which
would hold the GIL for a fifth of the training.
"""

from collections.abc import Callable
from functools import reduce
from itertools import compress
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Ints, Longs
from chunkstudio.corpus.column import Column
from chunkstudio.models.features import joined_hashes

_AFFIX_LETTERS = 4
# A digit, a capital and a hyphen. Their keys are 1, 2 and 3.
_TRAITS: tuple[Callable[[str], bool], ...] = (
    str.isdecimal,
    lambda letter: letter != letter.lower(),
    lambda letter: letter == "-",
)
BUNDLE_SIZE = _AFFIX_LETTERS + len(_TRAITS)
NO_KEY = 0


class Spelling(NamedTuple):
    """A token's head is its prefixes and traits, and its tail is its suffixes."""

    # [bundle, member]: the 64-bit key of a predicate, or NO_KEY.
    bundles: Longs
    # For each token, a row of `bundles`.
    heads: Ints
    tails: Ints

    @classmethod
    def of(cls, tokens: Column) -> "Spelling":
        is_used = tokens.counts() > 0
        strings = list(compress(tokens.vocabulary, is_used.tolist()))
        letters = np.array(["".join(strings)]).view(np.int32).astype(np.int64)
        lengths = np.fromiter(map(len, strings), dtype=np.int64)
        ends = np.cumsum(lengths)

        keys = np.full((BUNDLE_SIZE, 2, len(strings)), NO_KEY, dtype=np.int64)
        keys[:_AFFIX_LETTERS, 0] = _affix_keys(letters, ends - lengths, lengths, step=1)
        keys[:_AFFIX_LETTERS, 1] = _affix_keys(letters, ends - 1, lengths, step=-1)
        keys[_AFFIX_LETTERS:, 0] = _trait_keys(letters, ends, lengths)
        members = keys.reshape(BUNDLE_SIZE, -1)

        distinct, rows = np.unique(reduce(joined_hashes, members), return_inverse=True)
        bundles = np.empty((len(distinct), BUNDLE_SIZE), dtype=np.int64)
        bundles[rows] = members.T
        string_numbers = (np.cumsum(is_used) - 1)[tokens.ids]
        return cls(bundles, *rows.astype(np.int32).reshape(2, -1)[:, string_numbers])


def _affix_keys(letters: Longs, firsts: Longs, lengths: Longs, step: int) -> list[Longs]:
    """For each length of affix, the strings' keys, read from `firsts` forwards or backwards."""
    hashes, keys = np.full(len(firsts), step), []
    for taken in range(_AFFIX_LETTERS):
        hashes = joined_hashes(hashes, letters.take(firsts + step * taken, mode="clip"))
        keys.append(np.where(taken < lengths, hashes, NO_KEY))
    return keys


def _trait_keys(letters: Longs, ends: Longs, lengths: Longs) -> list[Longs]:
    alphabet = np.flatnonzero(np.bincount(letters)).tolist()
    # A bit for each trait.
    of_letters = np.zeros(letters.max() + 1, dtype=np.uint8)
    of_letters[alphabet] = [
        sum(trait(chr(code)) << bit for bit, trait in enumerate(_TRAITS)) for code in alphabet
    ]
    shown, is_spelt = np.zeros(len(ends), dtype=np.uint8), lengths > 0
    shown[is_spelt] = np.bitwise_or.reduceat(of_letters.take(letters), (ends - lengths)[is_spelt])
    return [np.where(shown >> bit & 1, bit + 1, NO_KEY) for bit in range(len(_TRAITS))]
