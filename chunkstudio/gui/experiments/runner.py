"""The study on screen, and the job that carries one out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.experiments.plan import Plan
from chunkstudio.experiments.predictions import pack_labels
from chunkstudio.experiments.results import Row
from chunkstudio.experiments.sweep import Failure, run_sweep
from chunkstudio.gui.studio import Studio
from chunkstudio.project.design import Design
from chunkstudio.project.studies import Study, StudyStore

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
        self.store = StudyStore(studio.project)
        self.study = self._newest()
        self._is_starting = False
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self.changed)
        studio.project_replaced.connect(self._load)
        studio.corpora_changed.connect(self.changed)
        studio.corpus_edited.connect(self.changed)

    @property
    def is_running(self) -> bool:
        return self._is_starting or self._studio.jobs.is_running(_JOB)

    def rows(self) -> list[Row]:
        return self.store.rows(self.study.runs) if self.study else []

    def is_stale(self, study: Study) -> bool:
        return study.runs[0].is_stale(self._studio.project.corpora)

    def corpus_with(self, fingerprint: str) -> Corpus | None:
        corpora = self._studio.project.corpora.values()
        return next((corpus for corpus in corpora if corpus.fingerprint == fingerprint), None)

    def design_of(self, study: Study) -> Design:
        """The study's design, with the present names of corpora that were renamed since."""
        run, design = study.runs[0], study.design
        then = {
            run.train: run.train_fingerprint,
            run.added: run.added_fingerprint,
            run.test: run.test_fingerprint,
        }

        def now(name: str) -> str:
            gone = name not in self._studio.project.corpora
            renamed = self.corpus_with(then.get(name, "")) if gone else None
            return name if renamed is None else renamed.name

        return replace(
            design, train=now(design.train), other=now(design.other), test=now(design.test)
        )

    def recall(self, study: Study | None) -> None:
        self.study = study
        if study is not None:
            self.recalled.emit(self.design_of(study))
        self.changed.emit()

    def forget(self) -> None:
        if self.study is not None:
            self.stop()
            self.store.remove_study(self.study)
            self.recall(self._newest())

    def start(self, design: Design, scheduler: str) -> None:
        """Show the design's study, and do those of its runs that the project does not have."""
        plans = design.plans(self._studio.project.corpora)
        study = Study(design, tuple(run for plan in plans for run in plan.runs()))
        self.store.put_study(study)
        self.study, done = study, self.store.rows(study.runs)
        # The axes are built before the workers start, as it takes thrice as long beside them.
        self._is_starting = len(done) < len(study.runs)
        self.changed.emit()
        self._is_starting = False
        if len(done) == len(study.runs):
            self._studio.inform("The project already has every run of this study.")
        else:
            self._studio.jobs.stream(
                _JOB,
                "Sweep",
                partial(_carry_out, plans, done, scheduler),
                self._keep,
                partial(self._finish, study),
                on_ended=self.changed.emit,
            )

    def stop(self) -> None:
        self._studio.jobs.cancel(_JOB)

    def _keep(self, result: tuple[Row, bytes]) -> None:
        try:
            self.store.put_result(*result)
        except ChunkStudioError:
            self.stop()  # With a full disk, every further run would be lost too.
            raise
        if not self._redraw.isActive():
            self._redraw.start()

    def _finish(self, study: Study, failures: list[Failure]) -> None:
        if not failures:
            return
        failed = replace(study, failures={run.key: cause for run, cause in failures})
        self.store.put_study(failed)
        self.study = failed if self.study is study else self.study
        self.changed.emit()
        self._studio.complain(
            f"{len(failures):,} of {len(study.runs):,} runs failed. {failures[0]}"
        )

    def _load(self) -> None:
        self.store = StudyStore(self._studio.project)
        self.recall(self._newest())

    def _newest(self) -> Study | None:
        return next(reversed(self.store.studies.values()), None)


def _carry_out(
    plans: list[Plan],
    done: list[Row],
    scheduler: str,
    progress: Progress,
    publish: Callable[[tuple[Row, bytes]], None],
) -> list[Failure]:
    failures = []
    for number, plan in enumerate(plans):
        failures += run_sweep(
            plan,
            progress.part(number / len(plans), (number + 1) / len(plans)),
            on_result=lambda result: publish((result.row, pack_labels(result.labels))),
            done=done,
            scheduler=scheduler or None,
        ).failures
    return failures
