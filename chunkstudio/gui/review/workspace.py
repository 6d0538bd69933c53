"""A ranked queue of likely label errors, decided by one key each."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from chunkstudio.annotation.suspects.queue import Decision
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.editor import DIGIT_HELP
from chunkstudio.gui.corpus.key_strip import KeyStrip
from chunkstudio.gui.review.queues import Queues, Walk
from chunkstudio.gui.review.walker import Walker
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import (
    button,
    empty_screen,
    heading,
    hint,
    label,
    layer_choice,
)
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_save_path
from chunkstudio.gui.widgets.layout import PANEL_WIDTH, column, form, holder, side_panel, split
from chunkstudio.gui.workspace import Workspace


class ReviewWorkspace(Workspace):
    key_help = DIGIT_HELP

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.corpus = CorpusPicker(studio)
        self.layer = layer_choice()
        self.queues = Queues(studio, self)
        self.walker = Walker(studio)
        self.tally, self.error_rate, self.confusions = label(), label(wrap=True), label(wrap=True)
        self.empty = empty_screen("")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.walker)

        find, export, *_ = self.add_commands(
            [
                Command("Find errors", self._find, "Ctrl+R"),
                Command("Export the list…", self._export),
                Command("Show in the Corpus workspace", self.walker.show_in_corpus, "G"),
                Command("Forget all rejections", self.queues.forget_rejections),
            ]
        )
        for action in self.add_commands(self.walker.commands())[:2]:
            # A held key would decide suggestions that nobody has read.
            action.setAutoRepeat(False)
        self.add_commands(self.walker.editor.commands())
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
            form(("Corpus", self.corpus), ("Labels", self.layer)),
            self._findings,
            footer=column(self._find_button, self._export_button),
        )
        self._keys = KeyStrip(self.walker.editor)
        halves = split("panel", panel, self._pages, sizes=[PANEL_WIDTH, 1])
        self.setLayout(column(halves, self._keys, gap=0, grow=halves))

        studio.current_changed.connect(self._suggest_layer)
        self.layer.currentIndexChanged.connect(self._refresh)
        self.queues.changed.connect(self._refresh)
        self.queues.edited.connect(self.walker.follow_edit)
        self.walker.moved.connect(self._count)
        self.walker.moved.connect(self._keys.refresh)
        self._suggest_layer()

    def command_line(self) -> Sequence[str | Corpus]:
        return ["review", self.corpus.required(), "--layer", self._layer, "--out", "review.csv"]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @property
    def _layer(self) -> str:
        layer: str = self.layer.currentData()
        return layer

    @property
    def _walk(self) -> Walk | None:
        return self.queues.walk(self.studio.current_name, self._layer)

    def _suggest_layer(self) -> None:
        if (corpus := self.studio.current) is not None and self._walk is None:
            self.layer.setCurrentIndex(
                self.layer.findData(corpus.main_layer.name if corpus.main_layer else "chunk")
            )
        self._refresh()

    def _find(self) -> None:
        self.queues.build(self.corpus.required().name, self._layer)

    def _export(self) -> None:
        if (walk := self._walk) is None:
            raise ChunkStudioError("There is no list to export yet. Click Find errors.")
        if path := ask_save_path(self, "Export the list", "review.csv", TABLE_FILES):
            self.studio.write_file(path, partial(walk.queue.as_found.write, path))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        walk, building = self._walk, self.queues.is_building
        # A decision made now would be missing from the queue that is about to replace this one.
        shown = walk if walk is not None and len(walk.queue) and not building else None
        self.empty.setText(self._advice(walk))
        self._pages.setCurrentIndex(int(shown is not None))
        self._keys.setVisible(shown is not None)
        self.walker.show_walk(shown)
        self._find_button.setText("Find errors again" if walk else "Find errors")
        self._find_button.setEnabled(not building)
        self._export_button.setEnabled(walk is not None)
        self._findings.setVisible(walk is not None)
        if walk is not None:
            found = walk.queue.as_found.confusions
            lines = [f"{given} for {true}: {count:,}" for given, true, count in found.commonest()]
            self.error_rate.setText(f"{found.error_rate:.1f}% of labels, before any decisions")
            self.confusions.setText("\n".join(lines) or "None")
            self._count()

    def _advice(self, walk: Walk | None) -> str:
        if self.queues.is_building:
            return "Looking for errors…"
        if self.studio.current is None:
            return "Open a labelled corpus to look for errors in it."
        if walk is not None:
            return "No label is left to doubt."
        return (
            "Click Find errors.\n\nEach sentence is judged by a model trained on the others. "
            "You get the likely errors in order, and decide each with one key."
        )

    def _count(self) -> None:
        if (walk := self._walk) is not None:
            counts = (f"{walk.queue.count(each):,} {each.name.lower()}" for each in Decision)
            self.tally.setText("\n".join(counts))
