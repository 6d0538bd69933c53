"""Scrolls through any number of rows while measuring only those on screen."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

# The scroll bar counts rows, each cut into this many steps, since their heights are not known.
_STEPS = 64
_PIXELS_PER_WHEEL_UNIT = 0.75


class RowScroller(QAbstractScrollArea):
    """The position is the row at the top, and how many of its pixels are above the edge."""

    scrolled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._top = (0, 0)
        self.verticalScrollBar().setSingleStep(_STEPS // 2)
        self.verticalScrollBar().valueChanged.connect(self._follow_bar)

    def row_count(self) -> int:
        raise NotImplementedError

    def row_height(self, row: int) -> int:
        raise NotImplementedError

    def update_rows(self) -> None:
        """Have whatever has changed painted again."""
        raise NotImplementedError

    @property
    def top_row(self) -> int:
        return self._top[0]

    def visible_rows(self) -> Iterator[tuple[int, int]]:
        """Each row on screen, with the y of its top."""
        row, y = self._top[0], -self._top[1]
        count, height = self.row_count(), self.viewport().height()
        while row < count and y < height:
            yield row, y
            y += self.row_height(row)
            row += 1

    def scroll_to(self, row: int, offset: int = 0) -> None:
        """Put the top edge `offset` pixels below the top of `row`, as far as the ends allow."""
        count = self.row_count()
        end = self._normalised(count, -self.viewport().height())
        self._top = min(self._normalised(min(row, count), offset), end)
        bar = self.verticalScrollBar()
        bar.blockSignals(True)
        bar.setMaximum(self._bar_value(*end))
        bar.setPageStep(_STEPS * max(1, len(list(self.visible_rows())) - 1))
        bar.setValue(self._bar_value(*self._top))
        bar.blockSignals(False)
        self.update_rows()
        self.scrolled.emit()

    def scroll_by(self, pixels: int) -> None:
        self.scroll_to(self._top[0], self._top[1] + pixels)

    def reveal(self, row: int, top: int, bottom: int) -> None:
        """Scroll as little as shows this stretch of a row, or far enough to give it context."""
        height = self.viewport().height()
        shown = dict(self.visible_rows())
        if row not in shown and row - 1 not in shown and row + 1 not in shown:
            self.scroll_to(row, top - max(0, height - (bottom - top)) // 3)
        elif (row, top) < self._top:
            self.scroll_to(row, top)
        elif row not in shown or shown[row] + bottom > height:
            self.scroll_to(row, bottom - height)

    def wheelEvent(self, event: QWheelEvent) -> None:
        pixels = event.pixelDelta().y() or event.angleDelta().y() * _PIXELS_PER_WHEEL_UNIT
        self.scroll_by(-int(pixels))

    def _follow_bar(self, value: int) -> None:
        row, steps = divmod(value, _STEPS)
        if row < self.row_count():
            self._top = (row, steps * self.row_height(row) // _STEPS)
            self.update_rows()
            self.scrolled.emit()

    def _bar_value(self, row: int, offset: int) -> int:
        return row * _STEPS + (offset and -(-offset * _STEPS // self.row_height(row)))

    def _normalised(self, row: int, offset: int) -> tuple[int, int]:
        while offset < 0 and row > 0:
            row -= 1
            offset += self.row_height(row)
        while row < self.row_count() and offset >= self.row_height(row):
            offset -= self.row_height(row)
            row += 1
        return row, max(offset, 0)
