"""Keeps the merge of the current corpus up with what is settled, in the background."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.encoder_picker import may_use_encoder
from chunkstudio.tasks.merging.choosing import Choice, Pick
from chunkstudio.tasks.merging.findings import Findings
from chunkstudio.tasks.merging.merging import Merging
from chunkstudio.tasks.merging.recipes import LayerKey
from chunkstudio.tasks.merging.session import Session, Sessions

_FIRST, _AGAIN = "merging", "merging again"


class Runner(QObject):
    # A job began or ended, or the session moved on.
    changed = Signal()
    # A new merge has joined the project.
    merged = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.studio = studio
        # Why the session could not be merged again, if it could not.
        self.problem = ""
        self._sessions = Sessions(studio.project)
        self._merging: Session | None = None
        # It may ask a question, and Qt crashes if that happens while a window is being shown.
        self._due = QTimer(self, singleShot=True, interval=0)
        self._due.timeout.connect(self._merge_again)

    @property
    def session(self) -> Session | None:
        name = self.studio.current_name
        return None if name is None else self._current_sessions().of(name)

    @property
    def findings(self) -> Findings | None:
        return None if (session := self.session) is None else session.findings

    @property
    def is_busy(self) -> bool:
        return self._due.isActive() or any(map(self.studio.jobs.is_running, (_FIRST, _AGAIN)))

    def required(self) -> Session:
        if (session := self.session) is None or session.findings is None:
            raise ChunkStudioError("Nothing is merged yet. Tick the annotators, and click Merge.")
        return session

    def merge(self, picks: Sequence[Pick], merging: Merging, earlier: Pick | None) -> None:
        project = self.studio.project
        sources = [LayerKey.of(project, corpus.name, layer) for corpus, layer in picks]

        def take(findings: Findings) -> None:
            session = self._current_sessions().begin(sources, merging, findings)
            self.studio.set_current(session.corpus.name)
            self.merged.emit()

        if may_use_encoder(self.studio.window, merging.encoder):
            work = partial(Findings.first, Choice(picks), merging, earlier)
            self.studio.jobs.start(_FIRST, "Merging", work, take, on_ended=self.changed.emit)
            self.changed.emit()

    def keep_up(self) -> None:
        session = self.session
        is_running = self.studio.jobs.is_running(_AGAIN) and self._merging is session
        if session is not None and not is_running and session.needs_merging:
            self._due.start()
        self.changed.emit()

    def _current_sessions(self) -> Sessions:
        if self._sessions.project is not self.studio.project:
            self._sessions = Sessions(self.studio.project)
        return self._sessions

    def _merge_again(self) -> None:
        def take(findings: Findings) -> None:
            assert session is not None
            if session.recipe.result.find(self.studio.project):
                session.take(findings)
            self.keep_up()

        if (session := self.session) is not None:
            recipe = session.recipe
            if not may_use_encoder(self.studio.window, recipe.merging.encoder):
                session.recipe = replace(recipe, merging=Merging(recipe.merging.method))
            self._merging, self.problem = session, ""
            self.studio.jobs.start(
                *(_AGAIN, "Merging", session.merging(), take),
                on_refused=self._fail,
                on_ended=self.changed.emit,
                # A round that nobody waits for comes too often for the status bar.
                visible=session.findings is None,
            )
        self.changed.emit()

    def _fail(self, error: ChunkStudioError) -> None:
        self.problem = error.plain_message
        self.changed.emit()
