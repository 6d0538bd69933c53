"""A simulation of the checking loop as a table."""

from collections.abc import Sequence

from chunkstudio.annotation.checking.results import Measured
from chunkstudio.figures.description.checking import measure_title, recipe_of
from chunkstudio.figures.tables.table import Score, Table, marking_best


def checking_table(rows: Sequence[Measured]) -> Table:
    strategies = list(dict.fromkeys(row.strategy for row in rows))

    def score(tokens: int, strategy: str) -> Score | None:
        return Score.summarising([x.value for x in rows if x[:2] == (strategy, tokens)])

    return Table(
        ("Tokens", *strategies),
        [
            (tokens, *marking_best([score(tokens, each) for each in strategies]))
            for tokens in sorted({row.tokens for row in rows})
        ],
        f"{measure_title(rows)} after a simulated user has checked so many tokens.",
        recipe=recipe_of(rows),
    )
