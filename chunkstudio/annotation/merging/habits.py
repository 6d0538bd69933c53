"""How each annotator labels: P(given label | true label, the label that they gave before it)."""

import numpy as np

from chunkstudio.annotation.merging.team import Team
from chunkstudio.base.arrays import Floats, Integers, Longs, incidence
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.layer import Kind

# How many tokens' worth of weight an annotator's table gives to that of the whole team, and that
# to the team's table without the label before.
_TO_TEAM, _TO_PLAIN = 20, 300
# Before any count, each label is this likely for another, against 1 for itself.
_SLIP = 0.1


class Habits:
    """Tables have a row for each (annotator, label before, label) that occurs, and no others.

    The label before matters because people err a span at a time.
    """

    def __init__(self, team: Team, labels: Vocabulary) -> None:
        size = self._size = len(labels)
        given = team.labels.ids_in(labels).astype(np.int64)
        before = np.roll(given, 1) * (team.kind is Kind.SPANS)
        before[team.offsets[:-1]] = size * (team.kind is Kind.SPANS)
        contexts = team.voters.astype(np.int64) * (size + 1) + before
        keys, rows = np.unique(contexts * size + given, return_inverse=True)
        self._seen = incidence(rows, team.tokens, (len(keys), team.corpus.token_count))
        contexts, self._given = np.divmod(keys, size)
        self._contexts = _numbered(contexts)
        self._befores = contexts % (size + 1)
        self._pairs = _numbered(self._befores * size + self._given)

    def log_evidence(self, shares: Floats) -> Floats:
        """(tokens, labels): how well each explains the ballots, by the tables that fit `shares`."""
        counts = self._seen @ shares
        plain = (
            _summed(counts, self._given, self._size) + _SLIP + np.eye(self._size, dtype=np.float32)
        )
        plain /= plain.sum(axis=0)
        team = _pooled(counts, self._pairs) + _TO_PLAIN * plain[self._given]
        team /= _pooled(counts, self._befores) + _TO_PLAIN
        own = (counts + _TO_TEAM * team) / (_pooled(counts, self._contexts) + _TO_TEAM)
        return np.asarray(self._seen.T @ np.log(own), dtype=np.float32)


def _numbered(keys: Integers) -> Longs:
    return np.unique(keys, return_inverse=True)[1]


def _summed(counts: Floats, groups: Integers, group_count: int) -> Floats:
    return np.asarray(
        incidence(groups, np.arange(len(groups)), (group_count, len(groups))) @ counts
    )


def _pooled(counts: Floats, groups: Integers) -> Floats:
    """For each row, the sum over the rows of its group."""
    return _summed(counts, groups, int(groups.max()) + 1)[groups]
