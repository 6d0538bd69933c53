"""The dialog that exports a figure, with a preview of the very file that it will write."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.render.export import export_figure, render_figure
from chunkstudio.figures.render.files import FIGURE_FORMATS, Rendered
from chunkstudio.figures.render.styles import POINTS_PER_CM, POINTS_PER_INCH, STYLES
from chunkstudio.gui.plots.figure_form import FigureForm
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.theme import colours
from chunkstudio.gui.widgets.controls import Remark, button, choice, hint
from chunkstudio.gui.widgets.file_dialogs import ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, column, form, row, side_panel
from chunkstudio.tasks.experiments.figure_edits import figure_edits, keep_figure_edits

_PREVIEW_JOB = "figure preview"
_PREVIEW_PIXELS = 1300
_TYPING_PAUSE_MS = 150


def export_figure_dialog(studio: Studio, figure: Figure | None) -> None:
    """Open the window's one export dialog, with the edits that the project has kept."""
    if figure is None or not any(map(figure.shows, figure.curves)):
        raise ChunkStudioError("There is no curve to export yet.")
    dialog = studio.window.findChild(FigureExport) or FigureExport(studio)
    dialog.open_for(figure)


class Preview(QWidget):
    """The figure on its white paper, as large as fits."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Preview")
        self.setMinimumSize(420, 300)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().border))
            if self.image.isNull():
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")
                return
            ratio = self.devicePixelRatioF()
            room = self.rect().adjusted(2 * MARGIN, 2 * MARGIN, -2 * MARGIN, -2 * MARGIN).size()
            smooth = Qt.TransformationMode.SmoothTransformation
            scaled = self.image.scaled(room * ratio, Qt.AspectRatioMode.KeepAspectRatio, smooth)
            scaled.setDevicePixelRatio(ratio)
            place = QRectF(0, 0, scaled.width() / ratio, scaled.height() / ratio)
            place.moveCenter(QRectF(self.rect()).center())
            painter.fillRect(place.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN), QColor("white"))
            painter.drawImage(place.topLeft().toPoint(), scaled)


class FigureExport(QDialog):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio.window)
        self._studio = studio
        self._figure = Figure((), "", "")
        self.size_choice = choice(style.title for style in STYLES.values())
        self.format_choice = choice(each.upper() for each in FIGURE_FORMATS)
        self.form = FigureForm()
        self.preview = Preview()
        self.dimensions = hint()
        self.problem = Remark("error")
        self.save_button = button("Save…", self._save, role="primary")
        self.save_button.setDefault(True)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._draw_preview)
        self.form.changed.connect(self._pause.start)
        self.size_choice.currentIndexChanged.connect(lambda: self._pause.start())
        self.finished.connect(self._stop_preview)
        self.finished.connect(self._keep_edits)

        choices = form(("Size", self.size_choice), ("Format", self.format_choice))
        panel = side_panel(choices, self.form)
        panel.setFixedWidth(310)
        close = button("Cancel", self.reject)
        footer = row(self.dimensions, close, self.save_button, grow=self.dimensions)
        right = column(self.preview, self.problem, footer, margin=MARGIN, grow=self.preview)
        self.setLayout(row(panel, right, gap=0, grow=right))
        self.setWindowTitle("Export figure")
        self.resize(1020, 600)

    def open_for(self, figure: Figure) -> None:
        self._figure = figure
        edits = figure_edits(self._studio.project, figure)
        self.size_choice.setCurrentText(STYLES[edits.style].title)
        self.form.fill(figure, edits)
        self.preview.image = QImage()
        self.problem.say()
        self._draw_preview()
        self.open()

    @property
    def _style(self) -> str:
        return list(STYLES)[self.size_choice.currentIndex()]

    def _keep_edits(self) -> None:
        keep_figure_edits(self._studio.project, self._figure, self.form.edits(self._style))

    def _edited(self) -> Figure | None:
        try:
            return self.form.edits(self._style).applied_to(self._figure)
        except ChunkStudioError as error:
            self._stop_preview()
            self.problem.say(str(error))
            return None

    def _draw_preview(self) -> None:
        self._pause.stop()
        if (figure := self._edited()) is None:
            return
        style = self._style
        dpi = _PREVIEW_PIXELS * POINTS_PER_INCH / STYLES[style].width
        self._studio.jobs.start(
            _PREVIEW_JOB,
            "Drawing the figure",
            lambda progress: render_figure(figure, "png", style, dpi, progress),
            self._show_preview,
            on_failed=self._fail,
            visible=False,
        )

    def _stop_preview(self) -> None:
        self._pause.stop()
        self._studio.jobs.cancel(_PREVIEW_JOB)

    def _show_preview(self, rendered: Rendered) -> None:
        self.preview.image = QImage.fromData(rendered.content)
        self.preview.update()
        width, height = rendered.width / POINTS_PER_CM, rendered.height / POINTS_PER_CM
        text_size = STYLES[self._style].font_size
        self.dimensions.setText(
            f"{width:.1f} × {height:.1f} cm, with {text_size:g} pt text. Include it unscaled."
        )
        self.problem.say(rendered.warning)

    def _save(self) -> None:
        suffix = FIGURE_FORMATS[self.format_choice.currentIndex()]
        if (figure := self._edited()) is None:
            return
        path = ask_save_path(
            self, "Save figure", f"figure.{suffix}", f"{suffix.upper()} (*.{suffix})"
        )
        if path is None:
            return
        self._stop_preview()
        style = self._style
        self._studio.export(
            path,
            lambda _: export_figure(figure, path, style),
            partial(self._saved, path),
            self._fail,
        )

    def _saved(self, path: Path, warning: str) -> None:
        self.accept()
        self._studio.announce_saved(path, warning)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, ChunkStudioError) and self.isVisible():
            self.problem.say(str(error))
        else:
            self._studio.jobs.failed.emit(error)
