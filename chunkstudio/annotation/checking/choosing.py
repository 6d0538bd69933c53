"""Which sentences to ask about, and in what order."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.checking.checks import Checks
from chunkstudio.base.arrays import Floats, Ints
from chunkstudio.base.errors import ChunkStudioError

# A round's worth, and as many again for the time that the next round takes to learn.
_QUESTIONS = 60
_CANDIDATES = 600
# Reading a sentence takes as long as reading this many more words.
_SENTENCE_COST = 4
# What is left of a word's worth once a sentence that has it is chosen.
_ASKED_ALREADY = 0.3
_NOTABLE_DOUBT = 0.15


class Reason(StrEnum):
    RANDOM = "random"
    SUSPECT = "suspect"
    UNSURE = "unsure"


STRATEGIES = {
    "mixed": (Reason.RANDOM, Reason.UNSURE, Reason.SUSPECT, Reason.UNSURE, Reason.UNSURE),
    "random": (Reason.RANDOM,),
    "suspects": (Reason.SUSPECT,),
}
DEFAULT_STRATEGY = "mixed"


class Question(NamedTuple):
    sentence_id: int
    reason: Reason


def strategy_named(text: str) -> str:
    if (name := text.strip().lower()) not in STRATEGIES:
        raise ChunkStudioError(f"Unknown strategy {text!r}. Choose from {', '.join(STRATEGIES)}.")
    return name


def choose(
    checks: Checks, strategy: str, words: Ints, doubts: Floats, suspicions: Floats
) -> list[Question]:
    """Each token has a `doubt` of its likeliest label, and a `suspicion` of its given one.

    A token is worth more when other uses of its word are in doubt, since its check settles those.
    """
    reach = np.sqrt(1 + np.bincount(words, doubts * (doubts > _NOTABLE_DOUBT)))[words]
    chosen = ~checks.askable
    freshness = np.ones(int(words.max()) + 1)
    corpus = checks.corpus

    def best_first(worth: Floats) -> Iterator[int]:
        costs = corpus.lengths + _SENTENCE_COST
        rates = np.where(chosen, -1, np.add.reduceat(worth, corpus.offsets[:-1]) / costs)
        candidates = np.argsort(-rates, kind="stable")[:_CANDIDATES]
        tokens, lengths = corpus.tokens_of(candidates), corpus.lengths[candidates]
        while not chosen[candidates].all():
            fresh = worth[tokens] * freshness[words[tokens]]
            rates = np.add.reduceat(fresh, np.cumsum(lengths) - lengths) / costs[candidates]
            yield int(candidates[np.where(chosen[candidates], -1, rates).argmax()])

    unsure = best_first(doubts * reach)
    has_suspects = (checks.given.labelled & checks.askable).any()
    sources = {
        Reason.RANDOM: (int(each) for each in checks.random_order if not chosen[each]),
        Reason.UNSURE: unsure,
        Reason.SUSPECT: best_first(suspicions * reach) if has_suspects else unsure,
    }
    questions = []
    for reason in islice(cycle(STRATEGIES[strategy]), _QUESTIONS):
        if (sentence := next(sources[reason], None)) is not None:
            chosen[sentence] = True
            freshness[words[slice(*corpus.bounds(sentence))]] *= _ASKED_ALREADY
            is_unsure = reason is Reason.SUSPECT and not checks.given.labelled[sentence]
            why = Reason.UNSURE if is_unsure else reason
            questions.append(Question(int(corpus.info.ids[sentence]), why))
    return questions
