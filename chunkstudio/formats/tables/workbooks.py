"""Excel workbooks as rows of text."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from chunkstudio.base.errors import Cancelled, ChunkStudioError, InputError
from chunkstudio.base.progress import Progress
from chunkstudio.formats.bundles import ZIP_MAGIC
from chunkstudio.formats.collecting import NumberedCells
from chunkstudio.formats.libraries import library_complaint
from chunkstudio.formats.tables.workbook_cells import cell_text, escaped
from chunkstudio.formats.text_files import check_size

_MAX_ROWS = 1_048_576  # Excel's own limit.


def is_workbook(content: bytes) -> bool:
    return content.startswith(ZIP_MAGIC)


def read_sheets(content: bytes, progress: Progress) -> list[Iterator[NumberedCells]]:
    """The rows of each sheet, read as they are asked for."""
    with _naming_damage():
        # A zip file yields no more than the sizes that it declares.
        check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = _opened(content)
        return [_rows(sheet, progress) for sheet in book.worksheets]


def workbook_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """One sheet, in which text stays text even if it looks like a formula."""
    import openpyxl
    from openpyxl.cell.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        written = WriteOnlyCell(sheet, escaped(value))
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


def _opened(content: bytes) -> Any:
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    class Reader(ExcelReader):
        def read_strings(self) -> None:
            """Leave escapes alone. openpyxl undoes one kind, which makes words look like others."""
            manifest: Any = self.package
            if (part := manifest.find(SHARED_STRINGS)) is None:
                return
            with self.archive.open(part.PartName[1:]) as strings:
                for _, node in iterparse(strings):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si" and (text := Text.from_tree(node)):
                        self.shared_strings.append(text.content)
                        node.clear()

    reader = Reader(io.BytesIO(content), read_only=True, data_only=True)
    reader.read()
    return reader.wb


def _rows(sheet: Any, progress: Progress) -> Iterator[NumberedCells]:
    with _naming_damage():
        declared = sheet.max_row or _MAX_ROWS
        sheet.reset_dimensions()  # Programs declare them wrongly, and rows would be cut to fit.
        rows = sheet.iter_rows()
        for number, cells in enumerate(islice(rows, _MAX_ROWS), start=1):
            if number % 200 == 0:
                progress.update(min(number / declared, 1))
            yield number, [cell_text(cell) for cell in cells]
        if next(rows, None) is not None:
            raise InputError(f"the sheet is over Excel's limit of {_MAX_ROWS:,} rows.")


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (ChunkStudioError, Cancelled, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise InputError(
            f"this is not an Excel workbook, or a damaged one ({library_complaint(error)}). "
            "If it is a zip archive, unpack it first."
        ) from None
