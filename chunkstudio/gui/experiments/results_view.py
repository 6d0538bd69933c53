"""The right-hand side of the workspace: which study is shown, its plot, and the details."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from chunkstudio.experiments.published import published_rows
from chunkstudio.experiments.results import Row
from chunkstudio.figures.description.arrangement import MEASURES, Arrangement, Place
from chunkstudio.figures.description.results import OSBORNE, results_figure
from chunkstudio.formats.datasets.public import is_conll2000
from chunkstudio.gui.experiments.details import FAILED, Details
from chunkstudio.gui.experiments.runner import StudyRunner
from chunkstudio.gui.plots.plot import FigurePlot
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, check_box, choice
from chunkstudio.gui.widgets.layout import GAP, column, holder, row, split
from chunkstudio.gui.wording import counted
from chunkstudio.project.studies import Study

_NO_STUDY = "Press Run to train the parsers.\nTheir curves appear here as the runs finish."
_STALE = (
    "These results are stale: a corpus was edited or removed since. Run again, or undo the change."
)


class ResultsView(QWidget):
    def __init__(self, studio: Studio, runner: StudyRunner) -> None:
        super().__init__()
        self._runner = runner
        self._shown: Study | None = None
        self._arranged = Arrangement([])
        self._listed: list[Study] = []
        self.studies = choice(tip="The studies of this project, newest first.")
        self.studies.setAccessibleName("Study shown")
        self.studies.setPlaceholderText("No study yet")
        self.measure = choice(MEASURES.values())
        self.measure.setAccessibleName("Measure")
        self.overlay = check_box(OSBORNE, checked=True, tip="His published F-scores on CoNLL-2000.")
        self.warning = Remark("warning")
        self.plot = FigurePlot(_NO_STUDY)
        self.details = Details(studio, runner)
        self.toolbar = row(self.studies, self.measure, self.overlay, grow=self.studies)
        head = column(self.toolbar, self.warning, margin=GAP)
        self.upper = holder(column(head, self.plot, gap=0, grow=self.plot))
        self.setLayout(
            column(
                split("details", self.upper, self.details, sizes=[380, 270], grow=0, vertical=True)
            )
        )
        runner.changed.connect(self._refresh)
        self.measure.currentIndexChanged.connect(self._refresh)
        self.overlay.toggled.connect(self._refresh)
        self.studies.activated.connect(lambda index: runner.recall(self._listed[index]))
        self.plot.point_clicked.connect(lambda *place: self._analyse(Place(*place)))
        self.details.place_chosen.connect(self._analyse)
        self.details.analysis.run_chosen.connect(self._mark_chosen_run)
        self.details.analysis.imported.connect(self._show_import)
        # Read ahead, since it would otherwise double the wait after the click on Run.
        studio.jobs.start("published figures", "", lambda _: published_rows(), visible=False)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        study, rows = self._runner.study, self._runner.rows()
        is_new = study is not self._shown
        if is_new:
            self._shown, self._arranged = study, Arrangement(study.runs if study else [])
            self.plot.mark_point(None)
        measure = list(MEASURES)[self.measure.currentIndex()]
        self._list_studies()
        self._show_plot(study, rows, measure)
        self.details.show_results(rows, self._arranged, measure)
        self.details.setVisible(study is not None or bool(self._runner.store.imports))
        if is_new and study is not None and study.failures and not rows:
            self.details.show_tab(FAILED)
        self.warning.say(self._warning(study, rows))

    def _show_plot(self, study: Study | None, rows: list[Row], measure: str) -> None:
        comparable = study is not None and measure == "f1" and self._repeats_osborne(study)
        self.overlay.setVisible(comparable)
        published = published_rows() if comparable and self.overlay.isChecked() else ()
        figure = results_figure(
            rows, published=published, measure=measure, arrangement=self._arranged
        )
        self.plot.show_figure(figure if study else None)

    def _repeats_osborne(self, study: Study) -> bool:
        run = study.runs[0]
        train, test = map(self._runner.corpus_with, (run.train_fingerprint, run.test_fingerprint))
        if self._arranged.axis.varies != "rate" or train is None or test is None:
            return False
        return is_conll2000(train, test)

    def _list_studies(self) -> None:
        runner = self._runner
        self._listed = list(reversed(runner.store.studies.values()))
        titles = [
            f"{'(stale) ' * runner.is_stale(study)}{study.design.title} · "
            + counted(len(study.runs), "run")
            for study in self._listed
        ]
        if titles != [self.studies.itemText(index) for index in range(self.studies.count())]:
            self.studies.clear()
            self.studies.addItems(titles)
        if runner.study is not None:
            self.studies.setCurrentIndex(self._listed.index(runner.study))

    def _warning(self, study: Study | None, rows: list[Row]) -> str:
        if study is None:
            return ""
        if self._runner.is_stale(study):
            return _STALE
        if len(rows) < len(study.runs) and not self._runner.is_running:
            failed = f", and {len(study.failures):,} failed" if study.failures else ""
            return f"{len(rows):,} of {len(study.runs):,} runs are done{failed}."
        run = study.runs[0]
        if run.test_fingerprint in (run.train_fingerprint, run.added_fingerprint):
            return "The parsers were tested on what they trained on. Split the corpus in Corpus."
        if run.added_fingerprint == run.train_fingerprint:
            return "The corpus was added to itself. Choose another one after Add."
        return ""

    def _analyse(self, place: Place) -> None:
        if rows := self._arranged.gather(self._runner.rows()).get(place):
            self.details.analysis.analyse(rows[0])
            self.details.show_analysis()

    def _mark_chosen_run(self) -> None:
        chosen = self.details.analysis.run.row
        ours = chosen is not None and chosen.key in self._runner.store.results
        self.plot.mark_point(self._arranged.place(chosen) if chosen and ours else None)

    def _show_import(self) -> None:
        self.details.show()
        self.details.show_analysis()
