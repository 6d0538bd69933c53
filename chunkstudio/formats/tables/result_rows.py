"""Reads back a table of results, however a spreadsheet saved it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from chunkstudio.base.errors import ChunkStudioError, at_line
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.tables.cells import parse_number, parse_whole_number
from chunkstudio.formats.tables.records import MISSING, read_records

AnyRow = TypeVar("AnyRow")


class Cells:
    def __init__(self, cells: Mapping[str, str]) -> None:
        self._named = {plain_name(name): text for name, text in cells.items()}

    def has(self, column: str) -> bool:
        return plain_name(column) in self._named

    def text(self, column: str) -> str:
        return self._named.get(plain_name(column), "")

    def count(self, column: str) -> int:
        return parse_whole_number(column, self.text(column))

    def measure(self, column: str, *, is_percentage: bool = True) -> float | None:
        text = self.text(column)
        return (
            None
            if text in ("", *MISSING)
            else parse_number(column, text, is_percentage=is_percentage)
        )


def read_result_rows(
    path: Path | str, encoding: str, required: Sequence[str], parse: Callable[[Cells], AnyRow]
) -> list[AnyRow]:
    rows = []
    for line, record in read_records(path, required, encoding):
        cells = Cells(record)
        with at_line(path, line):
            for column in required:
                if not cells.text(column):
                    raise ChunkStudioError(f"the {column} cell is empty.")
            rows.append(parse(cells))
    return rows
