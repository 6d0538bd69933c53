"""Studies of many runs, whose results are tables, and the figures made from those."""

import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.api.arguments import Names, listed
from chunkstudio.api.frames import results_frame
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.experiments.study import Study
from chunkstudio.reproduction.materials import default_data_folder
from chunkstudio.tasks.experiments import reproducing
from chunkstudio.tasks.experiments.plotting import Appearance, plot_results
from chunkstudio.tasks.experiments.sweeping import SEEDS, STEPS, plan_study, run_study
from chunkstudio.tasks.files.corpora import CorpusOrPath, open_corpus

if TYPE_CHECKING:
    from pandas import DataFrame


def sweep(
    train: CorpusOrPath,
    test: CorpusOrPath,
    parsers: Names,
    *,
    noises: Names = (),
    rates: Iterable[float] | str | None = None,
    seeds: int = SEEDS,
    layer: str = CHUNK,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "DataFrame":
    """The rows of ``chunkstudio sweep``. A run that fails gives a warning and no row."""
    study = plan_study(
        open_corpus(train),
        open_corpus(test),
        listed(parsers),
        layer=layer,
        noises=listed(noises),
        rates=rates,
        seeds=seeds,
    )
    return _run(study, jobs, scheduler)


def mix(
    base: CorpusOrPath | None,
    add: CorpusOrPath,
    test: CorpusOrPath,
    parsers: Names,
    *,
    steps: int = STEPS,
    seeds: int = SEEDS,
    layer: str = CHUNK,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "DataFrame":
    """The rows of ``chunkstudio mix``. With no base, they are a learning curve."""
    study = plan_study(
        None if base is None else open_corpus(base),
        open_corpus(test),
        listed(parsers),
        add=open_corpus(add),
        steps=steps,
        layer=layer,
        seeds=seeds,
    )
    return _run(study, jobs, scheduler)


def plot(
    results: "DataFrame | Path | str",
    path: Path | str,
    *,
    style: str = Appearance.style,
    published: bool = False,
) -> None:
    """Write the figure or table that ``chunkstudio plot`` would, by the extension of `path`."""
    with _as_file(results) as file:
        warning = plot_results(file, path, Appearance(style), published=published)
    if warning:
        warnings.warn(warning, stacklevel=2)


def reproduce(folder: Path | str, *, data: Path | str | None = None) -> Path:
    """Do what ``chunkstudio reproduce`` does, and give the path of its report."""
    outcome = reproducing.reproduce(Path(folder), {}, Path(data) if data else default_data_folder())
    if outcome.failures:
        raise ChunkStudioError(" ".join(outcome.failures))
    return outcome.report


@contextmanager
def _as_file(results: "DataFrame | Path | str") -> Iterator[Path | str]:
    """One reader checks a frame as it checks a file."""
    if isinstance(results, Path | str):
        yield results
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.csv")
        # After a groupby, the model and the rate are in the index.
        results.to_csv(path, index=any(n and n not in results for n in results.index.names))
        try:
            yield path
        except InputError as error:
            row = "" if error.line is None else f"row {error.line - 1} of "
            raise ChunkStudioError(f"In {row}the frame, {error.cause}") from None


def _run(study: Study, jobs: int | None, scheduler: str | None) -> "DataFrame":
    # The level is that of whoever called `sweep` or `mix`.
    warn = partial(warnings.warn, stacklevel=4)
    return results_frame(run_study(study, warn, jobs=jobs, scheduler=scheduler))
