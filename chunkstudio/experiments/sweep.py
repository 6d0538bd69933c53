"""Carries out a study on many workers, handing over each result as its run ends."""

import importlib.util
import queue
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.experiments.analysis import Analysis
from chunkstudio.experiments.conditions import Condition, Split, Splits
from chunkstudio.experiments.corpora import Corpora
from chunkstudio.experiments.results import Result
from chunkstudio.experiments.runs import NO_NOISE, Failure, Run
from chunkstudio.experiments.study import Study
from chunkstudio.experiments.workers import Batch, Workers, WorkersLostError, local_workers
from chunkstudio.models.batch import Prediction, base_models, combined
from chunkstudio.models.encoder.vectors import cache_vectors
from chunkstudio.models.registry import ModelSpec
from chunkstudio.scoring.spans import Scores

_POLL_SECONDS = 0.1

# One model under one condition. Votes and equal conditions are what make runs share these.
_Fit = tuple[Condition, ModelSpec]


_Ending = tuple[Result, Column] | Failure


@dataclass(frozen=True)
class Outcome:
    """The results in the study's order, those done before included, and the runs that failed."""

    results: list[Result]
    failures: list[Failure]


def run_sweep(
    study: Study,
    progress: Progress = SILENT,
    *,
    on_result: Callable[[Result, Column], object] | None = None,
    done: Iterable[Result] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Do the runs that are not among `done`, on `jobs` threads or on a Dask scheduler's workers.

    `on_result` gets each result, in the calling thread, with its labels for the test corpus's
    labelled sentences. A run that fails does not end the others.
    """
    runs = study.runs()
    results = {result.key: result for result in done}
    missing = [run for run in runs if run.key not in results]
    failures: list[Failure] = []
    if missing:
        ledger = _Ledger(missing, study.corpora)

        def report(waiting_for: str = "") -> None:
            ended = len(runs) - len(ledger.waiting)
            count = f"{ended:,} of {len(runs):,} runs"
            status = ", ".join(filter(None, [waiting_for or ledger.current_noise(), count]))
            progress.update(ledger.fraction_done(), f"Sweep: {status}")

        if not scheduler:  # A cluster's workers get the encoder and compute the vectors themselves.
            _encode_corpora(missing, study.corpora, progress)
        report("connecting" if scheduler else "")
        with _workers(study.corpora, jobs, scheduler, progress) as workers:
            for batch, predictions in _completed(ledger.batches(), workers, report):
                for ended in ledger.settle(batch, predictions):
                    if isinstance(ended, Failure):
                        failures.append(ended)
                        continue
                    result, labels = ended
                    results[result.key] = result
                    if on_result is not None:
                        on_result(result, labels)
        report()
    return Outcome([results[run.key] for run in runs if run.key in results], failures)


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
        raise ChunkStudioError(
            "A scheduler needs Dask. Install ChunkStudio with its extra `cluster`: "
            'in its folder, run pip install ".[cluster]"'
        )
    from chunkstudio.experiments.cluster import cluster_workers

    return cluster_workers(corpora, scheduler, progress)


def _completed(
    batches: list[Batch], workers: Workers, report: Callable[[str], None]
) -> Iterator[tuple[Batch, list[Prediction]]]:
    """Each batch as it ends. Reporting between them is also what notices a cancellation."""
    ended: queue.SimpleQueue[Future[list[Prediction]]] = queue.SimpleQueue()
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
            yield batch, future.result()
        elif isinstance(error, WorkersLostError):
            raise error
        else:
            cause = str(error) if isinstance(error, ChunkStudioError) else repr(error)
            yield batch, [Prediction(model, None, 0, cause) for model in batch.models]


class _Ledger:
    """Which fits each waiting run needs, and their predictions for as long as one needs them."""

    def __init__(self, runs: list[Run], corpora: Corpora) -> None:
        self._splits = Splits(corpora, kept=4)
        members = cache(base_models)
        self.waiting: dict[Run, list[_Fit]] = {}
        self._users: dict[_Fit, list[Run]] = defaultdict(list)
        for run in runs:
            condition = Condition.of(run)
            conditions = dict.fromkeys([condition, replace(condition, held_out=run.held_out)])
            needed = members(ModelSpec(run.parser, run.settings))
            self.waiting[run] = [(each, model) for each in conditions for model in needed]
            for fit in self.waiting[run]:
                self._users[fit].append(run)
        self._uses_left = Counter({fit: len(users) for fit, users in self._users.items()})
        self._predictions: dict[_Fit, Prediction] = {}
        self._fits_done = 0

    def batches(self) -> list[Batch]:
        """The smallest pieces that repeat no work, so that one condition can fill every core."""
        groups: dict[tuple[Condition, object], list[ModelSpec]] = defaultdict(list)
        for condition, model in self._users:
            groups[condition, model.name if model.kind.predict_each else model].append(model)
        return [Batch(condition, tuple(group)) for (condition, _), group in groups.items()]

    def fraction_done(self) -> float:
        return self._fits_done / len(self._users)

    def current_noise(self) -> str:
        noise = next((run.noise for run in self.waiting), NO_NOISE)
        return "" if noise == NO_NOISE else noise

    def settle(self, batch: Batch, predictions: list[Prediction]) -> Iterator[_Ending]:
        """Take a batch's predictions, and give the runs that waited for nothing else."""
        for prediction in predictions:
            fit = batch.condition, prediction.spec
            self._predictions[fit] = prediction
            self._fits_done += 1
            for run in self._users[fit]:
                if all(each in self._predictions for each in self.waiting[run]):
                    yield self._ended(run)

    def _ended(self, run: Run) -> _Ending:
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
            analysis = Analysis(self._clean(condition).test, run.layer, prediction.labels)
            scored.append((prediction.labels, analysis.scores))
            seconds += prediction.seconds

        (labels, scores), (_, held_out_scores) = scored[0], scored[-1]
        split = self._clean(Condition.of(run))
        result = Result.scored(
            run,
            scores,
            seconds=round(seconds, 2),
            held_out_f1=held_out_scores.f1 if run.held_out else None,
            train_tokens=split.train_tokens,
            added_tokens=split.added_tokens,
        )
        return result, labels

    def _clean(self, condition: Condition) -> Split:
        """The condition's test corpus and sizes, without paying for its noise."""
        return self._splits.of(replace(condition, noise=NO_NOISE, rate=0.0))
