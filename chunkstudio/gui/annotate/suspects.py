"""The Suspects tab: a ranked queue of likely label errors, decided by one key each."""

from contextlib import suppress
from functools import partial
from weakref import WeakSet

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget

from chunkstudio.annotation.suspects.queue import Decision
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.gui.actions import Command
from chunkstudio.gui.annotate.runner import Runner
from chunkstudio.gui.annotate.suggestion_page import SuggestionPage
from chunkstudio.gui.corpus.key_strip import KeyStrip
from chunkstudio.gui.widgets.controls import button, empty_screen, heading, label
from chunkstudio.gui.widgets.dialog import confirm
from chunkstudio.gui.widgets.encoder_picker import may_use_encoder
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_save_path
from chunkstudio.gui.widgets.layout import column, holder
from chunkstudio.tasks.annotating.session import Session
from chunkstudio.tasks.reviewing import OpenReview, Reviews

_JOB = "review"
# A label that is now as suggested may have come from Apply, or from an edit.
_TALLIES = {x: x.name.lower() for x in Decision} | {Decision.ACCEPTED: "accepted or applied"}
_ADVICE = (
    "Click Find errors.\n\nEach sentence is judged by a model trained on the others, and by what "
    "you have checked. You get the likely errors in order, and decide each, or a whole group, "
    "with one key.\n\nAn encoder knows the language, and finds more. The first time, it takes a "
    "few minutes for 100,000 words."
)


class SuspectsTab(QStackedWidget):
    """The workspace gives `facts`, `buttons` and `keys` their places."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner, self._studio = runner, runner.studio
        self.reviews = Reviews(self._studio.project, self.refresh)
        self.page = SuggestionPage(self._studio)
        self.empty = empty_screen("")
        self.addWidget(self.empty)
        self.addWidget(self.page)
        self.tally, self.confusions = label(), label(wrap=True)
        self._findings = holder(
            column(
                heading("Suggestions"), self.tally, heading("Commonest confusions"), self.confusions
            )
        )
        self.facts = holder(column(self._findings))
        self._find_button = button("Find errors", self.find_errors, role="primary", tip="Ctrl+R")
        self._export_button = button("Export the list…", self._export)
        self.buttons = holder(column(self._find_button, self._export_button))
        self.keys = KeyStrip(self.page.editor)
        self._searched: WeakSet[Session] = WeakSet()
        self._studio.project_replaced.connect(self._follow_project)
        self.page.moved.connect(self._count)

    def commands(self) -> list[Command]:
        return [
            *self.page.commands(),
            Command("Show in the Corpus workspace", self.page.show_in_corpus, "G"),
            Command("Export the list…", self._export),
            Command("Forget all rejections…", self._forget_rejections),
        ]

    def find_errors(self) -> None:
        session, encoder = self._runner.required(), self._runner.encoder
        name, layer = session.corpus.name, session.checks.given.name
        self._searched.add(session)
        if may_use_encoder(self, encoder):
            with suppress(ChunkStudioError):  # A project that cannot be written can be searched.
                session.change(has_suspects=True)
            search, title = self.reviews.search(name, layer, encoder, session), f"Reviewing {name}"
            self._studio.jobs.start(_JOB, title, search, self.reviews.open, on_ended=self.refresh)
            self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            # Edits made elsewhere may move the suggestion, so it is found anew on coming back.
            self.page.show_review(None)
            self.keys.hide()
            return
        review, searching = self._review, self._studio.jobs.is_running(_JOB)
        if (session := self._runner.session) and session.place.has_suspects and not searching:
            # It may ask a question, and Qt crashes if that happens while a window is being shown.
            QTimer.singleShot(0, self, partial(self._carry_on, session))
        # A decision made now would be missing from the queue that is about to replace this one.
        shown = review if review is not None and len(review.queue) and not searching else None
        self.empty.setText("Looking for errors…" if searching else self._advice(review))
        self.setCurrentIndex(int(shown is not None))
        self.keys.setVisible(shown is not None)
        self.page.show_review(shown)
        self._find_button.setText("Find errors again" if review else "Find errors")
        self._find_button.setEnabled(not searching)
        self._export_button.setEnabled(review is not None)
        self._findings.setVisible(review is not None)
        if review is not None:
            found = review.queue.as_found.confusions.commonest()
            lines = [f"{given} for {true}: {count:,}" for given, true, count in found]
            self.confusions.setText("\n".join(lines) or "None")
            self._count()

    @property
    def _review(self) -> OpenReview | None:
        name = self._studio.current_name
        return self.reviews.of(name, self._studio.layer_of(name))

    def _carry_on(self, session: Session) -> None:
        if session is self._runner.session and session not in self._searched:
            self.find_errors()

    def _follow_project(self) -> None:
        self.reviews = Reviews(self._studio.project, self.refresh)
        self.refresh()

    def _export(self) -> None:
        if (review := self._review) is None:
            raise ChunkStudioError("There is no list to export yet. Click Find errors.")
        if path := ask_save_path(self, "Export the list", "review.csv", TABLE_FILES):
            self._studio.write_file(path, partial(review.queue.as_found.write, path))

    def _forget_rejections(self) -> None:
        if confirm(self, "Forget rejections", "Forget the rejections of every corpus and layer?"):
            forgotten = counted(self.reviews.forget_rejections(), "rejection")
            self._studio.inform(f"Forgot {forgotten}. Find errors again to see them.")

    def _advice(self, review: OpenReview | None) -> str:
        if self._studio.current_layer is None:
            return "Open a labelled corpus to look for errors in it."
        return _ADVICE if review is None else "No label is left to doubt."

    def _count(self) -> None:
        if (review := self._review) is not None:
            counts = (f"{review.queue.count(each):,} {_TALLIES[each]}" for each in Decision)
            self.tally.setText("\n".join(counts))
