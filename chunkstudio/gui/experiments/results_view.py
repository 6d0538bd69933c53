"""The right-hand side of the workspace: which study is shown, its plot, and the details."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from chunkstudio.base.plurals import counted
from chunkstudio.figures.description.arrangement import Place
from chunkstudio.figures.description.results import OSBORNE
from chunkstudio.gui.experiments.details import FAILED, Details
from chunkstudio.gui.experiments.measuring_fields import MeasuringFields
from chunkstudio.gui.experiments.runner import StudyRunner
from chunkstudio.gui.plots.plot import FigurePlot
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, check_box, choice
from chunkstudio.gui.widgets.layout import GAP, column, holder, row, split
from chunkstudio.project.studies import StoredStudy
from chunkstudio.tasks.experiments.figure_edits import keep_hidden, kept_edits
from chunkstudio.tasks.experiments.study_overview import Survey, read_ahead

_NO_STUDY = "Press Run to train the models.\nTheir curves appear here as the runs finish."


class ResultsView(QWidget):
    def __init__(self, studio: Studio, runner: StudyRunner) -> None:
        super().__init__()
        self._runner = runner
        self._survey = Survey(runner.experiments)
        self._listed: list[StoredStudy] = []
        self.studies = choice(tip="The studies of this project, newest first.")
        self.studies.setAccessibleName("Study shown")
        self.studies.setPlaceholderText("No study yet")
        self.measuring = measuring = MeasuringFields(studio, self)
        self.overlay = check_box(OSBORNE, checked=True, tip="His published F-scores on CoNLL-2000.")
        self.warning = Remark("warning")
        self.plot = FigurePlot(_NO_STUDY)
        self.details = Details(studio, runner, measuring)
        self.toolbar = row(
            self.studies, measuring.measure, measuring.spread, self.overlay, grow=self.studies
        )
        head = column(self.toolbar, self.warning, margin=GAP)
        self.upper = holder(column(head, self.plot, gap=0, grow=self.plot))
        self.setLayout(
            column(
                split("details", self.upper, self.details, sizes=[380, 270], grow=0, vertical=True)
            )
        )
        runner.changed.connect(self._refresh)
        measuring.changed.connect(self._refresh)
        studio.figures_edited.connect(self._refresh)
        self.plot.toggled.connect(lambda figure: keep_hidden(studio.project, figure))
        self.overlay.toggled.connect(self._refresh)
        self.studies.activated.connect(lambda index: runner.recall(self._listed[index]))
        self.plot.point_clicked.connect(lambda *place: self._analyse(Place(*place)))
        self.details.place_chosen.connect(self._analyse)
        self.details.analysis.run_chosen.connect(self._mark_chosen_run)
        self.details.analysis.imported.connect(self._show_import)
        studio.jobs.start("published figures", "", lambda _: read_ahead(), visible=False)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        experiments = self._runner.experiments
        if is_new := not self._survey.is_of(experiments):
            self._survey = Survey(experiments)
            self.plot.mark_point(None)
        survey = self._survey
        self._list_studies()
        measuring = self.measuring.offering(survey.measures)
        self.overlay.setVisible(survey.repeats_osborne(measuring.measure))
        figure = survey.figure(measuring, with_published=self.overlay.isChecked())
        hidden = None if figure is None else kept_edits(experiments.project, figure).hide
        self.plot.show_figure(figure, hidden)
        self.details.show_survey(survey, measuring)
        self.details.setVisible(survey.study is not None or bool(experiments.store.imports))
        if is_new and survey.has_failures and not survey.results:
            self.details.show_tab(FAILED)
        self.warning.say(experiments.caveat(is_running=self._runner.is_running))

    def _list_studies(self) -> None:
        experiments = self._runner.experiments
        self._listed = list(reversed(experiments.store.studies.values()))
        titles = [
            f"{'(stale) ' * experiments.is_stale(study)}{study.choices.title} · "
            + counted(len(study.runs), "run")
            for study in self._listed
        ]
        if titles != [self.studies.itemText(index) for index in range(self.studies.count())]:
            self.studies.clear()
            self.studies.addItems(titles)
        if experiments.current is not None:
            self.studies.setCurrentIndex(self._listed.index(experiments.current))

    def _analyse(self, place: Place) -> None:
        if (result := self._survey.result_at(place)) is not None:
            self.details.analysis.analyse(result)
            self.details.show_analysis()

    def _mark_chosen_run(self) -> None:
        chosen = self.details.analysis.run.result
        self.plot.mark_point(None if chosen is None else self._survey.place_of(chosen))

    def _show_import(self) -> None:
        self.details.show()
        self.details.show_analysis()
