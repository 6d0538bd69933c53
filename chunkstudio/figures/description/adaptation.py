"""The adaptation studies as figures."""

from collections.abc import Sequence
from dataclasses import replace

from chunkstudio.adaptation.rows import (
    DISAGREEMENT,
    AgreementRow,
    AskRow,
    CurveRow,
)
from chunkstudio.figures.description.figure import Curve, Figure, Panel

ACCURACY = "Accuracy (%)"
ASKED = ("strategy", "tagger", "answers", "asked_on", "user", "seed", "error_rate")
AGREED = ("tagger", "experiment", "agreement", "added", "source_tokens")


def answers_figure(rows: Sequence[AskRow], taggers: Sequence[str] = ("tnt", "ensemble")) -> Figure:
    """Accuracy against answers: a panel for each tagger, and a curve for each strategy.

    Several seeds give each point a deviation.
    """
    given = as_given(rows)

    def curves(tagger: str) -> tuple[Curve, ...]:
        points: dict[str, list[tuple[float, float]]] = {}
        for row in given:
            if row.tagger == tagger:
                points.setdefault(curve_name(row), []).append((row.answers, row.accuracy))
        return tuple(Curve.through(name, measured) for name, measured in points.items())

    simulated = all(row.user == "simulated" for row in rows)
    return Figure(
        tuple(Panel(tagger, curves(tagger)) for tagger in taggers),
        "Answers by a simulated user" if simulated else "Answers",
        ACCURACY,
        recipe=recipe_of(rows, *ASKED),
    )


def own_figure(rows: Sequence[CurveRow]) -> Figure:
    """A user's own curve: the ensemble's and TnT's accuracy, or else the disagreement."""
    is_scored = DISAGREEMENT not in rows[0].measures
    curves = tuple(
        Curve.through(name, [(row.answers, row.measures[name]) for row in rows])
        for name in (("ensemble", "tnt") if is_scored else (DISAGREEMENT,))
    )
    return Figure((Panel("", curves),), "Answers", ACCURACY if is_scored else "Tokens (%)")


def tenths_figure(rows: Sequence[AgreementRow]) -> Figure:
    """Accuracy against the size of the source, with the sentences that all agree on added."""
    points: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        if row.experiment == "tenths":
            points.setdefault(row.tagger, []).append((row.source_tokens, row.accuracy))
    curves = tuple(Curve.through(tagger, measured) for tagger, measured in points.items())
    return Figure(
        (Panel("", curves),), "Tokens of the source", ACCURACY, recipe=recipe_of(rows, *AGREED)
    )


def as_given(rows: Sequence[AskRow]) -> list[AskRow]:
    """A curve that ran out of answers ends there, and not at the number that it was allowed."""

    def run(row: AskRow) -> tuple[object, ...]:
        return curve_name(row), row.tagger, row.seed, row.answers_given

    least: dict[tuple[object, ...], int] = {}
    for row in rows:
        least[run(row)] = min(row.answers, least.get(run(row), row.answers))
    return [replace(x, answers=x.answers_given) for x in rows if x.answers == least[run(x)]]


def curve_name(row: AskRow) -> str:
    errors = f", {row.error_rate:g}% wrong" if row.error_rate else ""
    return row.strategy + errors + (" (asked on the test set)" if row.asked_on == "test" else "")


def recipe_of(rows: Sequence[AskRow] | Sequence[AgreementRow], *columns: str) -> dict[str, object]:
    """What was tried, and on which corpora, as far as the rows say."""
    recipe: dict[str, object] = {
        column: list(dict.fromkeys(getattr(row, column) for row in rows)) for column in columns
    }
    return recipe | {"corpora": list(dict.fromkeys(row.corpora for row in rows if row.corpora))}
