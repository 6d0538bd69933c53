"""A table of results that is complete on disk after every run, so that a sweep can resume."""

import itertools
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import STANDARD_OUTPUT, check_writable, write_bytes
from chunkstudio.experiments.results import COLUMNS, Result, parse_row, read_rows, write_rows
from chunkstudio.experiments.runs import Run
from chunkstudio.formats.tables.records import delimited_text, read_records

# File systems allow 255 bytes, and a corpus's name may take several to the letter.
_LONGEST_NAME = 80


class ResultsFile:
    """The rows of a study's runs, starting from those that the file already has.

    Whatever else the file holds, such as rows of another recipe, stays only with `append`.
    Otherwise the first write is preceded by a copy of the old file, named in `backup`.
    """

    def __init__(self, path: Path | str, runs: Sequence[Run], *, append: bool = False) -> None:
        check_writable(path)
        self.path = Path(path)
        self.backup: Path | None = None
        # A pipe can be neither read back nor rewritten, so it gets the table once, at the end.
        self.resumable = str(path) != STANDARD_OUTPUT and (
            self.path.is_file() or not self.path.exists()
        )
        self._runs = {run.key: run for run in runs}
        self._rows: dict[str, Result | None] = dict.fromkeys(self._runs)
        self._others: list[Result] = []
        self._would_lose = False
        self._written = False
        if self.resumable and self.path.exists() and self.path.stat().st_size:
            self._take_over(append)

    @property
    def rows(self) -> list[Result]:
        return [row for row in self._rows.values() if row is not None]

    def add(self, row: Result) -> None:
        is_new = self._rows[row.key] is None
        self._rows[row.key] = row
        # Writing the whole table for each of thousands of runs would take minutes.
        if is_new and self._written and self.path.suffix == ".csv" and self._append(row):
            return
        if self.resumable:
            self._write()

    def finish(self) -> None:
        """Write the rows in the study's order."""
        if self.rows:
            self._write()

    def _take_over(self, append: bool) -> None:
        if append:
            read_rows(self.path)  # What is to be kept must be readable.
        try:
            records = [cells for _, cells in read_records(self.path, ("parser", "f1"))]
        except ChunkStudioError:
            self._would_lose = True
            return
        for cells in records:
            self._would_lose |= any(text for name, text in cells.items() if name not in COLUMNS)
            try:
                row = parse_row(cells)
            except ChunkStudioError:
                self._would_lose = True
                continue
            if (run := self._runs.get(row.key)) and self._is_wanted(row, run, append):
                self._rows[row.key] = replace(row, layer=run.layer, layer_kind=run.layer_kind)
            elif append:
                self._others.append(row)
            else:
                self._would_lose = True

    def _is_wanted(self, row: Result, run: Run, append: bool) -> bool:
        """Two layers with equal labels have equal keys, and each keeps its rows in one table."""
        return self._rows[row.key] is None and (row.layer == run.layer or not append)

    def _write(self) -> None:
        if self._would_lose and self.backup is None:
            names = (self.path.with_stem(f"{self.path.stem}.old{n}") for n in itertools.count(1))
            backup = next(name for name in names if not name.exists())
            try:
                write_bytes(backup, self.path.read_bytes())
            except OSError as error:
                raise ChunkStudioError(f"Cannot read {self.path}: {error.strerror}.") from error
            self.backup = backup
        write_rows(self.path, [*self._others, *self.rows])
        self._written = True

    def _append(self, row: Result) -> bool:
        """Add a whole line or nothing. If it is nothing, a full write will name the cause."""
        line = delimited_text([row.cells()], ",").encode()
        with suppress(OSError), self.path.open("r+b", buffering=0) as table:
            end = table.seek(0, os.SEEK_END)
            if table.write(line) == len(line):
                os.fsync(table.fileno())
                return True
            table.truncate(end)
        return False


def predictions_name(run: Run) -> str:
    """A file name that says what the run was, and that no other recipe shares."""
    words = re.findall(r"[\w.=]+", f"{run.title} on {Path(run.train).stem}")
    return f"{'-'.join(words)[:_LONGEST_NAME]}-{run.key[:6]}.txt"
