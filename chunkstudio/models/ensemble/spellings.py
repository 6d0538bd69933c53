"""Other spellings of a word, rewritten to the usual one before tagging."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from chunkstudio.corpus.column import UNKNOWN, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.checks import require
from chunkstudio.models.encoding import stored


@stored("ensemble.Spellings", "variants usual")
@dataclass(frozen=True)
class Spellings:
    # Lower-cased, and matched in any case.
    variants: Vocabulary
    usual: tuple[str, ...]

    def check(self) -> None:
        require(len(self.usual) == len(self.variants))

    @classmethod
    def of(cls, usual_by_variant: Mapping[str, str]) -> "Spellings":
        lowered = {variant.lower(): usual for variant, usual in usual_by_variant.items()}
        return cls(Vocabulary(lowered), tuple(lowered.values()))

    def apply(self, corpus: Corpus) -> Corpus:
        return replace(corpus, words=corpus.words.map(self.respell)) if self.usual else corpus

    def respell(self, word: str) -> str:
        """The usual spelling, with the word's capital if it has one."""
        number = self.variants.id_of(word.lower())
        if number == UNKNOWN:
            return word
        usual = self.usual[number]
        return usual[:1].upper() + usual[1:] if word[:1].isupper() else usual
