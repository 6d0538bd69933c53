"""The workspaces and the project's corpora, down the left of the window."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QFrame,
    QInputDialog,
    QListWidget,
    QListWidgetItem,
)

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.shell.files import FileCommands
from chunkstudio.gui.shell.workspaces import WORKSPACES
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.theme import icon
from chunkstudio.gui.widgets.controls import action_button, label, tooltip
from chunkstudio.gui.widgets.layout import STRETCH, column, row
from chunkstudio.gui.wording import checked_of, size_of

_WIDTH = 164
_ENTRY_HEIGHT = 32
_CORPUS_HEIGHT = 27


class Sidebar(QFrame):
    def __init__(self, studio: Studio, files: FileCommands) -> None:
        super().__init__()
        self._studio = studio
        self.setObjectName("sidebar")
        self.setFixedWidth(_WIDTH)
        self.workspaces = _list("Workspaces")
        self.workspaces.setIconSize(QSize(20, 20))
        self.workspaces.setFixedHeight(len(WORKSPACES) * _ENTRY_HEIGHT + 4)
        for number, (title, entry) in enumerate(WORKSPACES.items()):
            item = QListWidgetItem(icon(entry.icon), title, self.workspaces)
            item.setSizeHint(QSize(0, _ENTRY_HEIGHT))
            item.setToolTip(f"{entry.purpose} (Ctrl+{number + 1})")
        self.workspaces.currentTextChanged.connect(studio.show_workspace)

        self.corpora = _list("Corpora")
        self.corpora.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for command in (
            Command("Rename…", self._rename),
            Command("Export…", files.export_current),
            Command("Remove from project", self._remove),
        ):
            make_action(command, self.corpora)
        self.corpora.currentTextChanged.connect(self._choose)
        self.corpora.doubleClicked.connect(lambda: studio.show_workspace("Corpus"))
        for signal in (studio.corpora_changed, studio.current_changed):
            signal.connect(self._refill)
        studio.corpus_edited.connect(self._describe)
        studio.layer_changed.connect(self._describe)
        self._refill()

        add = make_action(Command("Open a corpus", files.open_files, icon="plus"), self)
        caption = label("Corpora", "hint")
        caption.setIndent(8)
        titles = row(caption, STRETCH, action_button(add))
        self.setLayout(column(self.workspaces, titles, self.corpora, margin=8, gap=4))

    def mark_workspace(self, title: str) -> None:
        self.workspaces.blockSignals(True)
        self.workspaces.setCurrentRow(list(WORKSPACES).index(title))
        self.workspaces.blockSignals(False)

    def _choose(self, name: str) -> None:
        self._studio.set_current(name or None)

    def _refill(self) -> None:
        corpora, shown = self._studio.project.corpora, self.corpora
        shown.blockSignals(True)
        if list(corpora) != [shown.item(number).text() for number in range(shown.count())]:
            shown.clear()
            shown.addItems(list(corpora))
        for number, name in enumerate(corpora):
            shown.item(number).setSizeHint(QSize(0, _CORPUS_HEIGHT))
            self._describe(name)
            if name == self._studio.current_name:
                shown.setCurrentRow(number)
        shown.blockSignals(False)

    def _describe(self, name: str) -> None:
        corpora = self._studio.project.corpora
        summary = _summary(corpora[name], self._studio.layer_of(name))
        self.corpora.item(list(corpora).index(name)).setToolTip(tooltip(summary))

    def _rename(self) -> None:
        if (old := self._studio.current_name) is not None:
            new, accepted = QInputDialog.getText(self, "Rename corpus", "Name:", text=old)
            if accepted:
                self._studio.project.rename_corpus(old, new)

    def _remove(self) -> None:
        if (name := self._studio.current_name) is not None:
            self._studio.project.remove_corpus(name)
            self._studio.inform(f"Removed {name}. Undo brings it back.")


def _list(name: str) -> QListWidget:
    made = QListWidget()
    made.setAccessibleName(name)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    return made


def _summary(corpus: Corpus, in_hand: str | None) -> str:
    lines = [corpus.name, size_of(corpus), f"Layers: {', '.join(corpus.layers) or 'none'}"]
    if in_hand is not None:
        lines.append(f"In hand: {in_hand}, {checked_of(corpus.layer(in_hand))}")
    return "\n".join(lines)
