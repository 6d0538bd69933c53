"""One panel of a figure, as pyqtgraph items that are kept from one update to the next."""

import html
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPen

from chunkstudio.figures.description.figure import Curve, Figure, Panel, Point
from chunkstudio.figures.description.palette import Look
from chunkstudio.gui.plots.pens import curve_pen, marker_style
from chunkstudio.gui.plots.zoom import Range
from chunkstudio.gui.theme import colours

_MOST_TICKS = 8
# pyqtgraph drops a label that does not fit, and a short axis has decimals in its labels.
_Y_AXIS_WIDTH, _SHORT_Y_AXIS_WIDTH, _SHORT_AXIS = 34, 48, 15
_GRID_ALPHA = 60
# Any closer, and the ticks would need more digits than the axis has room for.
_LEAST_HEIGHT = 1.0


class _CurveItems:
    """Bare items: a ``PlotDataItem`` takes several times as long to make and to update."""

    def __init__(self, view: Any, look: Look, published: bool) -> None:
        self.look = look
        self._shown: object = None
        self._view = view
        self._depth = 1 if published else 2
        self._items: list[Any] = []
        self._line = self._add(
            pg.PlotCurveItem(pen=curve_pen(look, published=published), antialias=True)
        )
        self._markers = self._add(
            pg.ScatterPlotItem(**marker_style(look, published=published), antialias=True)
        )
        self._bars: Any = None

    def show_curve(self, curve: Curve, cap_width: float) -> None:
        if self._shown == (curve, cap_width):
            return
        self._shown = (curve, cap_width)
        xs, ys, spreads, _ = np.array(curve.points).T
        self._line.setData(xs, ys)
        self._markers.setData(xs, ys)
        if self._bars is None and spreads.any():
            self._bars = self._add(pg.ErrorBarItem(pen=curve_pen(self.look, solid=True)))
        if self._bars is not None:
            self._bars.setData(x=xs, y=ys, height=2 * spreads, beam=cap_width)

    def remove(self) -> None:
        for item in self._items:
            self._view.removeItem(item)

    def _add(self, item: Any) -> Any:
        item.setZValue(self._depth)
        self._view.addItem(item, ignoreBounds=True)
        self._items.append(item)
        return item


class PanelItems:
    """Built from a view and two axes: a ``PlotItem`` spends 20 ms on menus that we never show."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.curves: list[Curve] = []
        self.frame = pg.GraphicsLayout()
        self.frame.setContentsMargins(0, 0, 4, 0)
        self.frame.setSpacing(0)
        self.frame.setPreferredSize(0, 0)  # So that all panels get equal shares of the room.
        self._drawn: dict[tuple[str, bool], _CurveItems] = {}
        self._ranges: object = None
        self._view = self.frame.addViewBox(1, 1, enableMenu=False, enableMouse=False)
        self._view.disableAutoRange()
        self._ring = pg.ScatterPlotItem(
            size=17, pen=pg.mkPen(colours().accent, width=2), brush=None
        )
        self._view.addItem(self._ring, ignoreBounds=True)
        if title:
            # A long title would otherwise push the next panel out of sight.
            self.frame.addLabel(html.escape(title), 0, 1, color=colours().text).setMinimumWidth(1)
        self._x_axis = self._add_axis("bottom", 2, 1)
        self._y_axis = self._add_axis("left", 1, 0)
        self._y_axis.setTickDensity(1.6)
        self._y_axis.setWidth(_Y_AXIS_WIDTH)
        self._y_axis.setGrid(_GRID_ALPHA)

    def show_panel(self, panel: Panel, figure: Figure, x_range: Range, y_range: Range) -> int:
        """Draw what changed, and give the number of curves that are new."""
        looks = figure.looks()
        self.curves = list(filter(figure.shows, panel.curves))
        if self._ranges != (ranges := (x_range, y_range, self._ticks(figure, x_range))):
            self._ranges = ranges
            self._view.setRange(xRange=x_range, yRange=y_range, padding=0)
            self._x_axis.setTicks(ranges[2])
            is_short = y_range[1] - y_range[0] < _SHORT_AXIS
            self._y_axis.setWidth(_SHORT_Y_AXIS_WIDTH if is_short else _Y_AXIS_WIDTH)
        wanted = {(curve.name, curve.published): curve for curve in self.curves}
        for key, items in list(self._drawn.items()):
            if key not in wanted or items.look != looks[key[0]]:
                self._drawn.pop(key).remove()
        new_curves = len(wanted) - len(self._drawn)
        for key, curve in wanted.items():
            if key not in self._drawn:
                self._drawn[key] = _CurveItems(self._view, looks[curve.name], curve.published)
            self._drawn[key].show_curve(curve, cap_width=(x_range[1] - x_range[0]) / 90)
        return new_curves

    def ring(self, points: list[Point]) -> None:
        if points or len(self._ring.data):
            self._ring.setData([point.x for point in points], [point.y for point in points])

    def positions(self) -> Iterator[tuple[Curve, Point, QPointF]]:
        """Each point that is shown, with its place in the scene."""
        in_sight = self._view.viewRect()
        for curve in self.curves:
            for point in curve.points:
                if in_sight.contains(place := QPointF(point.x, point.y)):
                    yield curve, point, self._view.mapViewToScene(place)

    def ranges_of(self, box: QRectF) -> tuple[Range, Range] | None:
        """The x and y that a box of the scene covers, if it covers any."""
        part = self._view.mapSceneToView(box).boundingRect() & self._view.viewRect()
        if part.isEmpty():
            return None
        middle, reach = part.center().y(), max(part.height(), _LEAST_HEIGHT) / 2
        return (part.left(), part.right()), (middle - reach, middle + reach)

    def _add_axis(self, side: str, row: int, column: int) -> Any:
        ink = QColor(colours().muted)
        axis = pg.AxisItem(side, pen=QPen(ink, 0), textPen=ink, linkView=self._view)
        axis.enableAutoSIPrefix(False)
        axis.setStyle(maxTickLevel=0, tickLength=4, hideOverlappingLabels=False)
        axis.setZValue(-1000)
        self.frame.addItem(axis, row, column)
        return axis

    def _ticks(self, figure: Figure, x_range: Range) -> list[list[tuple[float, str]]] | None:
        """The measured values, where they are few and stand apart. None leaves it to pyqtgraph."""
        low, high = x_range
        if figure.x_names:
            return [[(x, name) for x, name in enumerate(figure.x_names) if low <= x <= high]]
        ours = {p.x for curve in self.curves if not curve.published for p in curve.points}
        measured = ours.union(figure.x_planned)
        xs = sorted(x for x in measured if low <= x <= high)
        extent = high - low
        apart = (np.diff(xs) > extent / _MOST_TICKS).all()
        covering = bool(xs) and (len(measured) == 1 or xs[-1] - xs[0] > 0.8 * extent)
        return [[(x, figure.x_text(round(x, 1))) for x in xs]] if apart and covering else None
