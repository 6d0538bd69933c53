"""The table of workspaces, and the stack that builds each when it is first shown."""

import importlib
from dataclasses import dataclass

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget

from chunkstudio.gui.preferences import preferences
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.workspace import STACK_NAME, Workspace


@dataclass(frozen=True)
class Entry:
    icon: str
    purpose: str


# "Noise" is the class NoiseWorkspace in gui/noise/workspace.py. Importing all would slow start-up.
WORKSPACES = {
    "Start": Entry("home-outline", "Choose what to do, or open a file or a project"),
    "Corpus": Entry("text-box-edit-outline", "Browse, search and edit"),
    "Noise": Entry("waveform", "See what noise does to a corpus"),
    "Experiments": Entry("chart-line", "Train models and plot F-score against noise"),
    "Annotate": Entry(
        "clipboard-check-outline", "Check a few sentences, and fix or label the rest"
    ),
    "Adapt": Entry("comment-question-outline", "Adapt a POS tagger to a new domain"),
    "Merge": Entry("call-merge", "Compare several annotators, and make one layer of theirs"),
}


class WorkspaceStack(QStackedWidget):
    shown = Signal(str)

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.setObjectName(STACK_NAME)
        self._studio = studio
        self._built: dict[str, Workspace] = {}
        studio.workspace = next(iter(WORKSPACES))

    @property
    def title(self) -> str:
        return self._studio.workspace

    def workspace(self, title: str) -> Workspace:
        if title not in self._built:
            module = importlib.import_module(f"chunkstudio.gui.{title.lower()}.workspace")
            built: Workspace = getattr(module, f"{title}Workspace")(self._studio)
            built.menu.setTitle(title)
            for key, splitter in _named_splitters(built).items():
                if isinstance(state := preferences().value(key), QByteArray):
                    splitter.restoreState(state)
            self.addWidget(built)
            self._built[title] = built
        return self._built[title]

    def show_workspace(self, title: str) -> None:
        self.setCurrentWidget(self.workspace(title))
        self._studio.workspace = title
        # The start page is on the way out of a project, and no place to come back to.
        if title != "Start":
            self._studio.bookmarks.workspace = title
        self.shown.emit(title)

    def work_on(self, names: list[str], begin: bool) -> None:
        workspace = self.workspace(self.title)
        workspace.set_up_for(names)
        if begin:
            workspace.begin()

    def remember_layout(self) -> None:
        stored = preferences()
        for built in self._built.values():
            for key, splitter in _named_splitters(built).items():
                stored.setValue(key, splitter.saveState())


def _named_splitters(workspace: Workspace) -> dict[str, QSplitter]:
    return {
        f"splitters/{workspace.menu.title()}/{splitter.objectName()}": splitter
        for splitter in workspace.findChildren(QSplitter)
        if splitter.objectName()
    }
