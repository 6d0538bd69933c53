"""One run in detail, alone or against another: scores by type, confusions and errors."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.experiments.analysis import Analysis, import_predictions
from chunkstudio.experiments.predictions import pack_labels
from chunkstudio.experiments.results import Row
from chunkstudio.experiments.sweep import Result
from chunkstudio.figures.tables.table import Table
from chunkstudio.gui.experiments.confusion_page import ConfusionPage
from chunkstudio.gui.experiments.error_page import ErrorPage
from chunkstudio.gui.experiments.findings import Findings, examine
from chunkstudio.gui.experiments.run_picker import RunPicker
from chunkstudio.gui.experiments.runner import StudyRunner
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import empty_screen, label
from chunkstudio.gui.widgets.dialog import confirm
from chunkstudio.gui.widgets.file_dialogs import ask_open_path
from chunkstudio.gui.widgets.layout import GAP, column, row
from chunkstudio.gui.widgets.table import DataTable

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

    def analyse(self, chosen: Row) -> None:
        self._offer_runs()
        self.run.pick(chosen)
        self.refresh()

    def import_predictions(self, test: Corpus) -> None:
        title = f"Import predictions for {test.name}"
        if (path := ask_open_path(self, title)) is not None:
            self._studio.jobs.start(
                "import predictions",
                f"Reading {path.name}",
                lambda _: import_predictions(path, test),
                self._keep_import,
            )

    def delete_import(self) -> None:
        store = self._runner.store
        shown = (self.run.row, self.rival.row) if self.isVisible() else ()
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
        self._offer_rivals()
        self.run_chosen.emit()
        chosen, rival = self.run.row, self.rival.row
        test = None if chosen is None else self._runner.corpus_with(chosen.test_fingerprint)
        if self._examined == (examined := (chosen, rival, test is None)):
            return
        self._examined = examined
        if chosen is None:
            self._say("Run a study, then click a point to see what went wrong there.")
        elif test is None:
            self._say(f"{chosen.test} is not as it was in this run. Undo the edits, or run again.")
        else:
            self._examine(test, chosen, rival)

    def _examine(self, test: Corpus, chosen: Row, rival: Row | None) -> None:
        try:
            own = Analysis(test, self._runner.store.labels(chosen))
            other = None if rival is None else Analysis(test, self._runner.store.labels(rival))
        except ChunkStudioError as error:
            self._say(str(error))
            return
        named_other = None if other is None else (self.rival.currentText(), other)
        work = partial(examine, self.run.currentText(), own, named_other)
        self.verdict.setText("Analysing…")
        self._studio.jobs.start(_JOB, "Analysing", work, self._show_findings, visible=False)

    def _show_findings(self, findings: Findings) -> None:
        self.findings = findings
        self.verdict.setText(findings.verdict)
        show_table(self.types, findings.types)
        self.confusions.show_tables(findings.confusions)
        self.errors.show_findings(findings)
        self.show_page(self._page)

    def _say(self, message: str) -> None:
        self._studio.jobs.cancel(_JOB)
        self.findings = None
        self.verdict.clear()
        self.message.setText(message)
        self.show_page(self._page)

    def _imports(self) -> list[tuple[str, Row]]:
        return [(f"{each.parser} (imported)", each) for each in self._runner.store.imports.values()]

    def _offer_runs(self) -> None:
        self.run.offer([*((each.title, each) for each in self._runner.rows()), *self._imports()])

    def _offer_rivals(self) -> None:
        """Every result on the same test corpus, from any study. The likeliest rivals lead."""
        if (chosen := self.run.row) is None:
            self.rival.offer([])
            return

        study = self._runner.study
        trained_on = chosen.train_fingerprint or (study and study.runs[0].train_fingerprint)

        def distance(other: Row) -> list[bool]:
            columns = ("train_fingerprint", "held_out", "seed", "noise", "rate", "share")
            return [getattr(other, each) != getattr(chosen, each) for each in columns]

        def name(other: Row) -> str:
            if other.train_fingerprint == trained_on:
                return other.title
            earlier = " before an edit" if other.is_stale(self._studio.project.corpora) else ""
            return f"{other.title}, trained on {other.train}{earlier}"

        results = sorted(self._runner.store.results.values(), key=distance)
        self.rival.offer(
            [
                (text, other)
                for text, other in [*self._imports(), *((name(each), each) for each in results)]
                if other.test_fingerprint == chosen.test_fingerprint and other.key != chosen.key
            ]
        )

    def _keep_import(self, result: Result) -> None:
        """Set the import against the run that was on show."""
        before = self.run.row if self.isVisible() else None
        kept = self._runner.store.put_import(result.row, pack_labels(result.labels))
        self.imported.emit()
        self.analyse(kept)
        self.rival.pick(before)
        self.refresh()
