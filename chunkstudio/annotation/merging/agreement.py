"""How far annotators agree: each pair on the sentences that both labelled, and the whole team.

F is over exactly matching spans, or over tags. Kappa and alpha are over the tokens' labels or, for
one label, over whether each token has it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chunkstudio.annotation.merging.team import Team
from chunkstudio.base.arrays import Doubles, Integers, Longs, incidence
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import Spans, find_spans


class Measures(NamedTuple):
    """Each has a value for each pair, or is one number. NaN where there is nothing to go by."""

    f1: Any
    kappa: Any
    alpha: Any


@dataclass(frozen=True, eq=False)
class TeamAgreement:
    names: Sequence[str]
    # For each pair who share a sentence: their places in `names`, and how many they share.
    firsts: Longs
    seconds: Longs
    sentences: Longs
    # By label, commonest first, after the empty name for all of them.
    pairs: dict[str, Measures]
    # F of all the pairs' counts together, the mean of their kappas by tokens, and alpha of all.
    whole: dict[str, Measures]
    # Those that two or more labelled.
    shared_sentences: int

    def matrix(self, measure: str, label: str = "") -> Doubles:
        """(annotators, annotators), with NaN on the diagonal and for those who share nothing."""
        values = np.full((len(self.names),) * 2, np.nan)
        both = np.append(self.firsts, self.seconds), np.append(self.seconds, self.firsts)
        values[both] = np.tile(getattr(self.pairs[label], measure), 2)
        return values


def team_agreement(team: Team) -> TeamAgreement:
    pairs, labels = _Pairs(team), team.labels.compact()
    names = labels.map(team.kind.label_name)
    spans = _spans(team, names)
    overall = pairs.of_tokens(
        [np.flatnonzero(labels.ids == x) for x in range(len(labels.vocabulary))]
    )
    found = {"": (np.arange(len(spans)), overall, labels.ids)}
    for number in np.argsort(-names.counts(), kind="stable").tolist():
        if name := names.vocabulary[number]:
            has_it = names.ids == number
            own = pairs.of_tokens([np.flatnonzero(has_it)], and_the_rest=True)
            found[name] = (
                np.flatnonzero(spans.types.where(name.__eq__)),
                own,
                has_it.astype(np.int32),
            )

    each, whole = {}, {}
    for name, (chosen, (kappa, alpha), values) in found.items():
        starts, stops = spans.starts[chosen], spans.stops[chosen]
        keys = np.column_stack([team.tokens[starts], stops - starts, spans.types.ids[chosen]])
        same = pairs.shared(starts, np.unique(keys, axis=0, return_inverse=True)[1].ravel())
        given = sum(pairs.sums(starts))
        each[name] = Measures(_ratio(200 * same, given), kappa, alpha)
        weights = pairs.tokens * ~np.isnan(kappa)
        whole[name] = Measures(
            float(_ratio(200 * same.sum(), np.sum(given))),
            float(_ratio(np.nan_to_num(kappa) @ weights, weights.sum())),
            _alpha(team.tokens, values),
        )
    shared = int((team.turnout > 1).sum())
    return TeamAgreement(
        team.names, pairs.firsts, pairs.seconds, pairs.sentences, each, whole, shared
    )


class _Pairs:
    """Counts for all pairs at once, as products of sparse tables. Places are in `Team.labels`."""

    def __init__(self, team: Team) -> None:
        self._team, self._shape = team, (len(team.names), len(team.corpus))
        self._homes = np.repeat(team.sentences, np.diff(team.offsets))
        self._labelled = incidence(team.annotators, team.sentences, self._shape, np.int64)
        common = np.triu((self._labelled @ self._labelled.T).toarray(), 1)
        self.firsts, self.seconds = np.nonzero(common)
        self.sentences = common[self.firsts, self.seconds]
        self.tokens = self.sums(np.arange(len(team.labels)))[0]

    def sums(self, places: Integers) -> tuple[Doubles, Doubles]:
        """How many of them the first has in the pair's sentences, and how many the second."""
        own = incidence(self._team.voters[places], self._homes[places], self._shape, np.float64)
        table = (own @ self._labelled.T).toarray()
        return table[self.firsts, self.seconds], table[self.seconds, self.firsts]

    def shared(self, places: Integers, keys: Integers) -> Doubles:
        """How many keys both have. There is one for each place."""
        shape = self._shape[0], int(keys.max(initial=0)) + 1
        own = incidence(self._team.voters[places], keys, shape, np.float64)
        return np.asarray((own @ own.T).toarray()[self.firsts, self.seconds])

    def of_tokens(
        self, values: Sequence[Integers], *, and_the_rest: bool = False
    ) -> tuple[Doubles, Doubles]:
        """Cohen's kappa and Krippendorff's alpha, from the places that have each value."""
        total = self.tokens
        counts = [(self.shared(x, self._team.tokens[x]), *self.sums(x)) for x in values]
        if and_the_rest:
            ((both, one, other),) = counts
            counts.append((total - one - other + both, total - one, total - other))
        same, ones, others = np.array(counts).transpose(1, 0, 2)
        differing = total - same.sum(axis=0)
        by_chance = total - (ones * others).sum(axis=0) / total
        pooled = (4 * total**2 - ((ones + others) ** 2).sum(axis=0)) / (2 * total - 1) / 2
        return 1 - _ratio(differing, by_chance), 1 - _ratio(differing, pooled)


def _spans(team: Team, names: Column) -> Spans:
    """A tag counts as a span of one word."""
    if team.kind is Kind.SPANS:
        return find_spans(team.labels, team.offsets)
    tagged = np.flatnonzero(names.where(bool)).astype(np.int32)
    return Spans(tagged, tagged + 1, names.take(tagged))


def _alpha(units: Integers, values: Integers) -> float:
    """Krippendorff's, for nominal values. A unit with one value is left out."""
    sizes = np.bincount(units)
    units, values = units[is_paired := sizes[units] > 1], values[is_paired]
    table = incidence(units, values, (len(sizes), int(values.max(initial=0)) + 1), np.float64)
    alike, total = table.multiply(table).sum(axis=1), len(units)
    observed = ((sizes**2 - alike)[sizes > 1] / (sizes[sizes > 1] - 1)).sum()
    expected = (total**2 - (np.bincount(values).astype(float) ** 2).sum()) / (total - 1)
    return float(1 - _ratio(observed, expected))


def _ratio(part: Any, whole: Any) -> NDArray[Any]:
    return np.asarray(part / np.where(np.abs(whole) < 1e-9, np.nan, whole))
