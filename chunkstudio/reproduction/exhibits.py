"""What a study hands to the report: tables and figures, findings, and what it had to leave out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.tables.table import Cell, Score, Table

Key = tuple[str | float, ...]
# The keys of a table's row, its column, and the value there.
Entry = tuple[Key, str, float]


@dataclass(frozen=True)
class Exhibit:
    # The stem of its files.
    name: str
    title: str
    table: Table
    figure: Figure | None = None


class Finding(NamedTuple):
    """A paper's claim, and whether our runs bear it out."""

    claim: str
    holds: bool
    evidence: str


@dataclass(frozen=True)
class Chapter:
    title: str
    exhibits: Sequence[Exhibit] = ()
    findings: Sequence[Finding] = ()
    # Where our data is not the paper's, and where our methods or results differ.
    replacements: Sequence[str] = ()
    differences: Sequence[str] = ()
    # Why there is nothing to show: a corpus was lacking, or something went wrong.
    skipped: str = ""
    failure: str = ""


def side_by_side(
    key_header: Sequence[str],
    ours: Iterable[Entry],
    theirs: Iterable[Entry],
    caption: str,
    recipe: Mapping[str, object],
) -> Table:
    """Our values, each column followed by the paper's where it has any. Repeats are averaged."""
    values: dict[tuple[Key, str], list[float]] = {}
    for key, column, value in ours:
        values.setdefault((key, column), []).append(value)
    published = {(key, column): value for key, column, value in theirs}
    keys = list(dict.fromkeys(key for key, _ in values))
    columns: dict[str, list[Cell]] = {}
    for column in dict.fromkeys(column for _, column in values):
        columns[column] = [Score.summarising(values.get((key, column), [])) for key in keys]
        beside = [published.get((key, column)) for key in keys]
        if any(value is not None for value in beside):
            columns[f"{column} (paper)"] = [None if v is None else Score(v) for v in beside]
    rows = [[*key, *cells] for key, *cells in zip(keys, *columns.values(), strict=True)]
    return Table([*key_header, *columns], rows, caption, len(key_header), recipe)
