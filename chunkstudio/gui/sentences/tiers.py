"""The versions of a text that a sentence view stacks, and how their tokens line up."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from chunkstudio.base.arrays import Ints, Mask
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.noise.noisy import INSERTED, Change


class Mark(IntFlag):
    """Why a token stands out. What noise did to it can serve as it is."""

    CHANGED = Change.RELABELLED.value
    PAUSE = Change.PAUSE.value
    REPEAT = Change.REPEAT.value
    FOUND = 8
    POS_CHANGED = 16


def marked(tokens: Mask, mark: Mark = Mark.FOUND) -> NDArray[np.uint8]:
    return tokens * np.uint8(mark)


@dataclass(frozen=True, eq=False)
class Tier:
    """One version. All tiers have the same number of sentences.

    Where a later tier's labels differ from the first's, the view marks them by itself.
    """

    corpus: Corpus
    title: str = ""
    # `Mark` flags for each token.
    marks: NDArray[np.uint8] | None = None
    # For each token, its number in the first tier or INSERTED. Without it, words are matched.
    alignment: Ints | None = None


@dataclass(frozen=True)
class Version:
    """One sentence of one tier. Token ``t`` stands in column ``columns[t]``."""

    title: str
    sentence: Sentence
    columns: list[int]
    marks: list[int]
    shows_words: bool
    shows_pos: bool
    shows_chunks: bool


def align(tiers: Sequence[Tier], number: int) -> list[Version]:
    """Line a sentence's versions up in columns. A row that only repeats the first is left out."""
    sentences = [tier.corpus[number] for tier in tiers]
    first = sentences[0]
    partners = [
        _partners(tier, number, sentence, first, tiers[0].corpus.bounds(number)[0])
        for tier, sentence in zip(tiers, sentences, strict=True)
    ]
    places = [_places(each) for each in partners]
    column_of = {place: n for n, place in enumerate(sorted({p for ps in places for p in ps}))}
    versions: list[Version] = []
    for tier, sentence, partner, own in zip(tiers, sentences, partners, places, strict=True):
        words = not versions or tier.alignment is not None or sentence.words != first.words
        pos = words or sentence.pos != first.pos
        versions.append(
            Version(
                title=tier.title,
                sentence=sentence,
                columns=[column_of[place] for place in own],
                marks=_marks(tier, number, sentence, first, partner),
                shows_words=words,
                shows_pos=pos and sentence.pos is not None,
                shows_chunks=sentence.chunks is not None,
            )
        )
    return versions


def _partners(tier: Tier, number: int, own: Sentence, first: Sentence, offset: int) -> list[int]:
    """For each token, its position in the first tier's sentence, or INSERTED."""
    if tier.alignment is not None:
        tokens = tier.alignment[slice(*tier.corpus.bounds(number))].tolist()
        return [token if token == INSERTED else token - offset for token in tokens]
    if own.words == first.words:
        return list(range(len(own.words)))
    partners = [INSERTED] * len(own.words)
    for theirs, ours, size in SequenceMatcher(None, first.words, own.words).get_matching_blocks():
        partners[ours : ours + size] = range(theirs, theirs + size)
    return partners


def _places(partners: list[int]) -> list[tuple[int, int]]:
    """Sort keys: the last token that had a partner, and how many insertions have followed it."""
    places, place = [], (-1, 0)
    for partner in partners:
        place = (place[0], place[1] + 1) if partner == INSERTED else (partner, 0)
        places.append(place)
    return places


def _marks(
    tier: Tier, number: int, own: Sentence, first: Sentence, partners: list[int]
) -> list[int]:
    given = tier.marks
    marks = (
        [0] * len(partners) if given is None else given[slice(*tier.corpus.bounds(number))].tolist()
    )
    layers = ((own.chunks, first.chunks, Mark.CHANGED), (own.pos, first.pos, Mark.POS_CHANGED))
    for ours, theirs, mark in layers:
        if ours is not None and theirs is not None and own is not first:
            for position, partner in enumerate(partners):
                if partner != INSERTED and ours[position] != theirs[partner]:
                    marks[position] |= mark.value
    return marks
