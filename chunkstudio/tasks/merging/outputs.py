"""The files of a merge: the merged corpus, its tables and its heat map."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from chunkstudio.annotation.merging.agreement import TeamAgreement
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import STANDARD_OUTPUT
from chunkstudio.figures.description.heat_map import MEASURES, HeatMap
from chunkstudio.figures.render.files import FIGURE_FORMATS
from chunkstudio.figures.render.heat_map import export_heat_map
from chunkstudio.figures.render.styles import style_named
from chunkstudio.figures.tables.export import export_table
from chunkstudio.figures.tables.merging import pair_table
from chunkstudio.figures.tables.table import Score, Table
from chunkstudio.formats.tables.records import write_records
from chunkstudio.tasks.files.corpora import check_output

_FOR_PAPERS, _FOR_PROGRAMS = ("tex", "html"), ("csv", "tsv", "xlsx")
_DIGITS = 4


@dataclass(frozen=True)
class HeatMapLook:
    measure: str = "f1"
    style: str = "acl"

    def __post_init__(self) -> None:
        style_named(self.style)
        if self.measure not in MEASURES:
            offer = ", ".join(MEASURES)
            raise ChunkStudioError(f"Unknown measure {self.measure!r}. Choose from {offer}.")


def table_records(table: Table) -> tuple[list[str], list[list[object]]]:
    """The columns as programs name them, and plain values."""
    header = ["f1" if name == "F" else name.lower() for name in table.header]
    return header, [
        [round(x.value, _DIGITS) if isinstance(x, Score) else x for x in row] for row in table.rows
    ]


def check_reports(
    tables: Iterable[Path | None],
    pairs: Iterable[Path],
    merged: Path | None = None,
    inputs: Sequence[Path | None] = (),
) -> None:
    """Fail before the work, if a name is of no format or is given twice."""
    taken = set() if merged is None else {merged.resolve()}
    for paths, figures in ((tables, ()), (pairs, FIGURE_FORMATS)):
        for path in filter(None, paths):
            suffixes = (*_FOR_PROGRAMS, *_FOR_PAPERS, *figures)
            if _suffix(path) not in suffixes and str(path) != STANDARD_OUTPUT:
                endings = ", ".join(f".{each}" for each in suffixes)
                raise ChunkStudioError(
                    f"Cannot write {path}: its name must end in one of {endings}."
                )
            if path.resolve() in taken:
                raise ChunkStudioError(f"{path} is named for two outputs. Give each its own.")
            check_output(path, inputs)
            taken.add(path.resolve())


def write_report(table: Table, path: Path) -> None:
    if _suffix(path) in _FOR_PAPERS:
        export_table(table, path)
    else:
        write_records(path, *table_records(table))


def write_pairs(agreement: TeamAgreement, path: Path, look: HeatMapLook) -> str:
    """A heat map or a table, as the name says. Gives any warning."""
    if _suffix(path) in FIGURE_FORMATS:
        return export_heat_map(HeatMap.of(agreement, look.measure), path, look.style).warning
    write_report(pair_table(agreement), path)
    return ""


def _suffix(path: Path) -> str:
    return path.suffix.lower().lstrip(".")
