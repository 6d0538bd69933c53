"""Runs an adaptation's slow work in the background, and tells the workspace's pages of it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from chunkstudio.base.progress import Progress
from chunkstudio.gui.adapt.fields import AdaptFields
from chunkstudio.gui.jobs import Result
from chunkstudio.gui.studio import Studio
from chunkstudio.tasks.adapting.adaptation import Adaptation
from chunkstudio.tasks.adapting.questions import QuestionLoop

_TRAINING = "adapt: train"
_RANKING = "adapt: rank"
_RETAGGING = "adapt: retag"


class Runner(QObject):
    # The inputs changed, or the loop came, went or is on its way.
    changed = Signal()
    # The loop has another prompt, and the replies may have changed.
    moved = Signal()
    retagged = Signal()

    def __init__(self, studio: Studio, fields: AdaptFields, parent: QObject) -> None:
        super().__init__(parent)
        self.studio = studio
        self.adaptation = Adaptation(studio.project)
        self._fields = fields
        self._stamp = ""
        self._waiting: list[Callable[[QuestionLoop], object]] = []
        fields.changed.connect(self.follow_fields)
        fields.strategy.currentTextChanged.connect(self._rank)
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
            for job in (_TRAINING, _RANKING, _RETAGGING):
                self.studio.jobs.cancel(job)
            self.changed.emit()

    def follow_replies(self) -> None:
        self.moved.emit()
        self._retag()

    def when_ready(self, then: Callable[[QuestionLoop], object]) -> None:
        """Train the taggers if that is needed, and carry on."""
        if self.loop is not None:
            then(self.loop)
        elif self.is_training:
            self._waiting.append(then)
        else:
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

    def _begin(self, loop: QuestionLoop) -> None:
        self.changed.emit()
        self._rank()
        self._retag()
        while self._waiting:
            self._waiting.pop(0)(loop)

    def _rank(self) -> None:
        if (loop := self.loop) is not None:
            ranking = loop.ranking(self._fields.strategy.currentText())
            self._run(_RANKING, "Choosing questions", ranking, loop.take_ranking, self.moved.emit)

    def _retag(self) -> None:
        # A running job is left to finish, so that quick answers still show their effects.
        if (loop := self.loop) is None or self.studio.jobs.is_running(_RETAGGING):
            return
        if (retagging := loop.retagging()) is not None:
            self._run(_RETAGGING, "Retagging", retagging, loop.take_retagging, self._show_tags)

    def _show_tags(self) -> None:
        self.retagged.emit()
        self._retag()

    def _run(
        self,
        job: str,
        title: str,
        work: Callable[[Progress], Result],
        take: Callable[[Result], None],
        then: Callable[[], None],
    ) -> None:
        def finish(result: Result) -> None:
            take(result)
            then()

        self.studio.jobs.start(job, title, work, finish, visible=False)
