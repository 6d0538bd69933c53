"""A table as data, which the window shows and `table_export` writes to a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from chunkstudio.figures.description.figure import Point

DECIMALS = 2


@dataclass(frozen=True)
class Score:
    """A measured value, with its standard deviation if it is a mean of several runs."""

    value: float
    spread: float | None = None
    best: bool = False

    @classmethod
    def summarising(cls, values: Sequence[float]) -> "Score | None":
        if not values:
            return None
        _, mean, spread, runs = Point.summarising(0, values)
        return cls(mean, spread if runs > 1 else None)

    def __str__(self) -> str:
        mean = f"{self.value:.{DECIMALS}f}"
        return mean if self.spread is None else f"{mean} ± {self.spread:.{DECIMALS}f}"


# None is a value that is absent. A float is shown as short as it can be, a `Score` to two decimals.
Cell = str | int | float | Score | None


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    # How many columns at the left say what a row is about.
    key_columns: int = 1
    # How to make the table again. It must be JSON.
    recipe: Mapping[str, object] = field(default_factory=dict)

    def is_numeric(self, column: int) -> bool:
        return not any(isinstance(row[column], str) and row[column] for row in self.rows)


def cell_text(cell: Cell) -> str:
    if cell is None:
        return "–"
    return f"{cell:,.10g}" if isinstance(cell, int | float) else str(cell)


def is_best(cell: Cell) -> bool:
    return isinstance(cell, Score) and cell.best


def marking_best(cells: Sequence[Cell]) -> list[Cell]:
    """The cells with the highest score marked, and any that print the same. One alone is not."""
    printed = [round(cell.value, DECIMALS) for cell in cells if isinstance(cell, Score)]
    return [
        replace(cell, best=len(printed) > 1 and round(cell.value, DECIMALS) == max(printed))
        if isinstance(cell, Score)
        else cell
        for cell in cells
    ]
