"""The Settle tab: the sentence in hand, those that wait, and what settling them has changed."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Status
from chunkstudio.gui.corpus.key_strip import KeyStrip
from chunkstudio.gui.merge.runner import Runner
from chunkstudio.gui.merge.settle_page import SettlePage
from chunkstudio.gui.widgets.controls import Remark, button, empty_screen, heading, hint
from chunkstudio.gui.widgets.layout import MARGIN, PANEL_WIDTH, column, holder, row, split
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.editing.labelling import status_counts
from chunkstudio.tasks.merging.session import Session

_KEYS = "Press a row’s letter to take the row, or Shift and the letter for just the selected words."
_DONE = (
    "No disputed sentence is left to settle.\n\nAnnotate can look for errors that everybody made."
)
_QUEUE_SHOWN, _WORDS_SHOWN = 200, 12


class SettleTab(QWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner, self._studio = runner, runner.studio
        self.page, self.empty, self._pages = SettlePage(runner), empty_screen(""), QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.page)
        self.settled, self.left, self.problem = heading(""), hint(), Remark("error")
        self.queue = DataTable("The most doubtful sentences", one_row=True)
        self.queue.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._queued: list[int] = []
        self.outdated = hint()
        # It keeps its room, so that the list above it stays under the pointer.
        self.outdated.setMinimumHeight(2 * self.outdated.fontMetrics().lineSpacing())
        tip = "Give the unsettled sentences the labels that they would now be merged to."
        self.update_button = button("Update", self.update_rest, tip=tip)
        tip = "Carry on from the settled sentences, and find errors that everybody made."
        onwards = button("To Annotate", self.annotate, tip=tip)
        for each in (self.queue, self.update_button, onwards):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The keys stay with the sentence.
        buttons = row(self.update_button, onwards)
        facts = (
            self.settled,
            self.left,
            hint(_KEYS),
            self.queue,
            self.problem,
            self.outdated,
            buttons,
        )
        self._panel = panel = holder(column(*facts, margin=MARGIN, grow=self.queue))
        panel.setMinimumWidth(PANEL_WIDTH)
        remarks = zip(self.page.marker.remark_commands(), ("Flag", "Note"), strict=True)
        self.keys = KeyStrip(self.page.editor, *remarks)
        halves = split("settling", self._pages, panel, sizes=[800, PANEL_WIDTH], grow=0)
        self.setLayout(column(halves, self.keys, gap=0, grow=halves))
        self.queue.clicked.connect(lambda index: self._go_to(self._queued[index.row()]))

    def update_rest(self) -> None:
        with self.page.editor.editing():
            changed = self._runner.required().update()
        done = f"Merged {counted(changed, 'sentence')} again. One undo takes it back."
        self._studio.inform(done if changed else "No other sentence would be merged otherwise.")
        self._runner.keep_up()

    def annotate(self) -> None:
        session = self._runner.required()
        self._studio.set_current(session.corpus.name)
        self._studio.set_layer(session.corpus.name, session.layer.name)
        self._studio.show_workspace("Annotate")

    def refresh(self) -> None:
        session = self._runner.session if self.isVisible() else None
        session = session if session is not None and session.findings is not None else None
        has_sentence = session is not None and session.sentence is not None
        self.empty.setText(_DONE if session else self._runner.problem or "Merging…")
        self._pages.setCurrentIndex(int(has_sentence))
        self.keys.setVisible(has_sentence)
        self.page.show_session(session)
        self.problem.say(self._runner.problem if session else "")
        self._panel.setVisible(session is not None)
        if session is not None:
            self._describe(session)

    def _describe(self, session: Session) -> None:
        corpus, queue, outdated = session.corpus, session.queue(), len(session.outdated())
        self.settled.setText(
            f"{corpus.name[:20]}: {status_counts(session.layer)[Status.CHECKED]:,} settled"
        )
        self.left.setText(f"{len(queue):,} of its {len(corpus):,} sentences are still disputed.")
        self._queued = queue[:_QUEUE_SHOWN].tolist()
        words = partial(_opening_words, corpus)
        self.queue.show_rows(
            ("No.", "Most doubtful first"), [(x + 1, words(x)) for x in self._queued]
        )
        self.queue.squeeze_columns(1)
        if session.sentence in self._queued:
            self.queue.mark_row(self._queued.index(session.sentence))
        news = f"{counted(outdated, 'unsettled sentence')} would now be merged otherwise."
        self.outdated.setText(news if outdated else "Learning…" * self._runner.is_busy)
        self.update_button.setEnabled(bool(outdated))

    def _go_to(self, sentence: int) -> None:
        self._runner.required().go_to(sentence)
        self._runner.keep_up()


def _opening_words(corpus: Corpus, sentence: int) -> str:
    start, stop = corpus.bounds(sentence)
    return " ".join(corpus.words.strings(start, min(stop, start + _WORDS_SHOWN)))
