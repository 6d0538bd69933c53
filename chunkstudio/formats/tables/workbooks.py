"""Excel workbooks as rows of text."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from chunkstudio.base.errors import Cancelled, ChunkStudioError, InputError
from chunkstudio.base.progress import Progress
from chunkstudio.formats.grid import NumberedCells, quoted
from chunkstudio.formats.text_files import BLANKS, check_size

_MAX_ROWS = 1_048_576  # Excel's own limit.
_MAX_CELL_CHARACTERS = 32_767  # Excel's too.


class DateCell(str):
    """A cell that Excel holds as a date, and that may have been typed as a word such as 3/4."""


class FailedFormula(str):
    """An error such as #NAME?, which Excel shows for a word such as -LRB- that it computed."""


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_sheets(content: bytes, progress: Progress) -> list[Iterator[NumberedCells]]:
    """The rows of each sheet, read as they are asked for."""
    import openpyxl

    with _naming_damage():
        # A zip file yields no more than the sizes that it declares.
        check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        return [_rows(sheet, progress) for sheet in book.worksheets]


def workbook_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """One sheet, in which text stays text even if it looks like a formula."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        if ILLEGAL_CHARACTERS_RE.search(value) or len(value) > _MAX_CELL_CHARACTERS:
            raise ChunkStudioError(f"A workbook cannot hold {quoted(value)}. Export it as csv.")
        written = WriteOnlyCell(sheet, value)
        written.data_type = "s"
        return written

    content = io.BytesIO()
    try:
        for number, row in enumerate(rows, start=1):
            if number > _MAX_ROWS:
                raise ChunkStudioError(f"A sheet holds {_MAX_ROWS:,} rows. Export it as csv.")
            sheet.append([cell(value) for value in row])
    finally:
        book.save(content)  # This also removes openpyxl's temporary file.
    return content.getvalue()


def _rows(sheet: Any, progress: Progress) -> Iterator[NumberedCells]:
    with _naming_damage():
        declared = sheet.max_row or _MAX_ROWS
        sheet.reset_dimensions()  # Programs declare them wrongly, and rows would be cut to fit.
        rows = sheet.iter_rows()
        for number, cells in enumerate(islice(rows, _MAX_ROWS), start=1):
            if number % 200 == 0:
                progress.update(min(number / declared, 1))
            yield number, [_text(cell) for cell in cells]
        if next(rows, None) is not None:
            raise InputError(f"the sheet is over Excel's limit of {_MAX_ROWS:,} rows.")


def _text(cell: Any) -> str:
    value = cell.value
    # Typing the word #N/A gives that error, so it is the word.
    if cell.data_type == "e" and value not in (None, "#N/A"):
        return FailedFormula(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    return "" if value is None else str(value).strip(BLANKS)


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (ChunkStudioError, Cancelled, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise InputError(
            f"this is not an Excel workbook, or a damaged one ({error}). "
            "If it is a zip archive, unpack it first."
        ) from None
