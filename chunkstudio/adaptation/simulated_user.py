"""A user who answers from the pool's gold tags, and who may err."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import NEW, Answers, Pattern, Subject, Topic, Uses
from chunkstudio.adaptation.domains import Domains, has_tags
from chunkstudio.adaptation.profile import uses_to_read
from chunkstudio.adaptation.questions import STRATEGIES, next_topic
from chunkstudio.base.arrays import Longs
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.layer import POS, Kind
from chunkstudio.models.ensemble.voting import ENSEMBLE

_USUAL_SHARE = 0.1
# Spread over all tags, as the chance of a slip to one that no tagger thought of.
_WILD_SLIPS = 0.05

Reply = dict[Subject, tuple[str, ...]]


@dataclass(frozen=True)
class User:
    """The seed draws the uses that it reads, its errors, and the words of the strategy random."""

    seed: int = 1
    # The percentage of its answers that have a wrong tag first.
    error_rate: float = 0.0


def check_answerable(domains: Domains) -> None:
    pool = domains.pool
    if not has_tags(pool):
        raise ChunkStudioError(f"A simulated user needs gold tags, and {pool.name} has none.")
    domains.check_tagset(pool)


def simulated_answers(
    adapter: Adapter, strategy: str, count: int, user: User | None = None
) -> Answers:
    """All that the user has said after so many questions, or after the last."""
    states = list(islice(Interview(adapter, strategy, user or User()).answers(), count))
    return states[-1] if states else {}


class Interview:
    def __init__(self, adapter: Adapter, strategy: str, user: User) -> None:
        check_answerable(adapter.domains)
        self._adapter, self._user = adapter, user
        self._strategy = STRATEGIES[strategy]
        # In the paper, an answer is all of a word's tags.
        self._least_share = 0 if strategy == "suffix" else _USUAL_SHARE
        pool = adapter.domains.pool
        self._gold, self._is_gold = pool.column(POS), pool.labelled_tokens(POS)
        self._random = generator("simulated user", user.seed)
        self._rank = self._strategy.ranker(adapter, user.seed)
        self._outcome = adapter.apply({})
        self._ranking = self._rank(self._outcome)
        if not self._ranking:
            raise ChunkStudioError(self._strategy.nothing_to_ask(adapter))

    def answers(self, progress: Progress = SILENT) -> Iterator[Answers]:
        """All the answers so far, after each question.

        Doubtful uses that prove right count as a question, though they give no answer. As in the
        window, the next question is chosen before the last answer has been learnt from.
        """
        answers: dict[Subject, tuple[str, ...]] = {}
        done: set[Subject] = set()
        topic: Topic | None = None
        while (topic := next_topic(self._ranking, done, topic)) is not None:
            progress.check()
            if self._strategy.listens:
                self._outcome = self._adapter.apply(answers, progress.quiet())
                self._ranking = self._rank(self._outcome)
            errs = self._random.random() < self._user.error_rate / 100
            reply = self._fix(topic, errs) if isinstance(topic, Uses) else self._usual(topic, errs)
            # Doubtful uses come up again for as long as there is more to fix.
            if not (isinstance(topic, Uses) and reply and reply.keys().isdisjoint(answers)):
                done.add(topic)
            if reply is not None:
                answers = answers | reply
                yield answers

    def _usual(self, topic: str | Pattern, errs: bool) -> Reply | None:
        """None if the gold tags cannot say."""
        tokens = self._with_gold(self._adapter.uses(topic))
        counts = Counter(self._gold.take(tokens).strings())
        usual = [tag for tag, n in counts.most_common() if n >= self._least_share * len(tokens)]
        tags = self._given(usual, tokens, errs)
        return {topic: tags} if tags else None

    def _fix(self, topic: Uses, errs: bool) -> Reply | None:
        """Of the uses that it reads, the first with the commonest kind of error, if any."""
        read = self._with_gold(uses_to_read(self._adapter, self._outcome, topic, self._user.seed))
        if not len(read):
            return None
        now, gold = self._outcome.tags[ENSEMBLE], self._gold
        kinds = {n: (now[n], gold[n]) for n in read.tolist() if now[n] != gold[n]}
        counts = Counter(kinds.values())
        token = max(kinds, key=lambda token: counts[kinds[token]], default=int(read[0]))
        tags = self._given([gold[token]], np.array([token]), errs) if kinds or errs else ()
        return {self._adapter.places.use_at(token): tags} if tags else {}

    def _with_gold(self, tokens: Longs) -> Longs:
        return tokens[self._is_gold[tokens]]

    def _given(self, tags: list[str], tokens: Longs, errs: bool) -> tuple[str, ...]:
        """The right tags as an answer, perhaps with a slip to one that tempts the taggers too."""
        labels, poll = self._adapter.taggers.labels, self._outcome.poll
        tags = [tag for tag in tags if tag in labels or self._may_add(tag)][: len(labels)]
        if errs and tags and len(labels) > 1:
            votes = poll.ballots.spread(tokens, len(poll.labels)).mean(axis=0)
            weights = votes[: len(labels)].astype(np.float64) + _WILD_SLIPS / len(labels)
            weights[[label == tags[0] for label in labels]] = 0
            tags[0] = labels[self._random.choice(len(labels), p=weights / weights.sum())]
        return tuple(dict.fromkeys(tag if tag in labels else NEW + tag for tag in tags))

    def _may_add(self, tag: str) -> bool:
        return self._strategy.listens and tag != Kind.TAGS.blank
