"""How well each annotator labels, judged against the merged layer."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.merging.team import Team
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import NO_TAG, Kind
from chunkstudio.scoring.errors import SpanError, find_errors
from chunkstudio.scoring.spans import Counts, score_labels

_CONFUSIONS_SHOWN = 3


class Reliability(NamedTuple):
    name: str
    sentences: int
    # Of those, how many another annotator labelled too, or the user has settled.
    compared: int
    # Over those sentences. Tags count as spans of one word.
    counts: Counts
    # Such as "ORG as LOC".
    confusions: Counter[str]

    @property
    def usual_confusions(self) -> str:
        usual = self.confusions.most_common(_CONFUSIONS_SHOWN)
        return "; ".join(f"{name} ({count:,})" for name, count in usual)


def reliabilities(team: Team, truth: Column) -> list[Reliability]:
    """A sentence that one person labelled alone is merged as they have it, and so says nothing."""
    totals = np.bincount(team.annotators, minlength=len(team.names)).tolist()
    team = team.take(np.flatnonzero(((team.turnout > 1) | team.checked)[team.sentences]))
    found = []
    for name, total, (first, stop) in zip(team.names, totals, pairwise(team.firsts), strict=True):
        offsets = team.offsets[first : stop + 1]
        places = slice(offsets[0], offsets[-1])
        right, given = truth.take(team.tokens[places]), team.labels.take(places)
        offsets = offsets - offsets[0]
        if team.kind is Kind.SPANS:
            counts: Counts = score_labels(right, given, offsets)
            confusions = Counter(map(_confusion, find_errors(right, given, offsets)))
        else:
            counts, confusions = _of_tags(right, given)
        found.append(Reliability(name, total, stop - first, counts, confusions))
    return found


def _confusion(error: SpanError) -> str:
    return {
        "missed": f"misses {error.gold_type}",
        "spurious": f"adds {error.predicted_type}",
        "type": f"{error.gold_type} as {error.predicted_type}",
        "boundary": f"edges of {error.gold_type}",
    }[error.kind].strip()


def _of_tags(right: Column, given: Column) -> tuple[Counts, Counter[str]]:
    is_wanted, is_given = right.where(NO_TAG.__ne__), given.where(NO_TAG.__ne__)
    same = right.matches(given)
    pairs = zip(right.take(~same).strings(), given.take(~same).strings(), strict=True)
    confusions = Counter(
        f"misses {one}" if other == NO_TAG else f"{one} as {other}" for one, other in pairs
    )
    return Counts(*(int(x.sum()) for x in (is_wanted, is_given, same & is_given))), confusions
