"""Sentences as windows of word pieces that an encoder can read."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

# Longer words in capitals are rarely abbreviations.
_LONGEST_ABBREVIATION = 4


class Window(NamedTuple):
    """A run of words that is read at once, of which the `kept` get their vectors from it."""

    # Each word's pieces.
    words: Sequence[Sequence[int]]
    kept: range

    @property
    def size(self) -> int:
        return sum(map(len, self.words))


def as_usually_written(words: Sequence[str]) -> list[str]:
    """Headlines and datelines with only first letters in capitals, as encoders know words best."""
    cased = [word for word in words if any(map(str.isalpha, word))]
    is_headline = sum(map(str.isupper, cased)) > len(cased) / 2
    longest_kept = 1 if is_headline else _LONGEST_ABBREVIATION
    return [
        word.capitalize()
        if word.isupper() and word.isalpha() and len(word) > longest_kept
        else word
        for word in words
    ]


def most_word_pieces(room: int) -> int:
    """Where a word is cut off, so that `windows` always has room for one with its neighbours."""
    return max(1, min(room // 4, 32))


def windows(words: Sequence[Sequence[int]], room: int) -> Iterator[Window]:
    """Windows of at most `room` pieces, in order, that keep each word once.

    Those of a long sentence overlap, so that a word at a cut still has words on both sides.
    """
    starts = list(accumulate(map(len, words), initial=0))
    margin, first = room // 4, 0
    while first < len(words):
        left = bisect_left(starts, starts[first] - margin)
        right = bisect_right(starts, starts[left] + room) - 1
        stop = right if right == len(words) else bisect_right(starts, starts[right] - margin) - 1
        stop = max(stop, first + 1)
        yield Window(words[left:right], range(first - left, stop - left))
        first = stop
