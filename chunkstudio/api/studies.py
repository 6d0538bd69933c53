"""Studies of many runs, whose results are tables."""

import warnings
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.api.arguments import (
    Names,
    Numbers,
    Seeds,
    SettingValues,
    listed,
    opened,
    real,
    reals,
    seeds_of,
    settings_of,
    whole,
)
from chunkstudio.api.frames import results_frame
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.experiments.study import Study
from chunkstudio.reproduction.materials import default_data_folder
from chunkstudio.tasks.experiments import reproducing
from chunkstudio.tasks.experiments.sweeping import SEEDS, STEPS, plan_study, run_study
from chunkstudio.tasks.files.corpora import CorpusOrPath

if TYPE_CHECKING:
    from pandas import DataFrame


def sweep(
    train: CorpusOrPath,
    test: CorpusOrPath,
    parsers: Names,
    *,
    seeds: Seeds = SEEDS,
    layer: str = CHUNK,
    noises: Names = (),
    rates: Numbers | None = None,
    noise_in: str = "train",
    noise_settings: SettingValues = "",
    noise_labels: CorpusOrPath | None = None,
    vary: Names = (),
    held_out: float = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "DataFrame":
    """The rows of ``chunkstudio sweep``. A run that fails gives a warning and no row."""
    study = plan_study(
        opened(train),
        opened(test),
        listed(parsers),
        layer=layer,
        noises=listed(noises),
        rates=None if rates is None else reals(rates, "A rate"),
        noise_in=noise_in,
        variations=listed(vary),
        held_out=real(held_out, "held_out"),
        noise_settings=settings_of(noise_settings),
        noise_labels=None if noise_labels is None else opened(noise_labels),
        seeds=seeds_of(seeds),
    )
    return _run(study, jobs, scheduler)


def mix(
    base: CorpusOrPath | None,
    add: CorpusOrPath,
    test: CorpusOrPath,
    parsers: Names,
    *,
    steps: int = STEPS,
    seeds: Seeds = SEEDS,
    layer: str = CHUNK,
    noises: Names = (),
    rates: Numbers | None = None,
    noise_in: str = "train",
    noise_settings: SettingValues = "",
    noise_labels: CorpusOrPath | None = None,
    vary: Names = (),
    held_out: float = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "DataFrame":
    """The rows of ``chunkstudio mix``. With no base, they are a learning curve."""
    study = plan_study(
        None if base is None else opened(base),
        opened(test),
        listed(parsers),
        add=opened(add),
        steps=whole(steps, "steps"),
        layer=layer,
        noises=listed(noises),
        rates=None if rates is None else reals(rates, "A rate"),
        noise_in=noise_in,
        variations=listed(vary),
        held_out=real(held_out, "held_out"),
        noise_settings=settings_of(noise_settings),
        noise_labels=None if noise_labels is None else opened(noise_labels),
        seeds=seeds_of(seeds),
    )
    return _run(study, jobs, scheduler)


def reproduce(folder: Path | str, *, data: Path | str | None = None) -> Path:
    """Do what ``chunkstudio reproduce`` does, and give the path of its report."""
    outcome = reproducing.reproduce(Path(folder), {}, Path(data) if data else default_data_folder())
    if outcome.failures:
        raise ChunkStudioError(" ".join(outcome.failures))
    return outcome.report


def _run(study: Study, jobs: int | None, scheduler: str | None) -> "DataFrame":
    # The level is that of whoever called `sweep` or `mix`.
    warn = partial(warnings.warn, stacklevel=4)
    return results_frame(run_study(study, warn, jobs=jobs, scheduler=scheduler))
