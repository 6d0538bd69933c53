"""The fonts of a sentence view, with their measurements."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QStaticText

from chunkstudio.base.arrays import Integers
from chunkstudio.corpus.column import Column
from chunkstudio.gui.preferences import Display


def _shaped(text: str) -> QStaticText:
    """Qt keeps its glyphs from the first time that it is drawn, so each face needs its own."""
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return shaped


class Face:
    def __init__(
        self, base: QFont, points: float, *, bold: bool = False, italic: bool = False
    ) -> None:
        self.font = QFont(base)
        self.font.setPointSizeF(max(points, 5))
        self.font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        self.font.setItalic(italic)
        self.metrics = QFontMetrics(self.font)
        self.height = self.metrics.height()
        self.width = lru_cache(20_000)(self.metrics.horizontalAdvance)
        self.shaped = lru_cache(1000)(_shaped)

    def widths(self, texts: Column) -> Integers:
        return np.fromiter(map(self.width, texts.strings()), np.int64, len(texts))


class Typography:
    """Predicted labels are set in italics."""

    def __init__(self, base: QFont, display: Display) -> None:
        points = base.pointSizeF() + display.zoom
        self.display = display
        self.word = Face(base, points + 2)
        self.tag = Face(base, points - 1.5)
        self.predicted = Face(base, points - 1.5, italic=True)
        self.band = Face(base, points - 1.5, bold=True)
        self.heading = Face(base, points, bold=True)
        self.remark = Face(base, points - 0.5)
        self.band_height = self.band.height + 2
