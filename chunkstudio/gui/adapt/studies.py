"""The pages that need gold tags: the simulated user, and the agreement experiments."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.adaptation.adapter import BASE_TAGGERS
from chunkstudio.adaptation.agreement import agreement_study, in_order, selection_of
from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.adaptation.simulation import (
    DEFAULT_COUNTS,
    SIMULATED_STRATEGIES,
    parse_counts,
    simulate,
)
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.figures.description.adaptation import (
    agreement_table,
    answers_figure,
    answers_table,
    tenths_figure,
)
from chunkstudio.gui.adapt.session import Session
from chunkstudio.gui.plots.plot import FigurePlot
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.sentences.tiers import marked
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.widgets.controls import button, check_box, empty_screen, heading, label
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row, split
from chunkstudio.gui.widgets.table import DataTable

_SIMULATING = "adapt: simulate"
_AGREEING = "adapt: agree"


def _check_scored(session: Session) -> None:
    """Refuse before the taggers are trained, and not after."""
    if session.inputs is not None and session.inputs.pool_and_test()[1] is None:
        raise ChunkStudioError("This needs a test set with gold POS tags. Choose one on the left.")


class SimulationPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: list[AskRow] = []
        self.counts = QLineEdit(", ".join(map(str, DEFAULT_COUNTS)))
        self.counts.setAccessibleName("Numbers of answers")
        self.on_test = check_box(
            "Ask on the test set, as the paper did",
            tip="Questions and answers then come from the text that is scored, which flatters.",
        )
        self.plot = FigurePlot(
            "Press Simulate. A simulated user answers each strategy's questions from the target's "
            "gold tags."
        )
        self.table = DataTable("Simulated scores")
        run = button("Simulate", self.run, role="primary")
        top = row(label("Answers"), self.counts, self.on_test, STRETCH, run, margin=GAP)
        body = split("simulation", self.plot, self.table, sizes=[390, 200], grow=0, vertical=True)
        self.setLayout(column(top, body, gap=0, grow=body))
        session.changed.connect(self._load)

    def run(self) -> None:
        counts, on_test = parse_counts(self.counts.text()), self.on_test.isChecked()
        _check_scored(self._session)
        self._session.when_ready(lambda: self._start(counts, on_test))

    def _start(self, counts: list[int], on_test: bool) -> None:
        session = self._session
        adapter, stamp = session.required(), session.stamp
        rows: list[AskRow] = []

        def work(progress: Progress, publish: Callable[[Any], None]) -> list[str]:
            refusals = []
            for name in progress.each(SIMULATED_STRATEGIES):
                try:
                    publish(simulate(adapter, name, counts, progress.quiet(), ask_on_test=on_test))
                except ChunkStudioError as error:  # Another strategy may have something to ask.
                    refusals.append(str(error))
            return refusals

        def add(more: list[AskRow]) -> None:
            rows.extend(more)
            session.notebook.set_simulated_rows(stamp, rows)
            self._load()

        def report(refusals: list[str]) -> None:
            if refusals:
                session.studio.complain(" ".join(dict.fromkeys(refusals)))

        session.studio.jobs.stream(_SIMULATING, "Simulating a user", work, add, report)

    def _load(self) -> None:
        self.rows = self._session.notebook.simulated_rows(self._session.stamp)
        self.plot.show_figure(answers_figure(self.rows) if self.rows else None)
        show_table(self.table, answers_table(self.rows))
        self.table.setVisible(bool(self.rows))


class AgreementPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: list[AgreementRow] = []
        self.retrained = {name: check_box(name, checked=True) for name in BASE_TAGGERS}
        self.table = DataTable("Agreement scores")
        self.selected = heading("")
        self.view = SentenceView(session.studio, "Click a row to see what it added.")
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
        session.changed.connect(self._load)

    @property
    def taggers(self) -> list[str]:
        if chosen := [name for name, box in self.retrained.items() if box.isChecked()]:
            return chosen
        raise ChunkStudioError("Tick at least one tagger to retrain.")

    def run(self) -> None:
        taggers = self.taggers
        _check_scored(self._session)
        self._session.when_ready(lambda: self._start(taggers))

    def _start(self, taggers: list[str]) -> None:
        session = self._session
        adapter, stamp = session.required(), session.stamp
        rows: list[AgreementRow] = []

        def add(new: AgreementRow) -> None:
            rows.append(new)
            session.notebook.set_agreement_rows(stamp, in_order(rows))
            self._load()

        session.studio.jobs.stream(
            _AGREEING,
            "Agreement",
            lambda progress, publish: agreement_study(
                adapter, progress, taggers=taggers, on_row=publish
            ),
            add,
        )

    def _load(self) -> None:
        rows = self._session.notebook.agreement_rows(self._session.stamp)
        if rows != self.rows:
            self.rows = rows
            show_table(self.table, agreement_table(rows))
            figure = tenths_figure(rows)
            self.plot.show_figure(figure if figure.has_points else None)
        if self._session.adapter is None:
            self.selected.clear()
            self.view.show_corpus(None)
        self._body.setVisible(bool(rows))
        self._placeholder.setVisible(not rows)

    def _choose(self, place: int) -> None:
        chosen = self.rows[place]
        self._session.when_ready(lambda: self._show_selection(chosen))

    def _show_selection(self, chosen: AgreementRow) -> None:
        if not chosen.tokens_added:
            self.selected.setText("Nothing was added")
            self.view.show_corpus(None)
            return
        selection = selection_of(self._session.required(), chosen.agreement, chosen.added)
        tagged, taken = selection.tagged.without_layer("chunk"), selection.taken
        sentences = tagged.sentences_with(taken)
        self.selected.setText(
            f"Added: {chosen.tokens_added:,} of {len(taken):,} tokens, "
            f"from {len(sentences):,} of {len(tagged):,} sentences"
        )
        self.view.show_corpus(
            tagged, sentences, None if chosen.added == "sentences" else marked(taken)
        )
