"""Runs an adaptation's slow work in the background, and tells the workspace's pages of it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from chunkstudio.gui.adapt.fields import AdaptFields
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.encoder_picker import may_use_encoder
from chunkstudio.project.adaptation import CurvePoint
from chunkstudio.tasks.adapting.adaptation import Adaptation
from chunkstudio.tasks.adapting.questions import QuestionLoop
from chunkstudio.tasks.adapting.updating import Update

_TRAINING = "adapt: train"
_UPDATING = "adapt: retag"
_MEASURING = "adapt: measure"
SIMULATING = "adapt: simulate"
AGREEING = "adapt: agree"


class Runner(QObject):
    # The inputs changed, or the loop came, went or is on its way.
    changed = Signal()
    # The loop has another prompt.
    moved = Signal()
    replied = Signal()
    retagged = Signal()
    # The curve has another point.
    measured = Signal()

    def __init__(self, studio: Studio, fields: AdaptFields, parent: QObject) -> None:
        super().__init__(parent)
        self.studio = studio
        self.adaptation = Adaptation(studio.project)
        self._fields = fields
        self._stamp = ""
        self._waiting: list[Callable[[QuestionLoop], object]] = []
        fields.changed.connect(self.follow_fields)
        fields.strategy.currentTextChanged.connect(self._catch_up)
        studio.record_travelled.connect(self._follow_history)
        studio.project_replaced.connect(self._follow_project)

    @property
    def loop(self) -> QuestionLoop | None:
        return self.adaptation.loop

    @property
    def is_training(self) -> bool:
        return self.studio.jobs.is_running(_TRAINING)

    def follow_fields(self) -> None:
        self.adaptation.choose(self._fields.inputs())
        if self.adaptation.stamp != self._stamp:
            self._stamp = self.adaptation.stamp
            for job in (_TRAINING, _UPDATING, _MEASURING, SIMULATING, AGREEING):
                self.studio.jobs.cancel(job)
            self.changed.emit()

    def follow_replies(self, *, moved: bool = True) -> None:
        if moved:
            self.moved.emit()
        self.replied.emit()
        self._catch_up()

    def when_ready(self, then: Callable[[QuestionLoop], object]) -> None:
        """Train the taggers if that is needed, and carry on."""
        if self.loop is not None:
            then(self.loop)
        elif self.is_training:
            self._waiting.append(then)
        elif may_use_encoder(self.studio.window, self.adaptation.required_inputs().encoder):
            training = self.adaptation.training()
            self._fields.remember()
            self._waiting = [then]
            self.studio.jobs.start(
                _TRAINING,
                "Training taggers",
                training,
                lambda adapter: self._begin(self.adaptation.start(adapter)),
                on_ended=self.changed.emit,
            )
            self.changed.emit()

    def _follow_project(self) -> None:
        self.adaptation = Adaptation(self.studio.project)
        self.follow_fields()
        self.changed.emit()

    def _follow_history(self) -> None:
        if self.loop is not None:
            self.loop.follow_replies()
        self.follow_replies()

    def _begin(self, loop: QuestionLoop) -> None:
        self.changed.emit()
        self._catch_up()
        while self._waiting:
            self._waiting.pop(0)(loop)

    def _catch_up(self) -> None:
        """Retag, then measure. A running job may finish, so quick answers still show effects."""
        jobs, loop = self.studio.jobs, self.loop
        if loop is None or jobs.is_running(_UPDATING):
            return
        if (updating := loop.updating(self._fields.strategy.currentText())) is not None:
            jobs.start(_UPDATING, "Retagging", updating, partial(self._take, loop), visible=False)
        elif not jobs.is_running(_MEASURING) and (measuring := loop.curve.measuring()) is not None:
            take = partial(self._take_point, loop)
            jobs.start(_MEASURING, "Measuring", measuring, take, visible=False)

    def _take(self, loop: QuestionLoop, update: Update) -> None:
        if loop.take(update):
            self.moved.emit()
        self.retagged.emit()
        self._catch_up()

    def _take_point(self, loop: QuestionLoop, point: CurvePoint) -> None:
        loop.curve.take(point)
        self.measured.emit()
        self._catch_up()
