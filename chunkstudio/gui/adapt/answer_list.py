"""The answers so far, from which one can be changed or withdrawn."""

from pathlib import Path

from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from chunkstudio.adaptation.answers import Subject, Use, Uses, described, tag_name
from chunkstudio.base.plurals import counted
from chunkstudio.gui.adapt.questions import QuestionsPage
from chunkstudio.gui.adapt.runner import Runner
from chunkstudio.gui.widgets.controls import heading, tooltip
from chunkstudio.gui.widgets.layout import column
from chunkstudio.gui.widgets.table import Cell, DataTable

_SEARCH_TIP = (
    "Any word of the target, or a pattern (Ctrl+F). In a pattern, * is any letters, ? is one, and "
    "[0-9] is one of those: *- fits every word that ends in a hyphen."
)
_UNDO = "Undo takes it back."


class AnswerList(QWidget):
    def __init__(self, runner: Runner, page: QuestionsPage) -> None:
        super().__init__()
        self._runner = runner
        self._page = page
        self._subjects: list[Subject] = []
        self.count = heading("")
        self.table = DataTable("Answers")
        self.search = QLineEdit()
        self.search.setAccessibleName("Ask about a word")
        self.search.setPlaceholderText("Ask about a word, or a pattern: *-")
        self.search.setToolTip(tooltip(_SEARCH_TIP))
        self.table.horizontalHeader().hide()
        self.setLayout(column(self.count, self.table, self.search, gap=4, grow=self.table))
        self.search.returnPressed.connect(self._ask)
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(lambda index: page.revisit(self._subjects[index.row()]))
        runner.replied.connect(self._show)
        runner.changed.connect(self._show)
        self._show()

    def withdraw(self) -> None:
        """Forget the answer for the word, pattern or use on screen."""
        adaptation = self._runner.adaptation
        subject = adaptation.required_loop().replied(self._page.uses.token)
        adaptation.withdraw(subject)
        self._announce(f"Withdrew the answer for {described(subject)}. {_UNDO}")

    def withdraw_all(self) -> None:
        if self._runner.adaptation.store.replies:
            self._runner.adaptation.withdraw_all()
            self._announce(f"No answers are left. {_UNDO}")

    def import_from(self, path: Path) -> None:
        count, warning = self._runner.adaptation.import_answers(path)
        news = f"Imported {counted(count, 'answer')} from {path.name}."
        self._announce(news)
        if warning:
            self._runner.studio.complain(f"{news} {warning}")

    def _announce(self, news: str) -> None:
        self._runner.follow_replies()
        self._runner.studio.inform(news)

    def _ask(self) -> None:
        if self.search.text().strip():
            self._page.ask_about(self.search.text())
            self.search.clear()

    def _show(self) -> None:
        replies, loop = self._runner.adaptation.store.replies, self._runner.loop

        def cells(subject: Subject) -> tuple[Cell, Cell]:
            tip = (
                f"{subject.before} {subject.word} {subject.after}"
                if isinstance(subject, Use)
                else ""
            )
            about = Cell(described(subject), tip=tip)
            if not replies[subject]:
                return about, Cell("passed" if isinstance(subject, Uses) else "skipped", muted=True)
            tags = " ".join(map(tag_name, replies[subject]))
            if why := "" if loop is None else loop.replies.why_unused(subject):
                return about, Cell("not used", muted=True, tip=f"{tags}. {why}")
            return about, Cell(tags, tip=tags)

        self._subjects = list(replies)[::-1]
        self.count.setText(counted(sum(map(bool, replies.values())), "answer"))
        self.table.show_rows(("About", "Tags"), list(map(cells, self._subjects)))
        # A use's words may be long, and must not push the tags out of sight.
        header = self.table.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, self.fontMetrics().horizontalAdvance("NNP VBP NN"))
