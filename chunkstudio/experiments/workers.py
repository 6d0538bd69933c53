"""The unit of work of a sweep, and the threads of this machine as one place to do it."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.experiments.conditions import Condition, Corpora
from chunkstudio.models.batch import Prediction, predict_all
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec


@dataclass(frozen=True)
class Task:
    """Learners that share their work under one condition: one fit, or one search."""

    condition: Condition
    learners: tuple[ModelSpec, ...]


def perform(task: Task, corpora: Corpora, progress: Progress) -> list[Prediction]:
    progress.check()
    material = task.condition.material(corpora)
    training = Training(material.train, "chunk", task.condition.seed)
    return list(predict_all(task.learners, training, material.test, progress))


class WorkersLostError(ChunkStudioError):
    """No task can be performed any more, so the whole sweep ends."""


class Workers(NamedTuple):
    """Somewhere to perform tasks, which already has the corpora."""

    submit: Callable[[Task], Future[list[Prediction]]]
    # What the sweep is waiting for, if anything. Raises if the wait can never end.
    holdup: Callable[[], str] = str


def core_count() -> int:
    """The cores that this process may use, which under a batch system are not all there are."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_workers(corpora: Corpora, jobs: int | None) -> Iterator[Workers]:
    if jobs is not None and jobs < 1:
        raise ChunkStudioError(f"The number of jobs must be at least 1, not {jobs}.")
    # The sweep may end for a reason of its own, such as a full disk, and must stop its threads.
    stop = Progress()
    executor = ThreadPoolExecutor(jobs or core_count(), thread_name_prefix="sweep")
    try:
        yield Workers(lambda task: executor.submit(perform, task, corpora, stop))
    finally:
        stop.cancel()
        executor.shutdown(cancel_futures=True)
