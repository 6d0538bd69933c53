"""Which words of the pool to ask about, in what order, and why."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from chunkstudio.adaptation.adapter import BASE_TAGGERS, Adapter
from chunkstudio.base.arrays import Doubles, Longs
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.column import Column
from chunkstudio.models.tnt.suffixes import RARE_COUNT

DEFAULT_STRATEGY = "impact"

_SUFFIX_LETTERS = 3
# A word met in all of this many stretches of the pool is the domain's, and not one topic's.
_STRETCHES = 12
_DOUBT_WEIGHT = 4


@dataclass(frozen=True)
class Question:
    word: str
    reason: str


@dataclass(frozen=True)
class Strategy:
    summary: str
    ask: Callable[[Adapter, int], list[Question]]
    # Ends "There is nothing to ask: ".
    if_none: str


def strategy_name(text: str, offered: Collection[str]) -> str:
    name = text.strip().lower()
    if name not in offered:
        raise ChunkStudioError(f"Unknown strategy {text!r}. Choose from {', '.join(offered)}.")
    return name


def questions(adapter: Adapter, strategy: str = DEFAULT_STRATEGY, seed: int = 1) -> list[Question]:
    """Every question worth asking, the best first."""
    chosen = STRATEGIES[strategy_name(strategy, STRATEGIES)]
    if not (found := chosen.ask(adapter, seed)):
        pool = adapter.domains.pool.name
        raise ChunkStudioError(f"There is nothing to ask about {pool}: {chosen.if_none}")
    return found


def _impact(adapter: Adapter, _: int) -> list[Question]:
    """An answer can move a word's overall tag shares, so look for taggers at odds over those."""
    words, caseless = adapter.words, adapter.caseless
    opinions = [adapter.baseline[name] for name in (*BASE_TAGGERS, "reviser")]
    # Taggers that all read "Well" as a name agree, and only one blind to capitals shows it.
    candidates = caseless.candidates(words.vocabulary)
    opinions.append(caseless.decode(words.ids, adapter.domains.pool.offsets, candidates))
    disputed, in_source = _disputed(words, opinions), _source_counts(adapter)
    novel = words.counts() / (1 + in_source)
    stretches = np.arange(len(words)) * _STRETCHES // len(words)
    spread = np.bincount(np.unique(words.ids * np.int64(_STRETCHES) + stretches) // _STRETCHES)
    # A new word with a telling form, such as "centimetres", is seldom worth a question.
    unsure = np.bincount(words.ids, adapter.doubts()) / (1 + in_source)
    impact = (disputed + _DOUBT_WEIGHT * unsure) * np.sqrt(spread)

    def reason(word: int) -> str:
        if not in_source[word]:
            return "The source never has it."
        if disputed[word] >= novel[word]:
            return "The taggers disagree about it."
        return "It is far commoner here than in the source."

    ranked = _ranked(np.where(disputed + novel >= 1, 1 + impact, 0))
    return [Question(words.vocabulary[word], reason(word)) for word in ranked]


def _disputed(words: Column, opinions: list[Column]) -> Doubles:
    """For each word, about how many tokens must change tag for the taggers' counts to be equal."""
    size = len(opinions[0].vocabulary)
    pairs = np.array([words.ids * np.int64(size) + tags.ids for tags in opinions])
    distinct, places = np.unique(pairs, return_inverse=True)
    counts = [np.bincount(row, minlength=len(distinct)) for row in places.reshape(pairs.shape)]
    return np.asarray(np.bincount(distinct // size, np.ptp(counts, axis=0)) / 2)


def _suffix(adapter: Adapter, _: int) -> list[Question]:
    tnt = adapter.taggers.tnt
    rare = np.flatnonzero(tnt.lexicon.totals() <= RARE_COUNT).tolist()
    lengths = range(1, _SUFFIX_LETTERS + 1)
    endings = {tnt.words[word][-length:] for word in rare for length in lengths}
    pool = adapter.domains.pool
    hard = ~adapter.known(pool) & pool.words.where(lambda w: w[-_SUFFIX_LETTERS:] not in endings)
    reason = "The source has neither it nor a rare word that ends like it."
    return _by_count(adapter, np.bincount(adapter.words.ids[hard]), reason)


def _frequent(adapter: Adapter, _: int) -> list[Question]:
    unknown = ~adapter.known(adapter.domains.pool)
    reason = "It is among the commonest words that the source lacks."
    return _by_count(adapter, np.bincount(adapter.words.ids[unknown]), reason)


def _random(adapter: Adapter, seed: int) -> list[Question]:
    words = sorted(adapter.words.vocabulary)
    order = generator("questions", seed).permutation(len(words)).tolist()
    return [Question(words[word], "It was drawn at random.") for word in order]


def _source_counts(adapter: Adapter) -> Doubles:
    counts = np.append(adapter.caseless.lexicon.totals(), 0)
    return counts[adapter.caseless.words.ids_of(adapter.words.vocabulary)]


def _by_count(adapter: Adapter, counts: Longs, reason: str) -> list[Question]:
    return [Question(adapter.words.vocabulary[word], reason) for word in _ranked(counts)]


def _ranked(scores: Doubles | Longs) -> list[int]:
    """The places of the scores above 0, highest first."""
    return [int(place) for place in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]]


STRATEGIES = {
    "impact": Strategy(
        "Words whose answer should change the most tags.",
        _impact,
        "the source has all its words, and the taggers agree on them.",
    ),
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
