"""One suggestion at a time: its sentence, its reason, the keys that decide it, and the queue."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QWidget

from chunkstudio.annotation.suspects.queue import Decision
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.review.queues import Walk
from chunkstudio.gui.review.rows import HEADER, QueueRows
from chunkstudio.gui.sentences.tiers import Tier
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, heading, label
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, holder, row, split
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.project.decisions import Decisions

_STRETCHED = QHeaderView.ResizeMode.Stretch


class Walker(QWidget):
    # The place or a decision changed.
    moved = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.walk: Walk | None = None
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
            for each in self.commands()
        ]
        buttons[0].setProperty("role", "primary")
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        card = column(row(self.title, STRETCH, *buttons), self.reason, margin=MARGIN)
        sentence = holder(column(card, self.view, gap=0, grow=self.view))
        halves = split("queue", sentence, self.table, sizes=[420, 190], grow=0, vertical=True)
        self.setLayout(column(halves))
        self.table.chosen.connect(self._choose)

    def commands(self) -> list[Command]:
        accept = partial(self._decide, Decisions.accept)
        reject = partial(self._decide, Decisions.reject)
        return [
            Command("Accept", accept, "A", tip="Take the suggested labels"),
            Command("Reject", reject, "R", tip="Keep the labels, and never ask about them again"),
            Command("Skip", self._advance, "S; Space", tip="Go to the next open suggestion"),
            Command(
                "Back", self._go_back, "B", tip="Go to the one before, to look or decide again"
            ),
        ]

    def show_walk(self, walk: Walk | None) -> None:
        if walk is not self.walk:
            self.walk = walk
            self.table.show_rows(HEADER, QueueRows(walk.queue) if walk else ())
            for words in (0, 1):
                self.table.horizontalHeader().setSectionResizeMode(words, _STRETCHED)
        if walk is None:
            self.view.show_corpus(None)
        else:
            self.editor.set_layer(walk.queue.layer)
            self._go_to(walk.place)

    def follow_edit(self, walk: Walk, reopened: int) -> None:
        """After an undo, go to what it reopened. After an edit in place, stay."""
        if walk is self.walk and self.isVisible():
            if reopened >= 0 and not self.editor.is_editing:
                self._go_to(reopened)
            else:
                self._draw(walk)

    def show_in_corpus(self) -> None:
        walk = self._required()
        corpus = walk.queue.corpus
        walk.studio.show_sentence(corpus.name, corpus.sentence_of(walk.queue[walk.place].start))

    def _required(self) -> Walk:
        if self.walk is None:
            raise ChunkStudioError("There is no suggestion on screen. Click Find errors.")
        return self.walk

    def _decide(self, decision: Callable[[Decisions, int], None]) -> None:
        walk = self._required()
        decision(walk.decisions, walk.place)
        self._advance()

    def _advance(self) -> None:
        walk = self._required()
        place = walk.queue.next_open(walk.place)
        self._go_to(walk.place if place is None else place)
        if place is None:
            walk.studio.inform("Every suggestion is decided. Find errors again for a new queue.")

    def _go_back(self) -> None:
        self._go_to(max(self._required().place - 1, 0))

    def _choose(self, place: int) -> None:
        if self.walk is not None and place != self.walk.place:
            # The list must not move under the pointer that has just chosen from it.
            self._go_to(place, look_ahead=0)

    def _go_to(self, place: int, look_ahead: int = 2) -> None:
        walk = self._required()
        walk.place = place
        self._draw(walk)
        corpus, suggestion = walk.queue.corpus, walk.queue[place]
        sentence = corpus.sentence_of(suggestion.start)
        first = corpus.bounds(sentence)[0]
        self.view.select(sentence, suggestion.start - first, suggestion.stop - first)
        self.view.setFocus()
        self.table.selectRow(place)
        last_in_sight = min(place + look_ahead, len(walk.queue) - 1)
        self.table.scrollTo(self.table.model().index(last_in_sight, 0))

    def _draw(self, walk: Walk) -> None:
        corpus, suggestion = walk.queue.corpus, walk.queue[walk.place]
        status, layer = walk.queue.decision(walk.place), suggestion.layer
        tiers = [Tier(corpus, "now")]
        if status != Decision.EDITED:
            accepted = status == Decision.ACCEPTED
            labels = corpus.column(layer).with_strings(
                np.arange(suggestion.start, suggestion.stop),
                suggestion.given if accepted else suggestion.suggested,
            )
            other = corpus.without_layer("chunk").with_column(layer, labels)
            tiers.append(Tier(other, "before" if accepted else "suggested"))
        self.view.show_tiers(tiers, [corpus.sentence_of(suggestion.start)], keep_place=True)
        decision = "" if status == Decision.OPEN else f", {status.name.lower()}"
        self.title.setText(
            f"{walk.place + 1:,} of {len(walk.queue):,}: {suggestion.error_type}{decision}"
        )
        self.reason.setText(suggestion.reason)
        self.table.viewport().update()
        self.moved.emit()
