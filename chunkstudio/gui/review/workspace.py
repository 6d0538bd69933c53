"""A ranked queue of likely label errors, decided by one key each."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from chunkstudio.annotation.suspects.queue import Decision
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.editor import DIGIT_HELP
from chunkstudio.gui.corpus.key_strip import KeyStrip
from chunkstudio.gui.review.suggestion_page import SuggestionPage
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, empty_screen, heading, hint, label
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.encoder_picker import EncoderPicker, may_use_encoder
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_save_path
from chunkstudio.gui.widgets.layer_picker import LayerPicker
from chunkstudio.gui.widgets.layout import PANEL_WIDTH, column, form, holder, side_panel, split
from chunkstudio.gui.wording import counted
from chunkstudio.gui.workspace import Workspace
from chunkstudio.tasks.reviewing import OpenReview, Reviews

_JOB = "review"


class ReviewWorkspace(Workspace):
    key_help = DIGIT_HELP

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.corpus = CorpusPicker(studio)
        self.layer = LayerPicker(studio, self.corpus, in_hand=True)
        self.encoder = EncoderPicker()
        self.reviews = Reviews(studio.project, self._refresh)
        self.page = SuggestionPage(studio)
        self.tally, self.error_rate, self.confusions = label(), label(wrap=True), label(wrap=True)
        self.empty = empty_screen("")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.page)

        find, export, *_ = self.add_commands(
            [
                Command("Find errors", self._find, "Ctrl+R"),
                Command("Export the list…", self._export),
                Command("Show in the Corpus workspace", self.page.show_in_corpus, "G"),
                Command("Forget all rejections", self._forget_rejections),
            ]
        )
        for action in self.add_commands(self.page.commands())[:2]:
            # A held key would decide suggestions that nobody has read.
            action.setAutoRepeat(False)
        self.add_commands(self.page.editor.commands())
        self._find_button = button(find.text(), find.trigger, role="primary", tip=find.toolTip())
        self._export_button = button(export.text(), export.trigger)
        self._findings = holder(
            column(
                *(heading("Suggestions"), self.tally),
                *(heading("Estimated error rate"), self.error_rate),
                hint("Errors that are made every time look right, and are not counted."),
                *(heading("Commonest confusions"), self.confusions),
            )
        )
        panel = side_panel(
            form(("Corpus", self.corpus), ("Layer", self.layer), ("Encoder", self.encoder)),
            self._findings,
            footer=column(self._find_button, self._export_button),
        )
        self._keys = KeyStrip(self.page.editor)
        halves = split("panel", panel, self._pages, sizes=[PANEL_WIDTH, 1])
        self.setLayout(column(halves, self._keys, gap=0, grow=halves))

        studio.project_replaced.connect(self._follow_project)
        studio.current_changed.connect(self._refresh)
        self.layer.changed.connect(self._refresh)
        self.page.moved.connect(self._count)

    def command_line(self) -> Sequence[str | Corpus]:
        corpus = self.corpus.required()
        encoder = ["--encoder", self.encoder.name] if self.encoder.name else []
        return ["review", corpus, "--layer", self.layer.required(), *encoder, "--out", "review.csv"]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        # Edits made elsewhere may move the suggestion, so it is found anew on coming back.
        if not event.spontaneous():
            self.page.show_review(None)

    @property
    def _review(self) -> OpenReview | None:
        return self.reviews.of(self.corpus.name, self.layer.name)

    def _follow_project(self) -> None:
        self.reviews = Reviews(self.studio.project, self._refresh)
        self._refresh()

    def _find(self) -> None:
        name = self.corpus.required().name
        search = self.reviews.search(name, self.layer.required(), self.encoder.name)
        if not may_use_encoder(self, self.encoder.name):
            return
        title = f"Reviewing {name}"
        self.studio.jobs.start(_JOB, title, search, self.reviews.open, on_ended=self._refresh)
        self._refresh()

    def _export(self) -> None:
        if (review := self._review) is None:
            raise ChunkStudioError("There is no list to export yet. Click Find errors.")
        if path := ask_save_path(self, "Export the list", "review.csv", TABLE_FILES):
            self.studio.write_file(path, partial(review.queue.as_found.write, path))

    def _forget_rejections(self) -> None:
        forgotten = counted(self.reviews.forget_rejections(), "rejection")
        self.studio.inform(f"Forgot {forgotten}. Find errors again to see them.")

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        review, searching = self._review, self.studio.jobs.is_running(_JOB)
        # A decision made now would be missing from the queue that is about to replace this one.
        shown = review if review is not None and len(review.queue) and not searching else None
        self.empty.setText("Looking for errors…" if searching else self._advice(review))
        self._pages.setCurrentIndex(int(shown is not None))
        self._keys.setVisible(shown is not None)
        self.page.show_review(shown)
        self._find_button.setText("Find errors again" if review else "Find errors")
        self._find_button.setEnabled(not searching)
        self._export_button.setEnabled(review is not None)
        self._findings.setVisible(review is not None)
        if review is not None:
            found = review.queue.as_found.confusions
            lines = [f"{given} for {true}: {count:,}" for given, true, count in found.commonest()]
            self.error_rate.setText(f"{found.error_rate:.1f}% of labels, before any decisions")
            self.confusions.setText("\n".join(lines) or "None")
            self._count()

    def _advice(self, review: OpenReview | None) -> str:
        if self.layer.name is None:
            return "Open a labelled corpus to look for errors in it."
        if review is not None:
            return "No label is left to doubt."
        return (
            "Click Find errors.\n\nEach sentence is judged by a model trained on the others. "
            "You get the likely errors in order, and decide each with one key.\n\n"
            "An encoder knows the language, and finds more. The first time, it takes a few "
            "minutes for 100,000 words."
        )

    def _count(self) -> None:
        if (review := self._review) is not None:
            counts = (f"{review.queue.count(each):,} {each.name.lower()}" for each in Decision)
            self.tally.setText("\n".join(counts))
