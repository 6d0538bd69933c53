"""The adaptation studies as tables."""

from collections.abc import Sequence

from chunkstudio.adaptation.answers import Pattern, Use, described, tag_name
from chunkstudio.adaptation.rows import (
    DISAGREEMENT,
    AgreementRow,
    AskRow,
    CurveRow,
    confusions_text,
)
from chunkstudio.figures.description.adaptation import (
    AGREED,
    ASKED,
    as_given,
    curve_name,
    recipe_of,
)
from chunkstudio.figures.tables.table import Cell, PValue, Score, Table
from chunkstudio.scoring.significance import p_text


def answers_table(rows: Sequence[AskRow]) -> Table:
    runs: dict[tuple[str, str, int], list[AskRow]] = {}
    for row in as_given(rows):
        runs.setdefault((curve_name(row), row.tagger, row.answers), []).append(row)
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
        recipe=recipe_of(rows, *ASKED),
        marks=" ".join(marks),
    )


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
        recipe=recipe_of(rows, *AGREED),
    )


def _measures(row: AskRow | AgreementRow) -> tuple[float | None, ...]:
    return row.accuracy, row.known_accuracy, row.unknown_accuracy
