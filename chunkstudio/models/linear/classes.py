"""Ambiguity classes: the labels that a word usually has."""

from dataclasses import dataclass

from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.models.checks import require
from chunkstudio.models.encoding import stored
from chunkstudio.models.tnt.candidates import Candidates

# A word seen less often is treated as unknown, so that training meets unknown words.
_LEAST_COUNT = 3
_LEAST_SHARE = 0.05


@stored("linear.AmbiguityClasses", "words classes")
@dataclass(frozen=True)
class AmbiguityClasses:
    words: Vocabulary
    classes: Column

    def check(self) -> None:
        require(len(self.classes) == len(self.words))

    @classmethod
    def count(cls, words: Column, labels: Column) -> "AmbiguityClasses":
        lexicon = Candidates.tally(words.ids, labels.ids, None, len(words.vocabulary))
        totals = lexicon.totals()[lexicon.rows]
        usual = (totals >= _LEAST_COUNT) & (lexicon.weights >= _LEAST_SHARE * totals)
        found: dict[str, list[str]] = {}
        pairs = zip(lexicon.rows[usual].tolist(), lexicon.labels[usual].tolist(), strict=True)
        for word, label in pairs:
            found.setdefault(words.vocabulary[word], []).append(labels.vocabulary[label])
        classes = [" ".join(each) for each in found.values()]
        return cls(Vocabulary(found), Column.from_strings(classes))

    def of(self, word: str) -> str:
        """The word's class. *Turtles* borrows that of *turtles*, and *fifty-one* that of *one*."""
        lowered = word.lower()
        for relation, form in enumerate((word, lowered, lowered.rpartition("-")[2])):
            number = self.words.id_of(form)
            if number != UNKNOWN:
                return f"{relation} {self.classes[number]}"
        return ""
