"""Reads HIPE's columns. Comments open its documents, and flags in MISC end its sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.document import Document
from chunkstudio.corpus.layer import CHUNK, Kind
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.formats.collecting import collect
from chunkstudio.formats.columns.layout import MAX_COLUMNS, misfit
from chunkstudio.formats.grid import UNLABELLED, Grid
from chunkstudio.formats.layer_columns import ColumnSample, Evidence, LayerColumn
from chunkstudio.formats.layer_names import NER
from chunkstudio.formats.options import WORD, ReadOptions, columns_text
from chunkstudio.formats.sentence_breaks import Row, is_in_span
from chunkstudio.formats.text_files import BLANKS, InputFile

EMPTY, MISC = "_", "MISC"
# As the data of 2022 and of 2020 have it.
END_FLAGS = ("EndOfSentence", "PySBDSegment")

_ID_KEY = re.compile(r"(\w+:)?document_id")
# The link to the image of one line of the page.
_LINE_KEY = "segment_iiif_link"


def header_in(lines: Iterable[str]) -> list[str] | None:
    first = next((line for line in lines if line.strip() and line[0] != "#"), "")
    names = cells_of(first) if first.startswith("TOKEN\t") else []
    return names if entity_places(names) else None


def header_of(file: InputFile) -> list[str]:
    if (names := header_in(file.head)) is None:
        raise InputError("there is no header with TOKEN and NE-COARSE-LIT, between tabs.", line=1)
    return names


def entity_places(names: Sequence[str]) -> list[int]:
    return [place for place, name in enumerate(names) if name.startswith("NE-")]


def cells_of(line: str, width: int = 0) -> list[str]:
    """Empty cells at the end count only up to `width`."""
    cells = [cell.strip(BLANKS) for cell in line.split("\t", MAX_COLUMNS)]
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return cells


def has_end_flag(cell: str) -> bool:
    return cell != EMPTY and any(flag in END_FLAGS for flag in cell.split("|"))


def opens_document(line: str) -> bool:
    return line.startswith("#") and _ID_KEY.fullmatch(_pair(line)[0]) is not None


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    names = header_of(file)
    main, *others = entity_places(names)
    further = dict.fromkeys(others, Kind.SPANS)
    plan = ColumnSample(names, (), {WORD: 0, CHUNK: main}, further=further).plan(options)
    plan = replace(plan, layers=[_named(layer, main) for layer in plan.layers])
    comments: list[tuple[int, str]] = []
    grid = collect(_rows(file.lines(progress), names, comments), plan)
    labels = {
        layer: _with_statuses(column, grid) if layer.kind is Kind.SPANS else column
        for layer, column in grid.labels.items()
        if layer.is_required or set(column.vocabulary) - {EMPTY, OUTSIDE}
    }
    columns = {role: names[place] for role, place in plan.roles.items()}
    return replace(
        grid.with_documents_at(_documents(comments)),
        labels=labels,
        options={"columns": columns_text(columns, columns)},
        column_titles={x.place: f"the column {names[x.place]}" for x in [*labels, *grid.faults]},
        extras=("the links, flags and comments",),
    )


def _named(layer: LayerColumn, main: int) -> LayerColumn:
    if layer.evidence is Evidence.CHOICE:
        return layer
    return replace(layer, name=NER if layer.place == main else layer.name.lower())


def _with_statuses(labels: Column, grid: Grid) -> Column:
    """A column that does not apply to a document, or is masked for a test, is ``_`` throughout."""
    is_empty = np.logical_and.reduceat(labels.where(EMPTY.__eq__), grid.offsets[:-1])
    # Some programs write _ where others have O.
    is_outside = OUTSIDE not in labels.vocabulary and not is_empty.all()
    labels = labels.map(lambda label: OUTSIDE if label == EMPTY else label)
    if is_outside or not is_empty.any():
        return labels
    return labels.with_strings(np.repeat(is_empty, np.diff(grid.offsets)), [UNLABELLED])


def _documents(comments: Sequence[tuple[int, str]]) -> list[tuple[int, Document]]:
    """Each run of comments that has a document's id is that document's metadata."""
    documents = []
    for _, run in groupby(enumerate(comments), lambda each: each[1][0] - each[0]):
        lines, texts = zip(*(comment for _, comment in run), strict=True)
        pairs = dict(map(_pair, texts))
        if key := next(filter(_ID_KEY.fullmatch, pairs), None):
            metadata = {x: value for x, value in pairs.items() if x not in (key, _LINE_KEY, "")}
            documents.append((lines[0], Document(pairs[key], metadata)))
    return documents


def _pair(comment: str) -> tuple[str, str]:
    key, sign, value = comment.removeprefix("#").partition("=")
    return (key.strip(), value.strip()) if sign else ("", "")


def _rows(
    lines: Iterable[tuple[int, str]], names: list[str], comments: list[tuple[int, str]]
) -> Iterator[Row]:
    """The rows, whose comments are added to `comments`.

    The flags were set by a program, which put some inside entities. Those end no sentence.
    """
    spans, flags = entity_places(names), names.index(MISC) if MISC in names else None
    flagged: Sequence[str] = ()
    for number, line in lines:
        cells = cells_of(line, len(names))
        # A # that is a word has other cells after it.
        if line.startswith("#") and (not any(cells[1:]) or " " in cells[0]):
            comments.append((number, line))
            if opens_document(line):
                yield number, ()
        elif not any(cells) or cells == names:
            yield number, ()
        elif len(cells) != len(names) or not cells[0]:
            if flagged:
                yield number, ()
            fault = misfit(line, len(cells), f"the header has {len(names)}.")
            yield number, fault if cells[0] else InputError("the TOKEN cell is empty.")
            flagged = ()
            if has_end_flag(cells[-1]):
                yield number, ()
        else:
            if flagged and not is_in_span(flagged, cells, spans):
                yield number, ()
            yield number, [cell or EMPTY for cell in cells] if "" in cells else cells
            flagged = cells if flags is not None and has_end_flag(cells[flags]) else ()
