"""A word's uses, lined up on the word."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from chunkstudio.adaptation.profile import Use
from chunkstudio.corpus.column import Column
from chunkstudio.gui.widgets.table import Cell, DataTable, Index


class _KeepsItsEnd(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideLeft


class Concordance(DataTable):
    def __init__(self) -> None:
        super().__init__("Uses")
        self.setItemDelegateForColumn(0, _KeepsItsEnd(self))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(DataTable.SelectionMode.NoSelection)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)

    def show_uses(self, uses: Sequence[Use], tags: Column) -> None:
        rows = [
            (
                Cell(use.before, numeric=True, tip=f"{use.before} {use.word} {use.after}"),
                Cell(use.word, bold=True),
                Cell(use.after, tip=f"{use.before} {use.word} {use.after}"),
                Cell(tags[use.token], muted=True),
            )
            for use in uses
        ]
        self.show_rows(("", "Word", "", "Now"), rows)
        header = self.horizontalHeader()
        header.setStretchLastSection(False)
        header.resizeSection(3, header.sectionSizeHint(3) + 8)
        for side in (0, 2):
            header.setSectionResizeMode(side, QHeaderView.ResizeMode.Stretch)

    def page(self, step: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + step * bar.pageStep())
