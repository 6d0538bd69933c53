"""``chunkstudio sweep``: parsers against noise."""

from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.cli.study import Study, carry_out


def sweep(
    study: Study,
    train: Annotated[Path, typer.Option(metavar="FILE", help="The corpus to train on.")],
) -> None:
    """Train and score parsers under each noise model, rate and seed.

    Each run is stored as it ends, and the same command resumes a sweep that was stopped.
    """
    carry_out(study.plan(train), study)
