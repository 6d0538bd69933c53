"""Setting up a sweep, a mix or a learning curve, and running it into a table of results."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import check_writable, make_folder
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.experiments.analysis import Analysis
from chunkstudio.experiments.axes import even_shares, parse_rates, vary
from chunkstudio.experiments.label_sets import label_warning
from chunkstudio.experiments.results import Result
from chunkstudio.experiments.resuming import ResultsFile, predictions_name
from chunkstudio.experiments.study import Study
from chunkstudio.experiments.sweep import run_sweep
from chunkstudio.formats.columns.predictions import write_predictions
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.tasks.adding_noise import Reader, other_labelling
from chunkstudio.tasks.files.corpora import open_corpus
from chunkstudio.tasks.plugins import printing_aside

STEPS = 10
SEEDS = 1
# With no rates given, a noise model is tried over its whole range.
NOISY_RATES = "0:100:25"

# Takes a remark for the user, which stops nothing.
Tell = Callable[[str], object]


def plan_study(
    train: Corpus | None,
    test: Corpus,
    models: Sequence[str],
    *,
    add: Corpus | None = None,
    steps: int = STEPS,
    shares: str | None = None,
    layer: str = CHUNK,
    noises: Sequence[str] = (),
    rates: Iterable[float] | str | None = None,
    noise_settings: str = "",
    noise_in: str = "train",
    noise_labels: Corpus | None = None,
    read: Reader = open_corpus,
    seeds: int | Sequence[int] = SEEDS,
    variations: Iterable[str] = (),
    held_out: float = 0,
    drop_interjections: Sequence[bool] = (False,),
) -> Study:
    """A sweep trains on `train`, a learning curve on ever more of `add`, and a mix on both.

    `add` grows in equal `steps`, or through the `shares` if those are given. `read` opens
    any file of labels that the settings name.
    """
    specs = [ModelSpec.parse(model) for model in models]
    for variation in variations:
        specs = vary(specs, variation)
    if rates is None:
        rates = NOISY_RATES if noises else "0"
    sizes = [100.0]
    if add is not None:
        sizes = parse_rates(shares) if shares else even_shares(steps, from_zero=train is not None)
    first, added = (add, None) if train is None else (train, add)
    if first is None:
        raise ChunkStudioError("Choose a corpus to train on.")
    settings, layer = NoiseSettings.parse(noise_settings), _spelled(layer, first)
    return Study(
        first,
        test,
        specs,
        noises=noises,
        rates=parse_rates(rates) if isinstance(rates, str) else list(rates),
        seeds=seeds,
        added=added,
        shares=sizes,
        drop_interjections=drop_interjections,
        held_out=held_out,
        noise_settings=settings,
        layer=layer,
        noise_in=noise_in.strip().lower(),
        noise_labels=other_labelling(first, layer, settings, noise_labels, read),
    )


def run_study(
    study: Study,
    tell: Tell,
    progress: Progress = SILENT,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    """The results, which are stored nowhere. A run that fails is told of, and has none."""
    if warning := label_warning(study.corpora):
        tell(warning)
    outcome = run_sweep(study, progress, jobs=jobs, scheduler=scheduler)
    for failure in outcome.failures:
        tell(str(failure))
    return outcome.results


def run_into_file(
    study: Study,
    out: Path,
    tell: Tell,
    progress: Progress = SILENT,
    *,
    append: bool = False,
    predictions: Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Do the runs that the table lacks, storing each as it ends. Failures are raised at the end.

    With `predictions`, each run also leaves its labels in that folder.
    """
    runs = study.runs()
    table = ResultsFile(out, runs, append=append)
    done = table.rows
    if predictions is not None:
        _check_folder(predictions, out)
        done = [row for row in done if (predictions / predictions_name(row)).exists()]
    if warning := label_warning(study.corpora):
        tell(warning)
    if done:
        tell(f"{out} already has {len(done):,} of the {len(runs):,} runs.")

    def store(result: Result, analysis: Analysis) -> None:
        if predictions is not None:
            make_folder(predictions)
            path = predictions / predictions_name(result)
            write_predictions(analysis.test, study.layer, analysis.predicted, path)
        table.add(result)

    try:
        with printing_aside():
            outcome = run_sweep(
                study, progress, on_result=store, done=done, jobs=jobs, scheduler=scheduler
            )
        table.finish()
    except KeyboardInterrupt:
        if table.resumable:
            tell(f"Stopped with {len(table.rows):,} runs in {out}. The same command resumes.")
        raise
    finally:
        if table.backup is not None:
            tell(
                f"{out} held more than this sweep's rows, and is kept as {table.backup}. "
                "With --append, one table holds several sweeps."
            )
    for failure in outcome.failures:
        tell(f"Failed: {failure}")
    if outcome.failures:
        raise ChunkStudioError(f"{len(outcome.failures):,} of {len(runs):,} runs failed.")


def _spelled(layer: str, corpus: Corpus) -> str:
    """The name or alias as the corpus spells it, so that one layer is one value in a table."""
    found = corpus.layer(layer)
    return found.name if found.name.lower() == layer.lower() else found.alias


def _check_folder(predictions: Path, out: Path) -> None:
    if predictions.is_file() or predictions.resolve() == out.resolve():
        raise ChunkStudioError(f"--predictions takes a folder, and {predictions} is a file.")
    check_writable(predictions / "any" if predictions.exists() else predictions)
