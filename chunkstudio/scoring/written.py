"""Scores of labels as a file spells them, by seqeval's default rules or by its strict ones."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Ints, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.schemes import check_scheme, detect_scheme, to_iob2, touching_spans
from chunkstudio.corpus.spans import OUTSIDE, Spans, find_spans
from chunkstudio.scoring.spans import Scores, score_spans

# BMES is BIOES with M for I.
_PREFIXES = {"iob2": "OBI", "iob1": "OBI", "bioes": "OBIMES", "bilou": "OBILU"}


@dataclass(frozen=True, eq=False)
class WrittenLabels:
    """Labels of spans in any scheme, well-formed or not."""

    labels: Column
    offsets: Ints

    @property
    def scheme(self) -> str:
        """One label that ends a span shows a scheme that has such, however many others lack it."""
        ends = {"bioes": self._has("ES").sum(), "bilou": self._has("LU").sum()}
        usual = detect_scheme(self.labels, self.offsets)
        return max(ends, key=ends.__getitem__) if usual != "io" and any(ends.values()) else usual

    @property
    def iob2(self) -> Column:
        return to_iob2(self.labels, self.offsets, "io" if self.scheme == "io" else "iob2")

    def spans(self, strict_scheme: str | None = None) -> Spans:
        """Every span, or just those that are well-formed in a scheme."""
        spans = find_spans(self.iob2, self.offsets)
        if strict_scheme in (None, "io"):
            return spans
        self._check(strict_scheme)
        starts, lasts = spans.starts, spans.stops - 1
        if strict_scheme == "iob1":
            starts, kept = self._in_iob1(spans)
        else:
            kept = self._has("BSU")[starts]
            kept &= self._has("BI" if strict_scheme == "iob2" else "ESLU")[lasts]
        return Spans(starts[kept], spans.stops[kept], spans.types.take(kept))

    def _in_iob1(self, spans: Spans) -> tuple[Ints, Mask]:
        """A B that parts no two spans of a type is in no span, and spoils a lone B before it."""
        is_b = self._has("B")
        misplaced = is_b.copy()
        misplaced[touching_spans(self.iob2, self.offsets)] = False
        starts = spans.starts + misplaced[spans.starts]
        is_next_misplaced = np.append(misplaced, False)
        is_next_misplaced[self.offsets] = False
        spoiled = is_b[spans.stops - 1] & is_next_misplaced[spans.stops]
        return starts, (starts < spans.stops) & ~spoiled

    def _has(self, prefixes: str) -> Mask:
        return self.labels.where(lambda label: label[0] in prefixes)

    def _check(self, scheme: str) -> None:
        foreign = self.labels.where(
            lambda label: label[0] not in _PREFIXES[scheme] or label[1:2] not in ("", "-")
        )
        if foreign.any():
            token = int(foreign.argmax())
            raise ChunkStudioError(
                f"Sentence {self.offsets.searchsorted(token, side='right')} has the label "
                f"{self.labels[token]}, which {scheme} lacks. Strict scoring takes gold and "
                "predicted labels in one scheme, which --scheme can name."
            )


def strict_scheme(gold: WrittenLabels, predicted: WrittenLabels, named: str | None) -> str:
    """The one that is named, or else that of the gold labels if they have a span to show it."""
    if named:
        return check_scheme(named)
    return (gold if gold.labels.where(OUTSIDE.__ne__).any() else predicted).scheme


def score_written(
    gold: WrittenLabels, predicted: WrittenLabels, strict_scheme: str | None = None
) -> Scores:
    """Accuracy compares the labels letter for letter, as conlleval does."""
    expected, found = gold.spans(strict_scheme), predicted.spans(strict_scheme)
    return score_spans(expected, found, gold.labels.matches(predicted.labels))
