"""The answers so far, from which one can be changed or withdrawn."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.gui.adapt.questions import QuestionsPage
from chunkstudio.gui.adapt.runner import Runner
from chunkstudio.gui.widgets.controls import heading
from chunkstudio.gui.widgets.layout import column
from chunkstudio.gui.widgets.table import Cell, DataTable
from chunkstudio.gui.wording import counted
from chunkstudio.tasks.adapting.adaptation import Undo

_UNUSED = "Not used: the source lacks one of these tags."


class AnswerList(QWidget):
    def __init__(self, runner: Runner, page: QuestionsPage) -> None:
        super().__init__()
        self._runner = runner
        self._page = page
        self.count = heading("")
        self.table = DataTable("Answers")
        self.search = QLineEdit()
        self.search.setAccessibleName("Ask about a word")
        self.search.setPlaceholderText("Ask about a word (Ctrl+F)")
        self.table.horizontalHeader().hide()
        self.setLayout(column(self.count, self.table, self.search, gap=4, grow=self.table))
        self.search.returnPressed.connect(self._ask)
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(lambda index: page.ask_about(self.table.text_at(index.row(), 0)))
        runner.moved.connect(self._show)
        runner.changed.connect(self._show)
        self._show()

    def withdraw(self) -> None:
        """Forget the answer for the word on screen."""
        adaptation, word = self._runner.adaptation, self._page.word
        if word is not None and word in adaptation.store.replies:
            self._announce(f"Withdrew the answer for {word}.", adaptation.withdraw(word))

    def withdraw_all(self) -> None:
        self._announce("No answers are left.", self._runner.adaptation.withdraw_all())

    def import_from(self, path: Path) -> None:
        count, undo = self._runner.adaptation.import_answers(path)
        self._announce(f"Imported {counted(count, 'answer')} from {path.name}.", undo)

    def _announce(self, news: str, undo: Undo) -> None:
        def take_back() -> None:
            undo()
            self._runner.follow_replies()

        self._runner.follow_replies()
        self._runner.studio.inform(news, "Undo", take_back)

    def _ask(self) -> None:
        if self.search.text().strip():
            self._page.ask_about(self.search.text())
            self.search.clear()

    def _show(self) -> None:
        store, loop = self._runner.adaptation.store, self._runner.loop
        replies = store.replies
        usable = replies if loop is None else loop.answers
        self.count.setText(counted(len(store.answers), "answer"))
        rows = [
            (
                word,
                Cell(" ".join(tags), muted=word not in usable, tip=_UNUSED * (word not in usable)),
            )
            if tags
            else (word, Cell("skipped", muted=True))
            for word, tags in reversed(list(replies.items()))
        ]
        self.table.show_rows(("Word", "Tags"), rows)
