"""``chunkstudio mix``: parsers against growing amounts of training data."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.cli.study import Study, carry_out
from chunkstudio.experiments.plan import even_shares, parse_rates


def mix(
    study: Study,
    add: Annotated[Path, typer.Option(metavar="FILE", help="The corpus to add in steps.")],
    base: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The corpus that every run trains on.")
    ] = None,
    steps: Annotated[int, typer.Option(metavar="N", help="Equal steps up to all of --add.")] = 10,
    shares: Annotated[
        str | None, typer.Option(metavar="LIST", help="Percentages of --add, in place of --steps.")
    ] = None,
) -> None:
    """Train on a base corpus and ever more random sentences of another.

    Without --base this is a learning curve. It stores and resumes as `sweep` does.
    """
    chosen = parse_rates(shares) if shares else even_shares(steps, from_zero=base is not None)
    plan = study.plan(add) if base is None else replace(study.plan(base), added=study.read(add))
    carry_out(replace(plan, shares=chosen), study)
