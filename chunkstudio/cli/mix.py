"""``chunkstudio mix``: models against growing amounts of training data."""

from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.cli.study import StudyOptions
from chunkstudio.tasks.experiments.sweeping import STEPS


def mix(
    options: StudyOptions,
    add: Annotated[Path, typer.Option(metavar="FILE", help="The corpus to add in steps.")],
    base: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The corpus that every run trains on.")
    ] = None,
    steps: Annotated[
        int, typer.Option(metavar="N", help="Equal steps up to all of --add.")
    ] = STEPS,
    shares: Annotated[
        str | None, typer.Option(metavar="LIST", help="Percentages of --add, in place of --steps.")
    ] = None,
) -> None:
    """Train on a base corpus and ever more random sentences of another.

    Without --base this is a learning curve. It stores and resumes as `sweep` does.
    """
    options.run(base, add, steps, shares)
