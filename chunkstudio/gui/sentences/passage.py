"""One sentence to decide on, among its neighbours, over the buttons that decide it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from chunkstudio.figures.description.tiers import Tier
from chunkstudio.gui.actions import Command
from chunkstudio.gui.sentences.context import Context
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, heading, label
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, row
from chunkstudio.tasks.editing.browsing import document_title, text_around

_SENTENCES_AFTER = 20


class Passage(QWidget):
    def __init__(self, studio: Studio, lines_before: int) -> None:
        super().__init__()
        self._lines_before = lines_before
        self.view = SentenceView(studio)
        self.view.shows_details = self.view.hides_headings = True
        self.title, self.why = heading(""), label(role="hint")
        self.why.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.before, self.after = Context(is_before=True), Context(is_before=False)
        self.before.setFixedHeight(lines_before * self.before.line_height + MARGIN)
        self._top = row(self.title, self.why, margin=MARGIN, grow=self.title)
        self._foot = row(STRETCH, margin=MARGIN)
        parts = self._top, self.before, self.view, self.after, self._foot
        self.setLayout(column(*parts, gap=0, grow=self.after))
        studio.display_changed.connect(self._fit)

    def add_buttons(self, commands: Sequence[Command]) -> list[QPushButton]:
        """The first is what Enter does. None takes the focus from the sentence."""
        buttons = [button(f"{x.text} ({x.keys or 'Enter'})", x.run, tip=x.tip) for x in commands]
        buttons[0].setProperty("role", "primary")
        for place, each in enumerate(buttons):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._foot.insertWidget(place, each)
        return buttons

    def show_sentence(self, tiers: Sequence[Tier], sentence: int, *, keep_place: bool) -> None:
        corpus = tiers[0].corpus
        self.view.show_tiers(tiers, [sentence], keep_place=keep_place)
        self._fit()
        document = corpus.document_of(sentence)
        where = "" if document is None else f", in {document_title(document)}"
        self.title.setText(f"Sentence {sentence + 1:,}{where}")
        before, after = text_around(corpus, sentence, self._lines_before, _SENTENCES_AFTER)
        self.before.show_sentences(before)
        self.after.show_sentences(after)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The view is as tall as its sentence, so that the text after it follows on."""
        if self.view.row_count():
            taken = sum(each.sizeHint().height() for each in (self._top, self._foot))
            room = max(self.height() - self.before.height() - taken - MARGIN, 0)
            self.view.setMaximumHeight(height := self.view.row_height(0) + 2)
            self.view.setMinimumHeight(min(height, room))
