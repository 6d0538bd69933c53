"""``chunkstudio plot``: a results file as a figure or a table for a paper."""

from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.cli.options import Encoding
from chunkstudio.cli.terminal import remark
from chunkstudio.figures.description.figure import LegendPlace
from chunkstudio.figures.render.styles import STYLES
from chunkstudio.tasks.experiments.plotting import Appearance, plot_results

Text = Annotated[str | None, typer.Option(metavar="TEXT", help="In place of the default.")]
Range = Annotated[str, typer.Option(metavar="LOW:HIGH", help="Either end may be left out.")]


def plot(
    results: Annotated[Path, typer.Argument(help="The table of sweep, mix, annotate or adapt.")],
    out: Annotated[
        str, typer.Argument(help="A figure (.pdf, .svg, .png) or a table (.tex, .csv, .html, -).")
    ],
    style: Annotated[
        str, typer.Option(metavar="|".join(STYLES), help="The final size.")
    ] = Appearance.style,
    measure: Annotated[
        str, typer.Option(metavar="NAME", help="f1, precision, recall or accuracy.")
    ] = "",
    published: Annotated[
        bool, typer.Option("--published", help="Add Osborne's curves on CoNLL-2000.")
    ] = False,
    title: Annotated[str, typer.Option(metavar="TEXT", help="A title, or a table's caption.")] = "",
    x_label: Text = None,
    y_label: Text = None,
    x_range: Range = Appearance.x_range,
    y_range: Range = Appearance.y_range,
    legend: Annotated[LegendPlace, typer.Option(help="Where the legend goes.")] = Appearance.legend,
    encoding: Encoding = "utf-8",
) -> None:
    """Draw results at their printed size, or tabulate them, with the spread over seeds."""
    appearance = Appearance(style, title, x_label, y_label, x_range, y_range, legend)
    if warning := plot_results(
        results, out, appearance, measure=measure, published=published, encoding=encoding
    ):
        remark(f"chunkstudio: {warning}")
