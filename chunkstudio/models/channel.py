"""The noise channel: P(given label | true state, the given label before it)."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Ints, Longs, Mask, pair_counts
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.models.checks import require_weights
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import totals_by

# How many tokens' worth of weight an estimate gives to the simpler one that it backs off to.
_BACK_OFF = 20
# Keeps every state possible, whatever label was given.
_LEAST_RATE = 1e-3
_LEAST_EVIDENCE = 1e-7


@stored("crf.Confusions", "labels counts")
@dataclass(frozen=True)
class Confusions:
    """How many tokens are thought to have each true label (row) and each given one (column)."""

    labels: Vocabulary
    counts: Doubles

    def check(self) -> None:
        require_weights(self.counts, len(self.labels), len(self.labels))

    @property
    def error_rate(self) -> float:
        """The percentage of labels that are thought to be wrong."""
        return max(0.0, 100 * float(1 - self.counts.trace() / self.counts.sum()))

    def commonest(self, limit: int = 5) -> list[tuple[str, str, int]]:
        """``(given label, true label, tokens)`` for the commonest errors."""
        errors = np.rint(self.counts).astype(np.int64)
        np.fill_diagonal(errors, 0)
        cells = np.argsort(-errors, axis=None, kind="stable")[:limit]
        return [
            (self.labels[given], self.labels[true], int(errors[true, given]))
            for true, given in zip(*np.unravel_index(cells, errors.shape), strict=True)
            if errors[true, given]
        ]

    def listing(self) -> list[str]:
        lines = [f"  {given} for {true}: {count:,}" for given, true, count in self.commonest()]
        return ["Commonest confusions, in tokens:", *lines] if lines else []

    def __str__(self) -> str:
        return "\n".join(
            [f"Estimated error rate: {self.error_rate:.1f}% of labels.", *self.listing()]
        )


class Channel:
    """Numbers the pairs of neighbouring given labels, which are its observations.

    The label before matters because people err a chunk at a time: once a chunk has the wrong
    type, the rest of it has too. Counts and evidence have the shape (observations, states).
    """

    def __init__(
        self, labels: Vocabulary, column: Column, offsets: Ints, spelling: Mask | None = None
    ) -> None:
        """`spelling` says which label (column) each state (row) is. By default, one each."""
        self._labels, label_count = labels, len(labels)
        self._spelling = np.eye(label_count, dtype=bool) if spelling is None else spelling
        given = column.ids_in(labels)
        before = np.roll(given, 1)
        before[offsets[:-1]] = label_count
        pairs = before * label_count + given
        seen = np.bincount(pairs) > 0
        self.observations: Ints = (np.cumsum(seen, dtype=np.int32) - 1)[pairs]
        self._before, self._given = np.divmod(np.flatnonzero(seen), label_count)

    def uniform(self, error_rate: float) -> Floats:
        """The evidence if this percentage of labels is wrong, and any wrong one is as likely."""
        wrong = min(max(error_rate / 100, _LEAST_RATE), 1 - _LEAST_RATE)
        each_wrong = wrong / max(len(self._labels) - 1, 1)
        return np.where(self._spelling.T[self._given], 1 - wrong, each_wrong).astype(np.float32)

    def estimate(self, counts: Doubles) -> Floats:
        """The evidence that fits the counts."""
        by_given = self._totals(counts, self._given)[:-1]
        prior = self._prior(self.confusions(counts).counts)
        simple = (by_given + _BACK_OFF * prior) / (by_given.sum(axis=0) + _BACK_OFF)
        by_before = self._totals(counts, self._before)
        full = (counts + _BACK_OFF * simple[self._given]) / (by_before[self._before] + _BACK_OFF)
        evidence: Floats = np.maximum(full, _LEAST_EVIDENCE).astype(np.float32)
        return evidence

    def count_path(self, path: Ints) -> Doubles:
        """The counts if these are the true states."""
        shape = len(self._given), len(self._spelling)
        return pair_counts(self.observations, path, shape).astype(np.float64)

    def count_marginals(self, marginals: Floats) -> Doubles:
        """The counts to expect from each token's probabilities of states."""
        return totals_by(self.observations, marginals, len(self._given))

    def confusions(self, counts: Doubles) -> Confusions:
        by_given = self._totals(counts, self._given)[:-1]
        return Confusions(self._labels, (by_given @ self._spelling).T)

    def _prior(self, confusions: Doubles) -> Doubles:
        """(labels, states): what to expect of a state that is too rare to count.

        It errs as often as the others do, leaving out the commonest label, which in entity data
        is nearly every token and nearly always right. And it errs towards common labels.
        """
        totals = confusions.sum(axis=1)
        rarer = np.arange(len(totals)) != totals.argmax()
        wrong = 1 - confusions.diagonal()[rarer].sum() / (totals[rarer].sum() + 1)
        others = np.where(self._spelling.T, 0, confusions.sum(axis=0)[:, None] + 1)
        shares = others / np.maximum(others.sum(axis=0), 1)
        prior: Doubles = np.where(self._spelling.T, 1 - wrong, wrong * shares)
        return prior

    def _totals(self, counts: Doubles, label_ids: Longs) -> Doubles:
        """Counts summed by label, with a last row for the start of a sentence."""
        totals = np.zeros((len(self._labels) + 1, len(self._spelling)))
        np.add.at(totals, label_ids, counts)
        return totals
