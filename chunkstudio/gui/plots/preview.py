"""A dialog that exports a drawing, with a preview of the very file that it will write."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QDialog, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.figures.render.files import FIGURE_FORMATS, Rendered
from chunkstudio.figures.render.styles import POINTS_PER_CM, POINTS_PER_INCH, STYLES
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.theme import colours
from chunkstudio.gui.widgets.controls import Remark, button, choice, hint
from chunkstudio.gui.widgets.file_dialogs import ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, column, row

_PREVIEW_JOB = "figure preview"
_PREVIEW_PIXELS = 1300
_TYPING_PAUSE_MS = 150


class Drawing(NamedTuple):
    """What the fields now say, as work for another thread."""

    # Given the dots per inch.
    preview: Callable[[float, Progress], Rendered]
    # Gives any warning.
    export: Callable[[Path], str]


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


class PreviewDialog(QDialog):
    """A subclass lays out its fields beside `paper`, calls `outdate`, and gives the `drawing`."""

    def __init__(self, studio: Studio, title: str) -> None:
        super().__init__(studio.window)
        self.studio, self.stem = studio, "figure"
        self.size_choice = choice(style.title for style in STYLES.values())
        self.format_choice = choice(each.upper() for each in FIGURE_FORMATS)
        self.preview = Preview()
        self.dimensions = hint()
        self.problem = Remark("error")
        self.save_button = button("Save…", self._save, role="primary")
        self.save_button.setDefault(True)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._draw_preview)
        self.size_choice.currentIndexChanged.connect(self.outdate)
        self.finished.connect(self._stop_preview)
        self.setWindowTitle(title)

    @property
    def style_name(self) -> str:
        return list(STYLES)[self.size_choice.currentIndex()]

    def drawing(self) -> Drawing:
        raise NotImplementedError

    def paper(self) -> QBoxLayout:
        close = button("Cancel", self.reject)
        footer = row(self.dimensions, close, self.save_button, grow=self.dimensions)
        return column(self.preview, self.problem, footer, margin=MARGIN, grow=self.preview)

    def outdate(self) -> None:
        self._pause.start()

    def open_afresh(self) -> None:
        self.preview.image = QImage()
        self.problem.say()
        self._draw_preview()
        self.open()

    def show_preview(self, rendered: Rendered) -> None:
        self.preview.image = QImage.fromData(rendered.content)
        self.preview.update()
        width, height = rendered.width / POINTS_PER_CM, rendered.height / POINTS_PER_CM
        text_size = STYLES[self.style_name].font_size
        self.dimensions.setText(
            f"{width:.1f} × {height:.1f} cm, for {text_size:g} pt text. Include it unscaled."
        )
        self.problem.say(rendered.warning)

    def _checked_drawing(self) -> Drawing | None:
        self._stop_preview()
        try:
            return self.drawing()
        except ChunkStudioError as error:
            self.problem.say(error.plain_message)
            return None

    def _draw_preview(self) -> None:
        if (drawing := self._checked_drawing()) is None:
            return
        dpi = _PREVIEW_PIXELS * POINTS_PER_INCH / STYLES[self.style_name].width
        self.studio.jobs.start(
            _PREVIEW_JOB,
            "Drawing the figure",
            partial(drawing.preview, dpi),
            self.show_preview,
            on_refused=self._fail,
            visible=False,
        )

    def _stop_preview(self) -> None:
        self._pause.stop()
        self.studio.jobs.cancel(_PREVIEW_JOB)

    def _save(self) -> None:
        suffix = FIGURE_FORMATS[self.format_choice.currentIndex()]
        if (drawing := self._checked_drawing()) is None:
            return
        filters = f"{suffix.upper()} (*.{suffix})"
        if (path := ask_save_path(self, "Save figure", f"{self.stem}.{suffix}", filters)) is None:
            self._draw_preview()
            return
        saved = partial(self._saved, path)
        self.studio.export(path, lambda _: drawing.export(path), saved, self._fail)

    def _saved(self, path: Path, warning: str) -> None:
        self.studio.announce_saved(path, warning)
        self.accept()

    def _fail(self, error: ChunkStudioError) -> None:
        if self.isVisible():
            self.problem.say(error.plain_message)
        else:
            self.studio.jobs.failed.emit(error)
