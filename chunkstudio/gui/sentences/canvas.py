"""Shows sentences, laying out and painting only those on screen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame

from chunkstudio.base.arrays import Integers
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer
from chunkstudio.gui.sentences.layout import PADDING, SentenceLayout
from chunkstudio.gui.sentences.painting import SentencePainter
from chunkstudio.gui.sentences.scrolling import RowScroller
from chunkstudio.gui.sentences.tiers import Tier, align
from chunkstudio.gui.sentences.typography import Typography
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.theme import colours

_KEPT_LAYOUTS = 200


class SentenceCanvas(RowScroller):
    """A row is a place in the list of sentences shown; a sentence is a number in the corpus."""

    def __init__(self, studio: Studio, placeholder: str = "") -> None:
        super().__init__()
        self.studio = studio
        # What to say when there is no sentence to show.
        self.placeholder = placeholder
        self.tiers: Sequence[Tier] = ()
        self.sentences: Integers = np.arange(0)
        self._layouts: dict[int, SentenceLayout] = {}
        self._typography = Typography(self.font(), studio.display)
        self.setAccessibleName("Sentences")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the wrapping that decides whether it is needed.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        studio.display_changed.connect(self._restyle)

    @property
    def corpus(self) -> Corpus | None:
        return self.tiers[0].corpus if self.tiers else None

    @property
    def layer(self) -> Layer | None:
        """The layer that the first tier shows."""
        return self.tiers[0].shown_layer if self.tiers else None

    def show_corpus(
        self,
        corpus: Corpus | None,
        sentences: Integers | Sequence[int] | None = None,
        marks: NDArray[np.uint8] | None = None,
        *,
        keep_place: bool = False,
        layer: str | None = None,
    ) -> None:
        tiers = [] if corpus is None else [Tier(corpus, marks=marks, layer=layer)]
        self.show_tiers(tiers, sentences, keep_place=keep_place)

    def show_tiers(
        self,
        tiers: Sequence[Tier],
        sentences: Integers | Sequence[int] | None = None,
        *,
        keep_place: bool = False,
    ) -> None:
        """Stack versions of a text, and show the given sentences of them, or all."""
        top = int(self.sentences[self.top_row]) if keep_place and self.row_count() else None
        self.tiers = tiers
        everything = np.arange(len(tiers[0].corpus) if tiers else 0)
        self.sentences = everything if sentences is None else np.asarray(sentences, dtype=np.intp)
        self._layouts.clear()
        if top is None:
            self.scroll_to(0)
        elif (row := self.row_of(top)) is not None:
            self.scroll_to(row, self._top[1])
        else:
            self.scroll_to(int(np.searchsorted(self.sentences, top)))

    def row_count(self) -> int:
        return len(self.sentences)

    def row_height(self, row: int) -> int:
        return self.layout_of(row).height

    def row_of(self, sentence: int) -> int | None:
        rows = np.flatnonzero(self.sentences == sentence)
        return int(rows[0]) if len(rows) else None

    def layout_of(self, row: int) -> SentenceLayout:
        if row not in self._layouts:
            if len(self._layouts) > _KEPT_LAYOUTS:
                self._layouts.clear()
            names = self.tiers[0].corpus.layers if self.tiers[0].stacked else []
            names += [tier.title for tier in self.tiers]
            titles = (self._typography.tag.width(name) + PADDING for name in names)
            left = max(self._number_width(), *titles) + 8
            right = max(self.viewport().width() - PADDING, left + 100)
            versions = align(self.tiers, int(self.sentences[row]))
            self._layouts[row] = SentenceLayout(versions, self._typography, left, right)
        return self._layouts[row]

    def locate(self, point: QPointF) -> tuple[int, QPointF] | None:
        """The row under a point of the viewport, and the point within that row."""
        for row, y in self.visible_rows():
            if y <= point.y() < y + self.row_height(row):
                return row, point - QPointF(0, y)
        return None

    def token_box(self, sentence: int, position: int) -> QRectF:
        """Where a token is in the viewport. The box is empty if its sentence is off screen."""
        for row, y in self.visible_rows():
            if self.sentences[row] == sentence:
                return next(self.layout_of(row).token_boxes(position, position + 1)).translated(
                    0, y
                )
        return QRectF()

    def paint_behind(self, painter: SentencePainter, row: int) -> None:
        """Draw under a row's words, for a subclass."""

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area = colours(), self.viewport().rect()
        with QPainter(self.viewport()) as canvas:
            canvas.fillRect(area, QColor(theme.base))
            if not self.row_count():
                canvas.setPen(QColor(theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                canvas.drawText(area.adjusted(40, 0, -40, 0), flags, self.placeholder)
            painter = SentencePainter(canvas, self._typography, theme)
            for row, y in self.visible_rows():
                layout = self.layout_of(row)
                canvas.translate(0, y)
                if row % 2:
                    canvas.fillRect(0, 0, area.width(), layout.height, QColor(theme.stripe))
                number_box = QRectF(0, PADDING, self._number_width(), self._typography.word.height)
                painter.margin_text(number_box, str(self.sentences[row] + 1))
                self.paint_behind(painter, row)
                for line in range(layout.line_at(-y), layout.line_at(area.height() - y) + 1):
                    painter.line(layout, line)
                canvas.translate(0, -y)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._layouts.clear()
        self.scroll_by(0)

    def _restyle(self) -> None:
        self._typography = Typography(self.font(), self.studio.display)
        self._layouts.clear()
        self.scroll_to(self.top_row)

    def _number_width(self) -> int:
        width: int = self._typography.tag.width("0" * len(str(len(self.tiers[0].corpus))))
        return width + PADDING + 2
