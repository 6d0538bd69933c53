"""Keeping the target's tags and the order of the questions up to date with the answers."""

from collections.abc import Callable
from dataclasses import dataclass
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
    # The pool's tags before the answers last changed, or None if they have not.
    earlier: Column | None

    @property
    def tags(self) -> Column:
        return self.outcome.tags[ENSEMBLE]


@dataclass(frozen=True, eq=False)
class Effect:
    """The pool as it is now tagged."""

    tagged: Corpus
    # The tokens that the last retagging changed, or None before any.
    changed: Mask | None
    changed_in_all: int


class Updater:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._ranker = cache(lambda strategy: STRATEGIES[strategy].ranker(adapter, 1))

    def updating(
        self, last: Update | None, answers: Answers, strategy: str
    ) -> Callable[[Progress], Update] | None:
        """Slow work that any thread may do, or None if the `last` is up to date."""
        is_tagged = last is not None and list(last.outcome.answers.items()) == list(answers.items())
        if last is not None and is_tagged and last.strategy == strategy:
            return None
        earlier = None if last is None else last.earlier if is_tagged else last.tags

        def update(progress: Progress) -> Update:
            outcome = self._adapter.apply(answers, progress)
            return Update(strategy, outcome, self._ranker(strategy)(outcome), earlier)

        return update

    def effect(self, update: Update) -> Effect:
        tags, earlier = update.tags, update.earlier
        return Effect(
            with_tags(self._adapter.domains.pool, tags),
            None if earlier is None else ~tags.matches(earlier),
            int((~tags.matches(self._adapter.baseline[ENSEMBLE])).sum()),
        )
