"""The ways in which one token is like another, so that a check of one speaks for the other."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chunkstudio.base.arrays import Ints, incidence
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.features import first_occurrences, joined_hashes, word_shape
from chunkstudio.models.sentences import shifted_ids

_AFFIX_LETTERS = 3


class Likeness(NamedTuple):
    """Each array numbers the tokens' groups from 0."""

    # A word in capitals, as in a headline, goes with the same word capitalised.
    words: Ints
    shapes: Ints
    # What a word's uses have in common with those of words like it.
    contexts: tuple[Ints, ...]
    # Groups whose tokens tend to have one label.
    peers: tuple[Ints, ...]

    @classmethod
    def of(cls, corpus: Corpus, given: Ints) -> "Likeness":
        text = corpus.words.compact()
        words = text.map(lambda word: word.capitalize() if word.isupper() else word).ids
        lowered, shapes = text.map(str.lower), text.map(word_shape).ids
        starts = _groups(lowered.map(lambda word: word[:_AFFIX_LETTERS]).ids, shapes)
        ends = _groups(lowered.map(lambda word: word[-_AFFIX_LETTERS:]).ids, shapes)

        def beside(ids: Ints, distance: int) -> Ints:
            return shifted_ids(ids, corpus, distance, int(ids.max()) + 1)

        before, after = beside(lowered.ids, -1), beside(lowered.ids, 1)
        near = {distance: beside(shapes, distance) for distance in (-2, -1, 1, 2)}
        pattern = _groups(near[-1], near[1], near[2])
        contexts = before, after, near[-1], near[1], pattern, shapes, starts, ends
        peers = (
            *(words, _groups(words, given), ends),
            *(_groups(before, shapes), _groups(after, shapes), _groups(shapes, near[-2], pattern)),
        )
        return cls(words, shapes, contexts, peers)


def elsewhere(
    groups: Ints, sentences: Ints, label_ids: Ints, label_count: int, precision: type[np.floating]
) -> NDArray[Any]:
    """(tokens, labels): each label's share of the token's group, outside the token's sentence.

    A label numbered `label_count` is none.
    """
    numbers = _groups(groups, sentences)
    shape = (int(max(groups.max(), numbers.max())) + 1, label_count + 1)
    everywhere, here = (incidence(each, label_ids, shape)[each] for each in (groups, numbers))
    counts = (everywhere - here)[:, :label_count].toarray()
    return as_shares(counts).astype(precision, copy=False)


def as_shares(counts: NDArray[Any]) -> NDArray[Any]:
    """In place. One more is counted than there are, so a few say less than many."""
    counts /= counts.sum(axis=1, keepdims=True) + 1
    return counts


def _groups(*parts: Ints) -> Ints:
    hashes = np.zeros(len(parts[0]), dtype=np.int64)
    for part in parts:
        # The second mixing reaches the high bits, by which the hashes are sorted into a table.
        hashes = joined_hashes(joined_hashes(hashes, part.astype(np.int64)), np.ones_like(hashes))
    firsts = first_occurrences(hashes)
    return (np.cumsum(firsts == np.arange(len(firsts)), dtype=np.int32) - 1).take(firsts)
