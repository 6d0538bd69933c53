"""The pages that need gold tags: the simulated user, and the agreement experiments."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.figures.description.adaptation import (
    agreement_table,
    answers_figure,
    answers_table,
    tenths_figure,
)
from chunkstudio.figures.description.tiers import marked
from chunkstudio.gui.adapt.runner import Runner
from chunkstudio.gui.plots.plot import FigurePlot
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.widgets.controls import (
    button,
    check_box,
    choice,
    empty_screen,
    heading,
    label,
    number,
    tooltip,
)
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row, split
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.adapting.questions import QuestionLoop
from chunkstudio.tasks.adapting.studies import AgreementStudy, QuestionStudy, added_by

_SIMULATING = "adapt: simulate"
_AGREEING = "adapt: agree"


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

        def keep(rows: list[AskRow]) -> None:
            adaptation.store.set_simulated_rows(inputs.stamp, rows)
            self._load()

        def report(_: list[AskRow]) -> None:
            if refusals:
                studio.complain(" ".join(dict.fromkeys(refusals)))

        studio.jobs.stream(
            _SIMULATING,
            "Simulating a user",
            lambda progress, publish: study.run(
                inputs, progress, loop.adapter, publish, on_refusal=refusals.append
            ),
            keep,
            report,
        )

    def _load(self) -> None:
        adaptation = self._runner.adaptation
        self.rows = adaptation.store.simulated_rows(adaptation.stamp)
        self.plot.show_figure(answers_figure(self.rows) if self.rows else None)
        show_table(self.table, answers_table(self.rows))
        self.table.setVisible(bool(self.rows))


class AgreementPage(QWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.rows: list[AgreementRow] = []
        self.retrained = {name: check_box(name, checked=True) for name in AgreementStudy.TAGGERS}
        self.table = DataTable("Agreement scores")
        self.selected = heading("")
        self.view = SentenceView(runner.studio, "Click a row to see what it added.")
        self.plot = FigurePlot("The curve over tenths of the source comes last.")
        self._placeholder = empty_screen(
            "Press Run. The taggers tag the target, and are trained again with the parts on which "
            "they agree.\nOn a large source, maxent and svm take some minutes."
        )
        run = button("Run", self.run, role="primary")
        top = row(label("Retrain"), *self.retrained.values(), STRETCH, run, margin=GAP)
        sentences = column(row(self.selected, margin=GAP // 2), self.view, gap=0, grow=self.view)
        details = split("selected", holder(sentences), self.plot, sizes=[480, 340], grow=0)
        self._body = split(
            "agreement", self.table, details, sizes=[330, 260], grow=0, vertical=True
        )
        results = column(self._placeholder, self._body)
        self.setLayout(column(top, results, gap=0, grow=results))
        self.table.chosen.connect(self._choose)
        runner.changed.connect(self._load)

    @property
    def study(self) -> AgreementStudy:
        return AgreementStudy([name for name, box in self.retrained.items() if box.isChecked()])

    def run(self) -> None:
        study = self.study
        study.check(self._runner.adaptation.required_inputs())
        self._runner.when_ready(partial(self._start, study))

    def _start(self, study: AgreementStudy, loop: QuestionLoop) -> None:
        adaptation = self._runner.adaptation
        inputs = adaptation.required_inputs()

        def keep(rows: list[AgreementRow]) -> None:
            adaptation.store.set_agreement_rows(inputs.stamp, rows)
            self._load()

        self._runner.studio.jobs.stream(
            _AGREEING,
            "Agreement",
            lambda progress, publish: study.run(inputs, progress, loop.adapter, publish),
            keep,
        )

    def _load(self) -> None:
        adaptation = self._runner.adaptation
        rows = adaptation.store.agreement_rows(adaptation.stamp)
        if rows != self.rows:
            self.rows = rows
            show_table(self.table, agreement_table(rows))
            figure = tenths_figure(rows)
            self.plot.show_figure(figure if figure.has_points else None)
        if adaptation.loop is None:
            self.selected.clear()
            self.view.show_corpus(None)
        self._body.setVisible(bool(rows))
        self._placeholder.setVisible(not rows)

    def _choose(self, place: int) -> None:
        self._runner.when_ready(partial(self._show_selection, self.rows[place]))

    def _show_selection(self, chosen: AgreementRow, loop: QuestionLoop) -> None:
        if (selection := added_by(loop.adapter, chosen)) is None:
            self.selected.setText("Nothing was added")
            self.view.show_corpus(None)
            return
        tagged, taken = selection.tagged, selection.taken
        sentences = tagged.sentences_with(taken)
        self.selected.setText(
            f"Added: {chosen.tokens_added:,} of {len(taken):,} tokens, "
            f"from {len(sentences):,} of {len(tagged):,} sentences"
        )
        self.view.show_corpus(
            tagged, sentences, None if chosen.added == "sentences" else marked(taken)
        )
