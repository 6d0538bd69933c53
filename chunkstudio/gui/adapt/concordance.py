"""A word's uses, lined up on the word. One may be chosen, to fix it or to read around it."""

from collections.abc import Container, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from chunkstudio.adaptation.profile import Line
from chunkstudio.base.arrays import Mask
from chunkstudio.corpus.column import Column
from chunkstudio.gui.widgets.table import Cell, DataTable, Index

_CHANGED_SHADE = 0.5
_BOLD_WIDTH = 1.15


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
        self, lines: Sequence[Line], tags: Column, fixed: Container[int], changed: Mask | None
    ) -> None:
        """The chosen use stays so, if the lines are the same."""

        def tag(token: int) -> Cell:
            if token in fixed:
                return Cell(f"{tags[token]} ✓", bold=True, tip="You fixed this use.")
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
        longest = max((line.word for line in lines), key=len, default="")
        needed = int(self.fontMetrics().horizontalAdvance(longest) * _BOLD_WIDTH) + 16
        header.resizeSection(1, min(max(needed, header.sectionSize(1)), self.width() // 4))
        # With room for a mark, so that nothing moves when one comes.
        widest = max((len(tags[line.token]) for line in lines), default=0)
        header.resizeSection(2, self.fontMetrics().horizontalAdvance("N" * max(widest, 3) + " ✓  "))
        for side in (0, 3):
            header.setSectionResizeMode(side, QHeaderView.ResizeMode.Stretch)
        self.mark_row(chosen)

    def step(self, step: int) -> None:
        row = min(max(self.currentIndex().row() + step, 0), len(self._lines) - 1)
        self.setCurrentIndex(self.model().index(row, 0))

    def page(self, step: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + step * bar.pageStep())
