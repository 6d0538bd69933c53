"""Corpora as tables with a token a row: csv, tsv and xlsx."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.formats.columns.conll import DOCUMENT_MARK
from chunkstudio.formats.draft import Draft
from chunkstudio.formats.grid import Grid, Row, collect, quoted
from chunkstudio.formats.options import NO_COLUMN, ROLES, ReadOptions, columns_text
from chunkstudio.formats.roles import is_header, is_sure_label, named_roles, plain_name
from chunkstudio.formats.tables.records import (
    MISSING,
    Table,
    check_distinct,
    delimited_text,
    find_table,
)
from chunkstudio.formats.tables.workbooks import DateCell, FailedFormula, workbook_bytes
from chunkstudio.formats.text_files import Document

_SAMPLE_ROWS = 2_000
_DOCUMENT_NAMES = ("doc", "docid", "document", "documentid")
# These may number the sentences, or the tokens of each.
_NUMBER_NAME = re.compile(r"(line|text|doc|document|token|word)?(id|idx|index|no|number)")
_LIST = re.compile(r"\[['\"\d].*\]")
_UNWRITABLE = re.compile(rf"[\t\f\v\r\n\0]|^ | $|^$|^{DOCUMENT_MARK}$")


def read(document: Document, options: ReadOptions, progress: Progress) -> Grid:
    table = _find(document, options, progress)
    first_rows = list(islice(table.rows, _SAMPLE_ROWS))
    sample = list(zip(*(cells for _, cells in first_rows if cells), strict=True))
    guessed = named_roles(table.header, sample)
    has_gaps = any(not row and below for (_, row), (_, below) in pairwise(first_rows))
    numbers = {} if "sentence" in guessed or has_gaps else _numbering(table.header, sample)
    token_numbers = numbers.pop("token", None)
    places = options.place_columns(guessed | numbers, table.header)
    check_distinct(table.header, filter(None, (table.header[at] for at in places.values())))
    # A layer that was left blank throughout is one that has yet to be filled in.
    layers = {
        role: at
        for role, at in places.items()
        if role == "word" or (role != "sentence" and sample and any(sample[at]))
    }
    rows = _sentence_rows(chain(first_rows, table.rows), table.header, places, layers)
    if token_numbers is not None and "sentence" not in places:
        rows = _broken_before(rows, token_numbers, sample[token_numbers][0])
    used = {role: table.header[at] or str(at + 1) for role, at in places.items()}
    unused = [name for at, name in enumerate(table.header) if name and at not in places.values()]
    return replace(
        collect(rows, layers),
        options={"columns": columns_text(used, ROLES), "separator": table.separator},
        extras=tuple(f"the column {quoted(name)}" for name in unused),
    )


def column_names(document: Document) -> list[str]:
    table = find_table(document, is_header) or find_table(document, _has_several_cells)
    return [name for name in table.header if name] if table else []


def write_csv(draft: Draft) -> str:
    source = draft.corpus.source
    own = source.options.get("separator") if source and source.format == "csv" else None
    return delimited_text(_written_rows(draft), own or ",")


def write_tsv(draft: Draft) -> str:
    return delimited_text(_written_rows(draft), "\t")


def write_xlsx(draft: Draft) -> bytes:
    return workbook_bytes(_written_rows(draft))


def _written_rows(draft: Draft) -> Iterator[Sequence[object]]:
    draft.refuse(_UNWRITABLE.search, "it would be read as a break between cells or rows")
    corpus = draft.spelled
    columns = {"word": corpus.words, "pos": corpus.pos, "chunk": corpus.chunks}
    present = {name: column for name, column in columns.items() if column is not None}
    yield ["sentence_id", *present]
    for number, rows in enumerate(draft.sentences(list(present.values())), start=1):
        yield from ((number, *cells) for cells in rows)


def _has_several_cells(cells: Sequence[str]) -> bool:
    return sum(map(bool, cells)) > 1


def _names_words_alone(cells: Sequence[str]) -> bool:
    return "word" in named_roles(cells[:1]) and not any(cells[1:])


def _find(document: Document, options: ReadOptions, progress: Progress = SILENT) -> Table:
    chosen = {column.lower() for column in options.chosen_columns().values()} - {NO_COLUMN}
    names = {column for column in chosen if not column.isdigit()}

    def has_names(cells: Sequence[str]) -> bool:
        return bool(names) and names <= {cell.lower() for cell in cells}

    for test in (has_names, is_header, _names_words_alone):
        if table := find_table(document, test, progress):
            return table
    table = find_table(document, _has_several_cells, progress)
    if table is None or not chosen or names:
        seen = f" The first row is {quoted(', '.join(table.header))}." if table else ""
        raise InputError(
            f"there is no header row such as sentence_id,word,pos,chunk.{seen} Say which columns "
            "are which.",
            line=table.line if table else None,
            option="--columns word=Wort or, with no header, --columns sentence=1,word=2,chunk=3",
        )
    numbers = [str(place + 1) for place in range(len(table.header))]
    return replace(table, header=numbers, rows=chain([(table.line, table.header)], table.rows))


def _numbering(header: Sequence[str], sample: Sequence[Sequence[str]]) -> dict[str, int]:
    """Whether a column such as ``id`` counts each "sentence" or "token", and its place."""
    for place, cells in enumerate(sample):
        if _NUMBER_NAME.fullmatch(plain_name(header[place])) and len(set(cells)) < len(cells):
            runs = [cell for cell, _ in groupby(filter(None, cells))]
            return {"sentence" if len(set(runs)) == len(runs) else "token": place}
    return {}


def _broken_before(rows: Iterator[Row], place: int, first_number: str) -> Iterator[Row]:
    for line, cells in rows:
        if cells and cells[place] == first_number:
            yield line, ()
        yield line, cells


def _sentence_rows(
    rows: Iterator[Row], header: Sequence[str], places: Mapping[str, int], layers: Mapping[str, int]
) -> Iterator[Row]:
    """The rows, with a break wherever the sentence cell changes, or else at each empty row."""
    keys = [at for at, name in enumerate(header) if plain_name(name) in _DOCUMENT_NAMES]
    keys = [*keys, places["sentence"]] if "sentence" in places else []
    current, seen = [""] * len(keys), set()
    # Each distinct text is checked once. A cell that Excel changed may look like one that passed.
    checked: dict[int, set[str]] = {at: set() for role, at in places.items() if role != "sentence"}
    roles = {at: role for role, at in places.items()}
    for line, cells in rows:
        if not cells or cells[places["word"]] == DOCUMENT_MARK:
            if cells or not keys:
                yield line, ()
            continue
        for at, passed in checked.items():
            if cells[at] not in passed or type(cells[at]) is not str:
                _check_cell(line, cells[at], roles[at], is_filled=roles[at] in layers)
                passed.add(cells[at])
        # pandas writes 1 as 1.0 in a column that has empty cells.
        key = [
            above if cells[at] in MISSING else cells[at].removesuffix(".0") or above
            for at, above in zip(keys, current, strict=True)
        ]
        if key != current:
            if (name := "\0".join(key)) in seen:
                raise InputError(
                    f"sentence {quoted(key[-1])} comes again after another one. Keep each "
                    "sentence's rows together, under a number of its own.",
                    line=line,
                )
            seen.add(name)
            current = key
            yield line, ()
        yield line, cells


def _is_several_labels(cell: str) -> bool:
    return bool(_LIST.fullmatch(cell)) or sum(map(is_sure_label, re.split("[ ,]", cell))) > 1


def _check_cell(line: int, cell: str, role: str, is_filled: bool) -> None:
    if bool(cell) != is_filled:
        state = "filled here, and empty in the rows above" if cell else "empty"
        raise InputError(f"the {role} cell is {state}.", line=line)
    if "\n" in cell:
        cause = f"the {role} cell has a line break in it, or a quote that is not closed."
        raise InputError(cause, line=line)
    if role != "word" and _is_several_labels(cell):
        cause = f"the {role} cell has several labels, {quoted(cell)}. A table needs a token a row."
        raise InputError(cause, line=line)
    if isinstance(cell, DateCell):
        cause = f"Excel turned the {role} into a date ({cell}). Format the column as text."
        raise InputError(cause, line=line)
    if isinstance(cell, FailedFormula):
        cause = f"Excel took the {role} for a formula ({cell}). Format the column as text."
        raise InputError(cause, line=line)
