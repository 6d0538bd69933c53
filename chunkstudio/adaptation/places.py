"""From a token of a text to a use that names it by its sentence, and back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from chunkstudio.adaptation.answers import Answers, Use, tag_name
from chunkstudio.base.arrays import Longs
from chunkstudio.corpus.column import UNKNOWN, Column
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.models.ensemble.spellings import Spellings


class Places:
    """Sentences are matched in any casing."""

    def __init__(self, corpus: Corpus, spellings: Spellings) -> None:
        """`corpus` has the usual spellings, which may be newer than a use."""
        self._corpus = corpus
        self._spellings = spellings
        self._sentences: dict[str, list[int]] = defaultdict(list)
        words, bounds = corpus.words.strings(), corpus.offsets.tolist()
        for sentence in range(len(corpus)):
            self._sentences[_key(words[bounds[sentence] : bounds[sentence + 1]])].append(sentence)

    def use_at(self, token: int) -> Use:
        sentence = self._corpus.sentence_of(token)
        start, stop = self._corpus.bounds(sentence)
        words, place = self._corpus.words.strings(start, stop), token - start
        occurrence = self._sentences[_key(words)].index(sentence) + 1
        return Use(" ".join(words[:place]), words[place], " ".join(words[place + 1 :]), occurrence)

    def tokens_of(self, uses: Sequence[Use]) -> Longs:
        """`UNKNOWN` for a use that the text lacks."""
        return np.array([self._token_of(use) for use in uses], dtype=np.int64)

    def fixed_in(self, answers: Answers) -> dict[Use, int]:
        """The token of each use that the answers fix, or `UNKNOWN`."""
        return {each: self._token_of(each) for each in answers if isinstance(each, Use)}

    def alone(self, uses: Sequence[Use]) -> tuple[Corpus, Longs]:
        """A corpus of the uses' own sentences, and their tokens in it."""
        corpus = Corpus.from_sentences(Sentence(_words(use)) for use in uses)
        before = np.array([len(use.before.split()) for use in uses])
        return self._spellings.apply(corpus), corpus.offsets[:-1] + before

    def pinned(self, tags: Column, answers: Answers) -> Column:
        """The text's tags with each fixed use as the user has it, whatever was learnt from it."""
        found = {use: token for use, token in self.fixed_in(answers).items() if token != UNKNOWN}
        tokens = np.array(list(found.values()), dtype=np.int64)
        return tags.with_strings(tokens, [tag_name(answers[use][0]) for use in found])

    def _token_of(self, use: Use) -> int:
        words = _words(use)
        equal = self._sentences.get(_key(words)) or self._sentences.get(
            _key(map(self._spellings.respell, words)), []
        )
        if len(equal) < use.occurrence:
            return UNKNOWN
        # A word may have a space in it.
        start, stop = self._corpus.bounds(equal[use.occurrence - 1])
        pieces = np.cumsum([len(word.split()) for word in self._corpus.words.strings(start, stop)])
        return min(start + int(pieces.searchsorted(len(use.before.split()), "right")), stop - 1)


def _words(use: Use) -> list[str]:
    return [*use.before.split(), use.word, *use.after.split()]


def _key(words: Iterable[str]) -> str:
    return " ".join(" ".join(words).lower().split())
