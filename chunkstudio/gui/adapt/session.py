"""The trained taggers and the answers so far, which the workspace's pages share."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from chunkstudio.adaptation.adapter import Adapter, Outcome
from chunkstudio.adaptation.lists import Answers
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.gui.adapt.fields import AdaptFields, Inputs
from chunkstudio.gui.studio import Studio
from chunkstudio.project.notebook import Notebook

DISAGREEMENT = "disagreement"

_PREPARING = "adapt: prepare"
_RETAGGING = "adapt: retag"


class Session(QObject):
    # The inputs changed, or the adapter came, went or is on its way.
    changed = Signal()
    replies_changed = Signal()
    retagged = Signal()

    def __init__(self, studio: Studio, fields: AdaptFields, parent: QObject) -> None:
        super().__init__(parent)
        self.studio = studio
        self._fields = fields
        self.inputs: Inputs | None = None
        self.adapter: Adapter | None = None
        # The latest retagging, and the one before it.
        self.outcome: Outcome | None = None
        self.previous: Outcome | None = None
        # Its taggers serve again for as long as the source is the same.
        self._last: Adapter | None = None
        self._waiting: list[Callable[[], object]] = []
        fields.changed.connect(self.follow_inputs)
        studio.project_replaced.connect(self._forget)

    @property
    def notebook(self) -> Notebook:
        return Notebook(self.studio.project)

    @property
    def stamp(self) -> str:
        return "" if self.inputs is None else self.inputs.stamp

    @property
    def is_preparing(self) -> bool:
        return self.studio.jobs.is_running(_PREPARING)

    @property
    def given(self) -> Answers:
        """The replies, without the skipped words."""
        return {word: tags for word, tags in self.notebook.replies.items() if tags}

    @property
    def answers(self) -> Answers:
        """The replies that these taggers can use. One given under another tagset is only kept."""
        tagset = self.required().taggers.labels
        return {word: tags for word, tags in self.given.items() if all(t in tagset for t in tags)}

    def required(self) -> Adapter:
        if self.adapter is None:
            raise ChunkStudioError("Press Start first, to train the taggers.")
        return self.adapter

    def follow_inputs(self) -> None:
        try:
            inputs = self._fields.inputs()
        except ChunkStudioError:
            inputs = None
        if (inputs.stamp if inputs else "") == self.stamp:
            return
        self.inputs, self.adapter, self.outcome, self.previous = inputs, None, None, None
        self.studio.jobs.cancel(_PREPARING)
        self.studio.jobs.cancel(_RETAGGING)
        self.changed.emit()

    def when_ready(self, then: Callable[[], object]) -> None:
        """Train the taggers if that is needed, and carry on."""
        if self.adapter is not None:
            then()
        elif self.is_preparing:
            self._waiting.append(then)
        else:
            inputs, last = self._fields.inputs(), self._last
            self._fields.remember()

            def prepare(progress: Progress) -> Adapter:
                domains = inputs.domains()
                same = last is not None and last.domains.source == domains.source
                return Adapter(domains, progress, last.taggers if last and same else None)

            self._waiting = [then]
            self.studio.jobs.start(
                _PREPARING, "Training taggers", prepare, self._adopt, on_ended=self.changed.emit
            )
            self.changed.emit()

    def set_replies(self, replies: Answers) -> None:
        self.notebook.set_replies(replies)
        self.replies_changed.emit()
        self._retag()

    def _forget(self) -> None:
        self.inputs = self.adapter = self.outcome = self.previous = self._last = None
        self.follow_inputs()
        self.changed.emit()

    def _adopt(self, adapter: Adapter) -> None:
        self.adapter = self._last = adapter
        self.changed.emit()
        self._retag()
        while self._waiting:
            self._waiting.pop(0)()

    def _retag(self) -> None:
        # A running job is left to finish, so that quick answers still show their effects.
        adapter = self.adapter
        if adapter is None or self.studio.jobs.is_running(_RETAGGING):
            return
        answers = self.answers if self.outcome is not None else {}
        if self.outcome is None or answers != self.outcome.answers:
            self.studio.jobs.start(
                _RETAGGING,
                "Retagging",
                lambda progress: adapter.apply(answers, progress),
                self._note,
                visible=False,
            )

    def _note(self, outcome: Outcome) -> None:
        self.previous, self.outcome = self.outcome, outcome
        measures = {name: scores.accuracy for name, scores in outcome.scores.items()}
        curve = self.notebook.curve(self.stamp)
        curve[len(outcome.answers)] = measures or {DISAGREEMENT: outcome.disagreement}
        given = len(self.answers)
        self.notebook.set_curve(self.stamp, {n: point for n, point in curve.items() if n <= given})
        self.retagged.emit()
        self._retag()
