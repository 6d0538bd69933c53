"""Where each word, tag and band of one sentence goes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from chunkstudio.base.arrays import Integers
from chunkstudio.corpus.direction import reads_right_to_left
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.figures.description.bands import Bands
from chunkstudio.figures.description.tiers import LabelRow, Version
from chunkstudio.gui.sentences.typography import Typography

PADDING = 8
_COLUMN_PADDING = 9
_LINE_GAP = 9
_VERSION_GAP = 3
_ROW_GAP = 2
_WORDS_FOR_DIRECTION = 200


@dataclass(frozen=True)
class PlacedRow:
    """A row of labels, as distances from its line's top. Without bands it is plain text."""

    row: LabelRow
    bands: Bands | None
    top: int
    bottom: int


@dataclass(frozen=True)
class PlacedVersion:
    """A version within a line. Words that are not shown end where they start."""

    version: Version
    columns: list[int]
    rows: list[PlacedRow]
    top: int
    words_bottom: int
    bottom: int

    @property
    def main(self) -> PlacedRow | None:
        return next((each for each in self.rows if each.row is self.version.main), None)


class SentenceLayout:
    """Columns of aligned tokens, wrapped into lines between `left` and `right`.

    `above` and `below` are the heights to leave free for a heading and a note.
    """

    def __init__(
        self,
        versions: Sequence[Version],
        typography: Typography,
        left: int,
        right: int,
        above: int = 0,
        below: int = 0,
    ) -> None:
        self.left, self.right, self.above, self.below = left, right, above, below
        self.right_to_left = reads_right_to_left(versions[0].words.strings(0, _WORDS_FOR_DIRECTION))
        self.versions = _stack(versions, typography)
        self.content_height = self.versions[-1].bottom
        self.line_height = self.content_height + _LINE_GAP
        widths = np.minimum(_column_widths(self.versions, typography), right - left)
        # Where each column would start, and the last end, if all stood on one line.
        self._edges: list[int] = [0, *np.cumsum(widths).tolist()]
        self._line_starts = [0]
        while (start := self._line_starts[-1]) < len(widths):
            self._line_starts.append(
                bisect_right(self._edges, self._edges[start] + right - left) - 1
            )
        self.line_count = len(self._line_starts) - 1
        self.height = self.line_top(self.line_count) - _LINE_GAP + below + PADDING

    def line_top(self, line: int) -> int:
        return self.above + PADDING + line * self.line_height

    def line_at(self, y: float) -> int:
        line = int((y - self.line_top(0) + _LINE_GAP / 2) // self.line_height)
        return min(max(line, 0), self.line_count - 1)

    def line_of(self, column: int) -> int:
        return bisect_right(self._line_starts, column) - 1

    def tokens_on(self, line: int, placed: PlacedVersion) -> range:
        start, stop = self._line_starts[line : line + 2]
        return range(bisect_left(placed.columns, start), bisect_left(placed.columns, stop))

    def box(self, first: int, last: int, top: float, bottom: float) -> QRectF:
        """The columns from `first` to `last` of one line, between two distances from its top."""
        line = self.line_of(first)
        origin = self._edges[self._line_starts[line]]
        start, end = self._edges[first] - origin, self._edges[last + 1] - origin
        x = self.right - end if self.right_to_left else self.left + start
        return QRectF(x, self.line_top(line) + top, end - start, bottom - top)

    def token_boxes(self, start: int, stop: int) -> Iterator[QRectF]:
        """A box for each line that these tokens of the first version stand on."""
        columns = self.versions[0].columns
        first, last = columns[start], columns[stop - 1]
        for line in range(self.line_of(first), self.line_of(last) + 1):
            begin, end = self._line_starts[line : line + 2]
            yield self.box(max(first, begin), min(last, end - 1), 0, self.content_height)

    def token_at(self, point: QPointF) -> int:
        """The nearest token of the first version."""
        line = self.line_at(point.y())
        start, stop = self._line_starts[line : line + 2]
        x = self.right - point.x() if self.right_to_left else point.x() - self.left
        column = max(bisect_right(self._edges, x + self._edges[start], start, stop) - 1, start)
        columns = self.versions[0].columns
        return min(bisect_left(columns, column), len(columns) - 1)

    def version_at(self, point: QPointF) -> int:
        y = point.y() - self.line_top(self.line_at(point.y()))
        return max(bisect_right([each.top for each in self.versions], y) - 1, 0)

    def row_at(self, point: QPointF) -> PlacedRow | None:
        """The first version's row of labels at the height of a point."""
        y = point.y() - self.line_top(self.line_at(point.y()))
        return next((row for row in self.versions[0].rows if row.top <= y <= row.bottom), None)


def _stack(versions: Sequence[Version], typography: Typography) -> list[PlacedVersion]:
    display = typography.display
    placed: list[PlacedVersion] = []
    for version in versions:
        gap = 2 * _VERSION_GAP if version.shows_words else _VERSION_GAP
        top = placed[-1].bottom + gap if placed else 0
        y = words_bottom = top + typography.word.height * version.shows_words
        # POS tags that differ show even when tags are hidden.
        pos = version.pos if display.show_pos or not version.shows_words else None
        rows = []
        for row in filter(None, (pos, version.main, *version.stacked)):
            is_banded = row is version.main or row.kind is Kind.SPANS
            y += _ROW_GAP * (row in version.stacked)
            bottom = y + (typography.band_height if is_banded else typography.tag.height)
            bands = Bands.of(row, raw=display.raw_labels) if is_banded else None
            rows.append(PlacedRow(row, bands, y, bottom))
            y = bottom
        placed.append(PlacedVersion(version, version.columns.tolist(), rows, top, words_bottom, y))
    return placed


def _column_widths(versions: list[PlacedVersion], typography: Typography) -> Integers:
    count = 1 + max(placed.columns[-1] for placed in versions)
    widths = np.full(count, typography.band.width(OUTSIDE))
    for placed in versions:
        columns = placed.version.columns
        tags = (typography.tag.widths(each.row.labels) for each in placed.rows if not each.bands)
        for needed in (typography.word.widths(placed.version.words), *tags):
            widths[columns] = np.maximum(widths[columns], needed)
    widths += _COLUMN_PADDING
    for placed in versions:
        for bands in filter(None, (each.bands for each in placed.rows)):
            columns, edges = placed.version.columns, np.append(0, np.cumsum(widths))
            firsts, lasts = columns[bands.starts], columns[bands.stops - 1]
            needed = typography.band.widths(bands.texts) + _COLUMN_PADDING + 2
            widths[lasts] += np.maximum(needed - (edges[lasts + 1] - edges[firsts]), 0)
    return widths
