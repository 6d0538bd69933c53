"""The question loop: one word at a time, and what each answer does to the target's tags."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from chunkstudio.adaptation.adapter import Adapter, Outcome
from chunkstudio.adaptation.lists import Answers
from chunkstudio.adaptation.profile import WordProfile, profile_word
from chunkstudio.adaptation.questions import DEFAULT_STRATEGY, STRATEGIES, questions
from chunkstudio.adaptation.selection import with_tags
from chunkstudio.adaptation.tagset import TagInfo, checked_tags, describe_tags
from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.project.adaptation import AdaptationStore

STRATEGY_SUMMARIES = {name: strategy.summary for name, strategy in STRATEGIES.items()}
# What the curve measures when there is no test set.
DISAGREEMENT = "disagreement"

_LIKELY_TAGS_FIRST = 5
_USED_TAGS_FIRST = 2


@dataclass(frozen=True)
class Ranking:
    """The words to ask about, the best first, each with the reason, and the tags to answer with."""

    reasons: dict[str, str]
    tags: list[TagInfo]
    # Why there are no words, if the strategy found none.
    why_none: str = ""


@dataclass(frozen=True)
class Prompt:
    """All that the user is shown of one word."""

    word: str
    reason: str
    profile: WordProfile
    # Every tag, with the likeliest answers first.
    offered: list[TagInfo]
    # The answer that it has already, if any.
    answer: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Effect:
    """The pool as it is now tagged."""

    tagged: Corpus
    # The tokens that the last retagging changed, or None before any answer.
    changed: Mask | None
    changed_in_all: int


class QuestionLoop:
    """Each reply is stored as it is given.

    `ranking` and `retagging` give slow work that any thread may do. Its result goes to
    `take_ranking` or `take_retagging`, which like the rest belong to the project's thread.
    """

    def __init__(self, adapter: Adapter, store: AdaptationStore, stamp: str) -> None:
        self.adapter = adapter
        self.ranked = Ranking({}, [])
        # None when no question is left.
        self.prompt: Prompt | None = None
        self.outcome: Outcome | None = None
        self._previous: Outcome | None = None
        self._store = store
        self._stamp = stamp

    @property
    def word(self) -> str | None:
        return None if self.prompt is None else self.prompt.word

    @property
    def answers(self) -> Answers:
        """The answers that these taggers can use. One given under another tagset is only kept."""
        tagset, given = self.adapter.taggers.labels, self._store.answers
        return {word: tags for word, tags in given.items() if all(tag in tagset for tag in tags)}

    @property
    def tags(self) -> Column:
        """The pool's tags, as of the last retagging."""
        return (self.adapter.baseline if self.outcome is None else self.outcome.tags)["ensemble"]

    @property
    def curve(self) -> dict[int, dict[str, float]]:
        """After each number of answers, each tagger's accuracy or else the `DISAGREEMENT`."""
        return self._store.curve(self._stamp)

    def ranking(self, strategy: str = DEFAULT_STRATEGY) -> Callable[[Progress], Ranking]:
        return lambda _: _rank(self.adapter, strategy)

    def take_ranking(self, ranking: Ranking) -> None:
        self.ranked = ranking
        self.advance()

    def retagging(self) -> Callable[[Progress], Outcome] | None:
        """None if the tags are up to date. The first has no answers, to start the curve."""
        if self.outcome is None:
            return partial(self.adapter.apply, {})
        answers = self.answers
        return None if answers == self.outcome.answers else partial(self.adapter.apply, answers)

    def take_retagging(self, outcome: Outcome) -> None:
        self._previous, self.outcome = self.outcome, outcome
        accuracies = {name: scores.accuracy for name, scores in outcome.scores.items()}
        point = accuracies or {DISAGREEMENT: outcome.disagreement}
        curve, given = self.curve | {len(outcome.answers): point}, len(self.answers)
        self._store.set_curve(self._stamp, {n: curve[n] for n in curve if n <= given})

    def effect(self) -> Effect:
        tags, previous = self.tags, self._previous
        return Effect(
            with_tags(self.adapter.domains.pool, tags),
            None if previous is None else tags.ids != previous.tags["ensemble"].ids,
            int((tags.ids != self.adapter.baseline["ensemble"].ids).sum()),
        )

    def answer(self, typed: Sequence[str]) -> None:
        """Give the word its usual tags, likeliest first, and go on."""
        if self.word is not None:
            tags = checked_tags(typed, self.adapter.taggers.labels)
            self._store.set_replies({**self._store.replies, self.word: tags})
            self.advance()

    def skip(self) -> None:
        if self.word is None:
            return
        if self.word not in (replies := self._store.replies):
            self._store.set_replies({**replies, self.word: ()})
        asked = list(self._store.replies)
        # After `back`, this retraces the steps one at a time.
        if later := asked[asked.index(self.word) + 1 :]:
            self._ask(later[0])
        else:
            self.advance()

    def back(self) -> None:
        asked = list(self._store.replies)
        if earlier := asked[: asked.index(self.word)] if self.word in asked else asked:
            self._ask(earlier[-1])

    def advance(self) -> None:
        """Go to the best word that has no reply yet."""
        replies = self._store.replies
        self._ask(next((word for word in self.ranked.reasons if word not in replies), None))

    def ask_about(self, typed: str) -> None:
        domains = self.adapter.domains
        word = domains.spellings.respell(typed.strip()).lower()
        if not len(self.adapter.uses(word)) and word not in self._store.replies:
            raise ChunkStudioError(f"{domains.pool.name} does not have the word {typed!r}.")
        self._ask(word)

    def _ask(self, word: str | None) -> None:
        if word is None:
            self.prompt = None
            return
        profile, answers = profile_word(self.adapter, word), self._store.answers
        # No tagger thinks of the tag that the new domain's words keep getting.
        used = Counter(tags[0] for tags in answers.values()).most_common(_USED_TAGS_FIRST)
        first = dict.fromkeys([*profile.likely_tags[:_LIKELY_TAGS_FIRST], *dict(used)])
        places = {tag: place for place, tag in enumerate(first)}
        offered = sorted(self.ranked.tags, key=lambda info: places.get(info.tag, len(places)))
        reason = self.ranked.reasons.get(word, "You chose it.")
        self.prompt = Prompt(word, reason, profile, offered, answers.get(word, ()))


def _rank(adapter: Adapter, strategy: str) -> Ranking:
    tags = describe_tags(adapter.taggers.tnt)
    try:
        return Ranking({each.word: each.reason for each in questions(adapter, strategy)}, tags)
    except ChunkStudioError as error:  # The user may still choose words, and export.
        return Ranking({}, tags, str(error))
