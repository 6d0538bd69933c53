"""Two labellings of one text, whose differences are settled for one side or the other."""

from collections.abc import Iterable
from dataclasses import dataclass

from chunkstudio.base.arrays import Integers
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer
from chunkstudio.project.editing.labelling import copy_labels
from chunkstudio.project.edits import Edit
from chunkstudio.scoring.agreement import (
    Agreement,
    Differences,
    counterpart,
    find_differences,
    is_same_text,
    measure_agreement,
)


def newest_version(corpus: Corpus, corpora: Iterable[Corpus]) -> Corpus | None:
    """The last of them that is another corpus with the same text."""
    others = (x for x in reversed(list(corpora)) if x is not corpus and is_same_text(corpus, x))
    return next(others, None)


def layer_to_compare(corpus: Corpus, layer: Layer, other: Corpus) -> str | None:
    """The other's layer that answers to this one. In the same corpus, it is another layer."""
    twin = counterpart(layer, other.without_layer(layer.name) if other is corpus else other)
    return None if twin is None else twin.name


@dataclass(frozen=True, eq=False)
class Versions:
    first: Corpus
    second: Corpus
    first_layer: str
    second_layer: str
    differences: Differences

    @classmethod
    def of(cls, first: Corpus, second: Corpus, first_layer: str, second_layer: str) -> "Versions":
        sides = first, second, first_layer, second_layer
        return cls(*sides, find_differences(*sides))

    def differing_sentences(self) -> Integers:
        ours, theirs = self.first.column(self.first_layer), self.second.column(self.second_layer)
        return self.first.sentences_with(~ours.matches(theirs))

    def agreement(self) -> Agreement:
        return measure_agreement(self.first, self.second, self.first_layer, self.second_layer)

    def taking(self, place: int, *, first: bool) -> tuple[str, Edit]:
        """The name of the other side's corpus, and the edit that gives it this side's labels."""
        sides = [(self.first, self.first_layer), (self.second, self.second_layer)]
        (source, source_layer), (target, layer) = sides if first else sides[::-1]
        edit = copy_labels(target, source, layer, self.differences[place], source_layer)
        return target.name, edit
