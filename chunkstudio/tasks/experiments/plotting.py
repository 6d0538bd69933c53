"""Drawing or tabulating a results file, whichever command wrote it."""

from dataclasses import dataclass, replace
from pathlib import Path

from chunkstudio.adaptation.result_files import read_agreement_rows, read_answer_rows
from chunkstudio.annotation.checking.results import read_simulation
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import STANDARD_OUTPUT, check_writable
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.experiments.published import published_rows
from chunkstudio.experiments.results import read_rows
from chunkstudio.figures.description.adaptation import (
    agreement_table,
    answers_figure,
    answers_table,
    tenths_figure,
)
from chunkstudio.figures.description.checking import checking_figure, checking_table
from chunkstudio.figures.description.figure import Figure, LegendPlace, Limits, parse_end
from chunkstudio.figures.description.results import results_figure
from chunkstudio.figures.render.export import export_figure
from chunkstudio.figures.render.files import FIGURE_FORMATS
from chunkstudio.figures.render.styles import style_named
from chunkstudio.figures.tables.export import TABLE_FORMATS, export_table
from chunkstudio.figures.tables.results import results_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.formats.tables.records import read_records

_NO_ROWS = "there are no results under the header."


@dataclass(frozen=True)
class Appearance:
    """What the user may change. None keeps a label as the results word it."""

    style: str = "acl"
    # A table's caption.
    title: str = ""
    x_label: str | None = None
    y_label: str | None = None
    # As LOW:HIGH, where either end may be left out.
    x_range: str = ":"
    y_range: str = ":"
    legend: LegendPlace = "below"


def plot_results(
    results: Path | str,
    out: Path | str,
    appearance: Appearance,
    *,
    measure: str = "",
    published: bool = False,
    encoding: str = "utf-8",
) -> str:
    """Write a figure or a table, by the extension of `out`. Gives any warning."""
    style_named(appearance.style)
    as_figure = _is_figure_name(out)
    check_writable(out, [Path(results)])
    figure, table = _read(results, encoding, measure, published)
    if not as_figure:
        export_table(replace(table, caption=appearance.title or table.caption), out)
        return ""
    edited = replace(
        figure,
        title=appearance.title,
        x_label=figure.x_label if appearance.x_label is None else appearance.x_label,
        y_label=figure.y_label if appearance.y_label is None else appearance.y_label,
        x_limits=_limits(appearance.x_range),
        y_limits=_limits(appearance.y_range),
        legend=appearance.legend,
    )
    return export_figure(edited, out, appearance.style)


def _limits(text: str) -> Limits:
    low, colon, high = text.partition(":")
    if not colon:
        raise ChunkStudioError(f"Write a range as LOW:HIGH, such as 70:95, not {text!r}.")
    return parse_end(low), parse_end(high)


def _read(path: Path | str, encoding: str, measure: str, published: bool) -> tuple[Figure, Table]:
    """Read what ``sweep``, ``mix``, ``annotate``, ``adapt ask`` or ``adapt agree`` wrote.

    `measure` names the column to show. `published` lays Osborne's curves behind a sweep's.
    """
    measure = measure.strip().lower()
    if all(_has_column(path, name, encoding) for name in ("strategy", "tokens")):
        if published:
            raise InputError("checking is plotted with no published curves.", path)
        rows = read_simulation(path, encoding, measure or "f1")
        figure, table = checking_figure(rows), checking_table(rows)
        measure = ""
    elif _has_column(path, "strategy", encoding):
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


def _is_figure_name(path: Path | str) -> bool:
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
        what = "parsers and rates" if any(row.layer == CHUNK for row in rows) else "labels"
        raise InputError(f"Osborne published no {measure} for these {what}.", path)
    return figure, results_table(rows, measure=measure)


def _has_column(path: Path | str, name: str, encoding: str) -> bool:
    try:
        read_records(path, [name], encoding)
    except InputError as error:
        if error.line is not None:
            raise
        return False
    return True
