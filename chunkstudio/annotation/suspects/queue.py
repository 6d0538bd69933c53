"""A review's suggestions, kept in step with a corpus that is being edited."""

import zlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, IntEnum
from typing import Any

import numpy as np

from chunkstudio.annotation.suspects.finding import Review
from chunkstudio.annotation.suspects.rejections import without_rejected
from chunkstudio.annotation.suspects.suggestions import Suggestion
from chunkstudio.base.arrays import Integers, Ints, Longs, Mask, run_members
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import is_inside


class Decision(IntEnum):
    """What has become of a suggestion."""

    OPEN = 0
    ACCEPTED = 1
    REJECTED = 2
    # Its words or labels were changed in some other way, so it no longer applies.
    EDITED = 3


class Grouping(Enum):
    """Which suggestions go together."""

    # One change to one phrase.
    PHRASE = "phrase"
    # One change to any words.
    CHANGE = "change"

    def key(self, suggestion: Suggestion) -> Hashable:
        return suggestion.likeness if self is Grouping.PHRASE else suggestion.change


class ReviewQueue:
    """Whether a suggestion is accepted is read off the corpus, so an undo opens it again."""

    def __init__(self, review: Review, rejections: Iterable[Mapping[str, Any]] = ()) -> None:
        kept = without_rejected(review.corpus, review.suggestions, rejections)
        self.as_found = replace(review, suggestions=kept)
        self.corpus = review.corpus
        layer = self.corpus.layer(review.layer)
        # Its name as it now is, and never an alias, which another layer may come to answer to.
        self.layer, self._kind = layer.name, layer.kind
        self.decisions = np.zeros(len(kept), dtype=np.int8)
        self._starts = np.array([each.start for each in kept], dtype=np.int32)
        # Undoing a deletion must bring back the places that the deletion lost.
        self._starts_by_words = {_checksum(self.corpus.words): self._starts}

        # The tokens of all suggestions, one after another.
        self._lengths = np.array([len(each.words) for each in kept], dtype=np.int32)
        self._offsets = offsets_from_lengths(self._lengths)
        self._words = self.corpus.words.take(self._tokens())
        self._given = self.corpus.column(review.layer).take(self._tokens())
        self._suggested = Column.from_strings([label for each in kept for label in each.suggested])

        self._groups: dict[Grouping, dict[Hashable, list[int]]] = {}
        for grouping in Grouping:
            groups = self._groups[grouping] = {}
            for place, suggestion in enumerate(kept):
                groups.setdefault(grouping.key(suggestion), []).append(place)
        self.scores = np.array([each.score for each in kept])

    def __len__(self) -> int:
        return len(self.as_found.suggestions)

    def __getitem__(self, place: int) -> Suggestion:
        """The suggestion, where it now is."""
        start = min(int(self._starts[place]), self.corpus.token_count - 1)
        return replace(self.as_found.suggestions[place], start=start, layer=self.layer)

    @property
    def has_layer(self) -> bool:
        """False while the reviewed layer is removed."""
        return any((x.name, x.kind) == (self.layer, self._kind) for x in self.corpus.all_layers)

    def groups(self, grouping: Grouping) -> Mapping[Hashable, list[int]]:
        """The places of each group, the most suspect first."""
        return self._groups[grouping]

    def ranked_groups(self, grouping: Grouping) -> list[list[int]]:
        """Those that are expected to hold the most errors come first."""
        return sorted(self._groups[grouping].values(), key=lambda x: -self.scores[x].sum())

    def sentences(self, places: Integers) -> Longs:
        last_token = self.corpus.token_count - 1
        return self.corpus.sentences_of(np.minimum(self._starts[places], last_token))

    def decision(self, place: int) -> Decision:
        return Decision(self.decisions[place])

    def count(self, decision: Decision) -> int:
        return int(np.count_nonzero(self.decisions == decision))

    def next_open(self, after: int = -1) -> int | None:
        """The next open suggestion. Past the last come those that were skipped."""
        places = np.flatnonzero(self.decisions == Decision.OPEN)
        if not len(places):
            return None
        return int(places[np.searchsorted(places, after, side="right") % len(places)])

    def follow(self, corpus: Corpus, rejected: Sequence[int] = ()) -> None:
        """Move on to the next revision of the corpus, with these places rejected."""
        if corpus.words is not self.corpus.words:
            shifted = _shifted(self._starts, self.corpus.words, corpus.words)
            self._starts = self._starts_by_words.setdefault(_checksum(corpus.words), shifted)
        self.corpus, self.layer = corpus, _renamed(self.layer, self.corpus.layers, corpus.layers)
        self._read_decisions(np.isin(np.arange(len(self)), rejected))

    def _tokens(self) -> Longs:
        return run_members(self._starts, self._lengths)

    def _read_decisions(self, rejected: Mask) -> None:
        corpus, kind = self.corpus, self._kind
        self.decisions = np.full(len(self), Decision.EDITED, dtype=np.int8)
        if not self.has_layer or not len(self) or not len(corpus):
            return
        layer = corpus.layer(self.layer)
        labels = layer.column

        def throughout(holds: Mask) -> Mask:
            return np.logical_and.reduceat(holds, self._offsets[:-1])

        last_token, stops = corpus.token_count - 1, self._starts + self._lengths
        tokens = np.minimum(self._tokens(), last_token)
        after = np.minimum(np.searchsorted(corpus.offsets, self._starts, side="right"), len(corpus))
        sentence_stops = corpus.offsets[after]
        following = labels.take(np.minimum(stops, last_token))
        runs_on = (stops < sentence_stops) & following.where(is_inside) & (kind is Kind.SPANS)
        same_words = throughout(corpus.words.take(tokens).matches(self._words))
        whole = same_words & (stops <= sentence_stops) & ~runs_on & layer.labelled[after - 1]
        untouched = whole & throughout(labels.take(tokens).matches(self._given))
        accepted = whole & throughout(labels.take(tokens).matches(self._suggested))
        self.decisions[accepted] = Decision.ACCEPTED
        self.decisions[untouched] = np.where(rejected[untouched], Decision.REJECTED, Decision.OPEN)


def _renamed(name: str, before: list[str], after: list[str]) -> str:
    """A layer keeps its place when it is renamed."""
    if name in after or name not in before or len(before) != len(after):
        return name
    new = after[before.index(name)]
    return name if new in before else new


def _checksum(words: Column) -> tuple[int, int]:
    return len(words), zlib.crc32(words.hashes().data)


def _shifted(starts: Ints, old: Column, new: Column) -> Ints:
    """Token numbers after an edit: those in the unchanged end of the text move with that end."""
    old_ids, new_ids = old.ids_in(new.vocabulary), new.ids
    shorter = min(len(old), len(new))
    same_start = _agreeing(old_ids[:shorter], new_ids[:shorter])
    rest = shorter - same_start
    same_end = _agreeing(old_ids[::-1][:rest], new_ids[::-1][:rest])
    return np.where(starts >= len(old) - same_end, starts + len(new) - len(old), starts)


def _agreeing(first: Ints, second: Ints) -> int:
    """For how many places from their start two arrays are equal."""
    return int(np.append(first != second, True).argmax())
