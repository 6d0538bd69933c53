"""A legend whose entries hide and show their curves, by mouse or keyboard."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.description.palette import PUBLISHED_LOOK
from chunkstudio.gui.plots.pens import SAMPLE_SIZE, sample_icon
from chunkstudio.gui.theme import colours

_SPACING = 3
_MOST_LINES = 3


class Legend(QListWidget):
    toggled = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._shown: object = None
        self.setAccessibleName("Legend")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(40, 0, 0, 0)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(self.viewport().backgroundRole())
        self.setIconSize(SAMPLE_SIZE)
        self.setSpacing(_SPACING)
        self.itemClicked.connect(lambda item: self.toggled.emit(item.text()))

    def show_entries(self, figure: Figure) -> None:
        looks, entries = figure.looks(), figure.entries()
        if self._shown == (shown := (looks, entries, figure.hidden, colours())):
            return
        self._shown, current = shown, self.currentRow()
        self.clear()
        for entry in entries:
            hidden = entry in figure.hidden
            look = looks.get(entry, PUBLISHED_LOOK)
            sample = sample_icon(look, published=entry not in looks, faded=hidden)
            item = QListWidgetItem(sample, entry, self)
            font = self.font()
            font.setStrikeOut(hidden)
            item.setFont(font)
            item.setForeground(QColor(colours().muted if hidden else colours().text))
            item.setToolTip("Click to show" if hidden else "Click to hide")
        self.setCurrentRow(current)
        self._fit_height()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and self.currentRow() >= 0:
            self.toggled.emit(self.currentItem().text())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def _fit_height(self) -> None:
        self.doItemsLayout()
        lines = {self.visualItemRect(self.item(row)).top() for row in range(self.count())}
        line_height = max(self.sizeHintForRow(0), 0) + 2 * _SPACING
        self.setFixedHeight(min(len(lines), _MOST_LINES) * line_height + 2 * _SPACING)
