"""Tagging accuracy on known and unknown words, McNemar's test and the commonest confusions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Mask
from chunkstudio.corpus.column import Column
from chunkstudio.scoring.errors import label_confusion
from chunkstudio.scoring.spans import percentage


@dataclass(frozen=True)
class TagScores:
    """Percentages. A kind of word that the text does not have gets None."""

    accuracy: float
    known_accuracy: float | None
    unknown_accuracy: float | None


class Confused(NamedTuple):
    gold: str
    predicted: str
    tokens: int
    # As a percentage of all errors.
    share: float


def score_tags(gold: Column, predicted: Column, known: Mask) -> TagScores:
    correct = gold.matches(predicted)
    parts = (correct[known], correct[~known])
    return TagScores(
        percentage(int(correct.sum()), len(correct)),
        *(percentage(int(part.sum()), len(part)) if len(part) else None for part in parts),
    )


def mcnemar(gold: Column, first: Column, second: Column) -> float:
    """The exact two-sided p-value for two taggers being equally accurate."""
    return mcnemar_of(gold.matches(first), gold.matches(second))


def mcnemar_of(one: Mask, other: Mask) -> float:
    """The same, from which tokens each has right."""
    from scipy.special import bdtr

    wins, losses = int((one & ~other).sum()), int((other & ~one).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def commonest_confusions(gold: Column, predicted: Column, most: int = 5) -> list[Confused]:
    confusion = label_confusion(gold, predicted)
    errors = confusion.counts - np.diag(np.diag(confusion.counts))
    rows, columns = np.unravel_index(
        np.argsort(-errors.ravel(), kind="stable")[:most], errors.shape
    )
    labels, total = confusion.labels, int(errors.sum())
    return [
        Confused(labels[row], labels[column], count, percentage(count, total))
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
        if (count := int(errors[row, column]))
    ]
