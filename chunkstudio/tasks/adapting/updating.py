"""Keeping the target's tags and the order of the questions up to date with the answers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from chunkstudio.adaptation.adapter import Adapter, Outcome
from chunkstudio.adaptation.answers import Answers, Topic
from chunkstudio.adaptation.questions import STRATEGIES
from chunkstudio.adaptation.selection import with_tags
from chunkstudio.base.arrays import Mask
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.ensemble.voting import ENSEMBLE


@dataclass(frozen=True, eq=False)
class Update:
    strategy: str
    outcome: Outcome
    # What to ask about, the best first, each with the reason.
    ranking: dict[Topic, str]
    # The pool as it is now tagged.
    tagged: Corpus
    # The tokens that the last change of the answers retagged, or None before any.
    changed: Mask | None
    changed_in_all: int

    @property
    def tags(self) -> Column:
        return self.outcome.tags[ENSEMBLE]


class Updater:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._ranker = cache(lambda strategy: STRATEGIES[strategy].ranker(adapter, 1))

    def updating(
        self, last: Update | None, answers: Answers, strategy: str
    ) -> Callable[[Progress], Update] | None:
        """Slow work that any thread may do, or None if the `last` is up to date."""
        adapter, ranker = self._adapter, self._ranker
        if last is not None and list(last.outcome.answers.items()) == list(answers.items()):
            if last.strategy == strategy:
                return None
            return lambda _: replace(
                last, strategy=strategy, ranking=ranker(strategy)(last.outcome)
            )

        def update(progress: Progress) -> Update:
            outcome = adapter.apply(answers, progress)
            tags = outcome.tags[ENSEMBLE]
            return Update(
                strategy,
                outcome,
                ranker(strategy)(outcome),
                with_tags(adapter.domains.pool, tags),
                None if last is None else ~tags.matches(last.tags),
                int((~tags.matches(adapter.baseline[ENSEMBLE])).sum()),
            )

        return update
