"""Drawing or tabulating a results file, whichever command wrote it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from chunkstudio.adaptation.result_files import read_agreement_rows, read_answer_rows
from chunkstudio.annotation.checking.results import read_simulation
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import STANDARD_OUTPUT, check_writable
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.experiments.published import published_rows
from chunkstudio.experiments.results import Result, read_rows
from chunkstudio.figures.description.adaptation import answers_figure, tenths_figure
from chunkstudio.figures.description.checking import checking_figure
from chunkstudio.figures.description.edits import Edits
from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.description.measuring import Measuring
from chunkstudio.figures.description.results import results_figure
from chunkstudio.figures.render.export import export_figure, render_figure
from chunkstudio.figures.render.files import FIGURE_FORMATS, Rendered
from chunkstudio.figures.render.styles import style_named
from chunkstudio.figures.tables.adaptation import agreement_table, answers_table
from chunkstudio.figures.tables.checking import checking_table
from chunkstudio.figures.tables.editing import edited_table
from chunkstudio.figures.tables.export import TABLE_FORMATS, export_table
from chunkstudio.figures.tables.results import results_table
from chunkstudio.figures.tables.table import Table, is_lower
from chunkstudio.formats.tables.records import read_records
from chunkstudio.tasks.experiments.naming import resolved

_NO_ROWS = "there are no results under the header."


class _Exhibit(NamedTuple):
    figure: Figure
    # Which scores are the best, and by how much, depends on which are shown.
    table: Callable[[Edits], Table]


def plot_results(
    results: Path | str,
    out: Path | str | None,
    edits: Edits,
    measuring: Measuring,
    *,
    published: bool = False,
    encoding: str = "utf-8",
) -> Rendered | None:
    """Write a table, or write and give a figure, by the extension of `out`. With none, give it.

    A title is a table's caption too. An empty measure is the usual one of these results.
    """
    style_named(edits.style)
    as_figure = out is None or _is_figure_name(out)
    if out is not None:
        check_writable(out, [Path(results)])
    figure, tabulate = _read(results, encoding, measuring, published)
    if as_figure:
        figure = resolved(edits, figure.entries(), figure.titles, figure.x_names).applied_to(figure)
        if out is None:
            return render_figure(figure, "svg", edits.style)
        return export_figure(figure, out, edits.style)
    whole = tabulate(Edits())
    keys = [x for row in whole.rows for x in row[: whole.key_columns] if isinstance(x, str)]
    curves = [*figure.entries(), *whole.header[whole.key_columns :]]
    edits = resolved(edits, curves, figure.titles, [*whole.header, *keys])
    table = tabulate(edits)
    if edits.title and not edits.caption:
        edits = replace(edits, caption=edits.title)
        # As released, a title is the whole caption. But a dagger cannot go unexplained.
        table = table if any(map(is_lower, chain(*table.rows))) else replace(table, marks="")
    export_table(edited_table(table, edits), str(out))
    return None


def axis_ends(text: str) -> tuple[str, str]:
    low, colon, high = text.partition(":")
    if not colon:
        raise ChunkStudioError(f"Write a range as LOW:HIGH, such as 70:95, not {text!r}.")
    return low, high


def read_results(path: Path | str, encoding: str = "utf-8") -> list[Result]:
    if not (rows := read_rows(path, encoding)):
        raise InputError(_NO_ROWS, path)
    return rows


def _read(path: Path | str, encoding: str, measuring: Measuring, published: bool) -> _Exhibit:
    """Read what ``sweep``, ``mix``, ``annotate``, ``adapt ask`` or ``adapt agree`` wrote.

    `published` lays Osborne's curves behind a sweep's.
    """
    measure = measuring.measure.strip().lower()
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
        return _sweep(path, encoding, replace(measuring, measure=measure or "f1"), published)
    if published or measure not in ("", "accuracy"):
        raise InputError("taggers are plotted by accuracy, with no published curves.", path)
    if measuring.spread != "sd":
        raise InputError("only the results of a sweep or a mix have intervals.", path)
    if not table.rows:
        raise InputError(_NO_ROWS, path)
    recipe = {"results": Path(path).name, **table.recipe}
    return _Exhibit(replace(figure, recipe=recipe), lambda _: replace(table, recipe=recipe))


def _is_figure_name(path: Path | str) -> bool:
    """Whether the extension asks for the figure, and not the table."""
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in (*FIGURE_FORMATS, *TABLE_FORMATS) and str(path) != STANDARD_OUTPUT:
        offered = ", ".join(f".{each}" for each in (*FIGURE_FORMATS, *TABLE_FORMATS))
        raise ChunkStudioError(f"Cannot write {path}: its name must end in one of {offered}.")
    return suffix in FIGURE_FORMATS


def _sweep(path: Path | str, encoding: str, measuring: Measuring, published: bool) -> _Exhibit:
    rows, measure = read_results(path, encoding), measuring.measure
    his = published_rows() if published else ()
    figure = results_figure(rows, published=his, measuring=measuring)
    if not any(curve.points for curve in figure.curves if not curve.published):
        raise InputError(f"no row has a value for {measure}.", path)
    if published and not any(curve.published for curve in figure.curves):
        what = "parsers and rates" if any(row.layer == CHUNK for row in rows) else "labels"
        raise InputError(f"Osborne published no {measure} for these {what}.", path)
    return _Exhibit(figure, lambda edits: results_table(rows, measuring=measuring, edits=edits))


def _has_column(path: Path | str, name: str, encoding: str) -> bool:
    try:
        read_records(path, [name], encoding)
    except InputError as error:
        if error.line is not None:
            raise
        return False
    return True
