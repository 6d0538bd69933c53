"""A row for each of a file's columns: what it is read as, and its layer's name."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from chunkstudio.gui.widgets.controls import label, titled_choice, tooltip
from chunkstudio.tasks.files.import_preview import ColumnUse, Use, columns_option

AUTOMATIC = "Automatic"

_USE_TITLES = {
    Use.WORDS: "Words",
    Use.SENTENCES: "Sentence",
    Use.TAGS: "Tags",
    Use.SPANS: "Spans",
    Use.NOTHING: "No layer",
}
_NAME = QRegularExpression(
    r"[\w.-]{0,40}", QRegularExpression.PatternOption.UseUnicodePropertiesOption
)
_TITLE_WIDTH = 90
# More are features or notes, and rows for them all would stall the window.
_MAX_ROWS = 100


class _ColumnRow:
    def __init__(self, column: str, uses: list[Use]) -> None:
        title = f"Column {column}" if column.isdigit() else column
        self.title = label()
        metrics = self.title.fontMetrics()
        self.title.setText(metrics.elidedText(title, Qt.TextElideMode.ElideRight, _TITLE_WIDTH))
        self.title.setToolTip(tooltip(title))
        tip = "Tags: a label for each word. Spans: labels such as B-PER, I-PER and O."
        self.use = titled_choice({use.value: _USE_TITLES[use] for use in uses}, AUTOMATIC, tip)
        self.use.setAccessibleName(title)
        self.name = QLineEdit()
        self.name.setAccessibleName(f"Layer of {title}")
        self.name.setValidator(QRegularExpressionValidator(_NAME, self.name))
        self._found: ColumnUse | None = None

    @property
    def chosen(self) -> ColumnUse | None:
        use = Use(key) if (key := self.use.currentData()) else None
        if use is None and self.name.text() and self._found and self._found.use.is_layer:
            use = self._found.use
        return None if use is None else ColumnUse(use, self.name.text() * use.is_layer)

    def show(self, found: ColumnUse | None) -> None:
        """While the file cannot be read, the row stays as it was, so that it can be corrected."""
        self._found = found or self._found
        if self.use.currentIndex() == 0 and self._found:
            self.use.setItemText(0, f"Auto: {_USE_TITLES[self._found.use]}")
        else:
            self.use.setItemText(0, AUTOMATIC)
        now = self.chosen or self._found
        is_layer = now is not None and now.use.is_layer
        self.name.setEnabled(is_layer)
        self.name.setPlaceholderText(self._found.name if self._found and is_layer else "")
        if not is_layer:
            self.name.clear()


class ColumnForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._rows: dict[str, _ColumnRow] = {}
        # The row that last took a use from another, that row, and the use's place in its list.
        self._ousted: tuple[_ColumnRow, _ColumnRow, int] | None = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(1, 4)
        self._grid.setColumnStretch(2, 3)

    @property
    def option(self) -> str:
        chosen = {column: use for column, row in self._rows.items() if (use := row.chosen)}
        return columns_option(chosen, list(self._rows))

    def describe(self, columns: Mapping[str, ColumnUse | None], has_sentences: bool) -> None:
        names = list(columns)[:_MAX_ROWS]
        if names != list(self._rows):
            self.clear()
            uses = [use for use in Use if has_sentences or use is not Use.SENTENCES]
            for name in names:
                self._add(name, _ColumnRow(name, uses))
        for name, row in self._rows.items():
            row.show(columns[name])

    def clear(self) -> None:
        for row in self._rows.values():
            for widget in (row.title, row.use, row.name):
                self._grid.removeWidget(widget)
                widget.hide()
                widget.deleteLater()
        self._rows, self._ousted = {}, None

    def _add(self, name: str, row: _ColumnRow) -> None:
        for place, widget in enumerate((row.title, row.use, row.name)):
            self._grid.addWidget(widget, len(self._rows), place)
        self._rows[name] = row
        row.use.activated.connect(partial(self._use_chosen, name))
        row.name.textEdited.connect(self.changed)

    def _use_chosen(self, name: str, _: int) -> None:
        """One column has the words, and one the sentences.

        Arrow keys pass through these on their way, so the column that lost one gets it back.
        """
        row = self._rows[name]
        if self._ousted and self._ousted[0] is row and self._ousted[1].use.currentIndex() == 0:
            self._ousted[1].use.setCurrentIndex(self._ousted[2])
        self._ousted = None
        if (use := row.use.currentData()) in (Use.WORDS, Use.SENTENCES):
            for other in self._rows.values():
                if other is not row and other.use.currentData() == use:
                    self._ousted = (row, other, other.use.currentIndex())
                    other.use.setCurrentIndex(0)
        row.show(None)
        self.changed.emit()
