"""What differs from the file as it came, and who changed it."""

from chunkstudio.figures.description.tiers import Tier
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import label, titled_choice
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, column, row, split
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.annotating.report import TOOL, USER, ChangeReport

_FILES = "A page (*.html);;A table (*.csv);;A workbook (*.xlsx)"
_HEADER = ("Sentence", "Before", "After", "Change", "By")
_AUTHORS = {USER: "By you", TOOL: "By the tool"}


class ChangesDialog(TaskDialog):
    def __init__(self, studio: Studio, report: ChangeReport) -> None:
        super().__init__(studio, f"Changes to {report.corpus.name}", "Save…", self._save)
        self._report, self._rows = report, report.rows
        self.author = titled_choice(_AUTHORS, "By anyone")
        self.author.setAccessibleName("Changed by")
        self.author.setMinimumContentsLength(12)
        self.table = DataTable("Changes", one_row=True)
        self.view = SentenceView(studio, "No label differs from the file as it came.")
        top = row(summary := label(report.summary, wrap=True), self.author, grow=summary)
        halves = split("report", self.table, self.view, sizes=[370, 160], grow=0, vertical=True)
        self.setLayout(column(top, halves, self.button_row("Close"), margin=MARGIN, grow=halves))
        self.resize(1000, 620)
        self.author.currentIndexChanged.connect(self._list)
        self.table.chosen.connect(self._show_sentence)
        self._list()
        self.table.setFocus()

    def _list(self) -> None:
        author = self.author.currentData()
        self._rows = [each for each in self._report.rows if author in (None, each.by)]
        cells = [(x.sentence, x.before, x.after, x.change, x.by) for x in self._rows]
        self.view.show_corpus(None)
        self.table.show_rows(_HEADER, cells)
        self.table.squeeze_columns(1, 2)
        self.table.selectRow(0)

    def _show_sentence(self, place: int) -> None:
        report, change = self._report, self._rows[place]
        versions = {"as it came": report.as_it_came, "now": report.corpus}
        tiers = [Tier(corpus, title, layer=report.layer) for title, corpus in versions.items()]
        self.view.show_tiers(tiers, [change.sentence - 1])
        self.view.select(change.sentence - 1, change.token - 1)

    def _save(self) -> None:
        if path := ask_save_path(self, "Save the change report", "changes.html", _FILES):
            self.accept()
            self.studio.write_file(path, lambda: self._report.write(path))
