"""Keeps the session of the layer in hand learning in the background."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.encoder_picker import may_use_encoder
from chunkstudio.tasks.annotating.lessons import Encoded, Lesson
from chunkstudio.tasks.annotating.session import Session, Sessions

_LEARNING, _ENCODING = "annotate learning", "annotate encoding"


class Runner(QObject):
    # A job began or ended, or the session moved on.
    changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.studio = studio
        # The one that is picked, which a session takes over when it starts.
        self.encoder = ""
        self._project, self._sessions = studio.project, Sessions(studio.project)
        self._learning_in: Session | None = None
        # The session and encoder last tried. If that failed or was cancelled, it stays so.
        self._tried: tuple[Session, str] | None = None
        self._encoding_due = QTimer(self, singleShot=True, interval=0)
        self._encoding_due.timeout.connect(self._start_encoding)

    @property
    def session(self) -> Session | None:
        studio = self.studio
        if self._project is not studio.project:
            self._project, self._sessions = studio.project, Sessions(studio.project)
        name, layer = studio.current_name, studio.layer_of(studio.current_name)
        return None if name is None or layer is None else self._sessions.of(name, layer)

    def required(self) -> Session:
        self.studio.required_layer()
        session = self.session
        assert session is not None
        return session

    @property
    def activity(self) -> str:
        if self.studio.jobs.is_running(_ENCODING) or self._encoding_due.isActive():
            return "Going on without the encoder until its vectors are ready."
        if self._tried is not None and self._tried[0] is self.session:
            return "The encoder is not in use. To try again, pick None and then it."
        return "Learning…" * self.studio.jobs.is_running(_LEARNING)

    def use_encoder(self, name: str) -> None:
        self.encoder = name
        if (session := self.session) is not None and session.place.is_started:
            session.change(encoder=name)
            self.keep_up()

    def keep_up(self) -> None:
        """Start whatever is due. Call it between sentences, so that none is learnt half done."""
        jobs, session = self.studio.jobs, self.session
        if session is not None and session.place.is_started:
            if session.learner.needs_learning and not (
                jobs.is_running(_LEARNING) and self._learning_in is session
            ):
                self._learn(session)
            if self._tried != (session, session.place.encoder):
                jobs.cancel(_ENCODING)
                self._encode(session)
        self.changed.emit()

    def when_learnt(self, then: Callable[[Session, Lesson], object]) -> None:
        """Learn from every check so far, and then call this."""
        self._learn(self.required(), then)
        self.changed.emit()

    def _learn(
        self, session: Session, then: Callable[[Session, Lesson], object] | None = None
    ) -> None:
        def take(lesson: Lesson) -> None:
            session.learner.take(lesson)
            if then is not None and session is self.session:
                then(session, lesson)
            self.keep_up()

        self._learning_in, title = session, "Learning from the checks"
        # A round that nobody waits for is short, and comes too often for the status bar.
        visible = then is not None or session.learner.lesson is None
        self.studio.jobs.start(
            _LEARNING,
            title,
            session.learner.learning(),
            take,
            on_ended=self.changed.emit,
            visible=visible,
        )

    def _encode(self, session: Session) -> None:
        self._tried = (session, session.place.encoder) if session.learner.needs_encoding else None
        if self._tried is not None:
            # It may ask a question, and Qt crashes if that happens while a window is being shown.
            self._encoding_due.start()

    def _start_encoding(self) -> None:
        def take(encoded: Encoded) -> None:
            session.learner.take(encoded)
            self._tried = None
            self.keep_up()

        if self._tried is None or (session := self._tried[0]) is not self.session:
            self._tried = None
            return
        if may_use_encoder(self.studio.window, session.place.encoder):
            work, ended = session.learner.encoding(), self.changed.emit
            self.studio.jobs.start(_ENCODING, "Encoding", work, take, on_ended=ended)
        self.changed.emit()
