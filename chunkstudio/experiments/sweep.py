"""Carries out a plan on many workers, handing over each row as its run ends."""

import importlib.util
import queue
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.experiments.conditions import Condition, Corpora, Material
from chunkstudio.experiments.plan import Plan
from chunkstudio.experiments.results import Row
from chunkstudio.experiments.runs import NO_NOISE, Run
from chunkstudio.experiments.workers import Task, Workers, WorkersLostError, local_workers
from chunkstudio.models.batch import Prediction, combined, learners
from chunkstudio.models.registry import ModelSpec
from chunkstudio.scoring.chunks import Scores, score_labels

_POLL_SECONDS = 0.1

# One learner under one condition. Votes and equal conditions are what make runs share these.
_Fit = tuple[Condition, ModelSpec]


class Result(NamedTuple):
    """A finished run: its row, and its labels for the test corpus."""

    row: Row
    labels: Column


class Failure(NamedTuple):
    run: Run
    cause: str

    def __str__(self) -> str:
        return f"{self.run.title}: {self.cause}"


@dataclass(frozen=True)
class Outcome:
    """The plan's rows in the plan's order, those done before included, and the runs that failed."""

    rows: list[Row]
    failures: list[Failure]


def run_sweep(
    plan: Plan,
    progress: Progress = SILENT,
    *,
    on_result: Callable[[Result], object] | None = None,
    done: Iterable[Row] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Do the runs that are not among `done`, on `jobs` threads or on a Dask scheduler's workers.

    `on_result` is called from the calling thread. A run that fails does not end the others.
    """
    runs = plan.runs()
    rows = {row.key: row for row in done}
    missing = [run for run in runs if run.key not in rows]
    failures: list[Failure] = []
    if missing:
        ledger = _Ledger(missing, plan.corpora)

        def report(holdup: str = "") -> None:
            ended = len(runs) - len(ledger.waiting)
            count = f"{ended:,} of {len(runs):,} runs"
            status = ", ".join(filter(None, [holdup or ledger.current_noise(), count]))
            progress.update(ledger.fraction_done(), f"Sweep: {status}")

        report("connecting" if scheduler else "")
        with _workers(plan.corpora, jobs, scheduler, progress) as workers:
            for task, predictions in _completed(ledger.tasks(), workers, report):
                for ended in ledger.settle(task, predictions):
                    if isinstance(ended, Failure):
                        failures.append(ended)
                        continue
                    rows[ended.row.key] = ended.row
                    if on_result is not None:
                        on_result(ended)
        report()
    return Outcome([rows[run.key] for run in runs if run.key in rows], failures)


def _workers(
    corpora: Corpora, jobs: int | None, scheduler: str | None, progress: Progress
) -> AbstractContextManager[Workers]:
    if not scheduler:
        return local_workers(corpora, jobs)
    if importlib.util.find_spec("distributed") is None:
        raise ChunkStudioError(
            "A scheduler needs Dask. Install ChunkStudio with its extra `cluster`: "
            'in its folder, run pip install ".[cluster]"'
        )
    from chunkstudio.experiments.cluster import cluster_workers

    return cluster_workers(corpora, scheduler, progress)


def _completed(
    tasks: list[Task], workers: Workers, report: Callable[[str], None]
) -> Iterator[tuple[Task, list[Prediction]]]:
    """Each task as it ends. Reporting between them is also what notices a cancellation."""
    ended: queue.SimpleQueue[Future[list[Prediction]]] = queue.SimpleQueue()
    pending = {workers.submit(task): task for task in tasks}
    for future in pending:
        future.add_done_callback(ended.put)
    while pending:
        report(workers.holdup())
        try:
            future = ended.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            continue
        task = pending.pop(future)
        if future.cancelled():
            raise WorkersLostError("Lost the scheduler. Finished runs are kept.")
        if (error := future.exception()) is None:
            yield task, future.result()
        elif isinstance(error, WorkersLostError):
            raise error
        else:
            cause = str(error) if isinstance(error, ChunkStudioError) else repr(error)
            yield task, [Prediction(learner, None, 0, cause) for learner in task.learners]


class _Ledger:
    """Which fits each waiting run needs, and their predictions for as long as one needs them."""

    def __init__(self, runs: list[Run], corpora: Corpora) -> None:
        self._material = lru_cache(maxsize=4)(partial(Condition.material, corpora=corpora))
        learners_of = cache(learners)
        self.waiting: dict[Run, list[_Fit]] = {}
        self._users: dict[_Fit, list[Run]] = defaultdict(list)
        for run in runs:
            condition = Condition.of(run)
            conditions = dict.fromkeys([condition, replace(condition, held_out=run.held_out)])
            needed = learners_of(ModelSpec(run.parser, run.settings))
            self.waiting[run] = [(each, learner) for each in conditions for learner in needed]
            for fit in self.waiting[run]:
                self._users[fit].append(run)
        self._uses_left = Counter({fit: len(users) for fit, users in self._users.items()})
        self._predictions: dict[_Fit, Prediction] = {}
        self._fits_done = 0

    def tasks(self) -> list[Task]:
        """The smallest pieces that repeat no work, so that one condition can fill every core."""
        groups: dict[tuple[Condition, object], list[ModelSpec]] = defaultdict(list)
        for condition, learner in self._users:
            groups[condition, learner.name if learner.kind.predict_each else learner].append(
                learner
            )
        return [Task(condition, tuple(group)) for (condition, _), group in groups.items()]

    def fraction_done(self) -> float:
        return self._fits_done / len(self._users)

    def current_noise(self) -> str:
        noise = next((run.noise for run in self.waiting), NO_NOISE)
        return "" if noise == NO_NOISE else noise

    def settle(self, task: Task, predictions: list[Prediction]) -> Iterator[Result | Failure]:
        """Take a task's predictions, and give the runs that waited for nothing else."""
        for prediction in predictions:
            fit = task.condition, prediction.spec
            self._predictions[fit] = prediction
            self._fits_done += 1
            for run in self._users[fit]:
                if all(each in self._predictions for each in self.waiting[run]):
                    yield self._ended(run)

    def _ended(self, run: Run) -> Result | Failure:
        ballots: dict[Condition, list[Prediction]] = defaultdict(list)
        for fit in self.waiting.pop(run):
            ballots[fit[0]].append(self._predictions[fit])
            self._uses_left[fit] -= 1
            if not self._uses_left[fit]:
                del self._predictions[fit]

        scored: list[tuple[Column, Scores]] = []
        seconds = 0.0
        for condition, predictions in ballots.items():
            prediction = combined(ModelSpec(run.parser, run.settings), predictions)
            if prediction.labels is None:
                return Failure(run, prediction.error)
            test = self._clean(condition).test
            gold = test.column("chunk")
            scored.append((prediction.labels, score_labels(gold, prediction.labels, test.offsets)))
            seconds += prediction.seconds

        (labels, scores), (_, held_out_scores) = scored[0], scored[-1]
        material = self._clean(Condition.of(run))
        row = Row.scored(
            run,
            scores,
            seconds=round(seconds, 2),
            held_out_f1=held_out_scores.f1 if run.held_out else None,
            train_tokens=material.train_tokens,
            added_tokens=material.added_tokens,
        )
        return Result(row, labels)

    def _clean(self, condition: Condition) -> Material:
        """The condition's test corpus and sizes, without paying for its noise."""
        return self._material(replace(condition, noise=NO_NOISE, rate=0.0))
