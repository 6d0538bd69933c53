"""The dialog in which a table is finished and exported."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.figures.description.edits import MOST_DIGITS, NO_EDITS, Edits
from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.tables.editing import edited_table
from chunkstudio.figures.tables.export import export_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.gui.plots.figure_form import mathematics_box
from chunkstudio.gui.plots.name_lists import NameLists
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, check_box, label, number, titled_choice
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, column, form, row, side_panel
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.experiments.figure_edits import keep_edits, kept_edits

_FORMATS = {"tex": "LaTeX", "csv": "CSV", "html": "HTML"}
_CAPTION_HEIGHT = 64

# Gives the table of the curves and panels that the edits show, if there is one yet.
Tabulate = Callable[[Edits], Table | None]


def export_table_dialog(studio: Studio, tabulate: Tabulate, figure: Figure | None = None) -> None:
    """The table shares its curves, and their names and order, with the `figure`."""
    if (whole := tabulate(NO_EDITS)) is None:
        raise ChunkStudioError("There is no table to export yet.")
    TableExport(studio, tabulate, whole, figure).open()


class TableExport(TaskDialog):
    def __init__(
        self, studio: Studio, tabulate: Tabulate, whole: Table, figure: Figure | None
    ) -> None:
        super().__init__(studio, "Export table", "Save…", self._save)
        self._tabulate, self._whole, self._figure = tabulate, whole, figure
        self._kept = edits = kept_edits(studio.project, figure, whole)
        self.format_choice = titled_choice(_FORMATS)
        self.caption = QPlainTextEdit(edits.caption, tabChangesFocus=True)
        self.caption.setPlaceholderText("As under the table")
        self.caption.setFixedHeight(_CAPTION_HEIGHT)
        self.label = QLineEdit(edits.label, placeholderText="None. For example, tab:noise")
        self.digits = number(edits.digits, 0, MOST_DIGITS)
        self.spread = check_box("Show the spread", checked=edits.errors != "none")
        self.math = mathematics_box()
        self.math.setChecked(edits.math)
        self.lists = NameLists()
        self.lists.fill(edits, figure, whole.header)
        self.view = DataTable("Preview", whole_rows=False)
        self.shown_caption, self.problem = label(wrap=True), Remark("error")
        for signal in (
            *(self.caption.textChanged, self.label.textEdited, self.digits.valueChanged),
            *(self.spread.toggled, self.math.toggled, self.lists.changed),
        ):
            signal.connect(self._show)
        self.finished.connect(self._keep_edits)
        fields = form(
            ("Format", self.format_choice),
            ("Caption", self.caption),
            ("Label", self.label),
            ("Decimals", self.digits),
        )
        panel = side_panel(fields, self.spread, self.math, self.lists)
        panel.setFixedWidth(310)
        parts = self.view, self.shown_caption, self.problem, self.button_row()
        right = column(*parts, margin=MARGIN, grow=self.view)
        self.setLayout(row(panel, right, gap=0, grow=right))
        self.resize(1100, 620)
        self._show()

    def _edits(self) -> Edits:
        edits = replace(
            self._kept,
            caption=self.caption.toPlainText(),
            label=self.label.text(),
            digits=self.digits.value(),
            errors="bars" if self.spread.isChecked() else "none",
            math=self.math.isChecked(),
        )
        return self.lists.added_to(edits)

    def _show(self) -> Table | None:
        edits = self._edits()
        try:
            table = edited_table(self._tabulate(edits) or self._whole, edits)
        except ChunkStudioError as error:
            self.problem.say(error.plain_message)
            return None
        self.problem.say()
        show_table(self.view, table)
        self.shown_caption.setText(table.caption)
        return table

    def _save(self) -> None:
        if (table := self._show()) is None:
            return
        suffix = self.format_choice.currentData()
        filters = f"{_FORMATS[suffix]} (*.{suffix})"
        if path := ask_save_path(self, "Save table", f"table.{suffix}", filters):
            export_table(table, path)
            self.studio.announce_saved(path)
            self.accept()

    def _keep_edits(self) -> None:
        with self.studio.reporting():
            keep_edits(self.studio.project, self._edits(), self._figure, self._whole)
        self.studio.figures_edited.emit()
