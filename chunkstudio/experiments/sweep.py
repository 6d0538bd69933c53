"""Carries out a study on many workers, handing over each result as its run ends."""

import importlib.util
import queue
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.extras import install_advice
from chunkstudio.base.plugins.registry import pinned
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.experiments.analysis import Analysis
from chunkstudio.experiments.corpora import Corpora
from chunkstudio.experiments.ledger import Ending, Ledger
from chunkstudio.experiments.results import Result
from chunkstudio.experiments.runs import Failure, Run
from chunkstudio.experiments.study import Study
from chunkstudio.experiments.workers import Batch, Tested, Workers, WorkersLostError, local_workers
from chunkstudio.models.batch import failure_cause
from chunkstudio.models.encoder.vectors import cache_vectors
from chunkstudio.models.registry import ModelSpec

_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Outcome:
    """The results in the study's order, those done before included, and the runs that failed."""

    results: list[Result]
    failures: list[Failure]


def run_sweep(
    study: Study,
    progress: Progress = SILENT,
    *,
    on_result: Callable[[Result, Analysis], object] | None = None,
    done: Iterable[Result] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Do the runs that are not among `done`, on `jobs` threads or on a Dask scheduler's workers.

    `on_result` gets each result, in the calling thread, with its labels and the test sentences as
    they were after any noise. A run that fails does not end the others.
    """
    runs = study.runs()
    results = {result.key: result for result in done}
    missing = [run for run in runs if run.key not in results]
    failures: list[Failure] = []
    if missing:
        with pinned(study.corpora.plugins):
            endings = _endings(missing, len(runs), study.corpora, progress, jobs, scheduler)
            with closing(endings):
                for ended in endings:
                    if isinstance(ended, Failure):
                        failures.append(ended)
                        continue
                    results[ended[0].key] = ended[0]
                    if on_result is not None:
                        on_result(*ended)
    return Outcome([results[run.key] for run in runs if run.key in results], failures)


def _endings(
    runs: list[Run],
    total: int,
    corpora: Corpora,
    progress: Progress,
    jobs: int | None,
    scheduler: str | None,
) -> Generator[Ending, None, None]:
    ledger = Ledger(runs, corpora)

    def report(waiting_for: str = "") -> None:
        count = f"{total - len(ledger.waiting):,} of {total:,} runs"
        status = ", ".join(filter(None, [waiting_for or ledger.current_noise(), count]))
        progress.update(ledger.fraction_done(), f"Sweep: {status}")

    if not scheduler:  # A cluster's workers get the encoder and compute the vectors themselves.
        _encode_corpora(runs, corpora, progress)
    report("connecting" if scheduler else "")
    with _workers(corpora, jobs, scheduler, progress) as workers:
        for tested in _completed(ledger.batches(), workers, report):
            yield from ledger.settle(tested)
    report()


def _encode_corpora(runs: list[Run], corpora: Corpora, progress: Progress) -> None:
    """Runs report no progress, and a wrong name should fail once and not in each of them."""
    specs = dict.fromkeys(ModelSpec(run.parser, run.settings) for run in runs)
    for name in dict.fromkeys(spec.encoder for spec in specs if spec.encoder):
        texts = [each for each in (corpora.train, corpora.added, corpora.test) if each is not None]
        cache_vectors(name, texts, progress)


def _workers(
    corpora: Corpora, jobs: int | None, scheduler: str | None, progress: Progress
) -> AbstractContextManager[Workers]:
    if not scheduler:
        return local_workers(corpora, jobs)
    if importlib.util.find_spec("distributed") is None:
        raise ChunkStudioError(f"A scheduler needs Dask. {install_advice('cluster')}")
    from chunkstudio.experiments.cluster import cluster_workers

    return cluster_workers(corpora, scheduler, progress)


def _completed(
    batches: list[Batch], workers: Workers, report: Callable[[str], None]
) -> Iterator[Tested]:
    """Each batch's work as it ends. Reporting between them is also what notices a cancellation."""
    ended: queue.SimpleQueue[Future[list[Tested]]] = queue.SimpleQueue()
    pending = {workers.submit(batch): batch for batch in batches}
    for future in pending:
        future.add_done_callback(ended.put)
    while pending:
        report(workers.waiting_for())
        try:
            future = ended.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            continue
        batch = pending.pop(future)
        if future.cancelled():
            raise WorkersLostError("Lost the scheduler. Finished runs are kept.")
        if (error := future.exception()) is None:
            yield from future.result()
        elif isinstance(error, WorkersLostError):
            raise error
        else:
            yield from batch.failed(failure_cause(error))
