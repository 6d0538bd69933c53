"""Browse, search, edit, count and compare the current corpus."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QSpinBox, QStackedWidget, QTabBar

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.compare_bar import CompareBar
from chunkstudio.gui.corpus.editor import DIGIT_HELP, Editor
from chunkstudio.gui.corpus.key_strip import KeyStrip
from chunkstudio.gui.corpus.search_bar import SearchBar
from chunkstudio.gui.corpus.split_dialog import SplitDialog
from chunkstudio.gui.corpus.statistics_page import StatisticsPage
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.widgets.controls import action_button
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row
from chunkstudio.gui.workspace import Workspace
from chunkstudio.project.editing.labelling import repair

_SENTENCES, _COMPARE, _STATISTICS = range(3)


class CorpusWorkspace(Workspace):
    """One view and one editor serve two tabs, whose bars take turns to fill the view."""

    key_help = DIGIT_HELP

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.view = view = SentenceView(studio)
        self.editor = Editor(view)
        self.search = SearchBar(self.editor)
        self.comparison = CompareBar(self.editor)
        self.statistics = StatisticsPage(studio)
        self.keys = KeyStrip(self.editor)
        self._tabs = QTabBar(expanding=False)
        for title in ("Sentences", "Compare", "Statistics"):
            self._tabs.addTab(title)
        self._pages = QStackedWidget()
        self._pages.addWidget(
            holder(column(self.search, self.comparison, view, self.keys, gap=0, grow=view))
        )
        self._pages.addWidget(self.statistics)
        self.comparison.hide()
        self._context_menu = QMenu(self)
        tools = self._add_menus()
        top = row(self._tabs, STRETCH, *(action_button(each, with_text=True) for each in tools))
        top.setContentsMargins(0, 0, GAP, 0)
        self.setLayout(column(top, self._pages, gap=0))

        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._show_context_menu)
        self._tabs.currentChanged.connect(self._show_tab)
        self.statistics.search_requested.connect(self._look_for)
        studio.current_changed.connect(partial(self.editor.set_layer, None))
        studio.current_changed.connect(self._refresh)
        studio.corpora_changed.connect(self._refresh)
        studio.project_replaced.connect(partial(self._refresh, keep_place=False))
        studio.corpus_edited.connect(self._follow_edit)
        studio.sentence_requested.connect(self._go_to)

    def command_line(self) -> Sequence[str | Corpus]:
        return [self._current()]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self.view.setFocus()

    def _add_menus(self) -> list[QAction]:
        """Fill the menus, and give the actions that deserve a button."""
        view, compared = self.view, self.comparison
        self.add_commands(
            [
                Command("Search", partial(self._focus, self.search.field), "Ctrl+F", "magnify"),
                Command("Go to sentence", partial(self._focus, self.search.sentence), "Ctrl+G"),
                Command("Next match or difference", partial(self._step, 1), "N; F3"),
                Command("Previous one", partial(self._step, -1), "Shift+N; Shift+F3"),
                Command("Label all matches…", self._label_matches),
            ]
        )
        takes = [
            Command("Take A's labels", partial(compared.take, first=True), "A"),
            Command("Take B's labels", partial(compared.take, first=False), "B"),
        ]
        for action in self.add_commands(takes):
            # A held key would settle differences that nobody has read.
            action.setAutoRepeat(False)
        self._context_menu.addActions(self.add_commands(self.editor.commands()))
        *tools, figure = self.add_commands(
            [
                Command("Repair", self._repair, icon="auto-fix", tip="Turn each stray I- into B-"),
                Command("Pre-label…", self._prelabel, icon="robot-outline", tip="Label by a model"),
                Command("Split or sample…", self._split, icon="call-split"),
                Command("Export…", self._export, icon="export"),
                Command("Export sentence as figure…", view.export_figure),
            ]
        )
        self._context_menu.addSeparator()
        self._context_menu.addAction(figure)
        return tools

    @property
    def _bar(self) -> SearchBar | CompareBar:
        return self.comparison if self._tabs.currentIndex() == _COMPARE else self.search

    def _current(self) -> Corpus:
        if (corpus := self.studio.current) is None:
            raise ChunkStudioError("Open a corpus first.")
        return corpus

    def _show_tab(self, tab: int) -> None:
        self.search.setVisible(tab != _COMPARE)
        self.comparison.setVisible(tab == _COMPARE)
        self._pages.setCurrentIndex(int(tab == _STATISTICS))
        self._refresh()
        if tab != _STATISTICS:
            self.view.setFocus()

    def _refresh(self, *, keep_place: bool = True) -> None:
        if self.view.isVisible():
            shown = self.view.corpus
            same_corpus = shown is not None and shown.name == self.studio.current_name
            self._bar.refresh(keep_place=keep_place and same_corpus)
            self.keys.refresh()

    def _follow_edit(self, name: str, sentence: int) -> None:
        """Show the new revision and, after an undo or a redo, the place where it differs."""
        if not self.view.isVisible():
            return
        before, selection = self.view.corpus, self.view.selection
        compared = self._bar is self.comparison and name == self.comparison.other.name
        if not (compared or self.editor.is_editing):
            self.studio.set_current(name)
        known = self.comparison.differences
        self._refresh()
        after = self.view.corpus
        if self.editor.is_editing or after is None:
            return
        if self._bar is self.comparison and self.comparison.select_reopened(known):
            return
        if before is not None and before.name == after.name and selection is not None:
            at = selection.sentence
            if at == sentence or (at < len(after) == len(before) and before[at] != after[at]):
                return
        if self._bar is self.search:
            self.search.go_to(sentence)
        else:
            self.view.select(sentence)

    def _go_to(self, sentence: int) -> None:
        self._tabs.setCurrentIndex(_SENTENCES)
        self.search.go_to(sentence)

    def _look_for(self, text: str) -> None:
        self._tabs.setCurrentIndex(_SENTENCES)
        self.search.look_for(text)

    def _focus(self, field: QLineEdit | QSpinBox) -> None:
        self._tabs.setCurrentIndex(_SENTENCES)
        field.setFocus()
        field.selectAll()

    def _label_matches(self) -> None:
        # A hidden search bar holds the matches of whichever corpus it showed last.
        self._tabs.setCurrentIndex(_SENTENCES)
        self.search.label_matches()

    def _step(self, direction: int) -> None:
        self._bar.step(direction)
        self.view.setFocus()

    def _show_context_menu(self, point: QPoint) -> None:
        self._context_menu.popup(self.view.viewport().mapToGlobal(point))

    def _repair(self) -> None:
        corpus = self._current()
        edit = repair(corpus, "chunk")
        self.editor.apply(corpus.name, edit)
        done = f"Stray I- labels turned into B-: {len(edit.tokens):,}. The chunks are the same."
        self.studio.inform("No label is ill-formed." if edit.is_empty else done)

    def _prelabel(self) -> None:
        # The dialog brings in the models, which browsing has no need of.
        from chunkstudio.gui.corpus.prelabel_dialog import PrelabelDialog

        corpus = self._current()
        PrelabelDialog(self.editor, corpus, partial(self._offer_comparison, corpus.name)).open()

    def _offer_comparison(self, name: str, other: str) -> None:
        def compare() -> None:
            self.studio.set_current(name)
            self.studio.show_workspace("Corpus")
            self._tabs.setCurrentIndex(_COMPARE)
            self.comparison.compare_with(other)

        self.studio.inform(f"Added {other}.", "Compare", compare)

    def _split(self) -> None:
        SplitDialog(self.studio, self._current()).open()

    def _export(self) -> None:
        export_corpus(self.studio, self._current())
