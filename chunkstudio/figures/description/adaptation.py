"""The adaptation studies as figures and tables."""

from collections.abc import Sequence
from dataclasses import replace

from chunkstudio.adaptation.answers import Pattern, Use, described, tag_name
from chunkstudio.adaptation.rows import (
    DISAGREEMENT,
    AgreementRow,
    AskRow,
    CurveRow,
    confusions_text,
)
from chunkstudio.figures.description.figure import Curve, Figure, Panel
from chunkstudio.figures.tables.table import Cell, PValue, Score, Table
from chunkstudio.scoring.significance import p_text

ACCURACY = "Accuracy (%)"
_ASKED = ("strategy", "tagger", "answers", "asked_on", "user", "seed", "error_rate")
_AGREED = ("tagger", "experiment", "agreement", "added", "source_tokens")


def answers_figure(rows: Sequence[AskRow], taggers: Sequence[str] = ("tnt", "ensemble")) -> Figure:
    """Accuracy against answers: a panel for each tagger, and a curve for each strategy.

    Several seeds give each point a deviation.
    """
    given = _as_given(rows)

    def curves(tagger: str) -> tuple[Curve, ...]:
        points: dict[str, list[tuple[float, float]]] = {}
        for row in given:
            if row.tagger == tagger:
                points.setdefault(_curve_name(row), []).append((row.answers, row.accuracy))
        return tuple(Curve.through(name, measured) for name, measured in points.items())

    simulated = all(row.user == "simulated" for row in rows)
    return Figure(
        tuple(Panel(tagger, curves(tagger)) for tagger in taggers),
        "Answers by a simulated user" if simulated else "Answers",
        ACCURACY,
        recipe=_recipe(rows, *_ASKED),
    )


def answers_table(rows: Sequence[AskRow]) -> Table:
    runs: dict[tuple[str, str, int], list[AskRow]] = {}
    for row in _as_given(rows):
        runs.setdefault((_curve_name(row), row.tagger, row.answers), []).append(row)
    rivals = " or ".join(dict.fromkeys(row.against for row in rows if row.p_value is not None))
    seeds = max(map(len, runs.values()), default=1)

    def cells(same: list[AskRow]) -> list[Cell]:
        measures = zip(*map(_measures, same), strict=True)
        scores = [Score.summarising([x for x in each if x is not None]) for each in measures]
        p_values = [PValue(row.p_value) for row in same if row.p_value is not None]
        return [*scores, *[max(p_values, default=None)] * bool(rivals)]

    by = " by a simulated user" if all(row.user == "simulated" for row in rows) else ""
    marks = [f"± is the standard deviation over {seeds} seeds."] * (seeds > 1)
    if rivals:
        marks.append(f"p is McNemar's against {rivals}{', the largest of any seed' * (seeds > 1)}.")
    return Table(
        ("Strategy", "Tagger", "Answers", "All", "Known", "Unknown", *["p"] * bool(rivals)),
        [(*key, *cells(same)) for key, same in runs.items()],
        " ".join([f"Accuracy on all, known and unknown words after answers{by}.", *marks]),
        key_columns=3,
        recipe=_recipe(rows, *_ASKED),
        marks=" ".join(marks),
    )


def own_figure(rows: Sequence[CurveRow]) -> Figure:
    """A user's own curve: the ensemble's and TnT's accuracy, or else the disagreement."""
    is_scored = DISAGREEMENT not in rows[0].measures
    curves = tuple(
        Curve.through(name, [(row.answers, row.measures[name]) for row in rows])
        for name in (("ensemble", "tnt") if is_scored else (DISAGREEMENT,))
    )
    return Figure((Panel("", curves),), "Answers", ACCURACY if is_scored else "Tokens (%)")


def own_table(rows: Sequence[CurveRow]) -> Table:
    """The same, with every tagger, and with the answer that led to each point."""

    def answer(row: CurveRow) -> tuple[str, str, str]:
        if row.last is None:
            return "", "", ""
        subject, tags = row.last
        kind = {Use: "use", Pattern: "pattern"}.get(type(subject), "word")
        return kind, described(subject), " ".join(map(tag_name, tags))

    names = list(rows[0].measures)
    measured = (
        "The percentage of the target's tokens on which the taggers disagree"
        if DISAGREEMENT in names
        else "Each tagger's accuracy on the test set"
    )
    return Table(
        ("Answers", "Kind", "About", "Tags", *names),
        [(row.answers, *answer(row), *(Score(row.measures[x]) for x in names)) for row in rows],
        f"{measured}, after each answer.",
        key_columns=4,
    )


def tenths_figure(rows: Sequence[AgreementRow]) -> Figure:
    """Accuracy against the size of the source, with the sentences that all agree on added."""
    points: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        if row.experiment == "tenths":
            points.setdefault(row.tagger, []).append((row.source_tokens, row.accuracy))
    curves = tuple(Curve.through(tagger, measured) for tagger, measured in points.items())
    return Figure(
        (Panel("", curves),), "Tokens of the source", ACCURACY, recipe=_recipe(rows, *_AGREED)
    )


def agreement_table(rows: Sequence[AgreementRow]) -> Table:
    return Table(
        (
            *("Tagger", "Source", "Agreement", "Added", "Tokens"),
            *("All", "Known", "Unknown", "p", "Commonest errors"),
        ),
        [
            (
                *(row.tagger, row.source_tokens, row.agreement, row.added, row.tokens_added),
                *(None if value is None else Score(value) for value in _measures(row)),
                "" if row.p_value is None else p_text(row.p_value),
                confusions_text(row.confusions[:3]),
            )
            for row in rows
        ],
        "Accuracy on all, known and unknown words after adding what taggers agree on. "
        "p is McNemar's, against the same source with nothing added.",
        key_columns=4,
        recipe=_recipe(rows, *_AGREED),
    )


def _as_given(rows: Sequence[AskRow]) -> list[AskRow]:
    """A curve that ran out of answers ends there, and not at the number that it was allowed."""

    def run(row: AskRow) -> tuple[object, ...]:
        return _curve_name(row), row.tagger, row.seed, row.answers_given

    least: dict[tuple[object, ...], int] = {}
    for row in rows:
        least[run(row)] = min(row.answers, least.get(run(row), row.answers))
    return [replace(x, answers=x.answers_given) for x in rows if x.answers == least[run(x)]]


def _curve_name(row: AskRow) -> str:
    errors = f", {row.error_rate:g}% wrong" if row.error_rate else ""
    return row.strategy + errors + (" (asked on the test set)" if row.asked_on == "test" else "")


def _measures(row: AskRow | AgreementRow) -> tuple[float | None, ...]:
    return row.accuracy, row.known_accuracy, row.unknown_accuracy


def _recipe(rows: Sequence[AskRow] | Sequence[AgreementRow], *columns: str) -> dict[str, object]:
    """What was tried, and on which corpora, as far as the rows say."""
    recipe: dict[str, object] = {
        column: list(dict.fromkeys(getattr(row, column) for row in rows)) for column in columns
    }
    return recipe | {"corpora": list(dict.fromkeys(row.corpora for row in rows if row.corpora))}
