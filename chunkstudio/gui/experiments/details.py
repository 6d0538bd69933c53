"""The tabs under the plot: a study's tables, its failures, and the analysis of one run."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.experiments.results import Row
from chunkstudio.figures.description.arrangement import Arrangement, Place
from chunkstudio.figures.tables.analysis import label_shift_table
from chunkstudio.figures.tables.results import best_settings_table, results_table, table_places
from chunkstudio.figures.tables.table import Table
from chunkstudio.gui.experiments.analysis_panel import PAGES, AnalysisPanel
from chunkstudio.gui.experiments.runner import StudyRunner
from chunkstudio.gui.plots.tables import show_table
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import hint
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row
from chunkstudio.gui.widgets.table import DataTable

TABLE, BEST, SHIFT, FAILED = "Table", "Best settings", "P(label | POS)", "Failed runs"
_TABS = (TABLE, BEST, SHIFT, *PAGES, FAILED)


class Details(QWidget):
    """Only the tab in sight is kept up to date."""

    place_chosen = Signal(object)

    def __init__(self, studio: Studio, runner: StudyRunner) -> None:
        super().__init__()
        self._runner = runner
        self._rows: list[Row] = []
        self._arranged = Arrangement([])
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
        if self.tab == FAILED:
            return self._failures()
        if self.tab == SHIFT and (domains := self._domains()):
            return label_shift_table(*domains)
        if not self._rows:
            return None
        if self.tab == BEST:
            return best_settings_table(self._rows)
        return results_table(self._rows, measure=self._measure, arrangement=self._arranged)

    def show_results(self, rows: list[Row], arranged: Arrangement, measure: str) -> None:
        self._rows, self._arranged, self._measure = rows, arranged, measure
        study = self._runner.study
        self._offer_tab(BEST, bool(study and study.design.variation))
        self._offer_tab(SHIFT, self._domains() is not None)
        self._offer_tab(FAILED, bool(study and study.failures))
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
        study, table = self._runner.study, self.table or Table([], [])
        show_table(self.scores, table, muted=study is not None and self._runner.is_stale(study))
        self.caption.setText(table.caption)

    def _domains(self) -> tuple[Corpus, Corpus] | None:
        """The training and test corpora of a study across domains, if both have POS tags."""
        if (study := self._runner.study) is None or not study.design.crosses_domains:
            return None
        run = study.runs[0]
        train, test = map(self._runner.corpus_with, (run.train_fingerprint, run.test_fingerprint))
        return (train, test) if train and test and train.pos and test.pos else None

    def _failures(self) -> Table:
        study = self._runner.study
        runs, causes = (study.runs, study.failures) if study else ((), {})
        rows = [[run.title, causes[run.key]] for run in runs if run.key in causes]
        return Table(
            ["Run", "Cause"], rows, "The other runs are kept. Running again retries these."
        )

    def _choose_cell(self, line: int, position: int) -> None:
        if self.tab != TABLE:
            return
        places: list[Place] = table_places(self._arranged)[line]
        curve = position - (len(self.scores.header) - len(places))
        if curve >= 0:
            self.place_chosen.emit(places[curve])
