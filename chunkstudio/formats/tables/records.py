"""Tables with a header, as people save them: csv, tsv or xlsx, with titles and empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.formats.grid import Row, quoted
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.tables.workbooks import is_workbook, read_sheets, workbook_bytes
from chunkstudio.formats.text_files import (
    BLANKS,
    Document,
    encode,
    naming,
    plain_suffix,
    read_document,
    write_file,
)

# What pandas and R write in place of an empty cell.
MISSING = ("NaN", "nan", "NA")

_SEPARATORS = ",\t;|"

_ROWS_ABOVE_HEADER = 50
_MAX_COLUMNS = 16_384
# What a spreadsheet would compute. A number such as -1.5 is safe.
_FORMULA = re.compile(r"(?![+-][\d.]+(e[+-]?\d+)?$)[=+@-].*\w", re.DOTALL)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    line: int
    # As wide as the header. An empty row has no cells.
    rows: Iterator[Row]
    separator: str


def read_records(
    path: Path | str, required: Sequence[str], encoding: str = "utf-8", optional: Sequence[str] = ()
) -> list[tuple[int, dict[str, str]]]:
    """The line number and cells of each row that is not empty, by lower-cased header.

    The header is the first row with all the `required` names, however it spaces or cases them.
    No required or `optional` name may stand in it twice.
    """
    wanted = {plain_name(name): name.lower() for name in required}
    with naming(path):
        document = read_document(path, encoding)
        table = find_table(document, lambda row: wanted.keys() <= set(map(plain_name, row)))
        if table is None:
            raise _no_header(document, wanted)
        names = [wanted.get(plain_name(name), name.lower()) for name in table.header]
        check_distinct(names, wanted.values())
        check_distinct(list(map(plain_name, names)), map(plain_name, optional))
        return [(line, dict(zip(names, row, strict=True))) for line, row in table.rows if row]


def write_records(
    path: Path | str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write csv, or the tsv or xlsx that the extension names. None is an empty cell."""
    suffix, table = plain_suffix(path), chain([header], rows)
    if suffix == ".xlsx":
        write_file(path, workbook_bytes(table))
    else:
        write_file(path, encode(delimited_text(table, "\t" if suffix == ".tsv" else ",")))


def delimited_text(rows: Iterable[Sequence[object]], separator: str) -> str:
    """An apostrophe goes before text that a spreadsheet would compute. Reading removes it."""

    def safe(value: object) -> object:
        if not isinstance(value, str):
            return value
        # Tab-separated files are read line by line, as their quotes may be words.
        text = re.sub(r"[\t\r\n]", " ", value) if separator == "\t" else value.replace("\r", "\n")
        return f"'{text}" if _FORMULA.match(text.lstrip("'")) else text

    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    writer.writerows([safe(value) for value in row] for row in rows)
    return output.getvalue()


def find_table(
    document: Document,
    is_header: Callable[[Sequence[str]], bool],
    progress: Progress = SILENT,
) -> Table | None:
    """The table under the first header, in whichever sheet or with whichever separator has one."""
    if is_workbook(document.content):
        for rows in read_sheets(document.content, progress):
            for number, cells in islice((row for row in rows if any(row[1])), _ROWS_ABOVE_HEADER):
                if is_header(cells):
                    return _table(cells, number, rows, "")
        return None
    lines = document.lines(progress)
    for number, line in islice((each for each in lines if each[1].strip()), _ROWS_ABOVE_HEADER):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = _header_cells(line, separator)
            if any(cells) and is_header(cells):
                rows = _delimited_rows(lines, separator, len(cells), all_quoted='"' in line)
                return _table(cells, number, rows, separator)
    return None


def _delimited_rows(
    lines: Iterator[tuple[int, str]], separator: str, width: int, all_quoted: bool = False
) -> Iterator[Row]:
    needs_cleaning = re.compile(f"[\"'{BLANKS.replace(separator, '')}]").search
    for number, line in lines:
        if '"' not in line:
            cells = line.split(separator, _MAX_COLUMNS)
        elif separator == "\t":
            cells = [_unquoted(cell, all_quoted) for cell in line.split("\t", _MAX_COLUMNS)]
        else:
            cells = _quoted_cells(number, line, lines, separator, width)
        if needs_cleaning(line):
            cells = [_unguarded(cell.strip(BLANKS)) for cell in cells]
        yield number, cells


def _fitted(rows: Iterable[Row], header: Sequence[str]) -> Iterator[Row]:
    """The rows at the header's width, less copies of the header."""
    width = len(header)
    for number, cells in rows:
        if len(cells) > width and any(cells[width:]):
            raise InputError(
                f"the row has more cells than the header's {width}. "
                "A cell that holds the separator needs double quotes around it.",
                line=number,
            )
        row = cells if len(cells) == width else [*cells, *[""] * width][:width]
        if row != header or width == 1:
            yield number, row if any(row) else ()


def check_distinct(names: Sequence[str], used: Iterable[str]) -> None:
    for name in used:
        if names.count(name) > 1:
            raise InputError(f"the header has the column {quoted(name)} twice.")


def _table(header: Sequence[str], line: int, rows: Iterable[Row], separator: str) -> Table:
    names = list(header)
    while not names[-1]:
        names.pop()
    return Table(names, line, _fitted(rows, names), separator)


def _header_cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []
    return [_unguarded(cell.strip()) for cell in cells]


def _quoted_cells(
    number: int, line: str, rest: Iterator[tuple[int, str]], separator: str, width: int
) -> list[str]:
    bare = line.split(separator, _MAX_COLUMNS)
    if line.count('"') == 1 and '"' in bare and len(bare) == width:
        return bare  # The quote is a word, in a file that was written without quoting.
    following = (f"{text}\n" for text in chain([line], (text for _, text in rest)))
    try:
        return next(csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        if re.search(f'" +({re.escape(separator)}|$)', line) and line.count('"') % 2 == 0:
            return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
        cause = 'a double quote is not closed. As a word, it is written """".'
        raise InputError(cause, line=number) from None


def _unquoted(cell: str, all_quoted: bool) -> str:
    """Between tabs, quotes are part of a word unless a spreadsheet had a reason to add them."""
    match = _QUOTED.fullmatch(cell.strip(BLANKS))
    if match and (all_quoted or '"' in match[1] or "," in match[1]):
        return match[1].replace('""', '"')
    return cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell.lstrip("'")) else cell


def _no_header(document: Document, wanted: dict[str, str]) -> InputError:
    if not document.content.strip():
        return InputError("the file is empty.")
    nearest = find_table(document, lambda row: any(plain_name(name) in wanted for name in row))
    if nearest is None:
        return InputError(f"there is no header row with the columns {', '.join(wanted.values())}.")
    found = set(map(plain_name, nearest.header))
    missing = [name for plain, name in wanted.items() if plain not in found]
    return InputError(
        f"the header lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}."
    )
