"""Where each word, tag and band of one sentence goes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetrics

from chunkstudio.corpus.direction import reads_right_to_left
from chunkstudio.corpus.spans import OUTSIDE, Span, sentence_spans
from chunkstudio.gui.preferences import Display
from chunkstudio.gui.sentences.tiers import Version

PADDING = 8
_COLUMN_PADDING = 9
_LINE_GAP = 9
_VERSION_GAP = 3


class Face:
    """A font with its measurements."""

    def __init__(self, base: QFont, points: float, weight: QFont.Weight = QFont.Weight.Normal):
        self.font = QFont(base)
        self.font.setPointSizeF(max(points, 5))
        self.font.setWeight(weight)
        self.metrics = QFontMetrics(self.font)
        self.height = self.metrics.height()
        self.width = lru_cache(20_000)(self.metrics.horizontalAdvance)


class Typography:
    def __init__(self, base: QFont, display: Display) -> None:
        points = base.pointSizeF() + display.zoom
        self.display = display
        self.word = Face(base, points + 2)
        self.tag = Face(base, points - 1.5)
        self.band = Face(base, points - 1.5, QFont.Weight.DemiBold)
        self.band_height = self.band.height + 2


class Band(NamedTuple):
    span: Span
    text: str
    ill_formed: bool


@dataclass(frozen=True)
class Rows:
    """A version's rows within a line, as distances from the line's top. A hidden row is empty."""

    version: Version
    bands: list[Band]
    top: int
    pos_top: int
    band_top: int
    bottom: int


class SentenceLayout:
    """Columns of aligned tokens, wrapped into lines between `left` and `right`."""

    def __init__(
        self, versions: Sequence[Version], typography: Typography, left: int, right: int
    ) -> None:
        self.left, self.right = left, right
        self.right_to_left = reads_right_to_left(versions[0].sentence.words)
        self.rows = _stack(versions, typography)
        self.content_height = self.rows[-1].bottom
        self.line_height = self.content_height + _LINE_GAP
        self._widths = [min(width, right - left) for width in _column_widths(self.rows, typography)]
        self._xs: list[int] = []
        self._line_starts = [0]
        x = 0
        for column, width in enumerate(self._widths):
            if x and x + width > right - left:
                self._line_starts.append(column)
                x = 0
            self._xs.append(x)
            x += width
        self.line_count = len(self._line_starts)
        self._line_starts.append(len(self._widths))
        self.height = 2 * PADDING + self.line_count * self.line_height - _LINE_GAP

    def line_top(self, line: int) -> int:
        return PADDING + line * self.line_height

    def line_at(self, y: float) -> int:
        line = int((y - PADDING + _LINE_GAP / 2) // self.line_height)
        return min(max(line, 0), self.line_count - 1)

    def line_of(self, column: int) -> int:
        return bisect_right(self._line_starts, column) - 1

    def tokens_on(self, line: int, version: Version) -> range:
        start, stop = self._line_starts[line : line + 2]
        return range(bisect_left(version.columns, start), bisect_left(version.columns, stop))

    def box(self, first: int, last: int, top: float, bottom: float) -> QRectF:
        """The columns from `first` to `last` of one line, between two distances from its top."""
        start, end = self._xs[first], self._xs[last] + self._widths[last]
        x = self.right - end if self.right_to_left else self.left + start
        return QRectF(x, self.line_top(self.line_of(first)) + top, end - start, bottom - top)

    def token_boxes(self, start: int, stop: int) -> Iterator[QRectF]:
        """A box for each line that these tokens of the first version stand on."""
        columns = self.rows[0].version.columns
        first, last = columns[start], columns[stop - 1]
        for line in range(self.line_of(first), self.line_of(last) + 1):
            begin, end = self._line_starts[line : line + 2]
            yield self.box(max(first, begin), min(last, end - 1), 0, self.content_height)

    def token_at(self, point: QPointF) -> int:
        """The nearest token of the first version."""
        start, stop = self._line_starts[self.line_at(point.y()) :][:2]
        x = self.right - point.x() if self.right_to_left else point.x() - self.left
        column = max(bisect_right(self._xs, x, start, stop) - 1, start)
        columns = self.rows[0].version.columns
        return min(bisect_left(columns, column), len(columns) - 1)


def _stack(versions: Sequence[Version], typography: Typography) -> list[Rows]:
    # POS tags that are all there is to see, or that differ, show even when tags are hidden.
    with_pos = typography.display.show_pos or not versions[0].shows_chunks
    stacked: list[Rows] = []
    for version in versions:
        gap = 2 * _VERSION_GAP if version.shows_words else _VERSION_GAP
        top = stacked[-1].bottom + gap if stacked else 0
        pos_top = top + typography.word.height * version.shows_words
        differs = version.shows_pos and not version.shows_words
        band_top = pos_top + typography.tag.height * (differs or (version.shows_pos and with_pos))
        bottom = band_top + typography.band_height * version.shows_chunks
        bands = _bands(version.sentence.chunks or (), typography.display.raw_labels)
        stacked.append(Rows(version, bands, top, pos_top, band_top, bottom))
    return stacked


def _bands(labels: Sequence[str], raw: bool) -> list[Band]:
    bands: list[Band] = []
    for span in sentence_spans(labels):
        stray = labels[span.start].startswith("I")
        if raw:
            bands.extend(
                Band(Span(at, at + 1, span.type), labels[at], stray and at == span.start)
                for at in range(span.start, span.stop)
            )
        else:
            bands.append(Band(span, f"{labels[span.start]}?" if stray else span.type, stray))
    return bands


def _column_widths(stacked: list[Rows], typography: Typography) -> list[int]:
    widths = [typography.band.width(OUTSIDE)] * (1 + max(r.version.columns[-1] for r in stacked))
    for rows in stacked:
        sentence, columns = rows.version.sentence, rows.version.columns
        tags = sentence.pos if rows.band_top > rows.pos_top else None
        for face, texts in ((typography.word, sentence.words), (typography.tag, tags or ())):
            for column, text in zip(columns, texts, strict=False):
                widths[column] = max(widths[column], face.width(text))
    widths = [width + _COLUMN_PADDING for width in widths]
    for rows in stacked:
        for span, text, _ in rows.bands:
            first, last = rows.version.columns[span.start], rows.version.columns[span.stop - 1]
            needed = typography.band.width(text) + _COLUMN_PADDING + 2
            widths[last] += max(0, needed - sum(widths[first : last + 1]))
    return widths
