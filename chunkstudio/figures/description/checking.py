"""A simulation of the checking loop as a figure."""

from collections.abc import Sequence

from chunkstudio.annotation.checking.results import MEASURES, Measured
from chunkstudio.figures.description.figure import Curve, Figure, Panel


def checking_figure(rows: Sequence[Measured]) -> Figure:
    """A curve for each strategy, which starts from the labels as they came, if there were any."""
    points: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        start = [(0.0, row.as_given)] if row.as_given else []
        points.setdefault(row.strategy, start).append((row.tokens, row.value))
    curves = tuple(Curve.through(name, measured) for name, measured in points.items())
    x_label = "Tokens checked by a simulated user"
    return Figure((Panel("", curves),), x_label, measure_title(rows), recipe=recipe_of(rows))


def measure_title(rows: Sequence[Measured]) -> str:
    return f"{MEASURES[rows[0].measure if rows else 'f1']} of the whole corpus"


def recipe_of(rows: Sequence[Measured]) -> dict[str, object]:
    columns = ("strategy", "tokens", "measure")
    return {x: list(dict.fromkeys(getattr(row, x) for row in rows)) for x in columns}
