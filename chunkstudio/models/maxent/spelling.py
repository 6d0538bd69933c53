"""How the tokens that are too rare to be known begin and end.

Osborne's tokens are nearly all rare, so this works on arrays of letters and not on strings, which
would hold the GIL for a fifth of the training.
"""

from collections.abc import Callable
from functools import reduce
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
        strings = [tokens.vocabulary[number] for number in np.flatnonzero(is_used).tolist()]
        letters = np.array(["".join(strings)]).view(np.int32).astype(np.int64)
        lengths = np.array([len(string) for string in strings], dtype=np.int64)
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
    shows = np.zeros(letters.max() + 1, dtype=bool)
    keys = []
    for key, trait in enumerate(_TRAITS, start=1):
        shows[alphabet] = [trait(chr(code)) for code in alphabet]
        so_far = np.append(0, np.cumsum(shows[letters]))
        keys.append(np.where(so_far[ends] > so_far[ends - lengths], key, NO_KEY))
    return keys
