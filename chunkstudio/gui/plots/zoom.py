"""Which part of a plot is in sight: all of it, or a box that the user drags."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QRubberBand, QWidget

from chunkstudio.figures.description.figure import Figure, Limits

Range = tuple[float, float]

# A hand that clicks often moves a little.
_LEAST_SIDE = 8


class ZoomBox(QRubberBand):
    """Tells a click from a drag, in the mouse events that it is given."""

    clicked = Signal(QPoint)
    # Where the drag began, and the box.
    dragged = Signal(QPoint, QRect)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(QRubberBand.Shape.Rectangle, parent)
        self._start: QPoint | None = None

    def follow(self, event: QMouseEvent) -> None:
        position, start = event.position().toPoint(), self._start
        if event.type() == QMouseEvent.Type.MouseButtonPress:
            self._start = position if event.button() == Qt.MouseButton.LeftButton else None
            self.hide()
        elif start is not None:
            box = QRect.span(start, position)
            sides = sorted((box.width(), box.height()))
            is_over = event.type() == QMouseEvent.Type.MouseButtonRelease
            self.setGeometry(box)
            self.setVisible(sides[0] >= _LEAST_SIDE and not is_over)
            if is_over:
                self._start = None
                if sides[0] >= _LEAST_SIDE:
                    self.dragged.emit(start, box)
                elif sides[1] < _LEAST_SIDE:
                    self.clicked.emit(start)


def whole_ranges(figure: Figure) -> tuple[Range, Range]:
    """The x and y that hold every point that is shown, with its spread."""
    points = [p for curve in filter(figure.shows, figure.curves) for p in curve.points]
    xs = [point.x for curve in figure.curves for point in curve.points]
    ys = [point.y + side * point.spread for point in points for side in (-1, 1)]
    y_range = _padded(ys or [0, 100], figure.y_limits, 0.07)
    if figure.x_names:
        return (-0.5, len(figure.x_names) - 0.5), y_range
    return _padded([*xs, *figure.x_planned], figure.x_limits, 0.04), y_range


def _padded(values: list[float], limits: Limits, padding: float) -> Range:
    low = min(values) if limits[0] is None else limits[0]
    high = max(values) if limits[1] is None else limits[1]
    margin = (high - low) * padding or 1
    return low - margin, high + margin
