"""The fonts of a sentence view, with their measurements."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QFont, QFontMetrics

from chunkstudio.base.arrays import Integers
from chunkstudio.corpus.column import Column
from chunkstudio.gui.preferences import Display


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

    def widths(self, texts: Column) -> Integers:
        """Of each token's text. Each distinct one is measured once."""
        used, places = np.unique(texts.ids, return_inverse=True)
        measured = [self.width(texts.vocabulary[each]) for each in used.tolist()]
        return np.array(measured, dtype=np.int64)[places]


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
