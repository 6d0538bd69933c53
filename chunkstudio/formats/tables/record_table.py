"""The rows of a table as records, and the same table with some of them replaced.

Offsets count every character of a text, so cells are taken just as they stand.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Literal, NamedTuple

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.formats.columns.layout import MAX_COLUMNS
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.line_ends import LINE, end_of
from chunkstudio.formats.records.record import Record, Values, as_number
from chunkstudio.formats.roles import named_roles
from chunkstudio.formats.tables.delimited import allow_long_cells, guarded
from chunkstudio.formats.tables.list_cells import cell_value, is_python, value_cell
from chunkstudio.formats.tables.records import check_distinct, find_sheet, too_many_cells
from chunkstudio.formats.tables.text_cells import as_counted, readings
from chunkstudio.formats.text_files import InputFile

_SAMPLE_ROWS = 200


class _Row(NamedTuple):
    line: int
    cells: list[str] | InputError
    # Where it stands in the file's text, less its line end.
    start: int
    stop: int


@dataclass(frozen=True)
class RecordTable:
    file: InputFile
    header: Sequence[str]
    header_line: int
    separator: str

    @classmethod
    def of(cls, file: InputFile) -> "RecordTable":
        return file.derived(cls._found)

    @classmethod
    def _found(cls, file: InputFile) -> "RecordTable":
        sheet = find_sheet(file, lambda row: sum(map(bool, row)) > 1 or "word" in named_roles(row))
        if sheet is None or not sheet.separator:
            raise InputError("there is no header row such as text,label or tokens,ner_tags.")
        if len(sheet.header) > MAX_COLUMNS:  # All rows are kept, each filled up to this width.
            raise InputError(f"the header has over {MAX_COLUMNS:,} columns.", line=sheet.line)
        return cls(file, sheet.header, sheet.line, sheet.separator)

    def sample(self) -> list[Record]:
        """The first records that are sound."""
        first = list(islice(self._rows(SILENT), _SAMPLE_ROWS))
        return [each for each in self._records(first) if isinstance(each, Record)]

    def records(self, progress: Progress) -> list[Record | InputError]:
        """An error stands for a row that cannot be read."""
        check_distinct(
            [name.lower() for name in self.header], filter(None, map(str.lower, self.header))
        )
        return list(self._records(list(self._rows(progress))))

    def rewritten(
        self, replacements: Mapping[int, Sequence[Values]], separator: str, *, for_excel: bool
    ) -> str:
        """The table with any number of rows in the place of some, and a column for any new key."""
        text, rows, heading = self.file.raw_text, list(self._rows(SILENT)), self._heading
        keys = (key for each in replacements.values() for values in each for key in values)
        added = [key for key in dict.fromkeys(keys) if key not in self.header]
        as_python = any(map(is_python, self._list_cells(rows)))
        line_end = end_of(heading[0])
        is_alike = not (added or for_excel) and separator == self.separator
        style = RowStyle(separator, quotes_all=heading[0].startswith('"'), guards=for_excel)
        stop = heading.end() - len(line_end)
        written = [text[heading.start() : stop] if is_alike else style.row([*self.header, *added])]
        for number, row in enumerate(rows):
            # Empty rows and copies of the header may stand above it.
            gap, stop = text[stop : row.start] if is_alike else line_end, row.stop
            if isinstance(row.cells, InputError) or (is_alike and number not in replacements):
                written += [gap, text[row.start : stop]] * (number not in replacements)
                continue
            cells = [*row.cells, *[""] * len(added)]
            revised = (
                self._revised(cells, added, x, as_python) for x in replacements.get(number, ())
            )
            if lines := list(map(style.row, revised if number in replacements else [cells])):
                written += [gap, line_end.join(lines)]
        return text[: heading.start()] + "".join(written) + text[stop:]

    def _revised(
        self, cells: Sequence[str], added: Sequence[str], values: Values, as_python: bool
    ) -> list[str]:
        """Cells whose values are as they were keep their spelling."""

        def revised(key: str, cell: str) -> str:
            value = values.get(key)
            is_same = value in (cell_value(cell), *readings(cell)) if value is not None else not key
            return cell if is_same else value_cell(value, as_python=as_python)

        return list(map(revised, [*self.header, *added], cells))

    @cached_property
    def _heading(self) -> re.Match[str]:
        return next(islice(LINE.finditer(self.file.raw_text), self.header_line - 1, None))

    def _rows(self, progress: Progress) -> Iterator[_Row]:
        """Those that are not empty. After a quote that is not closed, the next line starts one."""
        allow_long_cells()
        text, width = self.file.raw_text, len(self.header)
        start, line = self._heading.end(), self.header_line + 1
        # To look through the same lines for each of many open quotes would take time without end.
        searched = 0
        while start < len(text):
            progress.update(start / len(text))
            taken: list[re.Match[str]] = []
            lines = islice(LINE.finditer(text, start), 1 if start < searched else None)
            rows = csv.reader(_noting(lines, taken), delimiter=self.separator, strict=True)
            try:
                cells: list[str] | InputError = _fitted(next(rows), width, line)
            except csv.Error:
                cells = InputError(
                    'a double quote is not closed. In a cell, it is written "".', line=line
                )
                searched, taken = max(searched, taken[-1].start()), taken[:1]
            if isinstance(cells, InputError) or ("".join(cells).strip() and cells != self.header):
                yield _Row(line, cells, start, taken[-1].start() + len(taken[-1][0].rstrip("\r\n")))
            start, line = taken[-1].end(), line + len(taken)

    def _records(self, rows: Sequence[_Row]) -> Iterator[Record | InputError]:
        lists = self._list_places(rows)
        for row in rows:
            try:
                yield (
                    row.cells
                    if isinstance(row.cells, InputError)
                    else self._record(row.line, row.cells, lists)
                )
            except InputError as fault:
                yield fault

    def _record(self, line: int, cells: Sequence[str], lists: Sequence[int]) -> Record:
        values: Values = {}
        for place, (key, cell) in enumerate(zip(self.header, cells, strict=True)):
            # pandas saves its index under no name.
            if key and place in lists and cell.strip():
                values[key] = _list_or_object(key, cell, line)
            elif key:
                values[key] = cell if cell.strip() else None
        return Record.of(line, as_counted(values))

    def _list_places(self, rows: Sequence[_Row]) -> list[int]:
        """The columns in which most cells are lists or objects. A text may look like one too."""
        votes: Counter[int] = Counter()
        seen: Counter[int] = Counter()
        for row in rows:
            for place, cell in enumerate([] if isinstance(row.cells, InputError) else row.cells):
                if cell.strip() and seen[place] < _SAMPLE_ROWS:
                    seen[place] += 1
                    votes[place] += cell_value(cell) is not None
        return [place for place, count in seen.items() if 2 * votes[place] >= count]

    def _list_cells(self, rows: Sequence[_Row]) -> Iterator[str]:
        places = self._list_places(rows)
        return (x.cells[at] for x in rows if not isinstance(x.cells, InputError) for at in places)


@dataclass(frozen=True)
class RowStyle:
    separator: str
    # As Label Studio does, but for numbers.
    quotes_all: bool = False
    # Whether an apostrophe goes before what a spreadsheet would compute.
    guards: bool = False

    def row(self, cells: Sequence[str]) -> str:
        """Without its line end."""
        row = io.StringIO()
        quoting: Literal[0, 2] = csv.QUOTE_NONNUMERIC if self.quotes_all else csv.QUOTE_MINIMAL
        texts = (guarded(x) if self.guards and x[:1] != "'" else x for x in cells)
        csv.writer(row, delimiter=self.separator, quoting=quoting).writerow(map(as_number, texts))
        return row.getvalue().removesuffix("\r\n")


def _noting(lines: Iterator[re.Match[str]], taken: list[re.Match[str]]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        yield line[0]


def _fitted(cells: list[str], width: int, line: int) -> list[str] | InputError:
    return too_many_cells(width, line) if any(cells[width:]) else [*cells, *[""] * width][:width]


def _list_or_object(key: str, cell: str, line: int) -> Any:
    if (value := cell_value(cell)) is None:
        cause = f"the {quoted(key)} cell is no whole list, as others are: {quoted(cell)}."
        raise InputError(cause, line=line)
    return value
