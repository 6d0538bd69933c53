"""The menu item that reproduces both papers: a dialog, a background job, and then the report."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLayout, QLineEdit

from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, check_box, hint, label
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import ask_folder
from chunkstudio.gui.widgets.layout import MARGIN, column, form, holder, row
from chunkstudio.reproduction.materials import (
    ROLES,
    default_data_folder,
)
from chunkstudio.reproduction.papers import Reproduction
from chunkstudio.tasks.experiments.reproducing import reproduce

_JOB = "reproduce"
_WIDTH = 560


def reproduce_papers(studio: Studio) -> None:
    if studio.jobs.is_running(_JOB):
        studio.inform("The papers are being reproduced now. The status bar shows how far that is.")
    else:
        ReproduceDialog(studio).open()


class ReproduceDialog(TaskDialog):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, "Reproduce both papers", "Start", self._start)
        self.output = QLineEdit(str(Path.home() / "ChunkStudio reproduction"))
        self.data = QLineEdit(str(default_data_folder() or ""), placeholderText="None")
        self.pickers = {role: CorpusPicker(studio, (), "Look for it") for role in ROLES}
        self.sample = check_box("Only rehearse, on the bundled sample")
        corpora = holder(
            column(
                form(
                    self._folder_row("Data folder", self.data),
                    *((ROLES[role].title, picker) for role, picker in self.pickers.items()),
                ),
                hint(
                    "A corpus is looked for in the data folder, then among the datasets that you "
                    "have downloaded. A study that lacks one is skipped."
                ),
                margin=MARGIN,
            ),
            "card",
        )
        self.sample.toggled.connect(corpora.setDisabled)
        self.output.textChanged.connect(lambda text: self.go_ahead.setEnabled(bool(text.strip())))
        self.setLayout(
            column(
                label(
                    "Runs the experiments of Osborne (2002) and of Kübler and Baucom (2011), and "
                    "writes a report with our figures beside theirs. It takes some minutes, in the "
                    "background. If you cancel, choose the same folder to carry on.",
                    wrap=True,
                ),
                form(self._folder_row("Write into", self.output)),
                corpora,
                self.sample,
                self.button_row(),
                margin=2 * MARGIN,
                gap=MARGIN,
            )
        )
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))

    def _folder_row(self, title: str, field: QLineEdit) -> tuple[str, QLayout]:
        def browse() -> None:
            if folder := ask_folder(self, title):
                field.setText(str(folder))

        field.setAccessibleName(title)
        return title, row(field, button("Choose…", browse), grow=field)

    def _start(self) -> None:
        output, data = (_typed_folder(field) for field in (self.output, self.data))
        assert output is not None  # Start is disabled without one.
        chosen = {role: p.corpus for role, p in self.pickers.items() if p.corpus is not None}
        rehearse = self.sample.isChecked()
        work = partial(reproduce, output, {} if rehearse else chosen, data, rehearse=rehearse)
        self.accept()
        announce = partial(_announce, self.studio)
        self.studio.jobs.start(_JOB, "Reproducing", work, announce, exports=True)


def _typed_folder(field: QLineEdit) -> Path | None:
    text = field.text().strip()
    return Path(text).expanduser().absolute() if text else None


def _announce(studio: Studio, reproduction: Reproduction) -> None:
    report, chapters = reproduction
    skipped = [f"Skipped for lack of a corpus: {each.title}." for each in chapters if each.skipped]
    text = " ".join([f"The report is {report}.", *skipped, *reproduction.failures])
    tell = studio.complain if reproduction.failures else studio.inform
    tell(text, "Open report", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(report)))
