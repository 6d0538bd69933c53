"""Accuracy against answers, from a user who is simulated by the target's gold tags."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.adaptation.rows import AskRow
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.figures.description.adaptation import answers_figure
from chunkstudio.figures.tables.adaptation import answers_table
from chunkstudio.gui.adapt.runner import SIMULATING, Runner
from chunkstudio.gui.plots.plot import FigurePlot
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.widgets.controls import (
    button,
    check_box,
    choice,
    label,
    number,
    tooltip,
)
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, row, split
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.adapting.questions import QuestionLoop
from chunkstudio.tasks.adapting.studies import QuestionStudy


class SimulationPage(QWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.rows: list[AskRow] = []
        self.counts = QLineEdit(", ".join(map(str, QuestionStudy.DEFAULT_COUNTS)))
        self.counts.setAccessibleName("Numbers of answers")
        self.strategies = {name: check_box(name, checked=True) for name in QuestionStudy.STRATEGIES}
        self.seeds = number(1, 1, 100, tip="Simulate so many users, and show their spread.")
        self.error_rates = QLineEdit("0")
        self.error_rates.setToolTip(tooltip("The percentage of wrong answers, or several: 0, 10"))
        self.error_rates.setMaximumWidth(90)
        self.against = choice(
            QuestionStudy.STRATEGIES, "McNemar's test compares the others with it."
        )
        for field, name in (
            (self.seeds, "Seeds"),
            (self.error_rates, "Wrong answers"),
            (self.against, "Test against"),
        ):
            field.setAccessibleName(name)
        self.on_test = check_box(
            "Ask on the test set",
            tip="As the paper did. Questions and answers then come from the text that is scored.",
        )
        self.plot = FigurePlot(
            "Press Simulate. A simulated user answers each strategy's questions from the target's "
            "gold tags."
        )
        self.table = DataTable("Simulated scores")
        run = button("Simulate", self.run, role="primary")
        top = column(
            row(*self.strategies.values(), STRETCH, self.on_test),
            row(
                *(label("Answers"), self.counts, label("Seeds"), self.seeds),
                *(label("Wrong (%)"), self.error_rates, label("Test against"), self.against, run),
                grow=self.counts,
            ),
            margin=GAP,
        )
        body = split("simulation", self.plot, self.table, sizes=[390, 200], grow=0, vertical=True)
        self.setLayout(column(top, body, gap=0, grow=body))
        runner.changed.connect(self._load)

    @property
    def study(self) -> QuestionStudy:
        against = self.against.currentText()
        if not (ticked := [name for name, box in self.strategies.items() if box.isChecked()]):
            raise ChunkStudioError("Tick at least one strategy.")
        return QuestionStudy(
            ticked,
            self.counts.text(),
            ask_on_test=self.on_test.isChecked(),
            seeds=self.seeds.value(),
            error_rates=self.error_rates.text(),
            against=against if against in ticked else "",
        )

    def run(self) -> None:
        study = self.study
        study.check(self._runner.adaptation.required_inputs())
        self._runner.when_ready(partial(self._start, study))

    def _start(self, study: QuestionStudy, loop: QuestionLoop) -> None:
        studio, adaptation = self._runner.studio, self._runner.adaptation
        inputs = adaptation.required_inputs()
        refusals: list[str] = []

        def work(progress: Progress, publish: Callable[[list[AskRow]], None]) -> list[AskRow]:
            return study.run(inputs, progress, loop.adapter, publish, on_refusal=refusals.append)

        def keep(rows: list[AskRow]) -> None:
            if rows:
                adaptation.store.set_simulated_rows(inputs.stamp, rows)
            self._load()

        def finish(rows: list[AskRow]) -> None:
            keep(rows)
            if refusals:
                studio.complain(" ".join(dict.fromkeys(refusals)))

        # Stored rows give way only to a whole study.
        show = self._show if adaptation.store.simulated_rows(inputs.stamp) else keep
        studio.jobs.stream(SIMULATING, "Simulating a user", work, show, finish, on_ended=self._load)

    def _load(self) -> None:
        adaptation = self._runner.adaptation
        self._show(adaptation.store.simulated_rows(adaptation.stamp))

    def _show(self, rows: list[AskRow]) -> None:
        self.rows = rows
        self.plot.show_figure(answers_figure(self.rows) if self.rows else None)
        show_table(self.table, answers_table(self.rows))
        self.table.setVisible(bool(self.rows))
