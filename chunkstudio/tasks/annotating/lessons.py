"""The slow work behind a session, which any thread may do, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from chunkstudio.annotation.checking.checks import Checks
from chunkstudio.annotation.checking.choosing import DEFAULT_STRATEGY
from chunkstudio.annotation.checking.estimate import Estimate, error_rate, random_sample
from chunkstudio.annotation.checking.evidence import (
    Evidence,
    Knowledge,
    gather_evidence,
    model_knowledge,
)
from chunkstudio.annotation.checking.plan import Plan
from chunkstudio.annotation.checking.rounds import Round, learn
from chunkstudio.annotation.checking.trials import Trials
from chunkstudio.base.arrays import Mask
from chunkstudio.base.progress import Progress
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.project.edits import Edit
from chunkstudio.project.provenance import trace
from chunkstudio.tasks.annotating.memory import trials_from

_SENTENCES_A_POINT = 25
# Checking has stopped paying when, of this many sentences, no more than so many needed the user.
_RECENT, _FEW = 75, 7
_TOO_MANY_IN_A_ROW = 30
# With fewer sentences drawn at random, the interval says next to nothing.
LEAST_RANDOM = 10


class Encoded(NamedTuple):
    """What an encoder knows of the words and given labels of these checks."""

    name: str
    basis: Checks
    knowledge: Knowledge


@dataclass(frozen=True, eq=False)
class Lesson:
    round: Round
    # The evidence that needs neither an encoder nor another model, for the next lesson.
    own_evidence: Evidence
    plan: Plan
    estimate: Estimate
    random_sentences: int
    # For each sentence that was checked here, oldest first: whether its suggestion was right.
    were_right: Mask
    # What it was made from, by which a session tells whether it is out of date.
    sources: tuple[object, ...]
    edits: Sequence[Edit]

    @property
    def is_waiting_for_proof(self) -> bool:
        """Whether some given labels are open, and the guard allows no change to them."""
        checks = self.round.checks
        return bool((checks.given.labelled & ~checks.checked).any()) and not len(self.round.fixes)

    def curve(self) -> list[float]:
        """The share of suggestions that were right, in each run of sentences."""
        runs = round(len(self.were_right) / _SENTENCES_A_POINT)
        return [float(x.mean()) for x in np.array_split(self.were_right, runs)] if runs else []

    @property
    def was_never_corrected(self) -> bool:
        """Then the estimates may only echo the suggestions."""
        return len(self.were_right) >= _TOO_MANY_IN_A_ROW and bool(self.were_right.all())

    @property
    def knows_error_rate(self) -> bool:
        return self.random_sentences >= LEAST_RANDOM or bool(self.round.checks.checked.all())

    @property
    def has_stopped_paying(self) -> bool:
        recent = self.were_right[-_RECENT:]
        return len(recent) == _RECENT and int((~recent).sum()) <= _FEW


@dataclass(frozen=True, eq=False)
class RoundInputs:
    checks: Checks
    stored_trials: Mapping[str, Any]
    edits: Sequence[Edit]
    own_evidence: Evidence | None
    encoded: Encoded | None
    predictions: Probabilities | None
    sources: tuple[object, ...]

    def __call__(self, progress: Progress) -> Lesson:
        checks = replace(self.checks, trials=trials_from(self.stored_trials))
        own = self.own_evidence
        if own is None or not own.basis.starts_like(checks):
            own, progress = gather_evidence(checks, progress.part(0, 0.8)), progress.part(0.8, 1)
        more = [] if self.predictions is None else [model_knowledge(self.predictions)]
        if self.encoded is not None and self.encoded.basis.starts_like(checks):
            more.append(self.encoded.knowledge)
        progress.update(0, "Learning from the checks")
        latest = learn(checks, own.knowing(*more), DEFAULT_STRATEGY, progress)
        plan = Plan.of(latest, trace(checks.corpus, checks.given.name, self.edits).settled)
        sample, were_right = len(random_sample(checks)), Trials(checks).suggestions_right()
        return Lesson(
            latest, own, plan, error_rate(checks), sample, were_right, self.sources, self.edits
        )
