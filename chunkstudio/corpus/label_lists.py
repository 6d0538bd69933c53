"""A layer from a list of labels for each sentence, as a user's program gives them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Codes, Ints
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.limits import MAX_LABELS
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import (
    Kind,
    Layer,
    Status,
    check_layer_name,
    kind_of,
    label_fault,
    layer_title,
)

# None stands for a sentence that is unlabelled.
LabelLists = Iterable[Sequence[str] | None]


def column_of(rows: Sequence[Sequence[str] | None], lengths: list[int], layer: str) -> Column:
    labels: list[str] = []
    for number, (row, length) in enumerate(zip(rows, lengths, strict=True), start=1):
        if row is None or len(row) != length:
            found = f"{0 if row is None else len(row)} {layer_title(layer)} labels"
            raise ChunkStudioError(f"Sentence {number} has {length} words and {found}.")
        labels.extend(row)
    return Column.from_strings(labels)


def layer_from_lists(
    name: str,
    old: Layer | None,
    labels: LabelLists,
    offsets: Ints,
    kind_name: str | None,
    status: str | Sequence[str] | None,
) -> Layer:
    """With no `status`, a sentence keeps its own if its labels are as in `old`, else is given."""
    rows, lengths = list(labels), np.diff(offsets).tolist()
    if len(rows) != len(lengths):
        raise ChunkStudioError(
            f"There are {len(lengths):,} sentences, and {len(rows):,} lists of labels."
        )
    if not all(row is None or _is_list(row) for row in rows):
        raise ChunkStudioError("Give a list of labels for each sentence, not a single value.")
    kind = old.kind if old and kind_name is None else _kind(name, kind_name, rows)
    if old is None or old.kind is not kind:
        name = name if old is None else old.name
        check_layer_name(name, kind)
        old = Layer.unlabelled(name, kind, int(offsets[-1]), len(rows))
        kept = np.zeros(len(rows), dtype=bool)
    else:
        kept = np.ones(len(rows), dtype=bool)
    column = _checked_column(rows, lengths, name, kind)
    kept &= np.logical_and.reduceat(column.matches(old.column), offsets[:-1])
    statuses = np.where(kept, old.statuses, np.uint8(Status.GIVEN))
    if status is not None:
        statuses = _statuses(status, len(rows))
    statuses[[row is None for row in rows]] = Status.UNLABELLED
    return replace(old.with_column(column), statuses=statuses)


def sentence_column(layer: Layer, offsets: Ints, sentence: int, labels: Sequence[str]) -> Column:
    """The layer's labels with these for one sentence. Messages count sentences from 0."""
    tokens = np.arange(offsets[sentence], offsets[sentence + 1])
    if not _is_list(labels) or len(labels) != len(tokens):
        raise ChunkStudioError(f"Sentence {sentence} needs a list of {len(tokens)} labels.")
    if fault := next(filter(None, (label_fault(each, layer.kind) for each in labels)), ""):
        raise ChunkStudioError(f"In sentence {sentence}, {fault}")
    column = layer.column.with_strings(tokens, list(map(str, labels)))
    _check_count(column, layer.name)
    return column


def _check_count(column: Column, name: str) -> None:
    if len(column.vocabulary) > MAX_LABELS:
        raise ChunkStudioError(
            f"The {layer_title(name)} layer would pass the limit of {MAX_LABELS:,} labels."
        )


def _is_list(row: object) -> bool:
    return hasattr(row, "__len__") and not isinstance(row, str)


def _kind(name: str, kind_name: str | None, rows: list[Sequence[str] | None]) -> Kind:
    if kind_name is None:
        return kind_of(name, (str(label) for row in rows if row is not None for label in row))
    if kind_name not in list(Kind):
        raise ChunkStudioError(f"Unknown kind {kind_name!r}. Choose from {', '.join(Kind)}.")
    return Kind(kind_name)


def _checked_column(
    rows: list[Sequence[str] | None], lengths: list[int], name: str, kind: Kind
) -> Column:
    filled = [
        [kind.blank] * length if row is None else row
        for row, length in zip(rows, lengths, strict=True)
    ]
    try:
        column = column_of(filled, lengths, name)
    except TypeError:
        raise ChunkStudioError("Each token's label must be one string.") from None
    for label in column.vocabulary:
        if fault := label_fault(label, kind):
            number = next(n for n, row in enumerate(filled, start=1) if label in list(row))
            raise ChunkStudioError(f"In sentence {number}, {fault}")
    _check_count(column, name)
    return column.map(str)


def _statuses(status: str | Sequence[str], sentences: int) -> Codes:
    if isinstance(status, str):
        return Status.named(status).for_each(sentences)
    if len(status) != sentences:
        raise ChunkStudioError(f"There are {sentences:,} sentences, and {len(status):,} statuses.")
    return np.array([Status.named(word) for word in status], dtype=np.uint8)
