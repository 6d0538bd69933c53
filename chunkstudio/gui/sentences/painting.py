"""Draws a laid-out sentence. Every mark has a shape of its own, so colour is never the only cue."""

import unicodedata
from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from chunkstudio.corpus.label_set import label_colour
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.gui.sentences.layout import Band, Face, Rows, SentenceLayout, Typography
from chunkstudio.gui.sentences.tiers import Mark
from chunkstudio.gui.theme import Colours

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine
_PAUSE_COLOUR = "#9a5fd0"
_REPEAT_COLOUR = "#009e8a"


class SentencePainter:
    def __init__(self, painter: QPainter, typography: Typography, colours: Colours) -> None:
        self._painter = painter
        self._typography = typography
        self._colours = colours
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def line(self, layout: SentenceLayout, line: int) -> None:
        for rows in layout.rows:
            if tokens := layout.tokens_on(line, rows.version):
                self._marks(layout, rows, tokens)
                self._words(layout, rows, tokens)
                self._bands(layout, rows, tokens)
            if rows.bottom > rows.top:
                height = self._typography.band_height
                box = QRectF(
                    0, layout.line_top(line) + rows.bottom - height, layout.left - 8, height
                )
                self.margin_text(box, rows.version.title)

    def margin_text(self, box: QRectF, text: str) -> None:
        self._use(self._typography.tag, self._colours.muted)
        self._painter.drawText(
            box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text
        )

    def selection(self, box: QRectF, *, focused: bool) -> None:
        outline = self._colours.accent if focused else self._colours.border
        self._shape(box.adjusted(0, -2, 0, 3), QColor(self._colours.accent_tint), QPen(outline), 4)

    def mark(self, box: QRectF, marks: int) -> None:
        """The background of a marked word."""
        colours = self._colours
        box = box.adjusted(1.5, 0.5, -1.5, -0.5)
        if marks & Mark.FOUND.value:
            self._shape(box, QColor(colours.warning_tint), QPen(Qt.PenStyle.NoPen), 3)
            self._painter.fillRect(box.adjusted(0, box.height() - 2, 0, 0), QColor(colours.warning))
        if marks & Mark.PAUSE.value:
            self._shape(box, _tint(_PAUSE_COLOUR, 0.22), QPen(_PAUSE_COLOUR), box.height() / 2)
        if marks & Mark.REPEAT.value:
            dashed = QPen(QColor(_REPEAT_COLOUR), 1.2, Qt.PenStyle.DashLine)
            self._shape(box, _tint(_REPEAT_COLOUR, 0.16), dashed, 0)

    def changed(self, box: QRectF) -> None:
        """Underline a label that differs. A frame would pass for a chunk's edges."""
        line = QRectF(box.left() + 2, box.bottom() - 1, box.width() - 4, 3)
        self._shape(line, QColor(self._colours.text), QPen(Qt.PenStyle.NoPen), 1.5)

    def band(self, box: QRectF, band: Band) -> None:
        colour = label_colour(band.span.type)
        outline = QPen(_tint(colour, 0.9), 1)
        if band.ill_formed:
            outline = QPen(QColor(self._colours.error), 1.3, Qt.PenStyle.DotLine)
        fill = _tint(colour, 0.42 if self._colours.is_dark else 0.3)
        self._shape(box.adjusted(1.5, 0.5, -1.5, -0.5), fill, outline, 3)
        self.text(box, band.text, self._typography.band, self._colours.text)

    def text(self, box: QRectF, text: str, face: Face, colour: str) -> None:
        self._use(face, colour)
        self._fitted(box, text, face)

    def _marks(self, layout: SentenceLayout, rows: Rows, tokens: range) -> None:
        for token in tokens:
            if marks := rows.version.marks[token]:
                column = rows.version.columns[token]
                bottom = rows.pos_top if rows.version.shows_words else rows.bottom
                self.mark(layout.box(column, column, rows.top, bottom), marks)
                if marks & Mark.POS_CHANGED.value and rows.band_top > rows.pos_top:
                    self.changed(layout.box(column, column, rows.pos_top, rows.band_top))

    def _words(self, layout: SentenceLayout, rows: Rows, tokens: range) -> None:
        typography, colours, sentence = self._typography, self._colours, rows.version.sentence
        for texts, top, bottom, face, colour in (
            (sentence.words, rows.top, rows.pos_top, typography.word, colours.text),
            (sentence.pos, rows.pos_top, rows.band_top, typography.tag, colours.muted),
        ):
            if texts is not None and bottom > top:
                self._use(face, colour)
                for token in tokens:
                    column = rows.version.columns[token]
                    text = texts[token]
                    if layout.right_to_left and face is typography.word:
                        text = _among_right_to_left(text)
                    self._fitted(layout.box(column, column, top, bottom), text, face)

    def _bands(self, layout: SentenceLayout, rows: Rows, tokens: range) -> None:
        columns, labels = rows.version.columns, rows.version.sentence.chunks
        if labels is None:
            return
        for band in rows.bands:
            start, stop = max(band.span.start, tokens.start), min(band.span.stop, tokens.stop)
            if start < stop:
                box = layout.box(columns[start], columns[stop - 1], rows.band_top, rows.bottom)
                self.band(box, band)
        for token in tokens:
            changed = rows.version.marks[token] & Mark.CHANGED.value
            if changed or self._typography.display.raw_labels:
                box = layout.box(columns[token], columns[token], rows.band_top, rows.bottom)
                if labels[token] == OUTSIDE:
                    self.text(box, OUTSIDE, self._typography.band, self._colours.muted)
                if changed:
                    self.changed(box)

    def _fitted(self, box: QRectF, text: str, face: Face) -> None:
        if face.width(text) > box.width():
            text = face.metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        self._painter.drawText(box, _CENTRED, text)

    def _use(self, face: Face, colour: str) -> None:
        self._painter.setFont(face.font)
        self._painter.setPen(_tint(colour, 1))

    def _shape(self, box: QRectF, fill: QColor, outline: QPen, radius: float) -> None:
        self._painter.setBrush(fill)
        self._painter.setPen(outline)
        self._painter.drawRoundedRect(box, radius, radius)


def _among_right_to_left(word: str) -> str:
    """Drawn alone, a bracket would face the wrong way, and a final stop take the wrong side."""
    if any(unicodedata.bidirectional(character) == "L" for character in word):
        return word
    return f"\N{RIGHT-TO-LEFT MARK}{word}\N{RIGHT-TO-LEFT MARK}"


@lru_cache(1024)
def _tint(colour: str, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint
