"""Draws a laid-out sentence. Every mark has a shape of its own, so colour is never the only cue."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from chunkstudio.corpus.direction import among_right_to_left
from chunkstudio.corpus.layer import Kind, Status
from chunkstudio.figures.description.bands import Band, Bands
from chunkstudio.figures.description.palette import PAUSE_COLOUR, REPEAT_COLOUR
from chunkstudio.figures.description.tiers import Mark
from chunkstudio.gui.sentences.layout import PlacedRow, PlacedVersion, SentenceLayout
from chunkstudio.gui.sentences.typography import Face, Typography
from chunkstudio.gui.theme import Colours

# How far the band of a span that wraps runs on into the margin.
_OVERHANG = 7


class SentencePainter:
    def __init__(self, painter: QPainter, typography: Typography, colours: Colours) -> None:
        self._painter = painter
        self._typography = typography
        self._colours = colours
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def line(self, layout: SentenceLayout, line: int) -> None:
        top = layout.line_top(line)
        for placed in layout.versions:
            if tokens := layout.tokens_on(line, placed):
                self._marks(layout, placed, tokens)
                self._words(layout, placed, tokens)
                for row in placed.rows:
                    self._labels(layout, placed.columns, row, tokens)
            titles = [(row.row.title, row.bottom) for row in placed.rows]
            if placed.main is None and placed.bottom > placed.top:
                titles.append((placed.version.title, placed.bottom))
            height = self._typography.band_height
            for title, bottom in titles:
                self.margin_text(QRectF(0, top + bottom - height, layout.left - 8, height), title)

    def margin_text(self, box: QRectF, text: str) -> None:
        face = self._typography.tag
        self._use(face, self._colours.muted)
        if face.width(text) > box.width():
            text = face.metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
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
        if marks & (Mark.PAUSE.value | Mark.INSERTED.value):
            self._shape(box, _tint(PAUSE_COLOUR, 0.22), QPen(PAUSE_COLOUR), box.height() / 2)
        if marks & Mark.REPEAT.value:
            dashed = QPen(QColor(REPEAT_COLOUR), 1.2, Qt.PenStyle.DashLine)
            self._shape(box, _tint(REPEAT_COLOUR, 0.16), dashed, 0)
        if marks & Mark.DROPPED.value:
            stroke = QRectF(box.left(), box.center().y(), box.width(), 1.5)
            self._painter.fillRect(stroke, QColor(colours.error))
        if marks & Mark.RESPELT.value:
            self.changed(box.adjusted(0, 0, 0, -1))

    def changed(self, box: QRectF) -> None:
        """Underline a word or a label that differs. A frame would pass for a span's edges."""
        line = QRectF(box.left() + 2, box.bottom() - 1, box.width() - 4, 3)
        self._shape(line, QColor(self._colours.text), QPen(Qt.PenStyle.NoPen), 1.5)

    def band(
        self,
        box: QRectF,
        band: Band,
        colour: str,
        *,
        predicted: bool = False,
        runs_on: tuple[bool, bool] = (False, False),
    ) -> None:
        """A span. Where it `runs_on` to the left or right, on another line, it ends in a point."""
        outline = _pen(colour, 1, Qt.PenStyle.SolidLine)
        if band.ill_formed:
            outline = _pen(self._colours.error, 1.3, Qt.PenStyle.DotLine)
        elif predicted:
            outline = _pen(colour, 1.2, Qt.PenStyle.DashLine)
        opacity = (0.42 if self._colours.is_dark else 0.3) * (0.35 if predicted else 1)
        shape = box.adjusted(1.5, 0.5, -1.5, -0.5)
        face, text = self._typography.predicted if predicted else self._typography.band, band.text
        if any(runs_on):
            self._painter.setBrush(_tint(colour, opacity))
            self._painter.setPen(outline)
            self._painter.drawPolygon(_pointed(shape, *runs_on))
            continued = "…" * runs_on[0] + text + "…" * runs_on[1]
            text = continued if face.width(continued) < shape.width() else text
        else:
            self._shape(shape, _tint(colour, opacity), outline, 3)
        self.text(box, text, face, self._colours.text)

    def tag(self, box: QRectF, text: str, colour: str, *, predicted: bool) -> None:
        """Quieter than a span, since every word has one."""
        outline = _pen(colour, 1, Qt.PenStyle.DashLine if predicted else Qt.PenStyle.NoPen)
        opacity = (0.3 if self._colours.is_dark else 0.17) * (0.35 if predicted else 1)
        self._shape(box.adjusted(1.5, 0.5, -1.5, -0.5), _tint(colour, opacity), outline, 3)
        face = self._typography.predicted if predicted else self._typography.tag
        self.text(box, text, face, self._colours.text)

    def text(self, box: QRectF, text: str, face: Face, colour: str) -> None:
        self._use(face, colour)
        self._fitted(box, text, face)

    def _marks(self, layout: SentenceLayout, placed: PlacedVersion, tokens: range) -> None:
        bottom = placed.words_bottom if placed.version.shows_words else placed.bottom
        for token, marks in enumerate(
            placed.version.marks[tokens.start : tokens.stop].tolist(), tokens.start
        ):
            if marks:
                column = placed.columns[token]
                self.mark(layout.box(column, column, placed.top, bottom), marks)

    def _words(self, layout: SentenceLayout, placed: PlacedVersion, tokens: range) -> None:
        if not placed.version.shows_words:
            return
        face = self._typography.word
        self._use(face, self._colours.text)
        for token in tokens:
            column, word = placed.columns[token], placed.version.words[token]
            word = among_right_to_left(word) if layout.right_to_left else word
            self._fitted(layout.box(column, column, placed.top, placed.words_bottom), word, face)

    def _labels(
        self, layout: SentenceLayout, columns: list[int], placed: PlacedRow, tokens: range
    ) -> None:
        row, typography, muted = placed.row, self._typography, self._colours.muted
        is_blank = row.status is Status.UNLABELLED
        if placed.bands is not None:
            if is_blank and not len(placed.bands.starts):
                ends = columns[tokens.start], columns[tokens.stop - 1]
                self._unlabelled(layout.box(*ends, placed.top, placed.bottom))
                return
            self._bands(layout, columns, placed, placed.bands, tokens)
        face = typography.predicted if row.status is Status.PREDICTED else typography.tag
        shows_all = placed.bands is None or is_blank or typography.display.raw_labels
        labels = row.labels.strings(tokens.start, tokens.stop)
        changes = row.changed[tokens.start : tokens.stop].tolist()
        self._use(face, muted)
        for token, label, changed in zip(tokens, labels, changes, strict=True):
            if shows_all or changed:
                box = layout.box(columns[token], columns[token], placed.top, placed.bottom)
                if placed.bands is None or label == row.kind.blank:
                    self._fitted(box, label, face)
                if changed:
                    self.changed(box)
                    self._use(face, muted)

    def _bands(
        self,
        layout: SentenceLayout,
        columns: list[int],
        placed: PlacedRow,
        bands: Bands,
        tokens: range,
    ) -> None:
        row, predicted = placed.row, placed.row.status is Status.PREDICTED
        for band in bands.touching(tokens):
            start, stop = max(band.span.start, tokens.start), min(band.span.stop, tokens.stop)
            box = layout.box(columns[start], columns[stop - 1], placed.top, placed.bottom)
            colour = row.label_set.colour(band.span.type)
            if row.kind is Kind.TAGS:
                self.tag(box, band.text, colour, predicted=predicted)
            else:
                before, after = start > band.span.start, stop < band.span.stop
                runs_on = (after, before) if layout.right_to_left else (before, after)
                self.band(box, band, colour, predicted=predicted, runs_on=runs_on)

    def _unlabelled(self, box: QRectF) -> None:
        """An empty row would say that the sentence has no spans."""
        face, text, muted = self._typography.predicted, Status.UNLABELLED.word, self._colours.muted
        width = face.width(text) + 10
        self.text(QRectF(box.left(), box.top(), width, box.height()), text, face, muted)
        self._painter.setPen(QPen(_tint(muted, 0.6), 1, Qt.PenStyle.DotLine))
        y = int(box.center().y()) + 0.5
        if width < box.width():
            self._painter.drawLine(QPointF(box.left() + width, y), QPointF(box.right(), y))

    def _fitted(self, box: QRectF, text: str, face: Face) -> None:
        x, y, width, height = box.x(), box.y(), box.width(), box.height()
        if (needed := face.width(text)) > width:
            text = face.metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width))
            needed = face.width(text)
        corner = int(x + (width - needed) / 2), int(y + (height - face.height) / 2)
        self._painter.drawStaticText(*corner, face.shaped(text))

    def _use(self, face: Face, colour: str) -> None:
        self._painter.setFont(face.font)
        self._painter.setPen(_pen(colour, 1, Qt.PenStyle.SolidLine))

    def _shape(self, box: QRectF, fill: QColor, outline: QPen, radius: float) -> None:
        self._painter.setBrush(fill)
        self._painter.setPen(outline)
        self._painter.drawRoundedRect(box, radius, radius)


def _pointed(box: QRectF, left: bool, right: bool) -> QPolygonF:
    middle = box.center().y()
    left_tip = QPointF(box.left() - _OVERHANG * left, middle)
    right_tip = QPointF(box.right() + _OVERHANG * right, middle)
    top, bottom = (box.topLeft(), box.topRight()), (box.bottomRight(), box.bottomLeft())
    return QPolygonF([*top, right_tip, *bottom, left_tip])


@lru_cache(1024)
def _pen(colour: str, width: float, style: Qt.PenStyle) -> QPen:
    return QPen(QColor(colour), width, style)


@lru_cache(1024)
def _tint(colour: str, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint
