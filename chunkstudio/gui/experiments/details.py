"""The tabs under the plot: a study's tables, its failures, and the analysis of one run."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from chunkstudio.figures.tables.table import Table
from chunkstudio.gui.experiments.analysis_panel import PAGES, AnalysisPanel
from chunkstudio.gui.experiments.runner import StudyRunner
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import hint
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.experiments.study_overview import Survey

TABLE, BEST, SHIFT, FAILED = "Table", "Best settings", "P(label | POS)", "Failed runs"
_TABS = (TABLE, BEST, SHIFT, *PAGES, FAILED)


class Details(QWidget):
    """Only the tab in sight is kept up to date."""

    place_chosen = Signal(object)

    def __init__(self, studio: Studio, runner: StudyRunner) -> None:
        super().__init__()
        self._survey = Survey(runner.experiments)
        self._measure = "f1"
        self.tabs = QTabBar()
        for title in _TABS:
            self.tabs.addTab(title)
        self.tabs.setExpanding(False)
        self.corner = row(gap=4)
        self.scores = DataTable("Results", whole_rows=False)
        self.caption = hint()
        self.analysis = AnalysisPanel(studio, runner)
        self._pages = QStackedWidget()
        self.caption.setContentsMargins(GAP, 4, GAP, 4)
        self._pages.addWidget(holder(column(self.scores, self.caption, gap=0, grow=self.scores)))
        self._pages.addWidget(self.analysis)
        head = row(self.tabs, STRETCH, self.corner)
        head.setContentsMargins(0, 0, GAP, 0)
        self.setLayout(column(head, self._pages, gap=0, grow=self._pages))
        self.tabs.currentChanged.connect(self._show_current)
        self.scores.clicked.connect(lambda index: self._choose_cell(index.row(), index.column()))
        self.scores.activated.connect(lambda index: self._choose_cell(index.row(), index.column()))

    @property
    def tab(self) -> str:
        return _TABS[self.tabs.currentIndex()]

    @property
    def table(self) -> Table | None:
        """The table in sight, or else that of the results."""
        if self.tab in PAGES and self.analysis.table is not None:
            return self.analysis.table
        survey = self._survey
        others = {FAILED: survey.failures, SHIFT: survey.label_shift, BEST: survey.best_settings}
        return others[self.tab]() if self.tab in others else survey.table(self._measure)

    def show_survey(self, survey: Survey, measure: str) -> None:
        self._survey, self._measure = survey, measure
        self._offer_tab(BEST, survey.varies_a_setting)
        self._offer_tab(SHIFT, survey.has_label_shift)
        self._offer_tab(FAILED, survey.has_failures)
        self._show_current()

    def show_tab(self, title: str) -> None:
        self.tabs.setCurrentIndex(_TABS.index(title))

    def show_analysis(self) -> None:
        if self.tab not in PAGES:
            self.show_tab(PAGES[0])

    def _offer_tab(self, title: str, offered: bool) -> None:
        # A call that changes nothing would make Qt forget to lay out the change before it.
        if offered != self.tabs.isTabVisible(_TABS.index(title)):
            if self.tab == title:
                self.show_tab(TABLE)
            self.tabs.setTabVisible(_TABS.index(title), offered)

    def _show_current(self) -> None:
        self._pages.setCurrentIndex(self.tab in PAGES)
        if self.tab in PAGES:
            self.analysis.show_page(PAGES.index(self.tab))
            self.analysis.refresh()
            return
        table = self.table or Table([], [])
        show_table(self.scores, table, muted=self._survey.is_stale)
        self.caption.setText(table.caption)

    def _choose_cell(self, line: int, position: int) -> None:
        width = len(self.scores.header)
        if self.tab == TABLE and (place := self._survey.place_of_cell(line, position, width)):
            self.place_chosen.emit(place)
