"""The start page's list of the unsaved projects that earlier runs left."""

from PySide6.QtWidgets import QFrame

from chunkstudio.formats.datasets.samples import SAMPLE_NAMES
from chunkstudio.gui.project_files import open_unsaved
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, heading, label
from chunkstudio.gui.widgets.dialog import confirm
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, row
from chunkstudio.gui.widgets.table import Cell, DataTable
from chunkstudio.project.recovery import Unsaved, discard_unsaved, unsaved_projects

_HEADER = ("Last changed", "Corpora", "Last edit")
_ROWS_IN_SIGHT = 3


class UnsavedList(QFrame):
    """It takes no room while there are none."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._listed: list[Unsaved] = []
        self.table = DataTable("Unsaved projects", one_row=True)
        self.table.activated.connect(self._open)
        cause = label("Left by a crash, or by quitting without saving.", "hint")
        top = row(
            column(heading("Unsaved projects"), cause, gap=2),
            STRETCH,
            button("Delete…", self._delete),
            button("Recover", self._open, tip="Open the chosen project."),
        )
        self.setProperty("role", "card")
        self.setLayout(column(top, self.table, margin=MARGIN, gap=6))
        self.hide()
        studio.file_changed.connect(self.refresh)

    def refresh(self) -> None:
        table, listed = self.table, unsaved_projects()
        if listed != self._listed:
            self._listed = listed
            table.show_rows(_HEADER, list(map(_cells, listed)))
            table.selectRow(0)
        rows = min(len(listed), _ROWS_IN_SIGHT) * table.verticalHeader().defaultSectionSize()
        frame = table.horizontalHeader().sizeHint().height() + 2 * table.frameWidth()
        table.setFixedHeight(rows + frame)
        self.setVisible(bool(listed))

    @property
    def _chosen(self) -> Unsaved:
        return self._listed[self.table.currentIndex().row()]

    def _open(self) -> None:
        with self._studio.reporting():
            open_unsaved(self._studio, self._chosen.path)
        self.refresh()

    def _delete(self) -> None:
        chosen = self._chosen
        if confirm(self, "Delete project", f"Delete the unsaved project of {_when(chosen)}?"):
            with self._studio.reporting():
                discard_unsaved(chosen.path)
            self.refresh()


def _cells(unsaved: Unsaved) -> tuple[str, Cell, Cell]:
    # Nearly every project has the samples, so the user's own corpora tell it best.
    corpora = ", ".join(sorted(unsaved.corpora, key=lambda name: name in SAMPLE_NAMES))
    last_edit = Cell(unsaved.fault or unsaved.last_edit or "None", muted=not unsaved.last_edit)
    return _when(unsaved), Cell(corpora, tip=f"{corpora}\n{unsaved.path}".strip()), last_edit


def _when(unsaved: Unsaved) -> str:
    return f"{unsaved.modified:%Y-%m-%d %H:%M}"
