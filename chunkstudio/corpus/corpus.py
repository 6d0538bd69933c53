"""The immutable corpus that every other part of the program takes and gives."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, SupportsIndex, overload

import numpy as np

from chunkstudio.base.arrays import Integers, Ints, Longs, Mask, run_members
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus import fallback_tags, notebook
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.document import NO_DOCUMENT, NO_OFFSET, Document
from chunkstudio.corpus.label_lists import LabelLists, column_of, layer_from_lists
from chunkstudio.corpus.layer import (
    CHUNK,
    POS,
    UPOS,
    XPOS,
    Kind,
    Layer,
    Status,
    kind_of,
    layer_title,
)
from chunkstudio.corpus.selections import sentence_number, sentence_numbers
from chunkstudio.corpus.sentence_info import SentenceInfo
from chunkstudio.corpus.source import Source


class Sentence(NamedTuple):
    """A sentence's words and the layers ``pos`` and ``chunk``, as strings. One it lacks is None."""

    words: Sequence[str]
    pos: Sequence[str] | None = None
    chunks: Sequence[str] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Sentences of words, with any number of named layers of labels.

    Tokens are numbered through the whole corpus: sentence ``s`` holds those from ``offsets[s]``
    up to ``offsets[s + 1]``, and is never empty. Span labels may be ill-formed, since noise and
    annotators make them so. Corpora are equal when their `Sentence`s are, whatever else they hold.
    """

    words: Column
    offsets: Ints
    info: SentenceInfo
    all_layers: tuple[Layer, ...] = ()
    name: str = "corpus"
    # After a selection, some may have no sentence.
    documents: tuple[Document, ...] = ()
    # (tokens, 2): where each token starts and stops in its document's text, in characters. A word
    # that was typed in covers none. None when no document has a text.
    extents: Ints | None = None
    source: Source | None = None
    # For each token, its number in `source`, or NEW_TOKEN. None when there is no source.
    origins: Ints | None = None

    @classmethod
    def of(cls, words: Column, offsets: Ints, layers: Iterable[Layer] = ()) -> "Corpus":
        return cls(words, offsets, SentenceInfo.plain(len(offsets) - 1), tuple(layers))

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence], name: str = "corpus") -> "Corpus":
        """Build a corpus from ``(words, pos, chunks)`` triples."""
        triples = [Sentence(*sentence) for sentence in sentences]
        if any(isinstance(layer, str) for sentence in triples for layer in sentence):
            raise ChunkStudioError("A sentence's words and labels must be lists, not strings.")
        lengths = [len(sentence.words) for sentence in triples]
        if 0 in lengths:
            raise ChunkStudioError(f"Sentence {lengths.index(0) + 1} has no words.")
        words = Column.from_strings([word for sentence in triples for word in sentence.words])
        corpus = cls.of(words, offsets_from_lengths(np.array(lengths, dtype=np.int32)))
        given = {POS: [each.pos for each in triples], CHUNK: [each.chunks for each in triples]}
        for layer, rows in given.items():
            if any(row is not None for row in rows):
                corpus = corpus.with_column(layer, column_of(rows, lengths, layer))
        return corpus.renamed(name)

    @classmethod
    def concatenate(cls, corpora: Sequence["Corpus"], name: str = "corpus") -> "Corpus":
        """One corpus after another, with the layers that all of them have."""
        infos: list[SentenceInfo] = []
        documents: list[Document] = []
        for corpus in corpora:
            places = corpus.info.documents
            shifted = np.where(places == NO_DOCUMENT, places, places + len(documents))
            infos.append(replace(corpus.info, documents=shifted))
            documents += corpus.documents
        has_text = any(corpus.extents is not None for corpus in corpora)
        return cls(
            words=Column.concatenate([corpus.words for corpus in corpora]),
            offsets=offsets_from_lengths(np.concatenate([corpus.lengths for corpus in corpora])),
            info=SentenceInfo.concatenate(infos).with_distinct_ids(),
            all_layers=_common_layers(corpora),
            name=name,
            documents=tuple(documents),
            extents=np.concatenate(list(map(_extents, corpora))) if has_text else None,
        )

    def __len__(self) -> int:
        """The number of sentences."""
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, sentence: SupportsIndex) -> Sentence: ...
    @overload
    def __getitem__(self, sentence: slice | Iterable[int]) -> "Corpus": ...
    def __getitem__(self, sentence: SupportsIndex | slice | Iterable[int]) -> "Sentence | Corpus":
        """One sentence, or a corpus of those in a slice, a list or a mask."""
        if isinstance(sentence, slice) or np.iterable(sentence):
            return self.select(sentence)
        start, stop = self.bounds(sentence_number(sentence, len(self)))
        return Sentence(
            self.words.strings(start, stop),
            None if self.pos is None else self.pos.strings(start, stop),
            None if self.chunks is None else self.chunks.strings(start, stop),
        )

    def __iter__(self) -> Iterator[Sentence]:
        return (self[sentence] for sentence in range(len(self)))

    def __add__(self, other: "Corpus") -> "Corpus":
        is_corpus = isinstance(other, Corpus)
        return Corpus.concatenate([self, other], self.name) if is_corpus else NotImplemented

    def __radd__(self, other: object) -> "Corpus":
        """`sum` starts from 0."""
        return self if other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return (
            self.fingerprint == other.fingerprint if isinstance(other, Corpus) else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {len(self):,} sentences, {self.token_count:,} tokens>"

    def _repr_html_(self) -> str:
        def shown(number: int) -> str:
            bounds = self.bounds(number)
            rows = [
                (x, x.column.strings(*bounds) if x.statuses[number] != Status.UNLABELLED else None)
                for x in self.all_layers
            ]
            return notebook.sentence_html(self.words.strings(*bounds), rows)

        first = range(len(self))[: notebook.SENTENCES]
        heading = f"{self.name}: {len(self):,} sentences, {self.token_count:,} tokens"
        return notebook.corpus_html(heading, list(map(shown, first)), len(self) - len(first))

    @property
    def token_count(self) -> int:
        return len(self.words)

    @property
    def lengths(self) -> Ints:
        """The number of tokens in each sentence."""
        return np.diff(self.offsets)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the `Sentence`s alone, which an edit changes and its undoing restores."""
        digest = hashlib.sha256(self.offsets.astype("<i4").tobytes())
        for column in (self.words, self.pos, self.chunks):
            digest.update(b"-" if column is None else column.hashes().data)
        return digest.hexdigest()[:16]

    def bounds(self, sentence: int) -> tuple[int, int]:
        """The sentence's first token, and the token after its last."""
        return int(self.offsets[sentence]), int(self.offsets[sentence + 1])

    def sentence_of(self, token: int) -> int:
        return int(self.offsets.searchsorted(np.int32(token), side="right")) - 1

    def sentences_of(self, tokens: Integers) -> Longs:
        return self.offsets.searchsorted(tokens, side="right") - 1

    def sentence_numbers(self) -> Ints:
        """For each token, the number of its sentence."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def sentences_with(self, tokens: Mask) -> Ints:
        """The numbers of the sentences that have a marked token."""
        marked = np.logical_or.reduceat(tokens, self.offsets[:-1])
        return np.flatnonzero(marked).astype(np.int32)

    def document_of(self, sentence: int) -> Document | None:
        place = int(self.info.documents[sentence])
        return None if place == NO_DOCUMENT else self.documents[place]

    @property
    def layers(self) -> list[str]:
        """The names of the layers, in order."""
        return [layer.name for layer in self.all_layers]

    def find_layer(self, name: str) -> Layer | None:
        """The layer with this name, in any letter case, or else with this alias."""
        wanted = name.lower()
        named = (layer for layer in self.all_layers if layer.name.lower() == wanted)
        aliased = (layer for layer in self.all_layers if wanted and layer.alias == wanted)
        return next(named, None) or next(aliased, None)

    def layer(self, name: str) -> Layer:
        """The layer, or an error for the user if the corpus lacks it.

        Unlike `find_layer`, it gives ``pos`` as that name shows it. See `fallback_tags`.
        """
        if (layer := self._pos_layer if name.lower() == POS else self.find_layer(name)) is None:
            others = f" Choose from {', '.join(self.layers)}." if self.all_layers else ""
            raise ChunkStudioError(f"{self.name} has no {layer_title(name)} layer.{others}")
        return layer

    def layers_of(self, kind: Kind) -> list[Layer]:
        return [layer for layer in self.all_layers if layer.kind is kind]

    @property
    def main_layer(self) -> Layer | None:
        """What to work on until the user says: spans before tags, and an alias before the rest."""
        spans = self.find_layer(CHUNK) or next(iter(self.layers_of(Kind.SPANS)), None)
        return spans or self.find_layer(POS) or next(iter(self.all_layers), None)

    def column(self, name: str) -> Column:
        """The labels of a layer."""
        return self.layer(name).column

    @cached_property
    def _pos_layer(self) -> Layer | None:
        layer, upos = self.find_layer(POS), self.find_layer(UPOS)
        if layer is None or layer.name != XPOS or upos is None:
            return layer
        return fallback_tags.filled(layer, upos)

    @cached_property
    def pos(self) -> Column | None:
        """The layer ``pos``."""
        return None if self._pos_layer is None else self._pos_layer.column

    @cached_property
    def chunks(self) -> Column | None:
        """The layer ``chunk``."""
        layer = self.find_layer(CHUNK)
        return None if layer is None else layer.column

    def labels(self, layer: str) -> list[list[str]]:
        """A list of labels for each sentence. An unlabelled one has ``O``, or ``_`` for tags."""
        strings = self.column(layer).strings()
        return [strings[start:stop] for start, stop in pairwise(self.offsets.tolist())]

    def status(self, layer: str) -> list[str]:
        """For each sentence: ``unlabelled``, ``predicted``, ``given`` or ``checked``."""
        words = [status.word for status in Status]
        return [words[status] for status in self.layer(layer).statuses.tolist()]

    def with_labels(
        self,
        layer: str,
        labels: LabelLists,
        *,
        kind: str | None = None,
        status: str | Sequence[str] | None = None,
    ) -> "Corpus":
        """A new corpus with the layer added or replaced. A sentence given None is unlabelled."""
        old = self.find_layer(layer) and self.layer(layer)
        return self._replacing(
            old, layer_from_lists(layer, old, labels, self.offsets, kind, status)
        )

    def with_layer(self, layer: Layer) -> "Corpus":
        """The corpus with this layer in place of the one of its name, or else after the others."""
        by_name = {each.name: each for each in self.all_layers} | {layer.name: layer}
        return replace(self, all_layers=tuple(by_name.values()))

    def with_column(
        self, name: str, column: Column, kind: Kind | None = None, status: Status | None = None
    ) -> "Corpus":
        """The corpus with these labels in a layer, which keeps its statuses unless given one.

        A new layer is of the `kind`, or else of that which its name and labels show.
        """
        old = self.find_layer(name) and self.layer(name)
        statuses = (Status.GIVEN if status is None else status).for_each(len(self))
        if old is None:
            kind = kind or kind_of(name, column.vocabulary)
            return self.with_layer(Layer.of(name, kind, column, statuses))
        if kind not in (None, old.kind):
            raise ChunkStudioError(
                f"The {layer_title(old.name)} layer of {self.name} holds {old.kind}, not {kind}."
            )
        new = old.with_column(column)
        return self._replacing(old, new if status is None else replace(new, statuses=statuses))

    def _replacing(self, old: Layer | None, new: Layer) -> "Corpus":
        if old is not None and old not in self.all_layers:
            xpos, upos = self.layer(old.name), self.layer(UPOS)
            new = fallback_tags.unfilled(new, xpos, upos, self.offsets[:-1])
        return self.with_layer(new)

    def without_layer(self, name: str) -> "Corpus":
        """The corpus with no layer that has this name or alias."""
        if (gone := self.find_layer(name)) is None:
            return self
        kept = (replace(each, alias="") if each.alias == name else each for each in self.all_layers)
        return replace(self, all_layers=tuple(x for x in kept if x.name != gone.name))

    def renamed(self, name: str) -> "Corpus":
        return replace(self, name=name)

    def select(self, sentences: Integers | Iterable[int] | slice) -> "Corpus":
        """A corpus of these sentences, in the order given, or of those that a mask marks."""
        chosen = sentence_numbers(sentences, len(self))
        offsets = offsets_from_lengths(self.lengths[chosen])
        return self.take_tokens(self.tokens_of(chosen), offsets, chosen)

    def tokens_of(self, sentences: Integers) -> Longs:
        """The numbers of these sentences' tokens, one sentence after another."""
        return run_members(self.offsets[:-1][sentences], self.lengths[sentences])

    def batches(self, sentences: Integers, tokens: int) -> list[Integers]:
        """The sentences in runs of about so many tokens. There is one run even if it is empty."""
        lengths = self.lengths[sentences]
        numbers = (np.cumsum(lengths) - lengths) // tokens
        return np.split(sentences, np.flatnonzero(np.diff(numbers)) + 1)

    def labelled(self, layer: str) -> "Corpus":
        """The corpus without the sentences that are unlabelled in a layer."""
        labelled = self.layer(layer).labelled
        return self if labelled.all() else self.select(np.flatnonzero(labelled))

    def labelled_tokens(self, layer: str) -> Mask:
        """Which tokens are in a sentence that is labelled in a layer."""
        return np.repeat(self.layer(layer).labelled, self.lengths)

    def keep_tokens(self, kept: Mask) -> "Corpus":
        """The corpus without the other tokens, or the sentences that this empties."""
        kept_before = offsets_from_lengths(kept.astype(np.int32))
        return self.take_tokens(np.flatnonzero(kept), np.unique(kept_before[self.offsets]))

    def cut_at(self, offsets: Ints) -> "Corpus":
        """The same tokens and labels, in other sentences."""
        return self.take_tokens(np.arange(self.token_count), offsets)

    def take_tokens(
        self, tokens: Integers, offsets: Ints, sentences: Integers | slice | None = None
    ) -> "Corpus":
        """A corpus of these tokens, cut at `offsets`.

        Each new sentence has the statuses, id, flag, note and document of one of `sentences`, or
        by default of the sentence that its first token was in.
        """
        if sentences is None:
            sentences = self.sentences_of(tokens[offsets[:-1]])
        return replace(
            self,
            words=self.words.take(tokens),
            offsets=offsets,
            info=self.info.take(sentences).with_distinct_ids(),
            all_layers=tuple(layer.take(tokens, sentences) for layer in self.all_layers),
            extents=None if self.extents is None else self.extents.take(tokens, axis=0),
            origins=None if self.origins is None else self.origins[tokens],
        )


# So that random.sample takes one.
Sequence.register(Corpus)


def offsets_from_lengths(lengths: Integers) -> Ints:
    offsets = np.zeros(len(lengths) + 1, dtype=np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def _extents(corpus: Corpus) -> Ints:
    if corpus.extents is None:
        return np.full((corpus.token_count, 2), NO_OFFSET, dtype=np.int32)
    return corpus.extents


def _common_layers(corpora: Sequence[Corpus]) -> tuple[Layer, ...]:
    """Layers pair off by name and by alias. One that pairs off alike by both is taken once."""
    common: dict[tuple[str, ...], Layer] = {}
    names = (name for layer in corpora[0].all_layers for name in (layer.name, layer.alias))
    for name in dict.fromkeys(names):
        parts = list(filter(None, (corpus.find_layer(name) for corpus in corpora)))
        if len(parts) < len(corpora) or len({part.kind for part in parts}) > 1:
            continue
        pairing = tuple(part.name for part in parts)
        if pairing in common:
            common[pairing] = replace(common[pairing], alias=name)
            continue
        parts = [corpus.layer(name) for corpus in corpora]
        common[pairing] = replace(Layer.concatenate(parts), name=name, alias="")
    return tuple(common.values())
