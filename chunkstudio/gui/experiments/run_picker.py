"""A drop-down list of finished runs."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox

from chunkstudio.experiments.results import Row
from chunkstudio.gui.widgets.controls import keep_narrow


class RunPicker(QComboBox):
    """`nothing` words a first entry that stands for no run."""

    def __init__(self, name: str, nothing: str = "") -> None:
        super().__init__()
        self._nothing = nothing
        self._rows: list[Row | None] = []
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setStyleSheet("combobox-popup: 0")  # Else the list grows as tall as the screen.
        keep_narrow(self)

    @property
    def row(self) -> Row | None:
        return self._rows[self.currentIndex()] if self._rows else None

    def offer(self, named_rows: Sequence[tuple[str, Row]]) -> None:
        """Refill, staying on the chosen run if it is still offered. An open list is left alone."""
        first = [(self._nothing, None)] if self._nothing else []
        entries = [*first, *named_rows]
        if self.view().isVisible():
            return
        chosen = self.row
        self._rows = [row for _, row in entries]
        self.clear()
        self.addItems([name for name, _ in entries])
        self.pick(chosen)

    def pick(self, row: Row | None) -> None:
        keys = [each and each.key for each in self._rows]
        wanted = row and row.key
        self.setCurrentIndex(keys.index(wanted) if wanted in keys else 0)
