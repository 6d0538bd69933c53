"""The F-scores of Osborne (2002), to set beside ours."""

from dataclasses import replace
from functools import cache

from chunkstudio.base.resources import resource_path
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.experiments.results import Result, read_rows


@cache
def published_rows(layer: str = CHUNK) -> tuple[Result, ...]:
    """His figures on CoNLL-2000: each noise model, and each setting under ``all`` noise.

    They are of its chunks, whatever a corpus calls that `layer`.
    """
    rows = read_rows(resource_path("published", "osborne2002.csv"))
    return tuple(row if layer == CHUNK else replace(row, layer=layer) for row in rows)


@cache
def published_switchboard_rows() -> tuple[Result, ...]:
    """His figures after training on Switchboard, scored on the CoNLL-2000 test set.

    Rows of the mix have `added`; those without interjections have `drop_interjections`.
    """
    return tuple(read_rows(resource_path("published", "osborne2002_switchboard.csv")))


def published_f1(parser: str, settings: str, noise: str, rate: float) -> float | None:
    """His figure for a point on CoNLL-2000, if he gives one."""
    return _by_point().get((parser, settings, noise, rate))


@cache
def _by_point() -> dict[tuple[str, str, str, float], float]:
    return {(row.parser, row.settings, row.noise, row.rate): row.f1 for row in published_rows()}
