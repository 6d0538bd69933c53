"""What applying a round would change in the corpus, for the user to look through."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import isnan
from statistics import fmean
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.checking.rounds import Round
from chunkstudio.annotation.suspects.suggestions import Suggestion, changes_in
from chunkstudio.base.arrays import Doubles, Longs, Mask
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.scoring.agreement import Differences, differing_stretches

# A change, as `Suggestion.change` words it, and a phrase.
GroupName = tuple[str, str]
# Stands for all the sentences that came unlabelled.
FILLING: GroupName = ("", "")


class Summary(NamedTuple):
    fixes: int
    # The share of those that is expected to be right.
    right: float | None
    filled: int


@dataclass(frozen=True, eq=False)
class Plan:
    corpus: Corpus
    layer: str
    # The layer's labels with all of the plan carried out.
    labels: Column
    # The changes to sentences that came with labels. A score is the chance that one is right. It
    # is NaN where the loop takes back a fix of its own, since no such change was ever measured.
    groups: dict[GroupName, list[Suggestion]]
    # The sentences that came unlabelled, and would get labels or other ones.
    filled: Longs
    # The window asks for one after each sentence.
    _summaries: dict[frozenset[GroupName], Summary] = field(default_factory=dict)

    @classmethod
    def of(cls, latest: Round, settled: Mask) -> "Plan":
        """No stretch changes that has a token which the user has `settled`."""
        checks, labels = latest.checks, latest.labels()
        corpus, layer, had_labels = checks.corpus, checks.layer, checks.given.labelled
        changes = differing_stretches(layer.column, labels, corpus.offsets, layer.kind)
        changes = changes.take(changes.sums(settled) == 0)
        labels = layer.column.overlaid(labels, changes.mask(corpus.token_count))
        sentences = corpus.sentences_of(changes.starts)
        is_filled = ~layer.labelled
        is_filled[sentences] = True
        is_filled &= ~had_labels & latest.can_label
        fixes = changes.take(had_labels[sentences])
        groups: dict[GroupName, list[Suggestion]] = {}
        for fix in changes_in(corpus, layer, labels, fixes, _chances(latest, fixes)):
            groups.setdefault((fix.change, fix.phrase), []).append(fix)
        return cls(corpus, layer.name, labels, groups, np.flatnonzero(is_filled))

    def fixes(self, unticked: Collection[GroupName] = ()) -> list[Suggestion]:
        return [fix for name, group in self.groups.items() if name not in unticked for fix in group]

    def summary(self, unticked: frozenset[GroupName]) -> Summary:
        if unticked not in self._summaries:
            fixes, filled = self.fixes(unticked), len(self.filled) * (FILLING not in unticked)
            self._summaries[unticked] = Summary(len(fixes), share_right(fixes), filled)
        return self._summaries[unticked]

    def sentences_of(self, fixes: Sequence[Suggestion]) -> Longs:
        starts = np.array([fix.start for fix in fixes], dtype=np.int32)
        return np.unique(self.corpus.sentences_of(starts))

    def outcome(self, unticked: Collection[GroupName]) -> tuple[Column, Longs]:
        """The layer's new labels, and the sentences that take them."""
        fixes = self.fixes(unticked)
        filled = self.filled[:0] if FILLING in unticked else self.filled
        tokens = [self.corpus.tokens_of(filled), *(np.arange(x.start, x.stop) for x in fixes)]
        labels = self.corpus.layer(self.layer).column.overlaid(self.labels, np.concatenate(tokens))
        return labels, np.union1d(filled, self.sentences_of(fixes))


def share_right(fixes: Sequence[Suggestion]) -> float | None:
    chances = [fix.score for fix in fixes if not isnan(fix.score)]
    return fmean(chances) if chances else None


def _chances(latest: Round, changes: Differences) -> Doubles:
    of_tokens = np.full(len(latest.odds), np.nan)
    lengths = latest.fixes.stops - latest.fixes.starts
    of_tokens[latest.fixes.mask(len(of_tokens))] = np.repeat(latest.chances, lengths)
    return of_tokens[changes.starts]
