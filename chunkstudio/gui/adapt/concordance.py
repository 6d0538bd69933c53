"""A word's uses, lined up on the word. One may be chosen, to fix it or to read around it."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from chunkstudio.adaptation.profile import Line
from chunkstudio.base.arrays import Mask
from chunkstudio.corpus.column import UNKNOWN, Column
from chunkstudio.gui.widgets.table import Cell, DataTable, Index

_CHANGED_SHADE = 0.5
_BOLD_WIDTH = 1.2


class _KeepsItsEnd(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideLeft


class Concordance(DataTable):
    def __init__(self) -> None:
        super().__init__("Uses", one_row=True)
        self._lines: Sequence[Line] = ()
        self.setItemDelegateForColumn(0, _KeepsItsEnd(self))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)

    @property
    def token(self) -> int | None:
        """That of the chosen use."""
        row = self.currentIndex().row()
        return None if row < 0 else self._lines[row].token

    def show_uses(
        self, lines: Sequence[Line], tags: Column, fixed: Mapping[int, str], changed: Mask | None
    ) -> None:
        """`fixed` has the user's tags by token. A chosen use stays so among the same lines."""

        def tag(token: int) -> Cell:
            if token in fixed:
                return Cell(f"{fixed[token]} ✓", bold=True, tip="You fixed this use.")
            if token == UNKNOWN:
                return Cell("")
            if changed is not None and changed[token]:
                return Cell(f"{tags[token]} •", shade=_CHANGED_SHADE, tip="It has just changed.")
            return Cell(tags[token], muted=True)

        chosen = self.currentIndex().row() if lines is self._lines else -1
        rows = [
            (
                Cell(line.before, numeric=True, tip=f"{line.before} {line.word} {line.after}"),
                Cell(line.word, bold=True),
                tag(line.token),
                Cell(line.after, tip=f"{line.before} {line.word} {line.after}"),
            )
            for line in lines
        ]
        self._lines = lines
        self.show_rows(("", "Word", "Now", ""), rows)
        header = self.horizontalHeader()
        header.setStretchLastSection(False)
        # The tags have room for a mark, so that nothing moves when one comes.
        for column, texts in (
            (1, ["Word", *(line.word for line in lines)]),
            (2, ["WDT ✓", *(f"{row[2].text.rstrip('✓• ')} ✓" for row in rows)]),
        ):
            widest = max(map(self.fontMetrics().horizontalAdvance, set(texts)))
            header.resizeSection(column, min(int(widest * _BOLD_WIDTH) + 12, self.width() // 4))
        for side in (0, 3):
            header.setSectionResizeMode(side, QHeaderView.ResizeMode.Stretch)
        self.mark_row(chosen)

    def step(self, step: int) -> None:
        row = min(max(self.currentIndex().row() + step, 0), len(self._lines) - 1)
        self.setCurrentIndex(self.model().index(row, 0))

    def page(self, step: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + step * bar.pageStep())
