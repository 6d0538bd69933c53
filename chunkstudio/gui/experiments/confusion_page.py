"""A confusion matrix as a heat map of its mistakes."""

import math

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from chunkstudio.figures.tables.table import Table
from chunkstudio.gui.widgets.controls import choice, hint
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row
from chunkstudio.gui.widgets.table import Cell, DataTable
from chunkstudio.scoring.errors import NO_SPAN
from chunkstudio.tasks.experiments.run_details import Findings

_SIDE_WIDTH = 170


class ConfusionPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._tables: dict[str, Table] = {}
        self._noun = ""
        self.unit = choice()
        self.unit.setAccessibleName("What is counted")
        self.matrix = DataTable("Confusion matrix", whole_rows=False)
        self._explanation = hint()
        side = holder(column(self.unit, self._explanation, STRETCH, margin=GAP))
        side.setFixedWidth(_SIDE_WIDTH)
        self.setLayout(row(side, self.matrix, gap=0, grow=self.matrix))
        self.unit.currentIndexChanged.connect(self._show_matrix)

    @property
    def table(self) -> Table:
        return self._tables[self.unit.currentText()]

    def show_findings(self, findings: Findings) -> None:
        self._noun = findings.analysis.unit
        if list(self._tables) != list(findings.confusions):
            with QSignalBlocker(self.unit):
                self.unit.clear()
                self.unit.addItems(list(findings.confusions))
            self.unit.setEnabled(len(findings.confusions) > 1)
        self._tables = findings.confusions
        self._show_matrix()

    def _show_matrix(self) -> None:
        labels = self.table.header[1:]
        counts = [[count for count in line if isinstance(count, int)] for line in self.table.rows]
        worst = max(
            (n for g, line in enumerate(counts) for p, n in enumerate(line) if g != p), default=0
        )

        def cell(gold: int, predicted: int) -> Cell:
            count, right = counts[gold][predicted], gold == predicted
            shade = 0 if right or not count else math.sqrt(count / worst)
            tip = f"{labels[gold]} predicted as {labels[predicted]}"
            return Cell(
                count or "·", bold=right, muted=not count, shade=shade, tip=tip, numeric=True
            )

        numbers = range(len(labels))
        rows = [[Cell(labels[gold]), *(cell(gold, each) for each in numbers)] for gold in numbers]
        self.matrix.show_rows(self.table.header, rows)
        none = f" {NO_SPAN} is no {self._noun} of exactly those words." * (NO_SPAN in labels)
        self._explanation.setText(f"Gold in rows, predicted in columns.{none}")
