"""Runs the sweeps of a reproduction, each into a table of its own from which it can resume."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.experiments.plan import Plan
from chunkstudio.experiments.results import Row
from chunkstudio.experiments.resuming import ResultsFile
from chunkstudio.experiments.sweep import Outcome, run_sweep

PARSERS = ("maxent", "mbl", "tnt", "vote-maxent", "vote-mbl", "vote-tnt", "baseline")


@dataclass(frozen=True)
class Bench:
    folder: Path
    jobs: int | None = None
    scheduler: str | None = None

    def sweep(self, plans: Mapping[str, Plan], progress: Progress) -> dict[str, list[Row]]:
        """The rows of each plan. Failures are raised at the end, once all else is stored."""
        costs = {name: _cost(plan) for name, plan in plans.items()}
        rows, failures, spent, total = {}, [], 0, sum(costs.values())
        for name, plan in plans.items():
            part = progress.part(spent / total, (spent + costs[name]) / total)
            spent += costs[name]
            outcome = self._resume(name, plan, part)
            rows[name] = outcome.rows
            failures += outcome.failures
        if failures:
            raise ChunkStudioError(f"{len(failures):,} runs failed. The first: {failures[0]}")
        return rows

    def _resume(self, name: str, plan: Plan, progress: Progress) -> Outcome:
        stored = ResultsFile(self.folder / f"{name}.csv", plan.runs())
        return run_sweep(
            plan,
            progress,
            on_result=lambda result: stored.add(result.row),
            done=stored.rows,
            jobs=self.jobs,
            scheduler=self.scheduler,
        )


def _cost(plan: Plan) -> int:
    """Its training sets, at one seed: only the baseline, which costs little, gets more."""
    return max(len(plan.noises), 1) * len(plan.rates) * len(plan.shares)
