"""What the answers did: the tags that the last one changed, and the curve so far."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from chunkstudio.adaptation.rows import DISAGREEMENT
from chunkstudio.figures.description.adaptation import own_figure
from chunkstudio.figures.description.tiers import Mark, marked
from chunkstudio.gui.adapt.runner import Runner
from chunkstudio.gui.plots.plot import FigurePlot
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.widgets.controls import heading
from chunkstudio.gui.widgets.layout import GAP, column, holder, row, split


class Effects(QWidget):
    # A token of the pool was double-clicked.
    token_chosen = Signal(int)

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.changes = heading("")
        self.measure = heading("")
        self.view = SentenceView(runner.studio)
        self.plot = FigurePlot()
        halves = (
            holder(column(row(title, margin=GAP // 2), body, gap=0, grow=body))
            for title, body in ((self.changes, self.view), (self.measure, self.plot))
        )
        self.setLayout(column(split("effects", *halves, sizes=[480, 340], grow=0)))
        self.view.double_clicked.connect(self._choose_word)
        runner.retagged.connect(self._show)
        runner.changed.connect(self._show)
        for signal in (runner.measured, runner.replied, runner.changed):
            signal.connect(self._show_curve)

    def _show(self) -> None:
        loop = self._runner.loop
        if loop is None or loop.update is None:
            self.view.show_corpus(None)
            self.changes.clear()
            return
        update = loop.update
        tagged, changed, overall = update.tagged, update.changed, update.changed_in_all
        if changed is None:
            self.changes.setText("The target as it is now tagged")
            self.view.show_corpus(tagged)
        else:
            self.changes.setText(f"Tags changed: {int(changed.sum()):,} now, {overall:,} in all")
            shown = tagged.sentences_with(changed) if changed.any() else None
            self.view.show_corpus(tagged, shown, marked(changed, Mark.POS_CHANGED))
            if shown is not None:
                # The first change may be several lines into a long sentence.
                sentence = int(shown[0])
                self.view.select(sentence, int(changed.argmax()) - tagged.bounds(sentence)[0])

    def _show_curve(self) -> None:
        loop = self._runner.loop
        if loop is None or not (rows := loop.curve.rows()):
            self.plot.show_figure(None)
            self.measure.clear()
            return
        self.plot.show_figure(own_figure(rows))
        # Until the last answer is measured, the heading stays as it was.
        if rows[-1].answers == len(loop.answers):
            name = DISAGREEMENT if DISAGREEMENT in rows[0].measures else "ensemble"
            title = "Taggers disagree on" if name == DISAGREEMENT else "Accuracy"
            first, last = rows[0].measures[name], rows[-1].measures[name]
            self.measure.setText(f"{title} {last:.2f}%" + f" (was {first:.2f}%)" * (len(rows) > 1))

    def _choose_word(self) -> None:
        if (selection := self.view.selection) is not None and self.view.corpus is not None:
            start, _ = self.view.corpus.bounds(selection.sentence)
            self.token_chosen.emit(start + selection.cursor)
