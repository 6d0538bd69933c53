"""Precision, recall and F over exactly matching spans, as conlleval counts them."""

from dataclasses import dataclass
from html import escape

import numpy as np

from chunkstudio.base.arrays import Ints, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.spans import Spans, find_spans


@dataclass(frozen=True)
class Counts:
    """Spans in the gold standard, found by a system, and in both. Scores are percentages."""

    gold: int
    found: int
    correct: int

    @property
    def precision(self) -> float:
        return percentage(self.correct, self.found)

    @property
    def recall(self) -> float:
        return percentage(self.correct, self.gold)

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def __repr__(self) -> str:
        return f"<Counts: {self._summary}, of {self.gold:,} in the gold labels>"

    @property
    def _summary(self) -> str:
        return f"F {self.f1:.2f}, precision {self.precision:.2f}, recall {self.recall:.2f}"


@dataclass(frozen=True)
class Scores(Counts):
    """The counts over all spans, with those of each type and of single labels."""

    by_type: dict[str, Counts]
    tokens: int
    correct_tokens: int

    @property
    def accuracy(self) -> float:
        return percentage(self.correct_tokens, self.tokens)

    def __repr__(self) -> str:
        spans = f"{self._summary}, " if self.by_type else ""
        return f"<Scores: {spans}accuracy {self.accuracy:.2f} on {self.tokens:,} tokens>"

    def _repr_html_(self) -> str:
        def line(tag: str, *cells: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        counted = [("All", self), *sorted(self.by_type.items(), key=lambda each: -each[1].gold)]
        lines = [line("th", "Type", "Precision", "Recall", "F", "Gold", "Found")]
        for name, each in counted:
            scores = (f"{score:.2f}" for score in (each.precision, each.recall, each.f1))
            lines.append(line("td", name, *scores, f"{each.gold:,}", f"{each.found:,}"))
        table = f"<table class='tex2jax_ignore mathjax_ignore'>{''.join(lines)}</table>"
        accuracy = f"<div>Accuracy {self.accuracy:.2f} on {self.tokens:,} tokens</div>"
        return table + accuracy if self.by_type else accuracy


def percentage(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def score_labels(gold: Column, predicted: Column, offsets: Ints) -> Scores:
    if len(gold) != len(predicted):
        raise ChunkStudioError(
            f"There are {len(gold):,} gold labels and {len(predicted):,} predicted ones."
        )
    expected, found = find_spans(gold, offsets), find_spans(predicted, offsets)
    return score_spans(expected, found, gold.matches(predicted))


def score_spans(expected: Spans, found: Spans, right_labels: Mask) -> Scores:
    hits = shared_spans(found, expected)
    tallies = [types.tally() for types in (expected.types, found.types, found.types.take(hits))]
    return Scores(
        gold=len(expected),
        found=len(found),
        correct=int(hits.sum()),
        by_type={
            name: Counts(*(tally[name] for tally in tallies))
            for name in sorted(tallies[0].keys() | tallies[1].keys())
        },
        tokens=len(right_labels),
        correct_tokens=int(right_labels.sum()),
    )


def shared_spans(spans: Spans, others: Spans) -> Mask:
    """Which of `spans` are among `others`, with the same ends and type."""
    if not len(others):
        return np.zeros(len(spans), dtype=bool)
    nearest = np.minimum(np.searchsorted(others.starts, spans.starts), len(others) - 1)
    same_ends = (others.starts[nearest] == spans.starts) & (others.stops[nearest] == spans.stops)
    return np.asarray(same_ends & spans.types.matches(others.types.take(nearest)))
