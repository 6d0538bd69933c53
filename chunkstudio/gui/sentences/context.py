"""The sentences before or after the one in hand, dimmed."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QWidget

from chunkstudio.gui.theme import colours
from chunkstudio.gui.widgets.layout import MARGIN

_LEADING = 1.25
_MOST_CHARACTERS = 2000


class Context(QWidget):
    """It shows the nearest lines that fit whole. A label would cut off the end, and half a line."""

    def __init__(self, *, is_before: bool) -> None:
        super().__init__()
        self._is_before = is_before
        self.sentences: Sequence[str] = ()
        self.setAccessibleName("The text before" if is_before else "The text after")

    @property
    def line_height(self) -> int:
        return round(self.fontMetrics().lineSpacing() * _LEADING)

    def show_sentences(self, sentences: Sequence[str]) -> None:
        self.sentences = sentences
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = "\N{LINE SEPARATOR}".join(self.sentences)
        text = text[-_MOST_CHARACTERS:] if self._is_before else text[:_MOST_CHARACTERS]
        layout, lines = QTextLayout(text, self.font()), []
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self.width() - 4 * MARGIN)
            lines.append(line)
        layout.endLayout()
        room = max((self.height() - MARGIN) // self.line_height, 0)
        lines = lines[max(len(lines) - room, 0) :] if self._is_before else lines[:room]
        top = (
            self.height() - MARGIN // 2 - len(lines) * self.line_height
            if self._is_before
            else MARGIN
        )
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().muted))
            for number, line in enumerate(lines):
                line.draw(painter, QPointF(2 * MARGIN, top + number * self.line_height))
