"""Rows of cells between commas or tabs, as people and their programs write them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_FILE_BYTES
from chunkstudio.formats.grid import NumberedCells
from chunkstudio.formats.text_files import BLANKS

_MAX_COLUMNS = 16_384
_LONGEST_HEADER = 100_000
# What a spreadsheet would compute. A number such as -1.5 is safe.
_FORMULA = re.compile(r"(?![+-][\d.]+(e[+-]?\d+)?$)[=+@-].*\w", re.DOTALL)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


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


def header_cells(line: str, separator: str) -> list[str]:
    try:
        return [_unguarded(cell.strip()) for cell in _lenient_cells(line, separator)]
    except csv.Error:
        return []


def delimited_rows(
    lines: Iterator[tuple[int, str]], separator: str, width: int, all_quoted: bool = False
) -> Iterator[NumberedCells]:
    """Each row's cells, with the number of the line on which it starts."""
    # The module's own limit is 128 KB, which a cell with a whole document's text can pass.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    needs_cleaning = re.compile(f"[\"'{BLANKS.replace(separator, '')}]").search
    # One reader serves every line with no quoting, which is far quicker than one for each.
    pending: list[str] = []
    unquoted = csv.reader(iter(pending.pop, None), delimiter=separator, quoting=csv.QUOTE_NONE)
    for number, line in lines:
        if len(line) > _MAX_COLUMNS and '"' not in line and line.count(separator) > _MAX_COLUMNS:
            raise InputError(f"the row has more cells than {_MAX_COLUMNS:,}.", line=number)
        pending.append(line)
        cells = next(unquoted)
        if needs_cleaning(line):
            if separator == "\t":
                cells = [_unquoted(cell, all_quoted) for cell in cells]
            elif '"' in line and not _has_bare_quote(line, cells, width):
                cells = _quoted_cells(number, line, lines, separator)
            cells = [_unguarded(cell.strip(BLANKS)) for cell in cells]
        yield number, cells


def _has_bare_quote(line: str, cells: Sequence[str], width: int) -> bool:
    """Whether a quote is a word, in a file that was written without quoting."""
    return line.count('"') == 1 and '"' in cells and len(cells) == width


def _quoted_cells(
    number: int, line: str, rest: Iterator[tuple[int, str]], separator: str
) -> list[str]:
    following = (f"{text}\n" for text in chain([line], (text for _, text in rest)))
    try:
        return next(csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        if re.search(f'" +({re.escape(separator)}|$)', line) and line.count('"') % 2 == 0:
            return _lenient_cells(line, separator)
        cause = 'a double quote is not closed. As a word, it is written """".'
        raise InputError(cause, line=number) from None


def _lenient_cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True))


def _unquoted(cell: str, all_quoted: bool) -> str:
    """Between tabs, quotes are part of a word unless a spreadsheet had a reason to add them."""
    match = _QUOTED.fullmatch(cell.strip(BLANKS))
    if match and (all_quoted or '"' in match[1] or "," in match[1]):
        return match[1].replace('""', '"')
    return cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell.lstrip("'")) else cell
