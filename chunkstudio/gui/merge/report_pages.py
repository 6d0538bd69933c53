"""The tabs that report: who agrees with whom, who is reliable, and what could not be matched."""

from PySide6.QtWidgets import QWidget

from chunkstudio.annotation.merging.agreement import TeamAgreement
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.figures.description.heat_map import MEASURES, HeatMap
from chunkstudio.figures.tables.merging import pair_table, team_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.gui.merge.heat_map import HeatMapExport, HeatMapView
from chunkstudio.gui.plots.table_export import export_table_dialog
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, heading, hint, titled_choice
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, holder, row, split
from chunkstudio.gui.widgets.table import DataTable


class TablePage(QWidget):
    def __init__(self, studio: Studio, title: str) -> None:
        super().__init__()
        self._studio = studio
        self.table: Table | None = None
        self.view, self.caption = DataTable(title, one_row=True), hint()
        self.view.setStyleSheet("QTableView::item { padding: 0 3px; }")
        top = row(heading(title), STRETCH, button("Export table…", self.export))
        self.setLayout(column(top, self.caption, self.view, margin=MARGIN, grow=self.view))

    def show_table(self, table: Table, caption: str = "") -> None:
        self.table = table
        self.caption.setText(caption or table.caption)
        show_table(self.view, table)

    def export(self) -> None:
        table = self.table
        export_table_dialog(self._studio, lambda _: table if table and table.rows else None)


class AgreementPage(QWidget):
    """The label that is chosen in the team's table is that of the heat map and of the pairs."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._agreement: TeamAgreement | None = None
        self._label = ""
        self.heat_map, self.measure = HeatMapView(), titled_choice(MEASURES)
        self.measure.setAccessibleName("Measure")
        self.measure.setMinimumContentsLength(14)
        self.scale = hint()
        self.team, self.pairs = TablePage(studio, "The team"), TablePage(studio, "Each pair")
        top = row(self.measure, self.scale, button("Export figure…", self.export), grow=self.scale)
        left = holder(column(top, self.heat_map, margin=MARGIN, grow=self.heat_map))
        tables = split("agreement tables", self.team, self.pairs, sizes=[330, 330], vertical=True)
        self.setLayout(column(split("agreement", left, tables, sizes=[540, 560], grow=0)))
        self.measure.currentIndexChanged.connect(self._show_label)
        self.team.view.chosen.connect(self._choose_label)
        self.heat_map.clicked.connect(self._show_pair)

    def show_agreement(self, agreement: TeamAgreement) -> None:
        if agreement is not self._agreement:
            self._agreement, self._label = agreement, ""
            table = team_table(agreement)
            self.team.show_table(table, f"{table.caption} Click a label to see it alone.")
            self.team.view.mark_row(0)
            self._show_label()

    def export(self) -> None:
        if (heat_map := self.heat_map.heat_map) is None or not heat_map.names:
            raise ChunkStudioError("There is no agreement to export yet.")
        dialog = self._studio.window.findChild(HeatMapExport) or HeatMapExport(self._studio)
        dialog.open_for(heat_map)

    def _choose_label(self, row: int) -> None:
        assert self._agreement is not None
        self._label = list(self._agreement.whole)[row]
        self._show_label()

    def _show_label(self) -> None:
        if self._agreement is not None:
            heat_map = HeatMap.of(self._agreement, self.measure.currentData(), self._label)
            self.heat_map.show_heat_map(heat_map)
            ends = f"{heat_map.text(heat_map.worst)} to {heat_map.text(heat_map.best)}"
            self.scale.setText(f"{self._label or 'All labels'}. Faint to strong is {ends}.")
            self.pairs.show_table(pair_table(self._agreement, self._label))
            self.pairs.view.squeeze_columns(0, 1)

    def _show_pair(self, *names: str) -> None:
        rows = self.pairs.table.rows if self.pairs.table else ()
        for number in (at for at, each in enumerate(rows) if {*each[:2]} == {*names}):
            self.pairs.view.mark_row(number)
            self.pairs.view.scrollTo(self.pairs.view.currentIndex())
