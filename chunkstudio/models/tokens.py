"""Osborne's way to make a POS tagger chunk: it reads tags and word endings as its words."""

import numpy as np

from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.models.features import first_occurrences, scrambled
from chunkstudio.models.sentences import shifted

ENDING_LETTERS = 4


def osborne_tokens(corpus: Corpus, pos_ahead: int, use_pos: bool) -> Column:
    """Each word's tag, the next `pos_ahead` tags and its last four letters, run together.

    *reckons* in "He reckons the current" becomes ``VBZDTJJkons``. Without POS it stays a word.
    """
    if not use_pos:
        return corpus.words
    tokens = tags = corpus.column(POS)
    for distance in range(1, pos_ahead + 1):
        tokens = _run_together(tokens, shifted(tags, corpus, distance))
    return _run_together(tokens, corpus.words.map(lambda word: word[-ENDING_LETTERS:]))


def _run_together(left: Column, right: Column) -> Column:
    pairs = left.ids * np.int64(len(right.vocabulary)) + right.ids
    firsts = first_occurrences(scrambled(pairs))
    distinct = np.flatnonzero(firsts == np.arange(len(firsts), dtype=np.int32))
    heads, tails = (
        np.array(half.vocabulary, dtype=object).take(half.ids[distinct]) for half in (left, right)
    )
    spelt = Column.from_strings((heads + tails).tolist())  # Two pairs may spell the same.
    ids = np.empty_like(firsts)
    ids[distinct] = spelt.ids
    return Column(ids.take(firsts), spelt.vocabulary)
