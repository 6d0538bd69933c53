"""What a person needs to see of a word to answer for it."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from chunkstudio.adaptation.adapter import BASE_TAGGERS, Adapter
from chunkstudio.corpus.corpus import Corpus

_USES_SHOWN = 30
_CONTEXT_WORDS = 12
_SENTENCE_MARK = "‖"


class Use(NamedTuple):
    token: int
    before: str
    word: str
    after: str


@dataclass(frozen=True)
class WordProfile:
    count: int
    in_source: Counter[str]
    # The tags that each tagger gave its uses before any answer.
    opinions: dict[str, Counter[str]]
    uses: list[Use]

    @property
    def likely_tags(self) -> list[str]:
        """The tags that anyone gives the word, by their summed shares."""
        shares: dict[str, float] = {}
        for counts in (*self.opinions.values(), self.in_source):
            for tag, count in counts.items():
                shares[tag] = shares.get(tag, 0) + count / counts.total()
        return sorted(shares, key=lambda tag: -shares[tag])


def profile_word(adapter: Adapter, word: str) -> WordProfile:
    tokens = adapter.uses(word)
    return WordProfile(
        len(tokens),
        adapter.source_tags(word),
        {name: Counter(adapter.baseline[name].take(tokens).strings()) for name in BASE_TAGGERS},
        [_use(adapter.domains.pool, token) for token in adapter.uses(word, _USES_SHOWN).tolist()],
    )


def _use(pool: Corpus, token: int) -> Use:
    """The context runs on into other sentences, since many utterances are a single word."""
    pieces: list[str] = []
    for place in range(
        max(token - _CONTEXT_WORDS, 0), min(token + _CONTEXT_WORDS, pool.token_count)
    ):
        start, _ = pool.bounds(pool.sentence_of(place))
        if place == start and pieces:
            pieces.append(_SENTENCE_MARK)
        if place == token:
            middle = len(pieces)
        pieces.append(pool.words[place])
    return Use(token, " ".join(pieces[:middle]), pieces[middle], " ".join(pieces[middle + 1 :]))
