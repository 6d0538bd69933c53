"""All that the loop knows at one moment: the labels as they came, and those that were checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Longs, Mask
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer, Status
from chunkstudio.scoring.agreement import is_same_text


class Trial(NamedTuple):
    """What the loop made of a sentence before it was checked. Tuples have a place for each word."""

    # How many checked sentences the suggestion was learnt from.
    learnt: int
    # False if the user picked the sentence.
    was_asked: bool
    given: tuple[str, ...]
    suggested: tuple[str, ...]
    # The log-odds of the suggested label against the given one.
    odds: tuple[float, ...]

    def fits(self, length: int, layer: Layer) -> bool:
        """False once the sentence has other words, or one of its labels was renamed or deleted."""
        names = filter(None, map(layer.kind.label_name, {*self.given, *self.suggested}))
        return len(self.given) == length and all(map(layer.label_set.named, names))


@dataclass(frozen=True, eq=False)
class Checks:
    """The checked sentences of the corpus's layer are the truth. No other labels of it count."""

    corpus: Corpus
    # The layer as it came, under its present name.
    given: Layer
    # By sentence id, oldest first.
    trials: Mapping[int, Trial] = field(default_factory=dict)
    # The ids of sentences that the user does not want to be asked about.
    skipped: frozenset[int] = frozenset()
    seed: int = 1

    @property
    def layer(self) -> Layer:
        return self.corpus.layer(self.given.name)

    @cached_property
    def checked(self) -> Mask:
        return np.asarray(self.layer.statuses == Status.CHECKED)

    @cached_property
    def checked_tokens(self) -> Longs:
        return self.corpus.tokens_of(np.flatnonzero(self.checked))

    @cached_property
    def given_tokens(self) -> Mask:
        """Those that came with a label. A word list may tag a few in an unlabelled sentence."""
        has_label = ~self.given.column.where(self.given.kind.blank.__eq__)
        return has_label | np.repeat(self.given.labelled, self.corpus.lengths)

    @cached_property
    def askable(self) -> Mask:
        return ~self.checked & ~np.isin(self.corpus.info.ids, list(self.skipped))

    @cached_property
    def random_order(self) -> Longs:
        """All the sentences, shuffled by their ids, so that no edit changes who comes first."""
        info = self.corpus.info
        return np.argsort(generator("checking order", self.seed).random(info.next_id)[info.ids])

    def starts_like(self, other: "Checks") -> bool:
        """Whether both have the same words, and the same labels as they came."""
        return (
            is_same_text(self.corpus, other.corpus)
            and self.given.kind is other.given.kind
            and np.array_equal(self.given.labelled, other.given.labelled)
            and self.given.column == other.given.column
        )


def as_given(layer: Layer, corpus: Corpus) -> Layer:
    """The layer with its checked sentences unlabelled, as what they had before is not known."""
    checked = layer.statuses == Status.CHECKED
    if not checked.any():
        return layer
    column = layer.column.with_strings(np.repeat(checked, corpus.lengths), [layer.kind.blank])
    statuses = np.where(checked, np.uint8(Status.UNLABELLED), layer.statuses)
    return replace(layer, column=column, statuses=statuses)
