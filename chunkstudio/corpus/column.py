"""One string for each token, stored as integers."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from chunkstudio.base.arrays import Integers, Ints, Longs, Mask

UNKNOWN = -1
# Counting makes a copy at twice the width, which a large column should not need all at once.
_COUNTED_AT_ONCE = 1 << 17


class Vocabulary(tuple[str, ...]):
    """Distinct strings, numbered from 0. Revisions of a column share one, and its look-up table."""

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {string: number for number, string in enumerate(self)}

    @cached_property
    def hashes(self) -> Longs:
        """A 64-bit hash of each string, the same in every process."""
        encoded = (string.encode(errors="surrogatepass") for string in self)
        digests = (hashlib.blake2b(each, digest_size=8).digest() for each in encoded)
        return np.frombuffer(b"".join(digests), dtype="<i8")

    def __contains__(self, string: object) -> bool:
        return string in self._ids

    def id_of(self, string: str) -> int:
        """The string's number, or `UNKNOWN`."""
        return self._ids.get(string, UNKNOWN)

    def ids_of(self, strings: Iterable[str]) -> Ints:
        """Each string's number, or `UNKNOWN`."""
        return np.fromiter(map(self._ids.get, strings, repeat(UNKNOWN)), dtype=np.int32)

    def including(self, strings: Iterable[str]) -> "Vocabulary":
        """This vocabulary with any new strings at its end, so that old numbers stay valid."""
        new = [string for string in dict.fromkeys(strings) if string not in self._ids]
        if not new:
            return self
        longer = Vocabulary((*self, *new))
        # Copying the look-up table is many times quicker than building it again.
        longer._ids = self._ids | {string: len(self) + n for n, string in enumerate(new)}
        return longer


@dataclass(frozen=True, eq=False)
class Column:
    """The words of a corpus, or one layer of labels. Never write to `ids`: revisions share it.

    After an edit or a selection the vocabulary may hold strings that no token uses, in any order.
    Whatever must depend on content alone, such as a model, starts from `compact()`.
    """

    ids: Ints
    vocabulary: Vocabulary

    @classmethod
    def from_strings(cls, strings: Sequence[str]) -> "Column":
        numbers: dict[str, int] = {}
        ids = [numbers.setdefault(string, len(numbers)) for string in strings]
        vocabulary = Vocabulary(numbers)
        vocabulary._ids = numbers
        return cls(np.array(ids, dtype=np.int32), vocabulary)

    @classmethod
    def concatenate(cls, columns: Sequence["Column"]) -> "Column":
        vocabulary = Vocabulary().including(s for column in columns for s in column.vocabulary)
        return cls(np.concatenate([column.ids_in(vocabulary) for column in columns]), vocabulary)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, token: int) -> str:
        return self.vocabulary[int(self.ids[token])]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Column):
            return NotImplemented
        return len(self) == len(other) and bool(self.matches(other).all())

    __hash__ = None  # type: ignore[assignment]

    def strings(self, start: int = 0, stop: int | None = None) -> list[str]:
        vocabulary = self.vocabulary
        return [vocabulary[number] for number in self.ids[start:stop].tolist()]

    def counts(self) -> Longs:
        """How many tokens have each string of the vocabulary."""
        counts = np.zeros(len(self.vocabulary), dtype=np.int64)
        for start in range(0, len(self), _COUNTED_AT_ONCE):
            counts += np.bincount(self.ids[start : start + _COUNTED_AT_ONCE], minlength=len(counts))
        return counts

    def tally(self) -> Counter[str]:
        """How many tokens have each string that is in use, in the order of the vocabulary."""
        counted = zip(self.vocabulary, self.counts().tolist(), strict=True)
        return Counter({string: count for string, count in counted if count})

    def hashes(self) -> Longs:
        """A hash of each token's string, whatever the vocabulary."""
        return self.vocabulary.hashes[self.ids]

    def ids_in(self, vocabulary: Vocabulary) -> Ints:
        """Each token's number in another vocabulary, or `UNKNOWN`."""
        if vocabulary is self.vocabulary:
            return self.ids
        return vocabulary.ids_of(self.vocabulary).take(self.ids)

    def matches(self, other: "Column") -> Mask:
        """Which tokens have the same string in a column of the same length."""
        return np.asarray(self.ids == other.ids_in(self.vocabulary))

    def where(self, test: Callable[[str], object]) -> Mask:
        """Which tokens pass a test, run once for each distinct string."""
        passes = np.array([bool(test(string)) for string in self.vocabulary], dtype=bool)
        return passes.take(self.ids)

    def map(self, change: Callable[[str], str]) -> "Column":
        """The column with a function applied, once for each distinct string."""
        return Column.from_strings([change(string) for string in self.vocabulary]).take(self.ids)

    def take(self, tokens: Integers | Mask | slice) -> "Column":
        return Column(self.ids[tokens], self.vocabulary)

    def compact(self) -> "Column":
        """The same strings, over a sorted vocabulary of just those in use."""
        string_of = self.vocabulary.__getitem__
        used = sorted(np.flatnonzero(self.counts()).tolist(), key=string_of)
        new_ids = np.empty(len(self.vocabulary), dtype=np.int32)
        new_ids[used] = np.arange(len(used))
        return Column(new_ids.take(self.ids), Vocabulary(map(string_of, used)))

    def with_strings(self, tokens: Integers | Mask, strings: Sequence[str]) -> "Column":
        """A copy in which the tokens have these strings, or all have the only one given."""
        vocabulary = self.vocabulary.including(strings)
        ids = self.ids.copy()
        ids[tokens] = vocabulary.ids_of(strings)
        return Column(ids, vocabulary)

    def overlaid(self, other: "Column", tokens: Integers | Mask) -> "Column":
        """A copy in which the tokens have their strings in a column of the same length."""
        part = other.take(tokens).compact()
        vocabulary = self.vocabulary.including(part.vocabulary)
        ids = self.ids.copy()
        ids[tokens] = part.ids_in(vocabulary)
        return Column(ids, vocabulary)
