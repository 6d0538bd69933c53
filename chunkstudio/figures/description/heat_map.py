"""Agreement between each pair of annotators, as a square of shaded cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chunkstudio.annotation.merging.agreement import TeamAgreement
from chunkstudio.base.arrays import Doubles

MEASURES = {"f1": "F", "kappa": "Cohen’s κ", "alpha": "Krippendorff’s α"}


@dataclass(frozen=True, eq=False)
class HeatMap:
    names: Sequence[str]
    # (names, names), with NaN for an empty cell.
    values: Doubles
    measure: str
    label: str = ""

    @classmethod
    def of(cls, agreement: TeamAgreement, measure: str = "f1", label: str = "") -> "HeatMap":
        """Those who agree most come first. Whoever shares no sentence is left out."""
        overall = agreement.matrix("f1")
        means = np.nansum(overall, axis=1) / (~np.isnan(overall)).sum(axis=1).clip(1)
        people = np.union1d(agreement.firsts, agreement.seconds)
        order = people[np.argsort(-means[people], kind="stable")]
        values = agreement.matrix(measure, label)[np.ix_(order, order)]
        return cls([agreement.names[at] for at in order], values, measure, label)

    @property
    def title(self) -> str:
        return MEASURES[self.measure] + f" on {self.label}" * bool(self.label)

    @property
    def best(self) -> float:
        return 100 if self.measure == "f1" else 1

    @property
    def worst(self) -> float:
        """Where the shades start: at the tenth under the lowest value, and not under 0."""
        tenths = np.nanmin(self.values, initial=self.best) * 10 / self.best
        return float(np.clip(np.floor(tenths), 0, 9)) * self.best / 10

    @property
    def shades(self) -> Doubles:
        """From 0 to 1, or NaN."""
        return np.clip((self.values - self.worst) / (self.best - self.worst), 0, 1)

    def text(self, value: float) -> str:
        """Only those who never disagree get the best."""
        digits = 0 if self.measure == "f1" else 2
        if value < self.best:
            value = min(value, self.best - 10**-digits)
        return "" if np.isnan(value) else f"{value:.{digits}f}"
