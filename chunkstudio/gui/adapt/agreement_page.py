"""Training the taggers again with the parts of the target on which they agree."""

from functools import partial

from PySide6.QtWidgets import QWidget

from chunkstudio.adaptation.rows import AgreementRow
from chunkstudio.figures.description.adaptation import tenths_figure
from chunkstudio.figures.description.tiers import marked
from chunkstudio.figures.tables.adaptation import agreement_table
from chunkstudio.gui.adapt.runner import AGREEING, Runner
from chunkstudio.gui.plots.plot import FigurePlot
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.widgets.controls import (
    button,
    check_box,
    empty_screen,
    heading,
    label,
)
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row, split
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.adapting.questions import QuestionLoop
from chunkstudio.tasks.adapting.studies import AgreementStudy, added_by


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
            AGREEING,
            "Agreement",
            lambda progress, publish: study.run(inputs, progress, loop.adapter, publish),
            # Stored rows give way only to a whole study.
            self._show if adaptation.store.agreement_rows(inputs.stamp) else keep,
            keep,
            on_ended=self._load,
        )

    def _load(self) -> None:
        adaptation = self._runner.adaptation
        self._show(adaptation.store.agreement_rows(adaptation.stamp))

    def _show(self, rows: list[AgreementRow]) -> None:
        if rows != self.rows:
            self.rows = rows
            show_table(self.table, agreement_table(rows))
            figure = tenths_figure(rows)
            self.plot.show_figure(figure if figure.has_points else None)
        if self._runner.loop is None:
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
