"""An edit is a small value that turns one revision of a corpus into the next, or back.

Each kind has a `description`, and these:

- `is_empty`: whether it changes nothing;
- `fits(corpus)`: whether the corpus has what the edit expects to replace;
- `apply(corpus)` and `inverse()`;
- `extent(corpus)`: the tokens outside which it changes nothing;
- `first_sentence(corpus)`: where to look for the change, or None if it is nowhere in particular.
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chunkstudio.base.arrays import Codes, Ints, Mask
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.label_set import LabelSet
from chunkstudio.corpus.layer import Layer
from chunkstudio.corpus.sentence_info import SentenceInfo


class Author(IntEnum):
    """Who changed labels. Projects store these numbers."""

    # By hand, by accepting a suggestion, or by labelling all occurrences.
    USER = 1
    # Pre-label or a word list.
    LABELLER = 2
    # The checking loop, from what the user had checked.
    LOOP = 3


class LayerPart(NamedTuple):
    """Some tokens' labels, some sentences' statuses and, if it changes, the label set."""

    labels: Column
    statuses: Codes
    label_set: LabelSet | None


@dataclass(frozen=True, eq=False)
class Relabelling:
    """A change within one layer."""

    description: str
    layer: str
    tokens: Ints
    sentences: Ints
    old: LayerPart
    new: LayerPart
    author: Author = Author.USER

    @property
    def is_empty(self) -> bool:
        return not (len(self.tokens) or len(self.sentences)) and self.old.label_set is None

    def first_sentence(self, corpus: Corpus) -> int | None:
        if len(self.tokens):
            return corpus.sentence_of(int(self.tokens.min()))
        return int(self.sentences.min()) if len(self.sentences) else None

    def extent(self, _: Corpus) -> range:
        return range(self.tokens.min(), self.tokens.max() + 1) if len(self.tokens) else range(0)

    def fits(self, corpus: Corpus) -> bool:
        layer = corpus.find_layer(self.layer)
        return (
            layer is not None
            and self.tokens.max(initial=-1) < corpus.token_count
            and self.sentences.max(initial=-1) < len(corpus)
            and layer.column.take(self.tokens) == self.old.labels
            and np.array_equal(layer.statuses[self.sentences], self.old.statuses)
            and self.old.label_set in (None, layer.label_set)
        )

    def apply(self, corpus: Corpus) -> Corpus:
        layer, new = corpus.layer(self.layer), self.new
        return corpus.with_layer(
            replace(
                layer,
                column=_scattered_column(layer.column, self.tokens, new.labels),
                statuses=_scattered(layer.statuses, self.sentences, new.statuses),
                label_set=layer.label_set if new.label_set is None else new.label_set,
            )
        )

    def inverse(self) -> "Relabelling":
        return replace(self, old=self.new, new=self.old)


@dataclass(frozen=True, eq=False)
class Splice:
    """The sentences `new` in place of `old`, which start at number `first`."""

    description: str
    first: int
    # Made by `passage`.
    old: Corpus
    new: Corpus

    @property
    def is_empty(self) -> bool:
        return _same_passage(self.old, self.new)

    def first_sentence(self, corpus: Corpus) -> int:
        return min(self.first, len(corpus) - 1)

    def extent(self, corpus: Corpus) -> range:
        start = int(corpus.offsets[self.first])
        return range(start, start + self.old.token_count)

    def fits(self, corpus: Corpus) -> bool:
        stop = self.first + len(self.old)
        return stop <= len(corpus) and _same_passage(self.old, passage(corpus, self.first, stop))

    def apply(self, corpus: Corpus) -> Corpus:
        tokens, sentences = self.extent(corpus), range(self.first, self.first + len(self.old))
        new, info = self.new, corpus.info
        layers = (
            replace(
                whole,
                column=_spliced_column(whole.column, tokens, part.column),
                statuses=_spliced(whole.statuses, sentences, part.statuses),
            )
            for whole, part in zip(corpus.all_layers, new.all_layers, strict=True)
        )

        def optional(whole: Ints | None, part: Ints | None) -> Ints | None:
            return None if whole is None or part is None else _spliced(whole, tokens, part)

        return replace(
            corpus,
            words=_spliced_column(corpus.words, tokens, new.words),
            offsets=offsets_from_lengths(_spliced(corpus.lengths, sentences, new.lengths)),
            info=SentenceInfo(
                _spliced(info.ids, sentences, new.info.ids),
                _spliced(info.flags, sentences, new.info.flags),
                _spliced_column(info.notes, sentences, new.info.notes),
                _spliced(info.documents, sentences, new.info.documents),
                max(info.next_id, new.info.next_id),
            ),
            all_layers=tuple(layers),
            extents=optional(corpus.extents, new.extents),
            origins=optional(corpus.origins, new.origins),
        )

    def inverse(self) -> "Splice":
        return replace(self, old=self.new, new=self.old)


class Marks(NamedTuple):
    flags: Mask
    notes: Column


@dataclass(frozen=True, eq=False)
class Marking:
    """Other flags and notes for some sentences."""

    description: str
    sentences: Ints
    old: Marks
    new: Marks

    @property
    def is_empty(self) -> bool:
        return not len(self.sentences)

    def first_sentence(self, _: Corpus) -> int:
        return int(self.sentences.min())

    def extent(self, _: Corpus) -> range:
        return range(0)

    def fits(self, corpus: Corpus) -> bool:
        return (
            self.sentences.max(initial=-1) < len(corpus)
            and np.array_equal(corpus.info.flags[self.sentences], self.old.flags)
            and corpus.info.notes.take(self.sentences) == self.old.notes
        )

    def apply(self, corpus: Corpus) -> Corpus:
        flags = _scattered(corpus.info.flags, self.sentences, self.new.flags)
        notes = _scattered_column(corpus.info.notes, self.sentences, self.new.notes)
        return replace(corpus, info=replace(corpus.info, flags=flags, notes=notes))

    def inverse(self) -> "Marking":
        return replace(self, old=self.new, new=self.old)


@dataclass(frozen=True, eq=False)
class LayerChange:
    """The whole layer `new` in place of `old`. With no `old` it adds, and with no `new` removes."""

    description: str
    place: int
    old: Layer | None
    new: Layer | None

    is_empty = False

    def first_sentence(self, _: Corpus) -> int | None:
        """Only a layer that was added by its first label has one."""
        if self.old is not None or self.new is None or self.new.labelled.sum() != 1:
            return None
        return int(self.new.labelled.argmax())

    def extent(self, corpus: Corpus) -> range:
        return range(corpus.token_count)

    def fits(self, corpus: Corpus) -> bool:
        layers, old, new = list(corpus.all_layers), self.old, self.new
        if not 0 <= self.place < len(layers) + (old is None):
            return False
        if old is not None and not _same_layer(old, layers.pop(self.place)):
            return False
        return new is None or (
            (len(new.column), len(new.statuses)) == (corpus.token_count, len(corpus))
            and all(new.name.lower() != other.name.lower() for other in layers)
        )

    def apply(self, corpus: Corpus) -> Corpus:
        layers = list(corpus.all_layers)
        layers[self.place : self.place + (self.old is not None)] = [self.new] if self.new else []
        return replace(corpus, all_layers=tuple(layers))

    def inverse(self) -> "LayerChange":
        return replace(self, old=self.new, new=self.old)


Edit = Relabelling | Splice | Marking | LayerChange


def passage(corpus: Corpus, first: int, stop: int) -> Corpus:
    """A run of sentences, without what belongs to the corpus as a whole."""
    part = corpus.select(range(first, stop))
    layers = (replace(x, column=x.column.compact(), label_set=LabelSet()) for x in part.all_layers)
    return replace(
        part,
        # Compacting would count through the whole corpus's vocabulary.
        words=Column.from_strings(part.words.strings()),
        info=replace(part.info, notes=Column.from_strings(part.info.notes.strings())),
        all_layers=tuple(layers),
        documents=(),
        source=None,
    )


def _same_passage(one: Corpus, other: Corpus) -> bool:
    return (
        one.words == other.words
        and np.array_equal(one.offsets, other.offsets)
        and np.array_equal(one.info.ids, other.info.ids)
        and np.array_equal(one.info.flags, other.info.flags)
        and one.info.notes == other.info.notes
        and one.layers == other.layers
        and all(map(_same_layer, one.all_layers, other.all_layers))
    )


def _same_layer(one: Layer, other: Layer) -> bool:
    return (
        (one.name, one.kind, one.label_set) == (other.name, other.kind, other.label_set)
        and one.column == other.column
        and np.array_equal(one.statuses, other.statuses)
    )


# These four give back the array that they were given wherever it stays the same, so that revisions
# share it and the project need not store it again.


def _scattered(whole: NDArray[Any], places: Ints, part: NDArray[Any]) -> NDArray[Any]:
    if np.array_equal(whole[places], part):
        return whole
    changed = whole.copy()
    changed[places] = part
    return changed


def _spliced(whole: NDArray[Any], stretch: range, part: NDArray[Any]) -> NDArray[Any]:
    if np.array_equal(whole[stretch.start : stretch.stop], part):
        return whole
    return np.concatenate([whole[: stretch.start], part, whole[stretch.stop :]])


def _scattered_column(whole: Column, places: Ints, part: Column) -> Column:
    vocabulary = whole.vocabulary.including(part.vocabulary)
    return Column(_scattered(whole.ids, places, part.ids_in(vocabulary)), vocabulary)


def _spliced_column(whole: Column, stretch: range, part: Column) -> Column:
    vocabulary = whole.vocabulary.including(part.vocabulary)
    return Column(_spliced(whole.ids, stretch, part.ids_in(vocabulary)), vocabulary)
