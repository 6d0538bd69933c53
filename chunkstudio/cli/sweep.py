"""``chunkstudio sweep``: models against noise."""

from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.cli.study import StudyOptions


def sweep(
    options: StudyOptions,
    train: Annotated[Path, typer.Option(metavar="FILE", help="The corpus to train on.")],
) -> None:
    """Train and score models under each noise model, rate and seed.

    Each run is stored as it ends, and the same command resumes a sweep that was stopped.
    """
    options.run(train)
