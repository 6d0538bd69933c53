"""Feature templates, and the 64-bit key that each gives a token.

A template names attributes at distances: ``lower:-1 lower:0`` is the pair of the lower-cased word
before and the word itself. Beside spellings there are ``pos``, the ambiguity ``class``, and
``guess``, another tagger's label.
"""

import re
from collections.abc import Callable, Mapping

import numpy as np

from chunkstudio.base.arrays import Longs
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.models.features import joined_hashes, word_shape


def _prefix(length: int) -> Callable[[str], str]:
    return lambda word: word[:length].lower()


def _suffix(length: int) -> Callable[[str], str]:
    return lambda word: word[-length:].lower()


_SPELLINGS: dict[str, Callable[[str], str]] = {
    "word": str,
    "lower": str.lower,
    "shape": word_shape,
    **{f"prefix{length}": _prefix(length) for length in range(1, 5)},
    **{f"suffix{length}": _suffix(length) for length in range(1, 6)},
}

# What every tagger reads of the word itself, and of POS tags when it labels chunks.
SPELLING_TEMPLATES = tuple(f"{attribute}:0" for attribute in _SPELLINGS)
POS_TEMPLATES = (
    *(f"pos:{distance}" for distance in range(-2, 3)),
    *(f"pos:{distance} pos:{distance + 1}" for distance in range(-2, 2)),
    *(f"pos:{distance - 1} pos:{distance} pos:{distance + 1}" for distance in range(-1, 2)),
    *("lower:0 pos:-1", "lower:0 pos:1"),
)


def is_template(text: str) -> bool:
    part = rf"({'|'.join([*_SPELLINGS, 'pos', 'class', 'guess'])}):-?[0-9]"
    return re.fullmatch(rf"{part}( {part})*", text) is not None


class TokenKeys:
    """The keys of one corpus's tokens. Each spelling attribute is worked out once."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.words = corpus.words.compact()
        tokens = np.arange(corpus.token_count, dtype=np.int32)
        self._before = tokens - np.repeat(corpus.offsets[:-1], corpus.lengths)
        self._after = np.repeat(corpus.offsets[1:], corpus.lengths) - tokens - 1
        self._spelled: dict[str, Column] = {}

    def of(self, template: str, given: Mapping[str, Column]) -> Longs:
        """A key for each token. `given` has the attributes that the corpus does not determine."""
        keys = np.full(len(self.words), Vocabulary([template]).hashes[0])
        for part in template.split():
            name, _, place = part.partition(":")
            column, distance = given[name] if name in given else self._column(name), int(place)
            hashes = np.roll(column.hashes(), -distance)
            hashes[(self._after < distance) | (self._before < -distance)] = 0
            keys = joined_hashes(keys, hashes)
        return keys

    def _column(self, name: str) -> Column:
        if name == "pos":
            return self.corpus.column(POS)
        if name not in self._spelled:
            self._spelled[name] = self.words.map(_SPELLINGS[name])
        return self._spelled[name]
