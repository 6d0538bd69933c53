"""How the tokens that are too rare to be known begin and end."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Codes, Ints, Longs, Mask
from chunkstudio.base.jit import kernel
from chunkstudio.models.features import MIXER, first_occurrences, joined_hashes
from chunkstudio.models.tokens import Tokens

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
    def of(cls, tokens: Tokens, is_rare: Mask) -> "Spelling":
        """For the rare tokens alone."""
        ids = tokens.ids[is_rare]
        is_used = np.zeros(len(tokens.letters.starts), dtype=bool)
        is_used[ids] = True
        letters = tokens.letters.take(np.flatnonzero(is_used))
        keys = _keys(*letters, _traits(letters.codes))

        hashes = reduce(joined_hashes, keys)
        firsts = first_occurrences(hashes)
        distinct = np.flatnonzero(firsts == np.arange(len(firsts), dtype=np.int32))
        distinct = distinct[np.argsort(hashes[distinct])]
        rows = np.empty_like(firsts)
        rows[distinct] = np.arange(len(distinct))
        string_numbers = (np.cumsum(is_used) - 1)[ids]
        return cls(keys[:, distinct].T, *rows[firsts].reshape(2, -1).take(string_numbers, axis=1))


def _traits(codes: Ints) -> Codes:
    """By code point, a bit for each trait."""
    is_seen = np.zeros(codes.max(initial=0) + 1, dtype=bool)
    is_seen[codes] = True
    traits = np.zeros(len(is_seen), dtype=np.uint8)
    for code in np.flatnonzero(is_seen).tolist():
        traits[code] = sum(trait(chr(code)) << bit for bit, trait in enumerate(_TRAITS))
    return traits


@kernel
def _keys(codes: Ints, starts: Longs, ends: Longs, traits: Codes) -> Longs:
    """[member, bundle]: the strings' heads, and then their tails."""
    count = len(starts)
    keys = np.full((BUNDLE_SIZE, 2 * count), NO_KEY, dtype=np.int64)
    for string in range(count):
        start, end = starts[string], ends[string]
        prefix, suffix, shown = 1, -1, 0
        for taken in range(min(_AFFIX_LETTERS, end - start)):
            prefix = prefix * MIXER + codes[start + taken]
            suffix = suffix * MIXER + codes[end - 1 - taken]
            keys[taken, string], keys[taken, count + string] = prefix, suffix
        for place in range(start, end):
            shown |= traits[codes[place]]
        for bit in range(BUNDLE_SIZE - _AFFIX_LETTERS):
            keys[_AFFIX_LETTERS + bit, string] = (shown >> bit & 1) * (bit + 1)
    return keys
