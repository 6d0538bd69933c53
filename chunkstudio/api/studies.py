"""Studies of many runs, whose results are tables, and the figures made from those."""

import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.api.arguments import Names, listed
from chunkstudio.api.corpora import CorpusOrPath, as_corpus
from chunkstudio.api.frames import results_frame
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import check_writable
from chunkstudio.experiments.label_sets import label_warning
from chunkstudio.experiments.plan import Plan, even_shares, given_rates
from chunkstudio.experiments.sweep import run_sweep
from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.render.export import export_figure
from chunkstudio.figures.render.styles import style_named
from chunkstudio.figures.result_files import is_figure_name, read_results
from chunkstudio.figures.tables.export import export_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.reproduction.materials import default_data_folder, find_materials
from chunkstudio.reproduction.papers import reproduce_into

if TYPE_CHECKING:
    from pandas import DataFrame


def sweep(
    train: CorpusOrPath,
    test: CorpusOrPath,
    parsers: Names,
    *,
    noises: Names = (),
    rates: Iterable[float] | str | None = None,
    seeds: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "DataFrame":
    """The rows of ``chunkstudio sweep``. A run that fails gives a warning and no row."""
    corpora = as_corpus(train), as_corpus(test)
    names = listed(noises)
    if rates is None or isinstance(rates, str):
        rates = given_rates(rates, names)
    plan = Plan(*corpora, listed(parsers), names, list(rates), seeds)
    return _carry_out(plan, jobs, scheduler)


def mix(
    base: CorpusOrPath | None,
    add: CorpusOrPath,
    test: CorpusOrPath,
    parsers: Names,
    *,
    steps: int = 10,
    seeds: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "DataFrame":
    """The rows of ``chunkstudio mix``. With no base, they are a learning curve."""
    shares = even_shares(steps, from_zero=base is not None)
    train, added = (as_corpus(add), None) if base is None else (as_corpus(base), as_corpus(add))
    plan = Plan(train, as_corpus(test), listed(parsers), seeds=seeds, added=added, shares=shares)
    return _carry_out(plan, jobs, scheduler)


def plot(
    results: "DataFrame | Path | str",
    path: Path | str,
    *,
    style: str = "acl",
    published: bool = False,
) -> None:
    """Write the figure or table that ``chunkstudio plot`` would, by the extension of `path`."""
    style_named(style)
    as_figure = is_figure_name(path)
    if isinstance(results, Path | str):
        check_writable(path, [Path(results)])
        figure, table = read_results(results, published=published)
    else:
        figure, table = _read_frame(results, published)
    if not as_figure:
        export_table(table, path)
    elif warning := export_figure(figure, path, style):
        warnings.warn(warning, stacklevel=2)


def reproduce(folder: Path | str, *, data: Path | str | None = None) -> Path:
    """Do what ``chunkstudio reproduce`` does, and give the path of its report."""
    materials = find_materials({}, Path(data) if data else default_data_folder(), Path(folder))
    outcome = reproduce_into(Path(folder), materials)
    if outcome.failures:
        raise ChunkStudioError(" ".join(outcome.failures))
    return outcome.report


def _read_frame(frame: "DataFrame", published: bool) -> tuple[Figure, Table]:
    """One reader checks a frame as it checks a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.csv")
        # After a groupby, the parser and the rate are in the index.
        frame.to_csv(path, index=any(n and n not in frame for n in frame.index.names))
        try:
            return read_results(path, published=published)
        except InputError as error:
            row = "" if error.line is None else f"row {error.line - 1} of "
            raise ChunkStudioError(f"In {row}the frame, {error.cause}") from None


def _carry_out(plan: Plan, jobs: int | None, scheduler: str | None) -> "DataFrame":
    if warning := label_warning(plan.corpora):
        warnings.warn(warning, stacklevel=3)
    outcome = run_sweep(plan, jobs=jobs, scheduler=scheduler)
    for failure in outcome.failures:
        warnings.warn(str(failure), stacklevel=3)
    return results_frame(outcome.rows)
