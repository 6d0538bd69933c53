"""``chunkstudio plot``: a results file as a figure or a table for a paper."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import check_writable
from chunkstudio.cli.options import Encoding
from chunkstudio.cli.terminal import remark
from chunkstudio.figures.description.figure import LegendPlace, Limits, parse_end
from chunkstudio.figures.render.export import export_figure
from chunkstudio.figures.render.styles import STYLES, style_named
from chunkstudio.figures.result_files import is_figure_name, read_results
from chunkstudio.figures.tables.export import export_table

Text = Annotated[str | None, typer.Option(metavar="TEXT", help="In place of the default.")]
Range = Annotated[str, typer.Option(metavar="LOW:HIGH", help="Either end may be left out.")]


def plot(
    results: Annotated[Path, typer.Argument(help="The table of sweep, mix or adapt.")],
    out: Annotated[
        str, typer.Argument(help="A figure (.pdf, .svg, .png) or a table (.tex, .csv, .html, -).")
    ],
    style: Annotated[str, typer.Option(metavar="|".join(STYLES), help="The final size.")] = "acl",
    measure: Annotated[
        str, typer.Option(metavar="NAME", help="f1, precision, recall or accuracy.")
    ] = "",
    published: Annotated[
        bool, typer.Option("--published", help="Add Osborne's curves on CoNLL-2000.")
    ] = False,
    title: Annotated[str, typer.Option(metavar="TEXT", help="A title, or a table's caption.")] = "",
    x_label: Text = None,
    y_label: Text = None,
    x_range: Range = ":",
    y_range: Range = ":",
    legend: Annotated[LegendPlace, typer.Option(help="Where the legend goes.")] = "below",
    encoding: Encoding = "utf-8",
) -> None:
    """Draw results at their printed size, or tabulate them, with the spread over seeds."""
    style_named(style)
    as_figure = is_figure_name(out)
    check_writable(out, [results])
    figure, table = read_results(results, encoding, measure=measure, published=published)
    if not as_figure:
        export_table(replace(table, caption=title or table.caption), out)
        return
    edited = replace(
        figure,
        title=title,
        x_label=figure.x_label if x_label is None else x_label,
        y_label=figure.y_label if y_label is None else y_label,
        x_limits=_limits(x_range),
        y_limits=_limits(y_range),
        legend=legend,
    )
    if warning := export_figure(edited, out, style):
        remark(f"chunkstudio: {warning}")


def _limits(text: str) -> Limits:
    low, colon, high = text.partition(":")
    if not colon:
        raise ChunkStudioError(f"Write a range as LOW:HIGH, such as 70:95, not {text!r}.")
    return parse_end(low), parse_end(high)
