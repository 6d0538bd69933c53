"""What ``sweep`` and ``mix`` share: their options, and carrying out a plan into a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import check_writable
from chunkstudio.cli.options import Jobs, Reading, Scheduler, check_table
from chunkstudio.cli.terminal import progress_bar, remark
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.experiments.label_sets import label_warning
from chunkstudio.experiments.plan import Plan, given_rates, vary
from chunkstudio.experiments.resuming import ResultsFile, predictions_name
from chunkstudio.experiments.sweep import Result, run_sweep
from chunkstudio.formats.columns.predictions import write_predictions
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import NOISE_MODELS


@dataclass(frozen=True)
class Study:
    """The options that both commands take."""

    test: Annotated[Path, typer.Option(metavar="FILE", help="The corpus to score on.")]
    parsers: Annotated[
        list[str],
        typer.Option(
            "--parser",
            metavar="MODEL",
            help=f"One of {', '.join(MODEL_NAMES)}, with any settings as mbl:k=5. May be repeated.",
        ),
    ]
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE", help="The table of results, or -. Runs that it has are skipped."
        ),
    ]
    reading: Reading
    noises: Annotated[
        list[str] | None,
        typer.Option(
            "--noise", metavar="NAME", help=f"One of {', '.join(NOISE_MODELS)}. May be repeated."
        ),
    ] = None
    rates: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="Percentages, as 0,25,50 or FIRST:LAST:STEP. With --noise, 0:100:25 by default.",
        ),
    ] = None
    seeds: Annotated[int, typer.Option(metavar="N", help="Runs for each point.")] = 1
    variations: Annotated[
        list[str] | None,
        typer.Option("--vary", metavar="KEY=LIST", help="Try each value of a setting: k=1,3,5."),
    ] = None
    held_out: Annotated[
        float,
        typer.Option(
            metavar="PERCENT",
            help="Also score on this much of the training data, to pick settings.",
        ),
    ] = 0
    drop_interjections: Annotated[
        bool,
        typer.Option("--drop-interjections", help="Remove interjections from the training data."),
    ] = False
    noise_settings: Annotated[
        str, typer.Option(metavar="KEY=VALUE,...", help="As for `noise`: filler=euh,filler_tag=I.")
    ] = ""
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keep each run's predictions here, for `analyse`."),
    ] = None
    append: Annotated[
        bool, typer.Option("--append", help="Keep the rows of other sweeps in the table.")
    ] = False
    jobs: Jobs = None
    scheduler: Scheduler = None

    def read(self, path: Path) -> Corpus:
        check_table(self.out, [path])
        return self.reading.read(path)

    def plan(self, train: Path) -> Plan:
        specs = [ModelSpec.parse(parser) for parser in self.parsers]
        for variation in self.variations or ():
            specs = vary(specs, variation)
        return Plan(
            parsers=specs,
            noises=self.noises or (),
            rates=given_rates(self.rates, self.noises or ()),
            seeds=self.seeds,
            held_out=self.held_out,
            drop_interjections=self.drop_interjections,
            noise_settings=NoiseSettings.parse(self.noise_settings),
            train=self.read(train),
            test=self.read(self.test),
        )


def carry_out(plan: Plan, study: Study) -> None:
    out, predictions = study.out, study.predictions
    runs = plan.runs()
    table = ResultsFile(out, runs, append=study.append)
    done = table.rows
    if predictions is not None:
        if predictions.is_file() or predictions.resolve() == out.resolve():
            raise ChunkStudioError(f"--predictions takes a folder, and {predictions} is a file.")
        check_writable(predictions / "any" if predictions.exists() else predictions)
        done = [row for row in done if (predictions / predictions_name(row)).exists()]
    if warning := label_warning(plan.corpora):
        remark(warning)
    if done:
        remark(f"{out} already has {len(done):,} of the {len(runs):,} runs.")

    def store(result: Result) -> None:
        if predictions is not None:
            predictions.mkdir(exist_ok=True)
            path = predictions / predictions_name(result.row)
            write_predictions(plan.test, "chunk", result.labels, path)
        table.add(result.row)

    try:
        with progress_bar("Sweep") as progress:
            outcome = run_sweep(
                plan,
                progress,
                on_result=store,
                done=done,
                jobs=study.jobs,
                scheduler=study.scheduler,
            )
        table.finish()
    except KeyboardInterrupt:
        if table.resumable:
            remark(f"Stopped with {len(table.rows):,} runs in {out}. The same command resumes.")
        raise
    finally:
        if table.backup is not None:
            remark(
                f"{out} held more than this sweep's rows, and is kept as {table.backup}. "
                "With --append, one table holds several sweeps."
            )
    for failure in outcome.failures:
        remark(f"Failed: {failure}")
    if outcome.failures:
        raise ChunkStudioError(f"{len(outcome.failures):,} of {len(runs):,} runs failed.")
