"""Figures, tables and tests from the results of studies."""

import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.api.arguments import Names, ends_of, listed, real, whole
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.figures.description.edits import Edits
from chunkstudio.figures.description.figure import ErrorStyle, LegendPlace
from chunkstudio.figures.description.measuring import Measuring
from chunkstudio.tasks.experiments.naming import renamings
from chunkstudio.tasks.experiments.paired_tests import TEST_COLUMNS, paired_tests
from chunkstudio.tasks.experiments.plotting import axis_ends, plot_results

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Ends = str | Iterable[float | None] | None


def plot(
    results: "DataFrame | Path | str",
    path: Path | str | None = None,
    *,
    style: str = Edits.style,
    published: bool = False,
    measure: str = "",
    title: str = "",
    x_label: str | None = None,
    y_label: str | None = None,
    x_range: Ends = None,
    y_range: Ends = None,
    legend: LegendPlace = Edits.legend,
    rename: Mapping[str, str] | Names = None,
    order: Names = (),
    hide: Names = (),
    panels: Names = (),
    columns: int | None = None,
    height: float | None = None,
    errors: ErrorStyle = Edits.errors,
    spread: str = Measuring.spread,
    math: bool = False,
    caption: str = "",
    label: str = "",
    digits: int = Edits.digits,
    correction: str = Measuring.correction,
    alpha: float = Measuring.alpha,
) -> "Figure | None":
    """Write the figure or table that ``chunkstudio plot`` would, by the extension of `path`.

    Gives the matplotlib figure, unless a table was asked for. With no path, nothing is written.
    """
    if callable(rename):
        raise ChunkStudioError('Give new names as a dict, such as {"crf": "CRF"}.')
    edits = Edits(
        *(style, title, x_label, y_label),
        x_ends=axis_ends(ends_of(x_range)),
        y_ends=axis_ends(ends_of(y_range)),
        legend=legend,
        errors=errors,
        rename=rename if isinstance(rename, Mapping) else renamings(listed(rename)),
        order=listed(order),
        hide=frozenset(listed(hide)),
        panels=listed(panels),
        columns=whole(columns or 0, "columns"),
        height=real(height or 0, "height"),
        math=math,
        caption=caption,
        label=label,
        digits=whole(digits, "digits"),
    )
    measuring = Measuring(measure, spread.lower(), correction.lower(), real(alpha, "alpha"))
    with _as_file(results) as file:
        rendered = plot_results(file, path, edits, measuring, published=published)
    if rendered is not None and rendered.warning:
        warnings.warn(rendered.warning, stacklevel=2)
    return None if rendered is None else rendered.sheet


def significance(
    results: "DataFrame | Path | str",
    *,
    measure: str = Measuring.measure,
    correction: str = Measuring.correction,
    alpha: float = Measuring.alpha,
) -> "DataFrame":
    """The rows of ``chunkstudio analyse significance``: every pair of models at every point."""
    from pandas import DataFrame

    measuring = Measuring(measure, correction=correction.lower(), alpha=real(alpha, "alpha"))
    with _as_file(results) as file:
        return DataFrame(paired_tests(file, measuring), columns=list(TEST_COLUMNS))


@contextmanager
def _as_file(results: "DataFrame | Path | str") -> Iterator[Path | str]:
    """One reader checks a frame as it checks a file."""
    if isinstance(results, PathLike | str):
        yield results
        return
    from pandas import DataFrame, Series, concat

    if isinstance(results, list) and results and all(isinstance(x, DataFrame) for x in results):
        results = concat(results)
    if not isinstance(results, DataFrame | Series):
        raise ChunkStudioError(
            f"Give results as a DataFrame or a path, not a {type(results).__name__}."
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.csv")
        # After a groupby, the model and the rate are in the index.
        results.to_csv(path, index=any(n and n not in results for n in results.index.names))
        try:
            yield path
        except InputError as error:
            row = "" if error.line is None else f"row {error.line - 1} of "
            raise ChunkStudioError(f"In {row}the frame, {error.cause}") from None
