"""The dialog in which a figure of curves is finished and exported."""

from dataclasses import replace

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.figures.description.edits import Edits
from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.render.export import export_figure, render_figure
from chunkstudio.figures.render.styles import STYLES
from chunkstudio.gui.plots.figure_form import FigureForm
from chunkstudio.gui.plots.name_lists import NameLists
from chunkstudio.gui.plots.preview import Drawing, PreviewDialog
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.layout import row, side_panel
from chunkstudio.tasks.experiments.figure_edits import keep_edits, kept_edits

_PANEL_WIDTH = 280


def export_figure_dialog(studio: Studio, figure: Figure | None) -> None:
    """Open the window's one export dialog, with the edits that the project has kept."""
    if figure is None or not figure.has_points:
        raise ChunkStudioError("There is no curve to export yet.")
    dialog = studio.window.findChild(FigureExport) or FigureExport(studio)
    dialog.open_for(figure)


class FigureExport(PreviewDialog):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, "Export figure")
        self._figure = Figure((), "", "")
        self.form = FigureForm(self.size_choice, self.format_choice)
        self.lists = NameLists()
        self.form.changed.connect(self.outdate)
        self.lists.changed.connect(self.outdate)
        self.finished.connect(self._keep_edits)
        panels, paper = [side_panel(each) for each in (self.form, self.lists)], self.paper()
        for panel in panels:
            panel.setFixedWidth(_PANEL_WIDTH)
        self.setLayout(row(*panels, paper, gap=0, grow=paper))
        self.resize(1200, 520)

    def open_for(self, figure: Figure) -> None:
        self._figure = figure
        edits = kept_edits(self.studio.project, figure)
        self.size_choice.setCurrentText(STYLES[edits.style].title)
        self.form.fill(figure, edits)
        self.lists.fill(replace(edits, hide=edits.hide | figure.hidden), figure)
        self.open_afresh()

    def drawing(self) -> Drawing:
        figure, style = self._edits().applied_to(self._figure), self.style_name
        return Drawing(
            lambda dpi, progress: render_figure(figure, "png", style, dpi, progress),
            lambda path: export_figure(figure, path, style).warning,
        )

    def _edits(self) -> Edits:
        return self.lists.added_to(self.form.edits(self.style_name))

    def _keep_edits(self) -> None:
        with self.studio.reporting():
            keep_edits(self.studio.project, self._edits(), self._figure)
        self.studio.figures_edited.emit()
