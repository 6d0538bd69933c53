"""Studies of many runs, whose results are tables, and the figures made from those."""

import tempfile
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.agreement import agreement_study
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.questions import DEFAULT_STRATEGY, strategy_name
from chunkstudio.adaptation.rows import confusions_text
from chunkstudio.adaptation.simulation import (
    DEFAULT_COUNTS,
    SIMULATED_STRATEGIES,
    parse_counts,
    simulate,
)
from chunkstudio.api.corpora import CorpusOrPath, as_corpus
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import check_writable
from chunkstudio.experiments.label_sets import label_warning
from chunkstudio.experiments.plan import Plan, even_shares, given_rates
from chunkstudio.experiments.results import COLUMNS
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

Names = str | Sequence[str]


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
    names = _listed(noises)
    if rates is None or isinstance(rates, str):
        rates = given_rates(rates, names)
    plan = Plan(*corpora, _listed(parsers), names, list(rates), seeds)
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
    plan = Plan(train, as_corpus(test), _listed(parsers), seeds=seeds, added=added, shares=shares)
    return _carry_out(plan, jobs, scheduler)


def adapt_agree(source: CorpusOrPath, pool: CorpusOrPath, test: CorpusOrPath) -> "DataFrame":
    """The rows of ``chunkstudio adapt agree``."""
    from pandas import DataFrame

    rows = agreement_study(_adapter(source, pool, test))
    return DataFrame(
        [asdict(row) | {"confusions": confusions_text(row.confusions)} for row in rows]
    )


def adapt_ask(
    source: CorpusOrPath,
    pool: CorpusOrPath,
    test: CorpusOrPath,
    *,
    strategies: Names = DEFAULT_STRATEGY,
    answers: Iterable[int] | str = DEFAULT_COUNTS,
    seed: int = 1,
) -> "DataFrame":
    """The rows of ``chunkstudio adapt ask --simulate``."""
    from pandas import DataFrame

    names = [strategy_name(name, SIMULATED_STRATEGIES) for name in _listed(strategies)]
    counts = parse_counts(answers if isinstance(answers, str) else ",".join(map(str, answers)))
    adapter = _adapter(source, pool, test)
    return DataFrame(
        [asdict(r) for name in names for r in simulate(adapter, name, counts, seed=seed)]
    )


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


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _adapter(source: CorpusOrPath, pool: CorpusOrPath, test: CorpusOrPath) -> Adapter:
    return Adapter(Domains.of(as_corpus(source), as_corpus(pool), as_corpus(test)))


def _carry_out(plan: Plan, jobs: int | None, scheduler: str | None) -> "DataFrame":
    from pandas import DataFrame

    if warning := label_warning(plan.corpora):
        warnings.warn(warning, stacklevel=3)
    outcome = run_sweep(plan, jobs=jobs, scheduler=scheduler)
    for failure in outcome.failures:
        warnings.warn(str(failure), stacklevel=3)
    return DataFrame([row.record() for row in outcome.rows], columns=list(COLUMNS))
