"""What to ask about, in what order, and why."""

from collections.abc import Callable, Collection, Container, Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from chunkstudio.adaptation.adapter import Adapter, Outcome
from chunkstudio.adaptation.answers import Pattern, Subject, Topic, heading
from chunkstudio.adaptation.impact import Impact, Worth
from chunkstudio.base.arrays import Longs
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.seeds import generator
from chunkstudio.models.ensemble.advice import matcher
from chunkstudio.models.tnt.suffixes import RARE_COUNT

DEFAULT_STRATEGY = "impact"

_SUFFIX_LETTERS = 3

# Every topic that is worth a question after some answers, the best first, with the reason.
Ranker = Callable[[Outcome], dict[Topic, str]]


@dataclass(frozen=True)
class Strategy:
    summary: str
    # For a pool and a seed.
    ranker: Callable[[Adapter, int], Ranker]
    # Ends "There is nothing to ask: ".
    if_none: str
    # Whether it goes by the answers so far.
    listens: bool = False

    def nothing_to_ask(self, adapter: Adapter) -> str:
        return f"There is nothing to ask about {adapter.domains.pool.name}: {self.if_none}"


def strategy_name(text: str, offered: Collection[str]) -> str:
    name = text.strip().lower()
    if name not in offered:
        raise ChunkStudioError(f"Unknown strategy {text!r}. Choose from {', '.join(offered)}.")
    return name


def next_topic(
    ranking: Iterable[Topic], done: Container[Subject], last: Topic | None
) -> Topic | None:
    """The best that is not done with and, if possible, not about a word of the last topic.

    The ranking may be from before the last answer.
    """
    open_topics = (topic for topic in ranking if topic not in done)
    first = next(open_topics, None)
    if first is None or last is None:
        return first
    covers = matcher(last.text) if isinstance(last, Pattern) else heading(last).__eq__
    return next((each for each in chain([first], open_topics) if not covers(heading(each))), first)


def _impact(adapter: Adapter, _: int) -> Ranker:
    impact = Impact(adapter)
    return lambda outcome: _by_impact(impact.of_all(outcome))


def _words(adapter: Adapter, _: int) -> Ranker:
    impact = Impact(adapter)
    return lambda outcome: _by_impact(impact.of_words(outcome))


def _suffix(adapter: Adapter, _: int) -> Ranker:
    tnt = adapter.taggers.tnt
    rare = np.flatnonzero(tnt.lexicon.totals() <= RARE_COUNT).tolist()
    lengths = range(1, _SUFFIX_LETTERS + 1)
    endings = {tnt.words[word][-length:] for word in rare for length in lengths}
    pool = adapter.domains.pool
    hard = ~adapter.known(pool) & pool.words.where(lambda w: w[-_SUFFIX_LETTERS:] not in endings)
    reason = "The source has neither it nor a rare word that ends like it."
    return _by_count(adapter, np.bincount(adapter.words.ids[hard]), reason)


def _frequent(adapter: Adapter, _: int) -> Ranker:
    unknown = ~adapter.known(adapter.domains.pool)
    reason = "It is among the commonest words that the source lacks."
    return _by_count(adapter, np.bincount(adapter.words.ids[unknown]), reason)


def _random(adapter: Adapter, seed: int) -> Ranker:
    words = sorted(adapter.words.vocabulary)
    order = generator("questions", seed).permutation(len(words)).tolist()
    return _always((words[word] for word in order), "It was drawn at random.")


def _by_impact(found: Iterable[Worth]) -> dict[Topic, str]:
    return {each.topic: each.reason for each in sorted(found, key=lambda each: -each.impact)}


def _by_count(adapter: Adapter, counts: Longs, reason: str) -> Ranker:
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    return _always((adapter.words.vocabulary[word] for word in order), reason)


def _always(words: Iterable[Topic], reason: str) -> Ranker:
    ranking = dict.fromkeys(words, reason)
    return lambda _: ranking


_ALL_AGREED = "the source has all its words, and the taggers agree on them."

STRATEGIES = {
    "impact": Strategy(
        "The words, patterns and doubtful uses whose answer should put the most tags right.",
        _impact,
        _ALL_AGREED,
        listens=True,
    ),
    "words": Strategy("As impact, but whole words alone.", _words, _ALL_AGREED, listens=True),
    "suffix": Strategy(
        "Kübler and Baucom's: unknown words with unknown endings.",
        _suffix,
        "the source has all its words or their endings. Try the strategy impact.",
    ),
    "frequent": Strategy(
        "The commonest unknown words.",
        _frequent,
        "the source has all its words. Try the strategy impact.",
    ),
    "random": Strategy("Any words, for comparison.", _random, "it has no words."),
}
