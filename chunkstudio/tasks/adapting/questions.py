"""The question loop: one word, pattern or set of doubtful uses at a time, and the replies to it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import (
    WILDCARDS,
    Answers,
    Pattern,
    Subject,
    Topic,
    Use,
    Uses,
    heading,
)
from chunkstudio.adaptation.profile import Line, Profile, profile_of
from chunkstudio.adaptation.questions import DEFAULT_STRATEGY, STRATEGIES, next_topic
from chunkstudio.adaptation.tagset import TagInfo
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import UNKNOWN
from chunkstudio.project.adaptation import AdaptationStore
from chunkstudio.tasks.adapting.curve import OwnCurve
from chunkstudio.tasks.adapting.replies import Replies
from chunkstudio.tasks.adapting.updating import Update, Updater

STRATEGY_SUMMARIES = {name: strategy.summary for name, strategy in STRATEGIES.items()}

_BRACKETED = re.compile(r"\[\w+\]")


@dataclass(frozen=True)
class Prompt:
    """All that the user is shown of one topic."""

    topic: Topic
    reason: str
    profile: Profile
    # Whether it is about the concordance's first use, and not the word's usual tags.
    starts_at_use: bool

    @property
    def whole(self) -> str | Pattern:
        """What an answer that is about no single use is for."""
        return self.topic.word if isinstance(self.topic, Uses) else self.topic


class QuestionLoop:
    """The next question waits for no retagging.

    `updating` gives slow work that any thread may do. Its result goes to `take`, which like the
    rest belongs to the project's thread. There is a prompt only after the first.
    """

    def __init__(self, adapter: Adapter, store: AdaptationStore, stamp: str) -> None:
        self.adapter = adapter
        self.update: Update | None = None
        # None when no question is left.
        self.prompt: Prompt | None = None
        self.replies = Replies(adapter, store)
        self._curve = OwnCurve(adapter, store, stamp)
        self._updater = Updater(adapter)
        # The reply that the prompt is for, and whether a use was fixed since it came.
        self._at: Subject | None = None
        self._has_fixed = False

    @property
    def answers(self) -> Answers:
        return self.replies.answers

    @property
    def curve(self) -> OwnCurve:
        self._curve.follow(self.answers)
        return self._curve

    @property
    def topic(self) -> Topic | None:
        return None if self.prompt is None else self.prompt.topic

    @property
    def why_none(self) -> str:
        """Why the strategy has no questions at all, if so."""
        if self.update is None or self.update.ranking or self.replies.all:
            return ""
        return STRATEGIES[self.update.strategy].nothing_to_ask(self.adapter)

    def updating(self, strategy: str = DEFAULT_STRATEGY) -> Callable[[Progress], Update] | None:
        """None if the tags and the ranking are up to date."""
        return self._updater.updating(self.update, self.answers, strategy)

    def take(self, update: Update) -> bool:
        """Says whether the prompt is another now. A newer ranking alone leaves it as it is."""
        earlier, self.update = self.update, update
        moves = earlier is None or earlier.strategy != update.strategy or self.prompt is None
        if moves:
            self.advance()
        return moves

    def required_update(self) -> Update:
        if self.update is None:
            raise ChunkStudioError("The target is still being tagged.")
        return self.update

    def offered_tags(self) -> list[TagInfo]:
        return self.replies.offered_tags(
            () if self.prompt is None else self.prompt.profile.likely_tags
        )

    def subject(self, token: int | None = None) -> Subject | None:
        """The use at a token of the pool, or else the prompt's word or pattern."""
        if token is None:
            return None if self.prompt is None else self.prompt.whole
        if token == UNKNOWN:
            return self._at
        return self.fixed_uses().get(token) or self.adapter.places.use_at(token)

    def replied(self, token: int | None = None) -> Subject:
        """What the reply on screen is for: the `subject`, or else passed doubtful uses."""
        for subject in (self.subject(token), self.topic):
            if subject is not None and subject in self.replies.all:
                return subject
        raise ChunkStudioError("There is no answer on screen to withdraw.")

    def fixed_uses(self) -> dict[int, Use]:
        """By token. `UNKNOWN` stands for the one on screen, if the pool lacks it."""
        fixed = self.adapter.places.fixed_in(self.answers).items()
        return {token: use for use, token in fixed if token != UNKNOWN or use == self._at}

    def answer(self, typed: Sequence[str]) -> None:
        """Give the word or pattern its usual tags, likeliest first, and go on."""
        if self.prompt is not None:
            self.replies.give(self.prompt.whole, typed)
            self.advance()

    def fix(self, token: int, typed: Sequence[str]) -> None:
        """Give one use its tag. The prompt stays, since more may be wrong."""
        if (use := self.subject(token)) is not None:
            self.replies.give(use, typed)
            self._has_fixed = True

    def skip(self) -> None:
        """Doubtful uses may come up again if some were fixed, and otherwise do not."""
        if (topic := self.topic) is None:
            return
        asked = list(self.replies.all)
        # After `back`, this retraces the steps one at a time.
        if self._at in asked[:-1]:
            self.show(asked[asked.index(self._at) + 1])
            return
        is_open = isinstance(topic, Uses) and (self._has_fixed or self._at != topic)
        if topic not in asked and not is_open:
            self.replies.skip(topic)
        self.advance()

    def back(self) -> None:
        asked = list(self.replies.all)
        if earlier := asked[: asked.index(self._at)] if self._at in asked else asked:
            self.show(earlier[-1])

    def advance(self) -> None:
        """Go to the best topic that has no reply yet."""
        if self.update is not None:
            self.show(next_topic(self.update.ranking, self.replies.all, self.topic))

    def follow_replies(self) -> None:
        """They were changed from outside, as by an undo. Go to the one that differs, or else on."""
        before = self.replies.all
        self.replies.reread()
        differing = {subject for subject, _ in before.items() ^ self.replies.all.items()}
        if len(differing) == 1:
            self.show(differing.pop())
        else:
            self.prompt = None
            self.advance()

    def ask_about(self, typed: str) -> None:
        """A word of the pool, or else a pattern of words."""
        domains, text = self.adapter.domains, typed.strip()
        word = domains.spellings.respell(text).lower()
        # In a transcript, [laughter] is a word, and not one of eight letters.
        is_pattern = any(mark in text for mark in WILDCARDS) and not _BRACKETED.fullmatch(text)
        if len(self.adapter.uses(word)) or word in self.replies.all:
            self.show(word)
        elif is_pattern:
            pattern = Pattern(text.lower())
            if not len(self.adapter.uses(pattern)) and pattern not in self.replies.all:
                raise ChunkStudioError(f"No word of {domains.pool.name} fits the pattern {text}.")
            self.show(pattern)
        elif domains.test and domains.test.words.where(lambda each: each.lower() == word).any():
            raise ChunkStudioError(f"Only the test set has {typed!r}, and it is not asked about.")
        else:
            raise ChunkStudioError(f"{domains.pool.name} does not have the word {typed!r}.")

    def ask_about_token(self, token: int) -> None:
        """The token's word, with this use at the top of the concordance."""
        self._ask(self.adapter.words[token], token, at_use=False)

    def show(self, subject: Subject | None) -> None:
        if subject is None or self.update is None:
            self.prompt = self._at = None
        elif isinstance(subject, Use):
            self._show_use(subject)
        else:
            self._ask(subject, None, at_use=isinstance(subject, Uses))

    def _ask(self, topic: Topic, first: int | None, *, at_use: bool) -> None:
        update = self.required_update()
        profile = profile_of(self.adapter, update.outcome, topic, first)
        reason = update.ranking.get(topic, "You chose it.") if first is None else "You chose it."
        self.prompt = Prompt(topic, reason, profile, at_use and bool(profile.lines))
        self._at, self._has_fixed = topic, False

    def _show_use(self, use: Use) -> None:
        """One that the pool lacks is shown all the same, so that it can be changed."""
        (token,) = self.adapter.places.tokens_of([use]).tolist()
        if token != UNKNOWN:
            self._ask(Uses(self.adapter.words[token]), token, at_use=True)
        else:
            topic = Uses(heading(use))
            profile = profile_of(self.adapter, self.required_update().outcome, topic)
            profile.lines.insert(0, Line(UNKNOWN, use.before, use.word, use.after))
            reason = "The first here is from a sentence that the target does not have now."
            self.prompt = Prompt(topic, reason, profile, starts_at_use=True)
        self._at = use
