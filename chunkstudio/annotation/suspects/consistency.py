"""How the same phrase or word is labelled elsewhere in the corpus."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats, Ints, Longs
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import continuations, find_spans
from chunkstudio.models.features import first_occurrences, joined_hashes
from chunkstudio.models.probabilities import totals_by

_LONGEST_PHRASE = 6


@dataclass(frozen=True, eq=False)
class Precedents:
    """For each token, the longest phrase around it that occurs again, and its labels there."""

    starts: Ints
    stops: Ints
    # (tokens, labels): how many of the other occurrences give this token each label.
    votes: Floats


def find_precedents(
    corpus: Corpus, layer: str, labels: Vocabulary, progress: Progress
) -> Precedents:
    given = corpus.column(layer).ids_in(labels)
    starts, stops = np.zeros((2, corpus.token_count), dtype=np.int32)
    votes = np.zeros((corpus.token_count, len(labels)), dtype=np.float32)
    for length, places, phrases in _occurrences(corpus, layer):
        progress.check()
        repeated = np.bincount(phrases)[phrases] > 1
        places = places[repeated]
        distinct, numbers = np.unique(phrases[repeated], return_inverse=True)
        # A tag is pinned down by the words on both sides of it.
        for position in range(length) if corpus.layer(layer).kind is Kind.SPANS else (1,):
            tokens = places + position
            tally = np.zeros((len(distinct), len(labels)), dtype=np.float32)
            np.add.at(tally, (numbers, given[tokens]), 1)
            votes[tokens] = tally[numbers]
            votes[tokens, given[tokens]] -= 1
            starts[tokens], stops[tokens] = places, places + length
    return Precedents(starts, stops, votes)


def word_means(words: Column, shares: Floats) -> Floats:
    """For each token, the mean of `shares` over all the tokens of its word."""
    totals = totals_by(words.ids, shares, len(words.vocabulary))
    return (totals / np.maximum(words.counts(), 1)[:, None]).astype(np.float32)[words.ids]


def _occurrences(corpus: Corpus, layer: str) -> Iterator[tuple[int, Longs, Ints]]:
    """For each length, shortest first: where phrases start, and a number for each phrase.

    For tags a phrase is any three words. For spans it is words that are one span somewhere,
    wherever they cut no span: the *York* of *New York* is no precedent for *York*.
    """
    words = corpus.words.hashes()
    sentences = corpus.sentence_numbers()
    hashes = np.zeros(corpus.token_count, dtype=np.int64)
    spans = find_spans(corpus.column(layer), corpus.offsets)
    between_spans = np.append(~continuations(corpus.column(layer), corpus.offsets), True)
    for length in range(1, min(_LONGEST_PHRASE, corpus.token_count) + 1):
        count = corpus.token_count - length + 1
        hashes = joined_hashes(hashes[:count], words[length - 1 :])
        phrases = first_occurrences(hashes)
        usable = sentences[:count] == sentences[length - 1 :]
        if corpus.layer(layer).kind is Kind.SPANS:
            spanned = phrases[spans.starts[spans.stops - spans.starts == length]]
            usable &= np.isin(phrases, spanned) & between_spans[:count] & between_spans[length:]
        elif length != 3:
            continue
        yield length, np.flatnonzero(usable), phrases[usable]
