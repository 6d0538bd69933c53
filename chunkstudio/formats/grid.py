"""What every reader makes of a file: rows gathered into columns, checked against the limits."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, repeat
from operator import itemgetter

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_LABELS, MAX_SENTENCE_TOKENS
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.document import Document
from chunkstudio.formats.layer_columns import ColumnPlan, LayerColumn
from chunkstudio.formats.options import WORD

# A line's number and a token's cells. A row with no cells ends a sentence.
NumberedCells = tuple[int, Sequence[str]]

# A reader's cell for each token of a sentence that the file says is not labelled.
UNLABELLED = "\0unlabelled"

_BATCH_ROWS = 500


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's tokens and labels as it spells them."""

    plan: ColumnPlan
    words: Column
    labels: Mapping[LayerColumn, Column]
    offsets: Ints
    # For each token, the number of its line.
    lines: Ints
    # Why columns that were planned as layers cannot be.
    faults: Mapping[LayerColumn, InputError] = field(default_factory=dict)
    # Each document with its first token, in order. One with no id gets the file's name or a number.
    documents: Sequence[tuple[int, Document]] = ()
    extents: Ints | None = None
    # The rest go into the corpus's `Source`. Of the columns, those that are no layer are extras.
    options: Mapping[str, str] = field(default_factory=dict)
    column_titles: Mapping[int, str] = field(default_factory=dict)
    extras: tuple[str, ...] = ()

    def refuse(self, column: Column, is_wrong: Callable[[str], object], complaint: str) -> None:
        """Raise an error at the first of a column's strings that is wrong."""
        if any(map(is_wrong, column.vocabulary)) and (wrong := column.where(is_wrong)).any():
            token = int(wrong.argmax())
            raise InputError(f"{quoted(column[token])} {complaint}", line=int(self.lines[token]))

    def checked(self, is_wrong: Callable[[str], object], complaint: str) -> "Grid":
        """The grid, once its words and labels pass a test. A guessed layer that fails is left."""
        self.refuse(self.words, is_wrong, complaint)
        faults = {}
        for layer, labels in self.labels.items():
            try:
                self.refuse(labels, is_wrong, complaint)
            except InputError as fault:
                faults[layer] = fault
        return self.with_faults(faults)

    def with_faults(self, faults: Mapping[LayerColumn, InputError]) -> "Grid":
        for layer, fault in faults.items():
            if layer.is_required:
                raise fault
        labels = {layer: column for layer, column in self.labels.items() if layer not in faults}
        return replace(self, labels=labels, faults={**self.faults, **faults})

    def with_documents_at(self, marks: Sequence[tuple[int, Document]]) -> "Grid":
        """The grid with documents that start at these lines."""
        starts = self.lines.searchsorted(np.array([line for line, _ in marks], dtype=np.int32))
        documents = zip(starts.tolist(), (document for _, document in marks), strict=True)
        return replace(self, documents=list(documents))


def collect(rows: Iterable[NumberedCells], plan: ColumnPlan) -> Grid:
    """Gather the words and each layer's cells. Strings are interned at once, to save memory."""
    words = _ColumnBuilder(plan.roles[WORD])
    builders = {layer: _ColumnBuilder(layer.place) for layer in plan.layers}
    faults: dict[LayerColumn, InputError] = {}
    lines, offsets = array("i"), array("i", [0])
    batch: list[Sequence[str]] = []

    def flush() -> None:
        if len(lines) - offsets[-1] > MAX_SENTENCE_TOKENS:
            raise sentence_too_long(lines[offsets[-1]])
        words.extend(batch)
        for layer, builder in list(builders.items()):
            builder.extend(batch)
            if (token := builder.first_over(MAX_LABELS)) is not None:
                faults[layer] = _too_many_labels(layer, lines[token])
                del builders[layer]
                if layer.is_required:
                    raise faults[layer]
        batch.clear()

    for line, cells in rows:
        if cells:
            batch.append(cells)
            lines.append(line)
            if len(batch) == _BATCH_ROWS:
                flush()
        elif length := len(lines) - offsets[-1]:
            if length > MAX_SENTENCE_TOKENS:
                raise sentence_too_long(lines[offsets[-1]])
            offsets.append(len(lines))
    flush()
    if not lines:
        raise InputError("there are no sentences in the file.")
    if len(lines) > offsets[-1]:
        offsets.append(len(lines))
    labels = {layer: _trimmed(builder.column()) for layer, builder in builders.items()}
    return Grid(plan, words.column(), labels, _ints(offsets), _ints(lines), faults)


def sentence_rows(line: int, *columns: Sequence[str]) -> Iterator[NumberedCells]:
    """The rows of a sentence that stands on one line."""
    return zip(repeat(line), chain(zip(*columns, strict=True), [()]))


def sentence_too_long(line: int) -> InputError:
    return InputError(
        f"the sentence that starts here is over the limit of {MAX_SENTENCE_TOKENS:,} tokens.",
        line=line,
    )


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def _too_many_labels(layer: LayerColumn, line: int) -> InputError:
    name = layer.name or layer.alias
    column = f"the {name} column" if name else "it"
    return InputError(f"{column} passes the limit of {MAX_LABELS:,} different labels.", line=line)


def _ints(numbers: "array[int]") -> Ints:
    return np.array(numbers, dtype=np.int32)


def _trimmed(labels: Column) -> Column:
    """An unseen space would make a second label of the same name."""
    if all(label == label.strip() for label in labels.vocabulary):
        return labels
    return labels.map(lambda label: label.strip() or label)


class _ColumnBuilder:
    def __init__(self, place: int) -> None:
        self._cell = itemgetter(place)
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._ids = array("i")

    def extend(self, rows: Iterable[Sequence[str]]) -> None:
        self._ids.fromlist(list(map(self._numbers.__getitem__, map(self._cell, rows))))

    def first_over(self, limit: int) -> int | None:
        """The token at which the column came to have more than `limit` strings, if it has."""
        return self._ids.index(limit) if len(self._numbers) > limit else None

    def column(self) -> Column:
        return Column(_ints(self._ids), Vocabulary(self._numbers))
