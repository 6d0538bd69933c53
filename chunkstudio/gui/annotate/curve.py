"""A small curve of shares from 0 to 1, in the order in which they were measured."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from chunkstudio.gui.theme import colours

_HEIGHT, _DOT = 64, 2.5
_MOST_DOTS = 30


class Curve(QWidget):
    """Painted by hand, since importing pyqtgraph would hold up the first sentence."""

    def __init__(self) -> None:
        super().__init__()
        self.shares: Sequence[float] = ()
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName("Suggestions right, by round")
        self.setToolTip("A point for each 25 sentences. Most are asked because they are hard.")

    def show_shares(self, shares: Sequence[float]) -> None:
        self.shares = shares
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics = colours(), self.fontMetrics()
        left, half = metrics.horizontalAdvance("100%") + 6, metrics.height() / 2
        box = QRectF(self.rect()).adjusted(left, half, -2 * _DOT, -half)
        step = box.width() / max(len(self.shares) - 1, 1)
        points = [
            QPointF(box.left() + step * number, box.bottom() - share * box.height())
            for number, share in enumerate(self.shares)
        ]
        with QPainter(self) as painter:
            for text, y in (("100%", box.top()), ("0", box.bottom())):
                painter.setPen(QColor(theme.border))
                painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))
                painter.setPen(QColor(theme.muted))
                place = QRectF(0, y - half, left - 6, 2 * half)
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, text)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.accent), 1.5))
            painter.setBrush(QColor(theme.accent))
            painter.drawPolyline(points)
            for point in points if len(points) <= _MOST_DOTS else ():
                painter.drawEllipse(point, _DOT, _DOT)
