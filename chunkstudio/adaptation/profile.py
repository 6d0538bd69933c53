"""What a person needs to see of a word or a pattern to answer for it."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chunkstudio.adaptation.adapter import TAGGERS, Adapter, Outcome
from chunkstudio.adaptation.answers import Topic, Uses
from chunkstudio.base.arrays import Longs
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.ensemble.voting import ENSEMBLE

# About what a person reads before answering.
USES_READ = 30

_MOST_LISTED = 300
# Doubtful uses are chosen among this many, since each is compared with each.
_MOST_COMPARED = 400
# Even a use with all the vote may be wrong, where the two corpora have other conventions.
_LEAST_DOUBT = 0.1
_CONTEXT_WORDS = 12
_SENTENCE_MARK = "‖"


class Line(NamedTuple):
    """Of the concordance."""

    token: int
    before: str
    word: str
    after: str


@dataclass(frozen=True)
class Profile:
    # How often the pool has each word of the topic.
    words: Counter[str]
    in_source: Counter[str]
    # The tags that each tagger gave its uses before any answer.
    opinions: dict[str, Counter[str]]
    lines: list[Line]

    @property
    def likely_tags(self) -> list[str]:
        """The tags that anyone gives it, by their summed shares."""
        shares: dict[str, float] = {}
        for counts in (*self.opinions.values(), self.in_source):
            for tag, count in counts.items():
                shares[tag] = shares.get(tag, 0) + count / counts.total()
        return sorted(shares, key=lambda tag: -shares[tag])


def profile_of(
    adapter: Adapter, outcome: Outcome, topic: Topic, first: int | None = None
) -> Profile:
    """The concordance has the uses to read and then others, after any `first` token."""
    tokens, names = adapter.uses(topic), (name for name in TAGGERS if name != ENSEMBLE)
    listed = [*uses_to_read(adapter, outcome, topic).tolist(), *tokens[:_MOST_LISTED].tolist()]
    listed = list(dict.fromkeys(listed if first is None else [first, *listed]))
    opinions = {name: adapter.baseline[name] for name in names if name in adapter.baseline}
    return Profile(
        adapter.words.take(tokens).tally(),
        adapter.source_tags(topic),
        {name: tags.take(tokens).tally() for name, tags in opinions.items()},
        [_line(adapter.domains.pool, token) for token in listed[:_MOST_LISTED]],
    )


def uses_to_read(adapter: Adapter, outcome: Outcome, topic: Topic, seed: int = 1) -> Longs:
    """A fair sample for judging usual tags, or else the uses whose fixing would teach most."""
    most = _MOST_COMPARED if isinstance(topic, Uses) else USES_READ
    tokens = adapter.uses(topic, most, generator("uses", seed).random())
    return _most_telling(outcome, tokens) if isinstance(topic, Uses) else tokens


def _most_telling(outcome: Outcome, tokens: Longs) -> Longs:
    """Each is the one most like doubtful uses that are unlike those before it, and unlike fixes."""
    contexts, tags = outcome.poll.contexts(tokens), outcome.tags[ENSEMBLE].ids[tokens]
    likeness = contexts.likeness(contexts) * (tags[:, None] == tags)
    doubts = outcome.doubts[tokens] + _LEAST_DOUBT
    if (fixes := outcome.fixes) is not None and len(tokens):
        own = fixes.of_word(outcome.poll.reading.lowered[tokens[0]])
        doubts *= 1 - contexts.likeness(fixes.contexts.take(own)).max(axis=1, initial=0)
    chosen: list[int] = []
    for _ in range(min(USES_READ, len(tokens))):
        worth = likeness @ doubts
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
        doubts *= 1 - likeness[chosen[-1]]
    return tokens[chosen]


def _line(pool: Corpus, token: int) -> Line:
    """The context runs on into other sentences, since many utterances are a single word."""
    first, stop = max(token - _CONTEXT_WORDS, 0), min(token + _CONTEXT_WORDS, pool.token_count)
    starts = pool.offsets[pool.sentence_of(first) + 1 : pool.sentence_of(stop - 1) + 1].tolist()
    sides: tuple[list[str], list[str]] = [], []
    for place, word in enumerate(pool.words.strings(first, stop), first):
        side = sides[place > token]
        side += [_SENTENCE_MARK] * (place in starts) + [word] * (place != token)
    return Line(token, " ".join(sides[0]), pool.words[token], " ".join(sides[1]))
