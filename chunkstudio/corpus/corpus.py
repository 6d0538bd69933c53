"""The immutable corpus that every other part of the program takes and gives."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from chunkstudio.base.arrays import Integers, Ints, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.source import Source

Layer = Literal["chunk", "pos"]
LAYER_TITLES: dict[Layer, str] = {"chunk": "chunk", "pos": "POS"}


class Sentence(NamedTuple):
    """One sentence as strings. An absent layer is None."""

    words: Sequence[str]
    pos: Sequence[str] | None = None
    chunks: Sequence[str] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Sentences of words, with POS tags and IOB2 chunk labels where it has them.

    Tokens are numbered through the whole corpus: sentence ``s`` holds those from ``offsets[s]``
    up to ``offsets[s + 1]``, and is never empty. Chunk labels may be ill-formed, since noise and
    annotators make them so. Corpora are equal when their sentences are, whatever their names.
    """

    words: Column
    offsets: Ints
    pos: Column | None = None
    chunks: Column | None = None
    name: str = "corpus"
    source: Source | None = None
    # For each token, its number in `source`, or NEW_TOKEN. None when there is no source.
    origins: Ints | None = None

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence], name: str = "corpus") -> "Corpus":
        """Build a corpus from ``(words, pos, chunks)`` triples."""
        triples = [Sentence(*sentence) for sentence in sentences]
        if any(isinstance(layer, str) for sentence in triples for layer in sentence):
            raise ChunkStudioError("A sentence's words and labels must be lists, not strings.")
        lengths = [len(sentence.words) for sentence in triples]
        if 0 in lengths:
            raise ChunkStudioError(f"Sentence {lengths.index(0) + 1} has no words.")
        return cls(
            words=Column.from_strings([word for sentence in triples for word in sentence.words]),
            offsets=offsets_from_lengths(np.array(lengths, dtype=np.int32)),
            pos=_label_column([sentence.pos for sentence in triples], lengths, "pos"),
            chunks=_label_column([sentence.chunks for sentence in triples], lengths, "chunk"),
            name=name,
        )

    @classmethod
    def concatenate(cls, corpora: Sequence["Corpus"], name: str = "corpus") -> "Corpus":
        """One corpus after another, with the layers that all of them have."""

        def joined(columns: list[Column | None]) -> Column | None:
            present = [column for column in columns if column is not None]
            return Column.concatenate(present) if len(present) == len(columns) else None

        return cls(
            words=Column.concatenate([corpus.words for corpus in corpora]),
            offsets=offsets_from_lengths(np.concatenate([corpus.lengths for corpus in corpora])),
            pos=joined([corpus.pos for corpus in corpora]),
            chunks=joined([corpus.chunks for corpus in corpora]),
            name=name,
        )

    def __len__(self) -> int:
        """The number of sentences."""
        return len(self.offsets) - 1

    def __getitem__(self, sentence: int) -> Sentence:
        start, stop = self.bounds(range(len(self))[sentence])
        return Sentence(
            self.words.strings(start, stop),
            None if self.pos is None else self.pos.strings(start, stop),
            None if self.chunks is None else self.chunks.strings(start, stop),
        )

    def __iter__(self) -> Iterator[Sentence]:
        return (self[sentence] for sentence in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return (
            self.fingerprint == other.fingerprint if isinstance(other, Corpus) else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {len(self):,} sentences, {self.token_count:,} tokens>"

    @property
    def token_count(self) -> int:
        return len(self.words)

    @property
    def lengths(self) -> Ints:
        """The number of tokens in each sentence."""
        return np.diff(self.offsets)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the sentences alone, which an edit changes and its undoing restores."""
        digest = hashlib.sha256(self.offsets.astype("<i4").tobytes())
        for column in (self.words, self.pos, self.chunks):
            digest.update(b"-" if column is None else column.vocabulary.hashes[column.ids].data)
        return digest.hexdigest()[:16]

    def bounds(self, sentence: int) -> tuple[int, int]:
        """The sentence's first token, and the token after its last."""
        return int(self.offsets[sentence]), int(self.offsets[sentence + 1])

    def sentence_of(self, token: int) -> int:
        return int(self.offsets.searchsorted(np.int32(token), side="right")) - 1

    def sentence_numbers(self) -> Ints:
        """For each token, the number of its sentence."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def sentences_with(self, tokens: Mask) -> Ints:
        """The numbers of the sentences that have a marked token."""
        marked = np.logical_or.reduceat(tokens, self.offsets[:-1])
        return np.flatnonzero(marked).astype(np.int32)

    def layer(self, layer: Layer) -> Column | None:
        return self.chunks if layer == "chunk" else self.pos

    def labels(self, layer: Layer) -> Column:
        """The layer, or an error for the user if the corpus lacks it."""
        column = self.layer(layer)
        if column is None:
            raise ChunkStudioError(f"{self.name} has no {LAYER_TITLES[layer]} layer.")
        return column

    def with_layer(self, layer: Layer, labels: Column | None) -> "Corpus":
        return replace(self, chunks=labels) if layer == "chunk" else replace(self, pos=labels)

    def renamed(self, name: str) -> "Corpus":
        return replace(self, name=name)

    def select(self, sentences: Integers | Sequence[int]) -> "Corpus":
        """A corpus of these sentences, in the order given."""
        chosen = np.asarray(sentences, dtype=np.intp)
        lengths = self.lengths[chosen]
        offsets = offsets_from_lengths(lengths)
        shifts = np.repeat(self.offsets[:-1][chosen] - offsets[:-1], lengths)
        return self.take_tokens(np.arange(offsets[-1]) + shifts, offsets)

    def keep_tokens(self, kept: Mask) -> "Corpus":
        """The corpus without the other tokens, or the sentences that this empties."""
        kept_before = offsets_from_lengths(kept.astype(np.int32))
        return self.take_tokens(np.flatnonzero(kept), np.unique(kept_before[self.offsets]))

    def take_tokens(self, tokens: Integers, offsets: Ints) -> "Corpus":
        """A corpus of these tokens, cut into sentences at `offsets`."""
        return replace(
            self,
            words=self.words.take(tokens),
            offsets=offsets,
            pos=None if self.pos is None else self.pos.take(tokens),
            chunks=None if self.chunks is None else self.chunks.take(tokens),
            origins=None if self.origins is None else self.origins[tokens],
        )


def offsets_from_lengths(lengths: Integers) -> Ints:
    offsets = np.zeros(len(lengths) + 1, dtype=np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def _label_column(
    rows: list[Sequence[str] | None], lengths: list[int], layer: Layer
) -> Column | None:
    if all(row is None for row in rows):
        return None
    labels: list[str] = []
    for number, (row, length) in enumerate(zip(rows, lengths, strict=True), start=1):
        if row is None or len(row) != length:
            found = f"{len(row or ())} {LAYER_TITLES[layer]} labels"
            raise ChunkStudioError(f"Sentence {number} has {length} words and {found}.")
        labels.extend(row)
    return Column.from_strings(labels)
