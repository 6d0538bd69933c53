"""The answers so far, from which one can be changed or withdrawn."""

from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.adaptation.lists import Answers
from chunkstudio.gui.adapt.questions import QuestionsPage
from chunkstudio.gui.adapt.session import Session
from chunkstudio.gui.widgets.controls import heading
from chunkstudio.gui.widgets.layout import column
from chunkstudio.gui.widgets.table import Cell, DataTable
from chunkstudio.gui.wording import counted

_UNUSED = "Not used: the source lacks one of these tags."


class AnswerList(QWidget):
    def __init__(self, session: Session, page: QuestionsPage) -> None:
        super().__init__()
        self._session = session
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
        session.replies_changed.connect(self._show)
        session.changed.connect(self._show)
        self._show()

    def withdraw(self) -> None:
        """Forget the answer for the word on screen."""
        replies = self._session.notebook.replies
        if (word := self._page.word) is not None and word in replies:
            kept = {other: tags for other, tags in replies.items() if other != word}
            self.replace(kept, f"Withdrew the answer for {word}.")

    def replace(self, replies: Answers, news: str) -> None:
        """Change several answers at once, with an offer to undo that."""
        before = self._session.notebook.replies

        def undo() -> None:
            now = self._session.notebook.replies
            newer = {word: tags for word, tags in now.items() if replies.get(word) != tags}
            self._set({**before, **newer})

        self._set(replies)
        self._session.studio.inform(news, "Undo", undo)

    def _set(self, replies: Answers) -> None:
        self._session.set_replies(replies)
        self._page.advance()

    def _ask(self) -> None:
        if self.search.text().strip():
            self._page.ask_about(self.search.text())
            self.search.clear()

    def _show(self) -> None:
        replies = self._session.notebook.replies
        usable = replies if self._session.adapter is None else self._session.answers
        self.count.setText(counted(len(self._session.given), "answer"))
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
