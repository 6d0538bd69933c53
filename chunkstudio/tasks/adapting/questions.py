"""The question loop: one word, pattern or set of doubtful uses at a time, and the replies to it."""

from collections import Counter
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
    described,
    heading,
    new_tags,
    tag_name,
    usable,
)
from chunkstudio.adaptation.profile import Profile, profile_of
from chunkstudio.adaptation.questions import DEFAULT_STRATEGY, STRATEGIES, next_topic
from chunkstudio.adaptation.tagset import TagInfo, checked_tags, describe_tags
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import UNKNOWN
from chunkstudio.project.adaptation import AdaptationStore
from chunkstudio.tasks.adapting.curve import OwnCurve
from chunkstudio.tasks.adapting.tag_keys import TagKeys
from chunkstudio.tasks.adapting.updating import Update, Updater

STRATEGY_SUMMARIES = {name: strategy.summary for name, strategy in STRATEGIES.items()}

_LIKELY_TAGS_FIRST = 5
_USED_TAGS_FIRST = 2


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
    """Each reply is stored as it is given, and the next question waits for no retagging.

    `updating` gives slow work that any thread may do. Its result goes to `take`, which like the
    rest belongs to the project's thread. There is a prompt only after the first.
    """

    def __init__(self, adapter: Adapter, store: AdaptationStore, stamp: str) -> None:
        self.adapter = adapter
        self.update: Update | None = None
        # None when no question is left.
        self.prompt: Prompt | None = None
        self.curve = OwnCurve(adapter, store, stamp)
        self._store = store
        self._updater = Updater(adapter)
        self._tags = describe_tags(adapter.taggers.tnt)
        self._replies: Answers = {}
        self.answers: Answers = {}
        self._read_replies()
        self.keys = TagKeys(adapter, store, [*adapter.taggers.labels, *self._new_tags])
        # The reply that the prompt is for, and whether a use was fixed since it came.
        self._at: Subject | None = None
        self._has_fixed = False

    @property
    def topic(self) -> Topic | None:
        return None if self.prompt is None else self.prompt.topic

    @property
    def why_none(self) -> str:
        """Why the strategy has no questions at all, if so."""
        if self.update is None or self.update.ranking or self._replies:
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
        """Every tag, with the likeliest answers to the prompt first."""
        # No tagger thinks of the tag that the new domain's words keep getting.
        firsts = Counter(tag_name(tags[0]) for tags in self.answers.values())
        likely = [] if self.prompt is None else self.prompt.profile.likely_tags
        first = dict.fromkeys(
            [*likely[:_LIKELY_TAGS_FIRST], *dict(firsts.most_common(_USED_TAGS_FIRST))]
        )
        places = {tag: place for place, tag in enumerate(first)}
        added = [TagInfo(tag, "Added by you", ()) for tag in self._new_tags]
        return sorted([*added, *self._tags], key=lambda info: places.get(info.tag, len(places)))

    def subject(self, token: int | None = None) -> Subject | None:
        """The use at a token of the pool, or else the prompt's word or pattern."""
        if token is None:
            return None if self.prompt is None else self.prompt.whole
        return self.fixed_uses().get(token) or self.adapter.places.use_at(token)

    def fixed_uses(self) -> dict[int, Use]:
        """Those that the pool has, by token."""
        uses = [each for each in self.answers if isinstance(each, Use)]
        tokens = self.adapter.places.tokens_of(uses).tolist()
        return {token: use for token, use in zip(tokens, uses, strict=True) if token != UNKNOWN}

    def answer(self, typed: Sequence[str]) -> None:
        """Give the word or pattern its usual tags, likeliest first, and go on."""
        if self.prompt is not None:
            self._reply(self.prompt.whole, self._checked(typed))
            self.advance()

    def fix(self, token: int, typed: Sequence[str]) -> None:
        """Give one use its tag. The prompt stays, since more may be wrong."""
        if len(tags := self._checked(typed)) > 1:
            raise ChunkStudioError("One use has one tag. For a word's usual tags, press Esc first.")
        if (use := self.subject(token)) is not None:
            self._reply(use, tags)
            self._has_fixed = True

    def skip(self) -> None:
        """Doubtful uses may come up again if some were fixed, and otherwise do not."""
        if (topic := self.topic) is None:
            return
        asked = list(self._replies)
        # After `back`, this retraces the steps one at a time.
        if self._at in asked[:-1]:
            self.show(asked[asked.index(self._at) + 1])
            return
        is_open = isinstance(topic, Uses) and (self._has_fixed or self._at != topic)
        if topic not in asked and not is_open:
            self._reply(topic, ())
        self.advance()

    def back(self) -> None:
        asked = list(self._replies)
        if earlier := asked[: asked.index(self._at)] if self._at in asked else asked:
            self.show(earlier[-1])

    def advance(self) -> None:
        """Go to the best topic that has no reply yet."""
        if self.update is not None:
            self.show(next_topic(self.update.ranking, self._replies, self.topic))

    def follow_replies(self) -> None:
        """They were changed from outside, as by an undo. Go to the one that differs, or else on."""
        before = self._replies
        self._read_replies()
        differing = {subject for subject, _ in before.items() ^ self._replies.items()}
        if len(differing) == 1:
            self.show(differing.pop())
        else:
            self.prompt = None
            self.advance()

    def ask_about(self, typed: str) -> None:
        """A word of the pool, or else a pattern of words."""
        domains, text = self.adapter.domains, typed.strip()
        word = domains.spellings.respell(text).lower()
        if len(self.adapter.uses(word)) or word in self._replies:
            self.show(word)
        elif not any(mark in text for mark in WILDCARDS):
            raise ChunkStudioError(f"{domains.pool.name} does not have the word {typed!r}.")
        elif len(self.adapter.uses(pattern := Pattern(text.lower()))) or pattern in self._replies:
            self.show(pattern)
        else:
            raise ChunkStudioError(f"No word of {domains.pool.name} fits the pattern {text}.")

    def ask_about_token(self, token: int) -> None:
        """The token's word, with this use at the top of the concordance."""
        self._ask(self.adapter.words[token], token, at_use=False)

    def show(self, subject: Subject | None) -> None:
        if subject is None or self.update is None:
            self.prompt = self._at = None
        elif isinstance(subject, Use):
            (token,) = self.adapter.places.tokens_of([subject]).tolist()
            is_here = token != UNKNOWN
            word = self.adapter.words[token] if is_here else heading(subject)
            self._ask(Uses(word), token if is_here else None, at_use=is_here)
            self._at = subject
        else:
            self._ask(subject, None, at_use=isinstance(subject, Uses))

    @property
    def _new_tags(self) -> tuple[str, ...]:
        return new_tags(self.answers.values(), self.adapter.taggers.labels)

    def _ask(self, topic: Topic, first: int | None, *, at_use: bool) -> None:
        update = self.required_update()
        profile = profile_of(self.adapter, update.outcome, topic, first)
        reason = update.ranking.get(topic, "You chose it.") if first is None else "You chose it."
        self.prompt = Prompt(topic, reason, profile, at_use and bool(profile.lines))
        self._at, self._has_fixed = topic, False

    def _checked(self, typed: Sequence[str]) -> tuple[str, ...]:
        return checked_tags(typed, self.adapter.taggers.labels, self._new_tags)

    def _reply(self, subject: Subject, tags: tuple[str, ...]) -> None:
        replies = dict(self._replies)
        # An answer that is changed keeps its place on the curve, and a skip had none.
        if not replies.get(subject):
            replies.pop(subject, None)
        what = f"Tag {described(subject)} {' '.join(map(tag_name, tags))}"
        self._store.set_replies(
            replies | {subject: tags}, what if tags else f"Skip {described(subject)}"
        )
        self._read_replies()
        self.keys.add(map(tag_name, tags))

    def _read_replies(self) -> None:
        self._replies = self._store.replies
        self.answers = usable(self._store.answers, self.adapter.taggers.labels)
        self.curve.follow(self.answers)
