"""One run in detail, alone or against another: scores by type, confusions and errors."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import layer_title
from chunkstudio.experiments.results import Result
from chunkstudio.figures.tables.table import Table
from chunkstudio.gui.experiments.confusion_page import ConfusionPage
from chunkstudio.gui.experiments.error_page import ErrorPage
from chunkstudio.gui.experiments.run_picker import RunPicker
from chunkstudio.gui.experiments.runner import StudyRunner
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import empty_screen, label
from chunkstudio.gui.widgets.dialog import confirm
from chunkstudio.gui.widgets.file_dialogs import ask_open_path
from chunkstudio.gui.widgets.layout import GAP, column, row
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.experiments.project_studies import Finished
from chunkstudio.tasks.experiments.run_details import (
    Findings,
    examination,
    read_import,
    rivals_on_offer,
    runs_on_offer,
)

PAGES = ("By type", "Confusions", "Errors")
_JOB = "analysis"


class AnalysisPanel(QWidget):
    run_chosen = Signal()
    imported = Signal()

    def __init__(self, studio: Studio, runner: StudyRunner) -> None:
        super().__init__()
        self._studio, self._runner = studio, runner
        self._page = 0
        self._examined: object = None
        self.findings: Findings | None = None
        self.run = RunPicker("Run to analyse")
        self.rival = RunPicker("Run to compare with", "No other run")
        self.verdict = label(wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.types = DataTable("Scores by type")
        self.confusions = ConfusionPage()
        self.errors = ErrorPage(studio)
        self.message = empty_screen("")
        self._pages = QStackedWidget()
        for page in (self.types, self.confusions, self.errors, self.message):
            self._pages.addWidget(page)
        self.pickers = pickers = row(self.run, label("against"), self.rival)
        pickers.setStretch(0, 1)
        pickers.setStretch(2, 1)
        head = column(pickers, self.verdict, gap=4)
        head.setContentsMargins(GAP, 5, GAP, 5)
        self.setLayout(column(head, self._pages, gap=0, grow=self._pages))
        for picker in (self.run, self.rival):
            picker.activated.connect(self.refresh)

    @property
    def table(self) -> Table | None:
        """The table in sight, if there is one."""
        if self.findings is None:
            return None
        return (self.findings.types, self.confusions.table, None)[self._page]

    def show_page(self, page: int) -> None:
        self._page = page
        self._pages.setCurrentIndex(len(PAGES) if self.findings is None else page)

    def analyse(self, chosen: Result) -> None:
        self._offer_runs()
        self.run.pick(chosen)
        self.refresh()

    def import_predictions(self, test: Corpus, layer: str) -> None:
        title = f"Import {layer_title(layer)} predictions for {test.name}"
        if (path := ask_open_path(self, title)) is not None:
            self._studio.jobs.start(
                "import predictions",
                f"Reading {path.name}",
                lambda _: read_import(path, test, layer),
                self._keep_import,
            )

    def delete_import(self) -> None:
        store = self._runner.experiments.store
        shown = (self.run.result, self.rival.result) if self.isVisible() else ()
        if (chosen := next((r for r in shown if r and r.key in store.imports), None)) is None:
            raise ChunkStudioError(f"First choose the imported predictions, under {PAGES[0]}.")
        if confirm(self, "Delete predictions", f"Delete the imported results of {chosen.parser}?"):
            store.remove_import(chosen)
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        self._offer_runs()
        experiments, chosen = self._runner.experiments, self.run.chosen
        self.rival.offer([] if chosen is None else rivals_on_offer(experiments, chosen.result))
        self.run_chosen.emit()
        test = None if chosen is None else experiments.trained_and_tested(chosen.result)[1]
        # Sentences are shown as the corpus numbers them now, and it may gain unlabelled ones.
        size = None if test is None else (len(test), test.token_count)
        if self._examined == (examined := (self.run.result, self.rival.result, size)):
            return
        self._examined = examined
        if chosen is None:
            self._say("Run a study, then click a point to see what went wrong there.")
            return
        try:
            work = examination(experiments, chosen, self.rival.chosen)
        except ChunkStudioError as error:
            self._say(error.plain_message)
            return
        self.verdict.setText("Analysing…")
        self._studio.jobs.start(_JOB, "Analysing", work, self._show_findings, visible=False)

    def _show_findings(self, findings: Findings) -> None:
        self.findings = findings
        self.verdict.setText(findings.verdict)
        show_table(self.types, findings.types)
        self.confusions.show_findings(findings)
        self.errors.show_findings(findings)
        self.show_page(self._page)

    def _say(self, message: str) -> None:
        self._studio.jobs.cancel(_JOB)
        self.findings = None
        self.verdict.clear()
        self.message.setText(message)
        self.show_page(self._page)

    def _offer_runs(self) -> None:
        self.run.offer(runs_on_offer(self._runner.experiments))

    def _keep_import(self, finished: Finished) -> None:
        """Set the import against the run that was on show."""
        before = self.run.result if self.isVisible() else None
        kept = self._runner.experiments.store.put_import(*finished)
        self.imported.emit()
        self.analyse(kept)
        self.rival.pick(before)
        self.refresh()
