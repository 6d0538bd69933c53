"""What every workspace shares: the open project, the jobs, and a way to tell the user."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer
from chunkstudio.gui.jobs import Jobs, Result
from chunkstudio.gui.preferences import Display
from chunkstudio.project.project import Change, Project
from chunkstudio.tasks.bookmarks import Bookmark, Bookmarks

_BOOKMARKS_SAVED_MS = 30_000


@dataclass(frozen=True)
class Notice:
    """A message over the workspace, with at most one button that follows it up."""

    text: str
    is_error: bool = False
    button: str = ""
    follow_up: Callable[[], object] | None = None
    # It answers what the user has just done, and goes when they do something else.
    is_passing: bool = False
    # The name of a corpus. The notice goes if that does.
    about: str = ""


class Studio(QObject):
    """Turns the project's changes into signals.

    A slot need not catch `ChunkStudioError`: the window shows it and carries on.
    """

    project_replaced = Signal()
    file_changed = Signal()
    # A corpus was added, removed or renamed, or the project replaced.
    corpora_changed = Signal()
    # An edit, undo or redo: the corpus's name, and the first sentence changed, or -1.
    corpus_edited = Signal(str, int)
    # A change of a record, such as an answer, joined the history; or was undone or redone.
    record_stepped = Signal()
    record_travelled = Signal()
    # Another corpus was chosen in the sidebar.
    current_changed = Signal()
    # Another layer of the corpus of this name was chosen. An edit may bring one too.
    layer_changed = Signal(str)
    display_changed = Signal()
    # The paths of files that the user wants loaded.
    plugins_requested = Signal(list)
    # Some were loaded, or loaded again after an edit.
    plugins_changed = Signal()
    # The project has kept new edits of a figure or a table.
    figures_edited = Signal()
    noticed = Signal(object)
    # The cause of the notice with this text has gone.
    resolved = Signal(str)
    # The user has gone on to something that is no edit, such as another question.
    moved_on = Signal()
    workspace_requested = Signal(str)
    # For the workspace on screen: the names of some corpora, and whether to begin on them.
    work_requested = Signal(list, bool)
    sentence_requested = Signal(int)

    def __init__(self, window: QWidget, project: Project) -> None:
        super().__init__(window)
        self.window = window
        self.jobs = Jobs(self)
        self.display = Display.load()
        self.project = project
        # The title of the one on screen.
        self.workspace = ""
        self.bookmarks = Bookmarks(project)
        project.subscribe(self._relay)
        self.jobs.retried.connect(self.resolved)
        # Closing saves the bookmarks too, so this is only for a crash.
        timer = QTimer(self, interval=_BOOKMARKS_SAVED_MS)
        timer.timeout.connect(lambda: self.bookmarks.save())
        timer.start()

    @property
    def current_name(self) -> str | None:
        return self.bookmarks.corpus

    @property
    def current(self) -> Corpus | None:
        return None if self.current_name is None else self.project.corpora.get(self.current_name)

    def set_current(self, name: str | None) -> None:
        if name != self.current_name:
            self.bookmarks.corpus = name
            self.current_changed.emit()

    @property
    def current_layer(self) -> Layer | None:
        corpus, name = self.current, self.layer_of(self.current_name)
        return None if corpus is None or name is None else corpus.layer(name)

    @property
    def bookmark(self) -> Bookmark:
        return self.bookmarks.of(self.current_name)

    def required_corpus(self) -> Corpus:
        if (corpus := self.current) is None:
            raise ChunkStudioError("Open a corpus first.")
        return corpus

    def required_layer(self) -> Layer:
        name = self.required_corpus().name
        if (layer := self.current_layer) is None:
            raise ChunkStudioError(f"{name} has no layer yet. Label some words, or add a layer.")
        return layer

    def layer_of(self, name: str | None) -> str | None:
        """The name of a corpus's layer in hand. Raw text has none."""
        return self.bookmarks.layer_of(name)

    def set_layer(self, name: str, layer: str) -> None:
        before = self.layer_of(name)
        self.bookmarks.take_in_hand(name, layer)
        if self.layer_of(name) != before:
            self.layer_changed.emit(name)

    def add_corpus(self, corpus: Corpus) -> str:
        """Add a corpus to the project and make it current. Gives the name that it got."""
        name = self.project.add_corpus(corpus)
        self.set_current(name)
        return name

    def keep_corpus(self, corpus: Corpus) -> None:
        """Add a result to the project, and leave the screen that made it as it is."""
        name = self.project.add_corpus(corpus)
        self.inform(f"Kept as {name}.", "Show it", partial(self.show_sentence, name), about=name)

    def close_project(self) -> None:
        self.bookmarks.save()
        self.project.close()

    def replace_project(self, project: Project) -> None:
        """Stop the open project's jobs, close it and show another."""
        self.jobs.cancel_all(spare_exports=True)
        self.close_project()
        self.project = project
        project.subscribe(self._relay)
        self.bookmarks = Bookmarks(project)
        self.corpora_changed.emit()
        self.current_changed.emit()
        self.project_replaced.emit()
        self.file_changed.emit()

    def change_display(self, **changes: Any) -> None:
        self.display = replace(self.display, **changes)
        self.display.save()
        self.display_changed.emit()

    def show_workspace(self, title: str) -> None:
        self.workspace_requested.emit(title)

    def work_on(self, title: str, names: Sequence[str], *, begin: bool = False) -> None:
        """Show a workspace, set up for corpora that the user has brought for it."""
        self.show_workspace(title)
        self.work_requested.emit(list(names), begin)

    def show_sentence(self, name: str, sentence: int = 0) -> None:
        """Go to a sentence in the Corpus workspace."""
        self.set_current(name)
        self.show_workspace("Corpus")
        self.sentence_requested.emit(sentence)

    def inform(
        self,
        text: str,
        button: str = "",
        follow_up: Callable[[], object] | None = None,
        *,
        about: str = "",
    ) -> None:
        self.noticed.emit(Notice(text, False, button, follow_up, follow_up is None, about))

    def refuse(self, error: ChunkStudioError) -> None:
        """Say why what the user has just asked for was not done."""
        self.noticed.emit(Notice(error.plain_message, is_error=True, is_passing=True))

    def complain(
        self, text: str, button: str = "", follow_up: Callable[[], object] | None = None
    ) -> None:
        self.noticed.emit(Notice(text, True, button, follow_up))

    def announce_saved(self, path: Path, warning: str | None = None) -> None:
        (self.complain if warning else self.inform)(f"Wrote {path}. {warning or ''}".strip())

    def write_file(self, path: Path, write: Callable[[], str | None]) -> None:
        """Call `write` in the background, and say when it is done, with any warning it gives."""
        self.export(path, lambda _: write(), partial(self.announce_saved, path))

    def export(
        self,
        path: Path,
        write: Callable[[Progress], Result],
        on_done: Callable[[Result], object],
        on_refused: Callable[[ChunkStudioError], object] | None = None,
    ) -> None:
        """Write a file in the background. It outlasts the project, and quitting waits for it."""
        title = f"Writing {path.name}"
        self.jobs.start(
            f"export {path}", title, write, on_done, on_refused=on_refused, exports=True
        )

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a `ChunkStudioError` and carry on after the block."""
        try:
            yield
        except ChunkStudioError as error:
            self.complain(error.plain_message)

    def _relay(self, change: Change) -> None:
        if change.kind == "corpora":
            previous = self.current_name
            self.bookmarks.follow()
            self.corpora_changed.emit()
            if self.current_name != previous:
                self.current_changed.emit()
        elif change.kind == "edit":
            self.bookmarks.follow()
            self.corpus_edited.emit(change.name, -1 if change.sentence is None else change.sentence)
        elif change.kind == "step":
            self.record_stepped.emit()
        elif change.kind == "travel":
            self.record_travelled.emit()
        elif change.kind == "file":
            self.file_changed.emit()
        elif change.kind == "writable":
            self.resolved.emit(change.name)
