"""One suggestion at a time: its sentence, its reason, the keys that decide it, and the queue."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QWidget

from chunkstudio.annotation.suspects.queue import Decision, Grouping
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.figures.description.tiers import Tier
from chunkstudio.gui.actions import Command
from chunkstudio.gui.annotate.rows import GroupRows, QueueRows
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import ElidedLabel, button, choice, heading, label
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, holder, row, split
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.reviewing import OpenReview

_STRETCHED = QHeaderView.ResizeMode.Stretch
_GROUP = "Decide the whole group, outside checked sentences"
_GROUPINGS = {"One by one": None, "By phrase": Grouping.PHRASE, "By change": Grouping.CHANGE}


class SuggestionPage(QWidget):
    # The place or a decision changed.
    moved = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self.review: OpenReview | None = None
        self.view = SentenceView(studio)
        self.editor = Editor(self.view)
        self.title, self.reason = heading(""), label(wrap=True)
        self.table = DataTable("Queue", one_row=True)
        # The keys must stay with the sentence, whatever is clicked.
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        buttons = [
            button(f"{each.text} ({each.keys[0]})", each.run, tip=each.tip)
            for each in self.commands()[:4]
        ]
        buttons[0].setProperty("role", "primary")
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        card = column(row(self.title, STRETCH, *buttons), self.reason, margin=MARGIN)
        sentence = holder(column(card, self.view, gap=0, grow=self.view))
        self.grouping = choice(_GROUPINGS)
        self.grouping.setAccessibleName("List")
        self.grouping.setMinimumContentsLength(11)
        self.alike = ElidedLabel()
        self._for_group = [
            button(f"{each.text} ({each.keys})", each.run, tip=each.tip)
            for each in self.commands()[4:]
        ]
        for each in self._for_group:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar = row(label("List"), self.grouping, self.alike, *self._for_group, grow=self.alike)
        bar.setContentsMargins(MARGIN, 4, MARGIN, 4)
        self._rows: QueueRows | GroupRows | None = None
        queue = holder(column(bar, self.table, gap=0))
        halves = split("queue", sentence, queue, sizes=[340, 260], grow=0, vertical=True)
        self.setLayout(column(halves))
        self.table.chosen.connect(self._choose)
        self.grouping.currentIndexChanged.connect(self._regroup)

    def commands(self) -> list[Command]:
        accept = partial(self._decide, OpenReview.accept)
        reject = partial(self._decide, OpenReview.reject)
        skip = partial(self._decide, OpenReview.skip)
        return [
            Command("Accept", accept, "A", tip="Take the suggested labels"),
            Command("Reject", reject, "R", tip="Keep the labels, and never ask about them again"),
            Command("Skip", skip, "S; Space", tip="Go to the next open suggestion"),
            Command(
                "Back", self._go_back, "B", tip="Go to the one before, to look or decide again"
            ),
            Command("Accept all", partial(self._decide_group, accept=True), "Shift+A", tip=_GROUP),
            Command("Reject all", partial(self._decide_group, accept=False), "Shift+R", tip=_GROUP),
        ]

    def show_review(self, review: OpenReview | None) -> None:
        """After an undo, go to what it reopened. After an edit in place, leave the selection."""
        if review is not self.review:
            self.review = review
            self._list()
            if review is None:
                self.view.show_corpus(None)
            else:
                self._show_place(review)
        elif review is not None:
            if review.reopened is None or self.editor.is_editing:
                self._draw(review)
            else:
                review.go_to(review.reopened)
                self._show_place(review)

    def show_in_corpus(self) -> None:
        review = self._required()
        self._studio.show_sentence(review.queue.corpus.name, review.sentence)

    @property
    def _grouping(self) -> Grouping:
        return _GROUPINGS[self.grouping.currentText()] or Grouping.PHRASE

    def _list(self) -> None:
        self._rows = None
        if self.review is not None:
            queue, grouping = self.review.queue, _GROUPINGS[self.grouping.currentText()]
            self.review.grouping = grouping
            self._rows = QueueRows(queue) if grouping is None else GroupRows(queue, grouping)
        self.table.show_rows(self._rows.HEADER if self._rows else (), self._rows or ())
        for words in (0, 1) if self._rows else ():
            self.table.horizontalHeader().setSectionResizeMode(words, _STRETCHED)

    def _regroup(self) -> None:
        self._list()
        if self.review is not None:
            self._choose(0)
            self._show_place(self.review)

    def _decide_group(self, *, accept: bool) -> None:
        review = self._required()
        decided = counted(review.decide_group(self._grouping, accept=accept), "suggestion")
        self._show_place(review)
        verb = "Accepted" if accept else "Rejected"
        self._studio.inform(f"{verb} {decided}. One undo takes it all back.")

    def _required(self) -> OpenReview:
        if self.review is None:
            raise ChunkStudioError("There is no suggestion on screen. Click Find errors.")
        return self.review

    def _decide(self, decide: Callable[[OpenReview], None]) -> None:
        review = self._required()
        decide(review)
        self._show_place(review)
        if review.is_finished:
            self._studio.inform("Every suggestion is decided. Find errors again for a new queue.")

    def _go_back(self) -> None:
        review = self._required()
        review.back()
        self._show_place(review)

    def _choose(self, row: int) -> None:
        if self.review and self._rows and row != self._rows.row_of(self.review.place):
            self.review.go_to(self._rows.place_of(row))
            # The list must not move under the pointer that has just chosen from it.
            self._show_place(self.review, look_ahead=0)

    def _show_place(self, review: OpenReview, look_ahead: int = 2) -> None:
        # A switch to the POS tags lasts for one suggestion.
        self.editor.set_layer(None)
        self._draw(review)
        suggestion, first = review.suggestion, review.queue.corpus.bounds(review.sentence)[0]
        self.view.select(review.sentence, suggestion.start - first, suggestion.stop - first)
        self.view.setFocus()
        assert self._rows is not None
        self.table.selectRow(row := self._rows.row_of(review.place))
        last_in_sight = min(row + look_ahead, len(self._rows) - 1)
        self.table.scrollTo(self.table.model().index(last_in_sight, 0))

    def _draw(self, review: OpenReview) -> None:
        suggestion, decision, layer = review.suggestion, review.decision, review.queue.layer
        tiers = [Tier(review.queue.corpus, "now", layer=layer)]
        if (other := review.alternative()) is not None:
            title = "before" if decision is Decision.ACCEPTED else "suggested"
            tiers.append(Tier(other, title, layer=layer))
        self.view.show_tiers(tiers, [review.sentence], keep_place=True)
        decided = "" if decision is Decision.OPEN else f", {decision.name.lower()}"
        self.title.setText(
            f"{review.place + 1:,} of {len(review.queue):,}: {suggestion.error_type}{decided}"
        )
        self.reason.setText(suggestion.reason)
        group = len(review.group(self._grouping))
        what = suggestion.change
        what = what if self._grouping is Grouping.CHANGE else f"“{suggestion.phrase}”: {what}"
        self.alike.say(f"{group:,} open like this. {what}")
        for each in self._for_group:
            each.setEnabled(group > 0)
        self.table.viewport().update()
        self.moved.emit()
