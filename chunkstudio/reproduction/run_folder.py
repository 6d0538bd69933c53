"""Runs the sweeps of a reproduction, each into a table of its own from which it can resume."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.experiments.results import Result
from chunkstudio.experiments.resuming import ResultsFile
from chunkstudio.experiments.study import Study
from chunkstudio.experiments.sweep import Outcome, run_sweep

PARSERS = ("maxent", "mbl", "tnt", "vote-maxent", "vote-mbl", "vote-tnt", "baseline")


@dataclass(frozen=True)
class RunFolder:
    folder: Path
    jobs: int | None = None
    scheduler: str | None = None

    def sweep(self, studies: Mapping[str, Study], progress: Progress) -> dict[str, list[Result]]:
        """The rows of each study. Failures are raised at the end, once all else is stored."""
        costs = {name: _cost(study) for name, study in studies.items()}
        rows, failures, spent, total = {}, [], 0, sum(costs.values())
        for name, study in studies.items():
            part = progress.part(spent / total, (spent + costs[name]) / total)
            spent += costs[name]
            outcome = self._resume(name, study, part)
            rows[name] = outcome.results
            failures += outcome.failures
        if failures:
            raise ChunkStudioError(f"{len(failures):,} runs failed. The first: {failures[0]}")
        return rows

    def _resume(self, name: str, study: Study, progress: Progress) -> Outcome:
        stored = ResultsFile(self.folder / f"{name}.csv", study.runs())
        return run_sweep(
            study,
            progress,
            on_result=lambda result, _: stored.add(result),
            done=stored.rows,
            jobs=self.jobs,
            scheduler=self.scheduler,
        )


def _cost(study: Study) -> int:
    """Its training sets, at one seed: only the baseline, which costs little, gets more."""
    return max(len(study.noises), 1) * len(study.rates) * len(study.shares)
