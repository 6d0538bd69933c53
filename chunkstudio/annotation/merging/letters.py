"""A text as a row of letters with no blanks, on which any two tokenisations of it line up."""

import unicodedata
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from chunkstudio.base.arrays import Longs
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import NO_OFFSET
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.corpus.spans import continuing

# What tokenisers write in place of the text's own characters.
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_QUOTES = str.maketrans("“”„«»‘’`", '"""""\'\'\'')


def letters_of(word: str) -> str:
    plain = unicodedata.normalize("NFKC", _ESCAPES.get(word, word)).translate(_QUOTES)
    return "".join(plain.replace("''", '"').split())


@dataclass(frozen=True, eq=False)
class Letters:
    # Each sentence's.
    texts: list[str]
    # Where each token starts, and the last one stops.
    edges: Longs

    @classmethod
    def of(cls, corpus: Corpus) -> "Letters":
        words = corpus.words.compact().map(letters_of)
        lengths = np.array(list(map(len, words.vocabulary)), dtype=np.int64)[words.ids]
        strings = words.strings()
        texts = ["".join(strings[start:stop]) for start, stop in pairwise(corpus.offsets.tolist())]
        return cls(texts, np.append(0, np.cumsum(lengths)))


def cut_words(corpus: Corpus, edges: Longs, cuts: Longs) -> tuple[Corpus, Longs]:
    """The corpus with its words cut before these letters. A word that is respelled stays whole.

    Also gives its new `Letters.edges`. Read afresh, a piece such as -LRB- would lose letters.
    """
    tokens = edges.searchsorted(cuts, side="right") - 1
    can_be_cut = corpus.words.take(tokens).where(lambda word: len(letters_of(word)) == len(word))
    cuts, tokens = cuts[can_be_cut], tokens[can_be_cut]
    if not len(cuts):
        return corpus, edges
    taken = np.sort(np.append(np.arange(corpus.token_count), tokens))
    cut = corpus.take_tokens(taken, taken.searchsorted(corpus.offsets).astype(np.int32))
    new_edges = np.sort(np.append(edges, cuts))
    pieces = np.flatnonzero(np.isin(taken, tokens))
    within = (
        np.column_stack([new_edges[pieces], new_edges[pieces + 1]]) - edges[taken[pieces], None]
    )
    parts = zip(cut.words.take(pieces).strings(), within.tolist(), strict=True)
    words = cut.words.with_strings(pieces, [word[start:stop] for word, (start, stop) in parts])
    if (extents := cut.extents) is not None:
        old = extents[pieces]
        extents[pieces] = np.where(
            old == NO_OFFSET, old, np.minimum(old[:, :1] + within, old[:, 1:])
        )
    later = pieces[within[:, 0] > 0]
    layers = tuple(replace(each, column=_run_on(each, later)) for each in cut.all_layers)
    cut = replace(cut, words=words, extents=extents, all_layers=layers, source=None, origins=None)
    return cut, new_edges


def _run_on(layer: Layer, tokens: Longs) -> Column:
    if layer.kind is Kind.TAGS:
        return layer.column
    return layer.column.overlaid(layer.column.map(continuing), tokens)
