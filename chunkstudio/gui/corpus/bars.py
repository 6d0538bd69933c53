"""Shares of a whole as labelled bars, for one corpus or two."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from chunkstudio.corpus.label_set import LabelSet
from chunkstudio.corpus.spans import split_label
from chunkstudio.corpus.statistics import Tally, percentages
from chunkstudio.gui.theme import colours

_WIDEST_NAME = 110
_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_RIGHT = _MIDDLE | Qt.AlignmentFlag.AlignRight


def paint_bar(painter: QPainter, box: QRectF, series: int, own_colour: str = "") -> None:
    """The second corpus's bars are hatched as well as of another colour."""
    colour = QColor(own_colour or (colours().warning if series else colours().accent_fill))
    painter.setPen(colour)
    painter.setBrush(QBrush(colour, Qt.BrushStyle.BDiagPattern) if series else QBrush(colour))
    painter.drawRect(box)


class Swatch(QWidget):
    def __init__(self, series: int) -> None:
        super().__init__()
        self._series = series
        self.setFixedSize(22, 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_bar(painter, QRectF(self.rect()).adjusted(0, 0, -1, -1), self._series)


class Bars(QWidget):
    """A row for each name, with a bar, a percentage and a count for each tally."""

    clicked = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumWidth(220)
        # Colours the bars of a corpus that is shown alone.
        self.label_set: LabelSet | None = None
        self.show_tallies([])

    def show_tallies(self, tallies: Sequence[Tally]) -> None:
        self.tallies = tallies
        self.names = list(dict.fromkeys(name for tally in tallies for name in tally))
        self._shares = [percentages(tally) for tally in tallies]
        self._line = self.fontMetrics().height()
        self._row_height = self._line * len(tallies) + 5
        self.setFixedHeight(max(len(self.names) * self._row_height, self._line))
        pairs = (item for shares in self._shares for item in list(shares.items())[:10])
        self.setAccessibleDescription(", ".join(f"{name} {share:.0f}%" for name, share in pairs))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        row = int(event.position().y()) // self._row_height
        if 0 <= row < len(self.names):
            self.clicked.emit(self.names[row])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.names:
                painter.setPen(QColor(colours().muted))
                painter.drawText(self.rect(), _MIDDLE, "No such labels")
                return
            first, last = (
                y // self._row_height for y in (event.rect().top(), event.rect().bottom())
            )
            self._paint_rows(painter, range(first, min(last + 1, len(self.names))))

    def _colour(self, name: str) -> str:
        if self.label_set is None or len(self.tallies) > 1:
            return ""
        label = self.label_set.named(name) or self.label_set.named(split_label(name)[1])
        return colours().muted if label is None else label.colour

    def _paint_rows(self, painter: QPainter, rows: range) -> None:
        metrics, theme = self.fontMetrics(), colours()
        name_width = min(max(map(metrics.horizontalAdvance, self.names)) + 2, _WIDEST_NAME)
        largest = max(count for tally in self.tallies for count in tally.values())
        count_width = metrics.horizontalAdvance(f"{largest:,}") + 10
        room = self.width() - name_width - count_width - metrics.horizontalAdvance("100.0%") - 14
        scale = room / (max(share for shares in self._shares for share in shares.values()) or 1)
        for row in rows:
            name, top = self.names[row], row * self._row_height
            painter.setPen(QColor(theme.text))
            shown = metrics.elidedText(name, Qt.TextElideMode.ElideRight, name_width)
            painter.drawText(QRectF(0, top, name_width, self._row_height - 5), _MIDDLE, shown)
            for series, (tally, shares) in enumerate(zip(self.tallies, self._shares, strict=True)):
                line = QRectF(0, top + series * self._line, self.width(), self._line)
                share = shares.get(name, 0)
                if share:
                    bar = QRectF(name_width + 8, line.top() + 2, share * scale, self._line - 5)
                    paint_bar(painter, bar, series, self._colour(name))
                painter.setPen(QColor(theme.text))
                painter.drawText(line.adjusted(0, 0, -count_width, 0), _RIGHT, f"{share:.1f}%")
                painter.setPen(QColor(theme.muted))
                painter.drawText(line, _RIGHT, f"{tally.get(name, 0):,}")
