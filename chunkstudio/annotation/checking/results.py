"""The table that a simulation writes, and reading it back."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.tables.cells import folded, parse_number
from chunkstudio.formats.tables.records import write_records
from chunkstudio.formats.tables.result_rows import Cells, read_result_rows

MEASURES = {"f1": "F-score", "precision": "Precision", "recall": "Recall", "accuracy": "Accuracy"}
_DECIMALS = 4


class Measured(NamedTuple):
    """What a figure needs of a row. `as_given` is the same measure before any check."""

    strategy: str
    tokens: int
    measure: str
    value: float
    as_given: float | None


class Simulated(NamedTuple):
    """The whole corpus against gold, after checks of at most `tokens`. Scores are percentages."""

    strategy: str
    seed: int
    tokens: int
    sentences: int
    f1: float
    precision: float | None
    recall: float | None
    accuracy: float
    given_f1: float
    checked_tokens: int
    error_rate: float
    estimate_low: float
    estimate: float
    estimate_high: float
    layer: str
    encoder: str = ""

    def cells(self) -> list[object]:
        return [round(each, _DECIMALS) if isinstance(each, float) else each for each in self]

    @property
    def measured(self) -> Measured:
        measure = "accuracy" if self.precision is None else "f1"
        return Measured(self.strategy, self.tokens, measure, self.f1, self.given_f1)


def write_simulation(rows: Iterable[Simulated], path: Path | str) -> None:
    write_records(path, Simulated._fields, [row.cells() for row in rows])


def read_simulation(path: Path | str, encoding: str, measure: str) -> list[Measured]:
    if measure not in MEASURES:
        raise ChunkStudioError(f"Unknown measure {measure!r}. Choose from {', '.join(MEASURES)}.")

    def row(cells: Cells) -> Measured:
        value = parse_number(measure, cells.text(measure))
        of_tags = cells.measure("accuracy") == value and cells.measure("precision") is None
        as_given = cells.measure("given_f1") if measure == "f1" else None
        named = "accuracy" if of_tags else measure
        return Measured(
            folded(cells.text("strategy")), cells.count("tokens"), named, value, as_given
        )

    return read_result_rows(path, encoding, ("strategy", "tokens", measure), row)
