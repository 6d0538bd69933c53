"""The figure and the table of a results file, whichever command wrote it."""

from dataclasses import replace
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import STANDARD_OUTPUT
from chunkstudio.experiments.published import published_rows
from chunkstudio.experiments.results import read_rows
from chunkstudio.figures.adaptation_files import read_agreement_rows, read_answer_rows
from chunkstudio.figures.description.adaptation import (
    agreement_table,
    answers_figure,
    answers_table,
    tenths_figure,
)
from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.description.results import results_figure
from chunkstudio.figures.render.files import FIGURE_FORMATS
from chunkstudio.figures.tables.export import TABLE_FORMATS
from chunkstudio.figures.tables.results import results_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.formats.tables.records import read_records

_NO_ROWS = "there are no results under the header."


def read_results(
    path: Path | str, encoding: str = "utf-8", *, measure: str = "", published: bool = False
) -> tuple[Figure, Table]:
    """Read what ``sweep``, ``mix``, ``adapt ask`` or ``adapt agree`` wrote.

    `measure` names the column to show. `published` lays Osborne's curves behind a sweep's.
    """
    measure = measure.strip().lower()
    if _has_column(path, "strategy", encoding):
        answers = read_answer_rows(path, encoding)
        figure = answers_figure(answers, list(dict.fromkeys(row.tagger for row in answers)))
        table = answers_table(answers)
    elif _has_column(path, "agreement", encoding) and not _has_column(path, "parser", encoding):
        agreed = read_agreement_rows(path, encoding)
        figure, table = tenths_figure(agreed), agreement_table(agreed)
    else:
        return _sweep(path, encoding, measure or "f1", published)
    if published or measure not in ("", "accuracy"):
        raise InputError("taggers are plotted by accuracy, with no published curves.", path)
    if not table.rows:
        raise InputError(_NO_ROWS, path)
    recipe = {"results": Path(path).name}
    return replace(figure, recipe=recipe), replace(table, recipe=recipe)


def is_figure_name(path: Path | str) -> bool:
    """Whether the extension asks for the figure, and not the table."""
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in (*FIGURE_FORMATS, *TABLE_FORMATS) and str(path) != STANDARD_OUTPUT:
        offered = ", ".join(f".{each}" for each in (*FIGURE_FORMATS, *TABLE_FORMATS))
        raise ChunkStudioError(f"Cannot write {path}: its name must end in one of {offered}.")
    return suffix in FIGURE_FORMATS


def _sweep(path: Path | str, encoding: str, measure: str, published: bool) -> tuple[Figure, Table]:
    if not (rows := read_rows(path, encoding)):
        raise InputError(_NO_ROWS, path)
    figure = results_figure(rows, published=published_rows() if published else (), measure=measure)
    if not any(curve.points for curve in figure.curves if not curve.published):
        raise InputError(f"no row has a value for {measure}.", path)
    if published and not any(curve.published for curve in figure.curves):
        raise InputError(f"Osborne published no {measure} for these parsers and rates.", path)
    return figure, results_table(rows, measure=measure)


def _has_column(path: Path | str, name: str, encoding: str) -> bool:
    try:
        read_records(path, [name], encoding)
    except InputError as error:
        if error.line is not None:
            raise
        return False
    return True
