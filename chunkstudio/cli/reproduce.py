"""``chunkstudio reproduce``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.cli.options import Jobs, Reading, Scheduler
from chunkstudio.cli.terminal import progress_bar, remark
from chunkstudio.reproduction.materials import (
    DATA_VARIABLE,
    ROLES,
)
from chunkstudio.tasks.experiments import reproducing


def _corpus_option(role: str) -> Any:
    return Option(metavar="FILE", help=f"{ROLES[role].title}. Default: {ROLES[role].file}.")


def reproduce(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="For the report. Runs that it holds are kept.")
    ],
    reading: Reading,
    data: Annotated[
        Path | None,
        Option(metavar="DIR", envvar=DATA_VARIABLE, help="The folder of the files named below."),
    ] = None,
    train: Annotated[Path | None, _corpus_option("train")] = None,
    test: Annotated[Path | None, _corpus_option("test")] = None,
    speech: Annotated[Path | None, _corpus_option("speech")] = None,
    source: Annotated[Path | None, _corpus_option("source")] = None,
    pool: Annotated[Path | None, _corpus_option("pool")] = None,
    target: Annotated[Path | None, _corpus_option("target")] = None,
    maptask: Annotated[Path | None, _corpus_option("maptask")] = None,
    sample: Annotated[
        bool, Option("--sample", help="Rehearse on the bundled sample, and look for no files.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Run both papers' experiments, and report our figures beside theirs.

    Corpora that are not named are looked for in DIR, in FOLDER, and among the datasets on this
    computer. Nothing is downloaded, and a study that lacks a corpus is skipped.
    """
    paths = zip(ROLES, (train, test, speech, source, pool, target, maptask), strict=True)
    given = {role: path for role, path in paths if path}
    try:
        with progress_bar("Reproducing") as progress:
            outcome = reproducing.reproduce(
                folder,
                given,
                data,
                progress,
                options=reading.options,
                rehearse=sample,
                jobs=jobs,
                scheduler=scheduler,
            )
    except KeyboardInterrupt:
        remark("Stopped. The same command resumes.")
        raise
    for chapter in outcome.chapters:
        for claim, holds, _ in chapter.findings:
            remark(f"{'Holds' if holds else 'Does not hold'}: {claim}")
        if chapter.skipped:
            remark(f"Skipped {chapter.title}. {chapter.skipped}")
    print(outcome.report)
    if outcome.failures:
        raise ChunkStudioError(" ".join(outcome.failures))
