"""A drop-down list of finished runs."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox

from chunkstudio.experiments.results import Result
from chunkstudio.gui.widgets.controls import keep_narrow
from chunkstudio.tasks.experiments.run_details import Named


class RunPicker(QComboBox):
    """`nothing` words a first entry that stands for no run."""

    def __init__(self, name: str, nothing: str = "") -> None:
        super().__init__()
        self._nothing = nothing
        self._offered: list[Named | None] = []
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setStyleSheet("combobox-popup: 0")  # Else the list grows as tall as the screen.
        keep_narrow(self)

    @property
    def chosen(self) -> Named | None:
        return self._offered[self.currentIndex()] if self._offered else None

    @property
    def result(self) -> Result | None:
        return None if self.chosen is None else self.chosen.result

    def offer(self, results: Sequence[Named]) -> None:
        """Refill, staying on the chosen run if it is still offered. An open list is left alone."""
        if self.view().isVisible():
            return
        chosen = self.result
        self._offered = [None, *results] if self._nothing else [*results]
        self.clear()
        self.addItems([self._nothing if each is None else each.name for each in self._offered])
        self.pick(chosen)

    def pick(self, result: Result | None) -> None:
        keys = [each and each.result.key for each in self._offered]
        wanted = result and result.key
        self.setCurrentIndex(keys.index(wanted) if wanted in keys else 0)
