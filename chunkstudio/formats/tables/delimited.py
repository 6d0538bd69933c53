"""Rows of cells between commas or tabs, as people and their programs write them."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_FILE_BYTES
from chunkstudio.formats.collecting import NumberedCells
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.text_files import BLANKS

SEPARATORS = ",\t;|"

MAX_CELLS = 16_384
_LONGEST_HEADER = 100_000
# What a spreadsheet would compute. A number such as -1.5 is safe.
_FORMULA = re.compile(r"(?![+-][\d.]+(e[+-]?\d+)?$)[=+@-].*\w", re.DOTALL)
_QUOTED = re.compile(r'"((?>(?:[^"]++|"")*))"')
_UNCLOSED = re.compile(r' *"(?>(?:[^"]++|"")*)')
# As R's write.table spells a quote in a cell.
_BACKSLASHED = re.compile(r'"((?>(?:\\"|[^"])*))"')
# What makes a spreadsheet quote a cell, even between tabs.
_NEEDS_QUOTES = re.compile('[",;]')


class FaultyRow(list[str]):
    """A row that cannot be read, with the best guess at its cells."""

    def __init__(self, cells: Iterable[str], fault: InputError) -> None:
        super().__init__(cells)
        self.fault = fault


def delimited_text(rows: Iterable[Sequence[object]], separator: str) -> str:
    """An apostrophe goes before text that a spreadsheet would compute. Reading removes it."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    writer.writerows([_safe(value) for value in row] for row in rows)
    return output.getvalue()


def allow_long_cells() -> None:
    """The csv module's own limit is 128 KB, which a cell with a whole document's text can pass."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))


def header_cells(line: str, separator: str) -> list[str]:
    try:
        return [unguarded(cell.strip()) for cell in _lenient_cells(line, separator)]
    except csv.Error:
        return []


class DelimitedRows:
    """The rows under a header, each with the number of the line on which it starts.

    Some programs quote cells, and others write a quote as the word that it is. Each row is read
    in the way that gives it the header's width, and `notices` tell where both ways would.
    """

    def __init__(
        self, lines: Iterator[tuple[int, str]], separator: str, width: int, all_quoted: bool
    ) -> None:
        self._lines, self._separator, self._width = lines, separator, width
        self._all_quoted = all_quoted
        # Lines that were looked through for a closing quote, and are still to be read.
        self._ahead: deque[tuple[int, str]] = deque()
        # The first line, if any, on which each of these was met.
        self._quoted_at = self._bare_at = 0
        self._doubt = ""

    def notices(self) -> list[str]:
        if self._quoted_at and self._bare_at:
            return [
                f"Quotes are read as part of a word on line {self._bare_at}, but as marks around "
                f"a cell on line {self._quoted_at}."
            ]
        return [self._doubt] if self._doubt else []

    def __iter__(self) -> Iterator[NumberedCells]:
        allow_long_cells()
        separator, ahead = self._separator, self._ahead
        needs_cleaning = re.compile(f"[\"'{BLANKS.replace(separator, '')}]").search
        unquoted = self._tabbed_cells if separator == "\t" else self._punctuated_cells
        # One reader serves every line with no quoting, which is far quicker than one for each.
        pending: list[str] = []
        bare = csv.reader(iter(pending.pop, None), delimiter=separator, quoting=csv.QUOTE_NONE)
        while numbered := ahead.popleft() if ahead else next(self._lines, None):
            number, line = numbered
            if len(line) > MAX_CELLS < line.count(separator) and '"' not in line:
                raise InputError(f"the row has more cells than {MAX_CELLS:,}.", line=number)
            pending.append(line)
            cells = next(bare)
            if needs_cleaning(line):
                cells = unquoted(number, line, cells) if '"' in line else cells
                cells[:] = [unguarded(cell.strip(BLANKS)) for cell in cells]
            yield number, cells

    def _punctuated_cells(self, number: int, line: str, bare: list[str]) -> list[str]:
        """Between commas a quote opens a cell, unless it is the only one in a full row."""
        if line.count('"') == 1 and '"' in bare and len(bare) == self._width:
            return bare
        cells, further = self._quoted_cells(line)
        if cells is not None:
            return cells
        self._ahead.extend(further)
        if re.search(f'" +({re.escape(self._separator)}|$)', line) and line.count('"') % 2 == 0:
            return _lenient_cells(line, self._separator)
        cause = 'a double quote is not closed. As a word, it is written """".'
        return FaultyRow(bare, InputError(cause, line=number))

    def _tabbed_cells(self, number: int, line: str, bare: list[str]) -> list[str]:
        """Between tabs a quote is part of a word, unless a program had a reason to add it."""
        if opener := next(filter(_UNCLOSED.fullmatch, bare), ""):
            cells, further = self._quoted_cells(line)
            lines = [line, *(text for _, text in further)]
            if cells is not None and not self._are_rows(lines, cells, opener):
                self._quoted_at = self._quoted_at or number
                return cells
            self._ahead.extend(further)
            if cells is not None and further and opener.strip() != '"':
                self._doubt = self._doubt or (
                    f"Lines {number} to {further[-1][0]} are read as rows with quotes in their "
                    "words, though the quotes could also mark one long cell."
                )
        return [self._tabbed_cell(number, cell) if '"' in cell else cell for cell in bare]

    def _tabbed_cell(self, number: int, cell: str) -> str:
        text = cell.strip(BLANKS)
        enclosed = _QUOTED.fullmatch(text)
        if enclosed and (self._all_quoted or _NEEDS_QUOTES.search(enclosed[1])):
            self._quoted_at = self._quoted_at or number
            return enclosed[1].replace('""', '"')
        if self._all_quoted and (backslashed := _BACKSLASHED.fullmatch(text)):
            return backslashed[1].replace('\\"', '"')
        self._bare_at = self._bare_at or number
        if enclosed and not self._doubt:
            self._doubt = (
                f"The quotes of {quoted(text)} on line {number} are read as part of the cell. "
                "If every cell is quoted, quote those of the header too."
            )
        return cell

    def _are_rows(self, lines: Sequence[str], cells: Sequence[str], opener: str) -> bool:
        """Whether lines that could be one row with these quoted cells are rows as they stand."""
        widths = {line.count("\t") + 1 for line in lines if line}
        # Rows may leave off their last cells, and no one starts a cell with a tab.
        is_word = opener.strip() == '"' and any("\t" in cell for cell in cells)
        return widths == {self._width} or (is_word and max(widths) <= self._width)

    def _quoted_cells(self, line: str) -> tuple[list[str] | None, list[tuple[int, str]]]:
        """The row that starts on this line, if its quotes close, and the other lines it took."""
        further: list[tuple[int, str]] = []

        def lines() -> Iterator[str]:
            yield f"{line}\n"
            # To look through the same lines again and again would take time without end.
            for numbered in () if self._ahead else self._lines:
                further.append(numbered)
                yield f"{numbered[1]}\n"

        rows = csv.reader(lines(), delimiter=self._separator, skipinitialspace=True, strict=True)
        try:
            return next(rows), further
        except csv.Error:
            return None, further


def _lenient_cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True))


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text.lstrip("'")) else text


def _safe(value: object) -> object:
    return guarded(value.replace("\r", "\n")) if isinstance(value, str) else value


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell.lstrip("'")) else cell
