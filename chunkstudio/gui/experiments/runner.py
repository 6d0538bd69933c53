"""Runs the project's studies as a job, and signals what that changes."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.experiments.runs import Failure
from chunkstudio.gui.studio import Studio
from chunkstudio.project.studies import StoredStudy
from chunkstudio.project.study_choices import StudyChoices
from chunkstudio.tasks.experiments.project_studies import Experiments, Finished

_JOB = "sweep"
# Results come in bursts, and drawing each of them would keep the window busy.
_REDRAW_MS = 200


class StudyRunner(QObject):
    # Another study is shown, or its results or their standing changed.
    changed = Signal()
    # The user turned to an earlier study, or opened a project that has one.
    recalled = Signal(object)

    def __init__(self, studio: Studio, parent: QObject) -> None:
        super().__init__(parent)
        self._studio = studio
        self.experiments = Experiments(studio.project)
        self._is_starting, self._running_key = False, ""
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self.changed)
        studio.project_replaced.connect(self._load)
        studio.corpora_changed.connect(self._follow_corpora)
        studio.corpus_edited.connect(self.changed)
        studio.plugins_changed.connect(self.changed)

    @property
    def is_running(self) -> bool:
        return self._is_starting or self._studio.jobs.is_running(_JOB)

    def recall(self, study: StoredStudy | None) -> None:
        self.experiments.current = study
        if study is not None:
            self.recalled.emit(self.experiments.choices_of(study))
        self.changed.emit()

    def forget(self) -> None:
        if (shown := self.experiments.current) is not None and shown.key == self._running_key:
            self.stop()
        try:
            self.experiments.forget()
        finally:
            self.recall(self.experiments.current)

    def start(self, choices: StudyChoices, scheduler: str) -> None:
        """Show the study, and do those of its runs that the project does not have."""
        work = self.experiments.start(choices, scheduler)
        # The axes are built before the workers start, as it takes thrice as long beside them.
        self._is_starting = work is not None
        self.changed.emit()
        self._is_starting = False
        if work is None:
            self._studio.inform("The project already has every run of this study.")
            return
        assert self.experiments.current is not None
        self._running_key = self.experiments.current.key
        finish = partial(self._finish, self.experiments.current)
        self._studio.jobs.stream(
            _JOB, "Sweep", work, self._keep, finish, on_ended=self.changed.emit
        )

    def stop(self) -> None:
        self._studio.jobs.cancel(_JOB)

    def _keep(self, finished: Finished) -> None:
        try:
            self.experiments.keep(finished)
        except ChunkStudioError:
            self.stop()  # With a full disk, every further run would be lost too.
            raise
        if not self._redraw.isActive():
            self._redraw.start()

    def _finish(self, study: StoredStudy, failures: list[Failure]) -> None:
        if complaint := self.experiments.finish(study, failures):
            self.changed.emit()
            self._studio.complain(complaint)

    def _follow_corpora(self) -> None:
        # When the project is replaced, this comes before `_load`, and the old one is closed.
        if self.experiments.project is self._studio.project:
            self.changed.emit()

    def _load(self) -> None:
        self.experiments = Experiments(self._studio.project)
        self.recall(self.experiments.current)
