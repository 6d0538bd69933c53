"""A heat map of agreement on screen, and the dialog that exports it."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from chunkstudio.figures.description.heat_map import HeatMap
from chunkstudio.figures.render.heat_map import export_heat_map, render_heat_map
from chunkstudio.gui.plots.preview import Drawing, PreviewDialog
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.theme import colours
from chunkstudio.gui.widgets.controls import tooltip
from chunkstudio.gui.widgets.layout import GAP, row

_WIDEST_NAME, _WIDE_CELL, _LEAST_TEXT, _FAINTEST = 130, 80, 6, 0.15
_Align = Qt.AlignmentFlag


class HeatMapView(QWidget):
    """It shrinks to fit. A cell too small for its number tells it under the pointer."""

    # The names of a cell's two annotators.
    clicked = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.heat_map: HeatMap | None = None
        self.setAccessibleName("Heat map of agreement")
        self.setMinimumSize(300, 260)

    def show_heat_map(self, heat_map: HeatMap) -> None:
        self.heat_map = heat_map
        self.update()

    def cell_box(self, row: int, column: int) -> QRectF:
        _, margin, side = self._sizes()
        return QRectF(margin + column * side, GAP + row * side, side, side)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.heat_map is not None:
            text = ""
            if (cell := self._cell_at(QPointF(event.pos()))) is not None:
                pair = " and ".join(self.heat_map.names[each] for each in cell)
                value = self.heat_map.text(self.heat_map.values[cell])
                text = (
                    f"{pair}: {f'{self.heat_map.title} {value}' if value else 'nothing to compare'}"
                )
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.heat_map is not None and (cell := self._cell_at(event.position())) is not None:
            self.clicked.emit(*(self.heat_map.names[each] for each in cell))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, heat_map = colours(), self.heat_map
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.base))
            if heat_map is None or not heat_map.names:
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    self.rect(), _Align.AlignCenter, "No two labelled the same sentence."
                )
                return
            font, margin, side = self._sizes()
            painter.setFont(font)
            painter.setPen(QColor(theme.text))
            self._paint_names(painter, heat_map, margin, side)
            has_numbers = (
                QFontMetricsF(font).horizontalAdvance(heat_map.text(heat_map.best)) < side - 2
            )
            for line, shades in enumerate(heat_map.shades.tolist()):
                for column, shade in enumerate(shades):
                    box = QRectF(margin + column * side, GAP + line * side, side - 1, side - 1)
                    fill = QColor(theme.stripe if math.isnan(shade) else theme.accent_fill)
                    fill.setAlphaF(1 if math.isnan(shade) else _FAINTEST + (1 - _FAINTEST) * shade)
                    painter.fillRect(box, fill)
                    if has_numbers:
                        painter.setPen(QColor("white" if shade > 0.6 else theme.text))
                        painter.drawText(
                            box, _Align.AlignCenter, heat_map.text(heat_map.values[line, column])
                        )

    def _paint_names(
        self, painter: QPainter, heat_map: HeatMap, margin: float, side: float
    ) -> None:
        metrics, end = QFontMetricsF(painter.font()), _Align.AlignRight | _Align.AlignVCenter
        bottom, room = GAP + side * len(heat_map.names), margin - 2 * GAP
        for number, whole in enumerate(heat_map.names):
            name = metrics.elidedText(whole, Qt.TextElideMode.ElideMiddle, room + 1)
            painter.drawText(QRectF(0, GAP + number * side, margin - 4, side), end, name)
            painter.save()
            painter.translate(margin + number * side, bottom + 4)
            if min(room, _WIDE_CELL) < side - 4:
                name = metrics.elidedText(whole, Qt.TextElideMode.ElideMiddle, side - 4)
                painter.drawText(QRectF(0, 0, side, margin), _Align.AlignHCenter, name)
            else:
                painter.rotate(-90)
                painter.drawText(QRectF(-margin, 0, margin, side), end, name)
            painter.restore()

    def _sizes(self) -> tuple[QFont, float, float]:
        """The font, the room for the names, and the side of a cell."""
        names = self.heat_map.names if self.heat_map and self.heat_map.names else [""]
        font, room = QFont(self.font()), min(self.width(), self.height()) - 2 * GAP
        usual = self.fontInfo().pixelSize()
        font.setPixelSize(int(min(usual, max(0.85 * room / (len(names) + 6), _LEAST_TEXT))))
        widest = max(map(QFontMetricsF(font).horizontalAdvance, names))
        margin = min(widest, _WIDEST_NAME) + 2 * GAP
        return font, margin, max((room + GAP - margin) / len(names), 1)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        _, margin, side = self._sizes()
        cell = math.floor((point.y() - GAP) / side), math.floor((point.x() - margin) / side)
        count = len(self.heat_map.names) if self.heat_map else 0
        return cell if min(cell) >= 0 and max(cell) < count and cell[0] != cell[1] else None


class HeatMapExport(PreviewDialog):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, "Export heat map")
        self._heat_map: HeatMap
        self.stem = "agreement"
        self.size_choice.setAccessibleName("Size")
        self.format_choice.setAccessibleName("Format")
        paper = self.paper()
        paper.insertLayout(0, row(self.size_choice, self.format_choice, grow=self.size_choice))
        self.setLayout(paper)
        self.resize(640, 640)

    def open_for(self, heat_map: HeatMap) -> None:
        self._heat_map = heat_map
        self.open_afresh()

    def drawing(self) -> Drawing:
        heat_map, style = self._heat_map, self.style_name
        return Drawing(
            lambda dpi, progress: render_heat_map(heat_map, "png", style, dpi, progress),
            lambda path: export_heat_map(heat_map, path, style).warning,
        )
