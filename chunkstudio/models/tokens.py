"""Osborne's way to make a POS tagger chunk: it reads tags and word endings as its words."""

from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.models.code_points import CodePoints
from chunkstudio.models.features import first_occurrences, places_among
from chunkstudio.models.sentences import shifted_ids

ENDING_LETTERS = 4


class Tokens(NamedTuple):
    """A column whose vocabulary is not made into strings, since most of it is seen only once."""

    ids: Ints
    letters: CodePoints

    def column(self) -> Column:
        return Column(self.ids, Vocabulary(self.letters.strings()))

    def ids_in(self, vocabulary: Vocabulary) -> Ints:
        """Each token's number in a vocabulary, or `UNKNOWN`."""
        return places_among(CodePoints.of(vocabulary).hashes(), self.letters.hashes()).take(
            self.ids
        )


def osborne_tokens(corpus: Corpus, pos_ahead: int, use_pos: bool) -> Tokens:
    """Each word's tag, the next `pos_ahead` tags and its last four letters, run together.

    *reckons* in "He reckons the current" becomes ``VBZDTJJkons``. Without POS it stays a word.
    """
    words = corpus.words
    if not use_pos:
        return Tokens(words.ids, CodePoints.of(words.vocabulary))
    tags = corpus.column(POS)
    outside = len(tags.vocabulary)
    pieces = CodePoints.of((*tags.vocabulary, "", *words.vocabulary))
    endings = pieces.starts[outside + 1 :]
    np.maximum(endings, pieces.ends[outside + 1 :] - ENDING_LETTERS, out=endings)
    ahead = (shifted_ids(tags.ids, corpus, distance, outside) for distance in range(pos_ahead + 1))
    parts = np.stack([*ahead, words.ids + (outside + 1)])

    firsts = first_occurrences(pieces.hashes(parts))  # Different parts may spell the same.
    is_first = firsts == np.arange(len(firsts), dtype=np.int32)
    ids = (np.cumsum(is_first, dtype=np.int32) - 1).take(firsts)
    return Tokens(ids, pieces.joined(parts.compress(is_first, axis=1)))
