"""Tables with a header, as people save them: csv, tsv or xlsx, with titles and empty rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.formats.charsets import encode
from chunkstudio.formats.collecting import NumberedCells
from chunkstudio.formats.fences import find_fences, sole_fence
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.suffixes import plain_suffix
from chunkstudio.formats.tables.delimited import (
    MAX_CELLS,
    SEPARATORS,
    DelimitedRows,
    FaultyRow,
    delimited_text,
    header_cells,
)
from chunkstudio.formats.tables.workbook_cells import ChangedCell, NumberCell
from chunkstudio.formats.tables.workbooks import is_workbook, read_sheets, workbook_bytes
from chunkstudio.formats.text_files import InputFile, load_file, naming, write_file

__all__ = [
    "MISSING",
    "Sheet",
    "check_distinct",
    "delimited_text",
    "find_sheet",
    "find_table",
    "read_records",
    "write_records",
]

# What pandas and R write in place of an empty cell.
MISSING = ("NaN", "nan", "NA")

_ROWS_ABOVE_HEADER = 50


@dataclass(frozen=True)
class Sheet:
    """The rows under a header."""

    header: Sequence[str]
    line: int
    # As wide as the header, though a `FaultyRow` may be wider. An empty row has no cells.
    rows: Iterator[NumberedCells]
    separator: str
    # What the user should know of the rows that have been read.
    notices: Callable[[], list[str]] = list


def read_records(
    path: Path | str,
    required: Sequence[str],
    encoding: str = "utf-8",
    optional: Sequence[str] = (),
    *,
    as_shown: bool = False,
) -> list[tuple[int, dict[str, str]]]:
    """The line number and cells of each row that is not empty, by lower-cased header.

    The header is the first row with all the `required` names, however it spaces or cases them.
    No required or `optional` name may stand in it twice. A workbook's numbers have all their
    digits, unless they are words and wanted `as_shown`.
    """
    wanted = {plain_name(name): name.lower() for name in required}
    with naming(path):
        file = load_file(path, encoding)
        if (
            table := find_table(file, lambda row: wanted.keys() <= set(map(plain_name, row)))
        ) is None:
            raise _no_header(file, wanted)
        names = [wanted.get(plain_name(name), name.lower()) for name in table.header]
        check_distinct(names, wanted.values())
        check_distinct(list(map(plain_name, names)), map(plain_name, optional))
        records = []
        for line, row in table.rows:
            if isinstance(row, FaultyRow):
                raise row.fault
            cells = dict(zip(names, row if as_shown else map(_stored, row), strict=bool(row)))
            for name in wanted.values() if as_shown else ():
                if isinstance(cell := cells.get(name), ChangedCell):
                    raise InputError(cell.complaint(f"{name} cell"), line=line)
            if cells:
                records.append((line, cells))
        return records


def write_records(
    path: Path | str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write csv, or the tsv or xlsx that the extension names. None is an empty cell."""
    suffix, table = plain_suffix(path), chain([header], rows)
    if suffix == ".xlsx":
        write_file(path, workbook_bytes(table))
    else:
        write_file(path, encode(delimited_text(table, "\t" if suffix == ".tsv" else ",")))


def find_table(file: InputFile, is_header: Callable[[Sequence[str]], bool]) -> Sheet | None:
    """As `find_sheet`, in a file that may have been pasted from a chat with its code fence."""
    if any(find_sheet(each.inside, is_header) for each in find_fences(file)):
        file = sole_fence(find_fences(file)).in_place
    return find_sheet(file, is_header)


def find_sheet(
    file: InputFile,
    is_header: Callable[[Sequence[str]], bool],
    progress: Progress = SILENT,
    may_be_header: Callable[[str], object] = bool,
) -> Sheet | None:
    """The table under the first header, in whichever sheet or with whichever separator has one.

    `may_be_header` spares the cutting up of lines that plainly are none.
    """
    if is_workbook(file.content):
        for rows in read_sheets(file.content, progress):
            for number, cells in islice((row for row in rows if any(row[1])), _ROWS_ABOVE_HEADER):
                if is_header(cells):
                    return _sheet(cells, number, rows, "")
        return None
    lines = file.lines(progress)
    for number, line in islice((each for each in lines if each[1].strip()), _ROWS_ABOVE_HEADER):
        for separator in _likely_separators(line) if may_be_header(line) else ():
            cells = header_cells(line, separator)
            if any(cells) and is_header(cells):
                cut = DelimitedRows(lines, separator, len(cells), all_quoted='"' in line)
                return replace(_sheet(cells, number, cut, separator), notices=cut.notices)
    return None


def _likely_separators(line: str) -> list[str]:
    """The commonest first. All that the line lacks would read it alike, so one stands for them."""
    present = sorted((each for each in SEPARATORS if each in line), key=line.count, reverse=True)
    return present + [each for each in SEPARATORS if each not in present][:1]


def _fitted(rows: Iterable[NumberedCells], header: Sequence[str]) -> Iterator[NumberedCells]:
    """The rows at the header's width, less copies of the header."""
    width = len(header)
    for number, cells in rows:
        if isinstance(cells, FaultyRow):
            yield number, FaultyRow([*cells, *[""] * (width - len(cells))], cells.fault)
        elif len(cells) > width and any(cells[width:]):
            yield number, FaultyRow(cells, too_many_cells(width, number))
        else:
            row = cells if len(cells) == width else [*cells, *[""] * width][:width]
            if row != header or width == 1:
                yield number, row if any(row) else ()


def too_many_cells(width: int, line: int) -> InputError:
    return InputError(
        f"the row has more cells than the header's {width}. "
        "A cell that holds the separator needs double quotes around it.",
        line=line,
    )


def check_distinct(names: Sequence[str], used: Iterable[str]) -> None:
    for name in used:
        if names.count(name) > 1:
            raise InputError(f"the header has the column {quoted(name)} twice.")


def _sheet(
    header: Sequence[str], line: int, rows: Iterable[NumberedCells], separator: str
) -> Sheet:
    names = list(header)
    while not names[-1]:
        names.pop()
    if len(names) > MAX_CELLS:  # Each row is filled up to this width.
        raise InputError(f"the header has more cells than {MAX_CELLS:,}.", line=line)
    return Sheet(names, line, _fitted(rows, names), separator)


def _stored(cell: str) -> str:
    return cell.stored if isinstance(cell, NumberCell) else cell


def _no_header(file: InputFile, wanted: dict[str, str]) -> InputError:
    if not file.content.strip():
        return InputError("the file is empty.")
    nearest = find_sheet(file, lambda row: any(plain_name(name) in wanted for name in row))
    if nearest is None:
        return InputError(f"there is no header row with the columns {', '.join(wanted.values())}.")
    found = set(map(plain_name, nearest.header))
    missing = [name for plain, name in wanted.items() if plain not in found]
    return InputError(
        f"the header lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}."
    )
