"""The figure and the table of a results file, whichever command wrote it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from chunkstudio.adaptation.rows import AskRow
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import STANDARD_OUTPUT
from chunkstudio.experiments.published import published_rows
from chunkstudio.experiments.results import folded, parse_measure, parse_whole_number, read_rows
from chunkstudio.figures.adaptation import answers_figure, answers_table
from chunkstudio.figures.description import Figure
from chunkstudio.figures.rendering import FIGURE_FORMATS
from chunkstudio.figures.result_tables import results_table
from chunkstudio.figures.results import results_figure
from chunkstudio.figures.table_export import TABLE_FORMATS
from chunkstudio.figures.tables import Table
from chunkstudio.formats.records import MISSING, read_records
from chunkstudio.formats.roles import plain_name

_ANSWER_COLUMNS = ("strategy", "tagger", "answers", "accuracy")
_NO_ROWS = "there are no results under the header."


def read_results(
    path: Path | str, encoding: str = "utf-8", *, measure: str = "", published: bool = False
) -> tuple[Figure, Table]:
    """Read what ``sweep``, ``mix`` or ``adapt ask`` wrote.

    `measure` names the column to show. `published` lays Osborne's curves behind a sweep's.
    """
    measure = measure.strip().lower()
    if not _has_strategies(path, encoding):
        return _sweep(path, encoding, measure or "f1", published)
    if published or measure not in ("", "accuracy"):
        raise InputError("answers are plotted by accuracy, with no published curves.", path)
    rows = []
    for line, cells in read_records(path, _ANSWER_COLUMNS, encoding):
        try:
            rows.append(_answer_row(cells))
        except ChunkStudioError as error:
            raise InputError(str(error), path, line) from None
    if not rows:
        raise InputError(_NO_ROWS, path)
    figure = answers_figure(rows, list(dict.fromkeys(row.tagger for row in rows)))
    recipe = {"results": Path(path).name}
    return replace(figure, recipe=recipe), replace(answers_table(rows), recipe=recipe)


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


def _has_strategies(path: Path | str, encoding: str) -> bool:
    try:
        read_records(path, _ANSWER_COLUMNS[:1], encoding)
    except InputError as error:
        if error.line is not None:
            raise
        return False
    return True


def _answer_row(cells: Mapping[str, str]) -> AskRow:
    named = {plain_name(name): text for name, text in cells.items()}

    def text(column: str) -> str:
        return named.get(plain_name(column), "")

    def optional_accuracy(column: str) -> float | None:
        return parse_measure(column, text(column)) if text(column) not in ("", *MISSING) else None

    for column in _ANSWER_COLUMNS:
        if not text(column):
            raise ChunkStudioError(f"the {column} cell is empty.")
    answers = parse_whole_number("answers", text("answers"))
    return AskRow(
        strategy=folded(text("strategy")),
        tagger=folded(text("tagger")),
        answers=answers,
        accuracy=parse_measure("accuracy", text("accuracy")),
        known_accuracy=optional_accuracy("known_accuracy"),
        unknown_accuracy=optional_accuracy("unknown_accuracy"),
        answers_given=answers,
        asked_on=text("asked_on").lower(),
        user=text("user").lower(),
    )
