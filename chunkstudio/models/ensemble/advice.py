"""What the members are told about words, and about patterns of words."""

import fnmatch
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Ints
from chunkstudio.corpus.column import UNKNOWN, Vocabulary
from chunkstudio.models.checks import require, require_weights, require_within
from chunkstudio.models.encoding import stored
from chunkstudio.models.ensemble.members import Taggers


@stored("ensemble.StandIn", "row label new_label")
@dataclass(frozen=True)
class StandIn:
    """In one row of advice, a label of the members that stands for one that they never saw."""

    row: int
    label: int
    new_label: int


@stored("ensemble.Advice", "words patterns shares biases new_labels stand_ins")
@dataclass(frozen=True)
class Advice:
    """A row for each lower-cased word, and then one for each pattern."""

    words: Vocabulary
    patterns: tuple[str, ...]
    # P(label | word) for TnT, as (rows, labels).
    shares: Doubles
    # Added to the other members' log probabilities, as (rows, members, labels).
    biases: Floats
    # They are numbered after the members' own.
    new_labels: tuple[str, ...] = ()
    stand_ins: tuple[StandIn, ...] = ()

    @classmethod
    def none(cls, taggers: Taggers) -> "Advice":
        size = len(taggers.labels)
        biases = np.zeros((0, taggers.scorer_count, size), dtype=np.float32)
        return cls(Vocabulary(), (), np.zeros((0, size)), biases)

    def check_for(self, taggers: Taggers) -> None:
        rows, size = len(self.words) + len(self.patterns), len(taggers.labels)
        require_within(self.shares, 0, 1, rows, size)
        # The shares of the answer's own tags make 1. With none, TnT would have no path.
        require((self.shares.sum(axis=1) > 0.5).all())
        require_weights(self.biases, rows, taggers.scorer_count, size)
        all_labels = len(self.labels(taggers))
        require(all_labels == size + len(self.new_labels))
        for each in self.stand_ins:
            require(0 <= each.row < rows and 0 <= each.label < size <= each.new_label < all_labels)

    def labels(self, taggers: Taggers) -> Vocabulary:
        """All that the advised taggers can give."""
        return taggers.labels.including(self.new_labels)

    def rows_of(self, lowered: Vocabulary) -> Ints:
        """Each word's own row, or else that of the last pattern that it matches, or `UNKNOWN`."""
        rows = self.words.ids_of(lowered)
        for row, pattern in reversed(list(enumerate(self.patterns, len(self.words)))):
            matches = matcher(pattern)
            rows[[n for n in np.flatnonzero(rows == UNKNOWN).tolist() if matches(lowered[n])]] = row
        return rows


@lru_cache(maxsize=256)
def matcher(pattern: str) -> Callable[[str], bool]:
    """Whether a lower-cased word fits wildcards as in file names. ``--`` is no word for ``*-``."""
    match = re.compile(fnmatch.translate(pattern)).match
    return lambda word: match(word) is not None and any(map(str.isalnum, word))
