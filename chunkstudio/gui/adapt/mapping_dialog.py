"""The editor for tag mappings and for spellings: a table of from and to."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from chunkstudio.adaptation.lists import add_pair, read_mapping, write_mapping
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, button, hint
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_open_path, ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, row


class MappingDialog(TaskDialog):
    def __init__(
        self,
        studio: Studio,
        title: str,
        explanation: str,
        mapping: Mapping[str, str],
        unmapped: Sequence[str],
        save: Callable[[dict[str, str]], object],
    ) -> None:
        """Each of `unmapped` gets a row that waits for its other half. `save` may refuse."""
        super().__init__(studio, title, "Save", lambda: self._attempt(self._save))
        self._store = save
        self.table = QTableWidget(0, 2)
        self.problem = Remark("error")
        self.table.setAccessibleName("Mappings")
        self.table.setHorizontalHeaderLabels(["From", "To"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self._fill({**dict.fromkeys(unmapped, ""), **mapping})
        self.table.setCurrentCell(0 if unmapped else len(mapping), int(bool(unmapped)))
        self.table.itemChanged.connect(self._keep_a_free_row)
        files = row(
            button("Import…", lambda: self._attempt(self._import), role="link"),
            button("Export…", lambda: self._attempt(self._export), role="link"),
            STRETCH,
            gap=MARGIN,
        )
        self.setLayout(
            column(
                hint(explanation), self.table, self.problem, files, self.button_row(), margin=MARGIN
            )
        )
        self.resize(420, 440)
        self.table.setFocus()

    def _mapping(self) -> dict[str, str]:
        self.setFocus()  # Ends the edit of a cell, so that its text counts.
        mapping: dict[str, str] = {}
        for line in range(self.table.rowCount()):
            old, new = (self._text(line, side) for side in (0, 1))
            if new:
                add_pair(mapping, old, new)
        return mapping

    def _text(self, line: int, side: int) -> str:
        item = self.table.item(line, side)
        return item.text().strip() if item else ""

    def _fill(self, mapping: Mapping[str, str]) -> None:
        self.table.clearContents()
        self.table.setRowCount(len(mapping) + 1)
        for line, pair in enumerate(mapping.items()):
            for side, text in enumerate(pair):
                self.table.setItem(line, side, QTableWidgetItem(text))

    def _keep_a_free_row(self, item: QTableWidgetItem) -> None:
        if item.text() and item.row() == self.table.rowCount() - 1:
            self.table.insertRow(self.table.rowCount())

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except ChunkStudioError as error:
            self.problem.say(error.plain_message)

    def _save(self) -> None:
        self._store(self._mapping())
        self.accept()

    def _import(self) -> None:
        if path := ask_open_path(self, "Import mappings", TABLE_FILES):
            self._fill({**self._mapping(), **read_mapping(path)})

    def _export(self) -> None:
        if path := ask_save_path(self, "Export mappings", "mappings.tsv", TABLE_FILES):
            write_mapping(self._mapping(), path)
