"""A curve's look as pens, symbols and a sample for the legend."""

from typing import Any

from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QLineF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QGuiApplication, QIcon, QPainter, QPen, QPixmap

from chunkstudio.figures.description.palette import Look
from chunkstudio.gui.theme import colours

SAMPLE_SIZE = QSize(34, 14)

# matplotlib's marker codes, as pyqtgraph names them.
_SYMBOLS = {"^": "t1", "v": "t", ">": "t2", "<": "t3", "D": "d", "P": "+", "X": "x", "*": "star"}
_SAMPLE_SCALE = 3


def curve_pen(look: Look, *, published: bool = False, solid: bool = False) -> QPen:
    colour = QColor(look.bright_colour if colours().is_dark else look.colour)
    colour.setAlphaF(0.55 if published else 1)
    pen = QPen(colour, (1 if published or solid else 1.8) * _pixel_ratio())
    pen.setCosmetic(True)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if look.dashes and not solid:
        pen.setDashPattern([length * (2 if published else 1.2) for length in look.dashes])
    return pen


def marker_style(look: Look, *, published: bool) -> dict[str, Any]:
    """Options for pyqtgraph's ``ScatterPlotItem`` and ``drawSymbol``."""
    outline = curve_pen(look, published=published, solid=True)
    return {
        "symbol": _SYMBOLS.get(look.marker, look.marker),
        "size": (7 if look.marker in "os" else 9) - 2 * published,
        "pen": outline,
        "brush": QBrush(QColor(colours().base) if published else outline.color()),
    }


def sample_icon(look: Look, *, published: bool, faded: bool) -> QIcon:
    line, marker = curve_pen(look, published=published), marker_style(look, published=published)
    pixmap = QPixmap(SAMPLE_SIZE * _SAMPLE_SCALE)
    pixmap.setDevicePixelRatio(_SAMPLE_SCALE)
    pixmap.fill(Qt.GlobalColor.transparent)
    width, middle = SAMPLE_SIZE.width(), SAMPLE_SIZE.height() / 2
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.3 if faded else 1)
        line.setWidthF(line.widthF() * _SAMPLE_SCALE / _pixel_ratio())
        painter.setPen(line)
        painter.drawLine(QLineF(0, middle, width, middle))
        painter.translate(width / 2, middle)
        marker["pen"].setWidthF(_SAMPLE_SCALE)
        drawSymbol(painter, **marker)
    return QIcon(pixmap)


def _pixel_ratio() -> float:
    """pyqtgraph's pens are measured in the screen's own pixels, whatever its scale."""
    return QGuiApplication.primaryScreen().devicePixelRatio()
