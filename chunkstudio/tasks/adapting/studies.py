"""The two studies that need a test set: retraining on what taggers agree on, and asking a user."""

import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import product

from chunkstudio.adaptation.adapter import BASE_TAGGERS, Adapter
from chunkstudio.adaptation.agreement import agreement_study, in_order, selection_of
from chunkstudio.adaptation.answers import Answers
from chunkstudio.adaptation.questions import DEFAULT_STRATEGY, strategy_name
from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.adaptation.selection import Selection
from chunkstudio.adaptation.simulated_user import User, check_answerable
from chunkstudio.adaptation.simulation import (
    LEXICON,
    SIMULATED_STRATEGIES,
    Scored,
    replay,
    simulate,
    tested,
)
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.seeds import seed_list
from chunkstudio.base.whole_numbers import whole_numbers
from chunkstudio.formats.tables.cells import parse_number
from chunkstudio.tasks.adapting.inputs import Inputs


class AgreementStudy:
    """All the taggers select the data, and the chosen ones are trained again with it."""

    TAGGERS = BASE_TAGGERS

    def __init__(self, taggers: Sequence[str] = TAGGERS) -> None:
        names = [text.strip().lower() for text in taggers]
        if unknown := [name for name in names if name not in self.TAGGERS]:
            offer = ", ".join(self.TAGGERS)
            raise ChunkStudioError(f"Unknown tagger {unknown[0]!r}. Choose from {offer}.")
        if not names:
            raise ChunkStudioError("Choose at least one tagger to retrain.")
        self.taggers = [name for name in self.TAGGERS if name in names]

    def check(self, inputs: Inputs) -> None:
        """Refuse before the taggers are trained, and not after."""
        _check_scored(inputs)

    def run(
        self,
        inputs: Inputs,
        progress: Progress = SILENT,
        adapter: Adapter | None = None,
        on_rows: Callable[[list[AgreementRow]], object] = lambda _: None,
    ) -> list[AgreementRow]:
        """An `adapter` of these inputs saves training. `on_rows` gets all the rows so far."""
        self.check(inputs)
        if adapter is None:
            adapter, progress = inputs.train(progress.part(0, 0.1)), progress.part(0.1, 1)
        rows: list[AgreementRow] = []
        # Rows come from several threads, and a shorter list must not follow a longer one.
        lock = threading.Lock()

        def add(row: AgreementRow) -> None:
            with lock:
                rows.append(row)
                on_rows(inputs.signed(in_order(rows)))

        return inputs.signed(agreement_study(adapter, progress, taggers=self.taggers, on_row=add))


def added_by(adapter: Adapter, row: AgreementRow) -> Selection | None:
    """The part of the pool that a row of the agreement study was trained with, if any."""
    return selection_of(adapter, row.agreement, row.added) if row.tokens_added else None


class QuestionStudy:
    """Accuracy against the number of answers, from a simulated user and from any lexicon."""

    STRATEGIES = SIMULATED_STRATEGIES
    DEFAULT_STRATEGY = DEFAULT_STRATEGY
    DEFAULT_COUNTS = (0, 10, 25, 74, 200)
    DEFAULT_SEED = 1

    def __init__(
        self,
        strategies: Sequence[str] = (DEFAULT_STRATEGY,),
        counts: Iterable[int] | str = DEFAULT_COUNTS,
        *,
        simulated: bool = True,
        ask_on_test: bool = False,
        seed: int = DEFAULT_SEED,
        seeds: int | Sequence[int] = 1,
        error_rates: Iterable[float] | str = (0,),
        against: str = "",
    ) -> None:
        """`ask_on_test` is the paper's protocol, which flatters the scores.

        If not `simulated`, only a lexicon's answers are scored. There is a user for each of
        `seeds`, or of so many from `seed` on, at each percentage of wrong answers. The others are
        tested `against` one strategy, by default the first.
        """
        self.counts = whole_numbers(counts, "Give numbers of answers as 0,10,25")
        names = list(dict.fromkeys(strategy_name(text, self.STRATEGIES) for text in strategies))
        self.strategies = names if simulated else []
        self.ask_on_test = ask_on_test
        self.seeds = seed_list(seeds, seed)
        self.error_rates = _percentages(error_rates)
        self.against = against.strip().lower() or next(iter(self.strategies), LEXICON)
        if self.against not in (*self.strategies, LEXICON):
            raise ChunkStudioError(f"Test against a strategy that is simulated, not {against!r}.")

    def check(self, inputs: Inputs) -> None:
        """Refuse before the taggers are trained, and not after."""
        _check_scored(inputs)
        if self.strategies and not self.ask_on_test:
            check_answerable(inputs.domains)

    def run(
        self,
        inputs: Inputs,
        progress: Progress = SILENT,
        adapter: Adapter | None = None,
        on_rows: Callable[[list[AskRow]], object] = lambda _: None,
        *,
        lexicon: Answers | None = None,
        on_refusal: Callable[[str], object] | None = None,
    ) -> list[AskRow]:
        """An `adapter` of these inputs saves training. `on_rows` gets all the rows so far.

        A strategy with nothing to ask ends the study, unless there is an `on_refusal` to tell.
        """
        self.check(inputs)
        if self.against == LEXICON and lexicon is None and self.strategies:
            raise ChunkStudioError("There is no lexicon to test against.")
        if adapter is None:
            adapter, progress = inputs.train(progress.part(0, 0.5)), progress.part(0.5, 1)
        scored = [] if lexicon is None else replay(adapter, lexicon, self.counts, progress.quiet())
        simulated: list[Scored] = []
        users = [User(seed, rate) for rate in self.error_rates for seed in self.seeds]
        runs = list(product(self.strategies, users))
        for number, (name, user) in enumerate(runs):
            part = progress.part(number / len(runs), (number + 1) / len(runs))
            try:
                simulated += simulate(
                    adapter, name, self.counts, part, ask_on_test=self.ask_on_test, user=user
                )
            except ChunkStudioError as error:
                if on_refusal is None:
                    raise
                on_refusal(str(error))
            else:
                on_rows(inputs.signed(tested(simulated, self.against)))
        return inputs.signed(tested([*simulated, *scored], self.against))

    def shortfalls(self, rows: Sequence[AskRow]) -> list[str]:
        """A line for each curve that has fewer answers than were allowed."""
        most = {row.strategy: row.answers_given for row in rows}
        return [
            f"{name} ran out after {count:,} answers."
            for name, count in most.items()
            if count < self.counts[-1]
        ]


def _check_scored(inputs: Inputs) -> None:
    if inputs.domains.test is None:
        raise ChunkStudioError("This needs a test set with gold POS tags. Choose one first.")


def _percentages(given: Iterable[float] | str) -> list[float]:
    text = given if isinstance(given, str) else ",".join(map(str, given))
    parts = text.replace(";", ",").replace(",", " ").split() or [text]
    return sorted({parse_number("An error rate", part) for part in parts})
