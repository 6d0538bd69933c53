"""A read-only table of plain values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from chunkstudio.gui.theme import colours, swatch
from chunkstudio.gui.widgets.controls import tooltip

Index = QModelIndex | QPersistentModelIndex
Plain = str | int | float | None

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_WIDEST_COLUMN = 360
_SWATCH_ROOM = 24


@dataclass(frozen=True)
class Cell:
    """A value that needs more than its text. `shade`, from 0 to 1, tints it as in a heat map."""

    value: Plain
    bold: bool = False
    muted: bool = False
    shade: float = 0.0
    tip: str = ""
    numeric: bool = False
    # The colour of a square before the text.
    swatch: str = ""

    @property
    def text(self) -> str:
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        return f"{self.value:,.2f}" if isinstance(self.value, float) else f"{self.value:,}"

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        right = self.numeric or not isinstance(self.value, str)
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


Rows = Sequence[Sequence[Plain | Cell]]


class _Model(QAbstractTableModel):
    header: Sequence[str] = ()
    rows: Rows = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.header)

    def cell(self, row: int, column: int) -> Cell:
        value = self.rows[row][column]
        return value if isinstance(value, Cell) else Cell(value)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.header):
            return None
        if role == _Role.TextAlignmentRole and self.rows:
            return self.cell(0, section).alignment
        return self.header[section] if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        cell = self.cell(index.row(), index.column())
        if role == _Role.DisplayRole:
            return cell.text
        if role == _Role.TextAlignmentRole:
            return cell.alignment
        if role == _Role.ToolTipRole:
            return tooltip(cell.tip) or None
        if role == _Role.FontRole and cell.bold:
            font = QFont()
            font.setBold(True)
            return font
        if role == _Role.ForegroundRole and cell.muted:
            return QColor(colours().muted)
        if role == _Role.DecorationRole and cell.swatch:
            return swatch(cell.swatch)
        if role == _Role.BackgroundRole and cell.shade:
            tint = QColor(colours().accent_fill)
            tint.setAlphaF(0.6 * cell.shade)
            return tint
        return None


class DataTable(QTableView):
    """Floats show with two decimals, numbers align right, and the selection can be copied."""

    # The row and column that a click or a key moved to.
    chosen = Signal(int, int)

    def __init__(self, name: str, *, whole_rows: bool = True, one_row: bool = False) -> None:
        """With `one_row`, the highlight is on the current row whatever keys or mouse do."""
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        if whole_rows:
            self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setHighlightSections(False)
        if one_row:
            self.setSelectionMode(QTableView.SelectionMode.NoSelection)
            self.selectionModel().currentChanged.connect(self._highlight)
        self.selectionModel().currentChanged.connect(self._announce)

    @property
    def header(self) -> Sequence[str]:
        return self._model.header

    @property
    def rows(self) -> Rows:
        return self._model.rows

    def text_at(self, row: int, column: int) -> str:
        return self._model.cell(row, column).text

    def show_rows(self, header: Sequence[str], rows: Rows) -> None:
        """Replace the content, staying scrolled to the same place."""
        position = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.header, self._model.rows = header, rows
        self._model.endResetModel()
        # Qt's own fitting asks Python for seven roles of every cell, which is slow.
        metrics = self.fontMetrics()
        # The first rows too, since even steps may miss a value that comes round regularly.
        sampled = [*range(min(len(rows), 10)), *range(10, len(rows), len(rows) // 50 + 1)]
        for column, title in enumerate(header):
            texts = [title, *(self.text_at(row, column) for row in sampled)]
            widest = max(map(metrics.horizontalAdvance, sorted(texts, key=len)[-3:]))
            widest += _SWATCH_ROOM * any(self._model.cell(row, column).swatch for row in sampled)
            self.setColumnWidth(column, min(int(widest * 1.12) + 16, _WIDEST_COLUMN))
        self.horizontalHeader().setStretchLastSection(self._last_is_prose())
        self.verticalScrollBar().setValue(position)

    def squeeze_columns(self, *columns: int) -> None:
        """They share the room that the others leave, and their text is cut short to fit."""
        self.horizontalHeader().setStretchLastSection(False)
        for column in columns:
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def mark_row(self, row: int) -> None:
        """Make a row current without scrolling to it or saying that it was `chosen`."""
        self.setAutoScroll(False)
        with QSignalBlocker(self):
            self.setCurrentIndex(self._model.index(row, 0))
        self.setAutoScroll(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        lines: dict[int, list[str]] = {}
        for row, column in sorted((i.row(), i.column()) for i in self.selectedIndexes()):
            lines.setdefault(row, []).append(self.text_at(row, column))
        QGuiApplication.clipboard().setText("\n".join(map("\t".join, lines.values())))

    def _last_is_prose(self) -> bool:
        if not (self.rows and self.header):
            return False
        return bool(self._model.cell(0, -1).alignment & Qt.AlignmentFlag.AlignLeft)

    def _highlight(self, index: QModelIndex) -> None:
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().select(index, flags.ClearAndSelect | flags.Rows)

    def _announce(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(index.row(), index.column())
