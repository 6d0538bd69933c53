"""What a study's figure and tables report: the measure, its spread, and which differences count."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.experiments.comparisons import Evidence, Sample, difference, mean_of
from chunkstudio.experiments.results import Result
from chunkstudio.figures.description.arrangement import Arrangement, Place, measured
from chunkstudio.figures.description.figure import Point
from chunkstudio.scoring.significance import adjusted

SPREADS = ("sd", "ci")
CORRECTIONS = {
    "holm": "Holm",
    "row": "Holm, in each row",
    "fdr": "Benjamini–Hochberg",
    "none": "None",
}


class PairedTest(NamedTuple):
    """Two curves at one point. The first has the higher mean."""

    first: Place
    second: Place
    evidence: Evidence
    adjusted_p: float
    family_size: int


@dataclass(frozen=True)
class Measuring:
    measure: str = "f1"
    # The deviation over seeds, or half the interval over seeds and test sentences.
    spread: str = "sd"
    correction: str = "holm"
    alpha: float = 0.05

    def __post_init__(self) -> None:
        for what, choices in (("spread", SPREADS), ("correction", CORRECTIONS)):
            if (chosen := getattr(self, what)) not in choices:
                offer = ", ".join(choices)
                raise ChunkStudioError(f"Unknown {what} {chosen!r}. Choose from {offer}.")
        if not 0 < self.alpha < 1:
            raise ChunkStudioError(f"Alpha lies between 0 and 1, as 0.05 does, not {self.alpha:g}.")

    def point(self, x: float, rows: Sequence[Result]) -> Point | None:
        if not (values := measured(rows, self.measure)):
            return None
        point = Point.summarising(x, values)
        if self.spread == "sd":
            return point
        mean = mean_of(Sample.of(rows, self.measure))
        return point._replace(spread=0.0 if mean is None else round(mean.estimate.reach, 9))

    def tests(
        self, gathered: Mapping[Place, Sequence[Result]], arranged: Arrangement
    ) -> list[PairedTest]:
        """Every pair is tested, which allows for picking the best afterwards."""
        points = arranged.by_point()
        families = [[each] for each in points] if self.correction == "row" else [points]
        return [test for family in families for test in self._tested(family, gathered)]

    def _tested(
        self, points: list[list[Place]], gathered: Mapping[Place, Sequence[Result]]
    ) -> list[PairedTest]:
        found: list[tuple[Place, Place, Evidence, object]] = []
        for places in points:
            samples = {x: Sample.of(gathered[x], self.measure) for x in places if x in gathered}
            for one, other in combinations(samples, 2):
                if (tested := difference(samples[one], samples[other])) is None:
                    continue
                size = tested.estimate._replace(value=abs(tested.estimate.value))
                first, second = (one, other) if tested.estimate.value >= 0 else (other, one)
                # Every panel has the same runs at rate 0, and they are one comparison.
                is_clean = not gathered[one][0].rate
                identity = (one[1:], other[1:], tested) if is_clean else (one, other)
                found.append((first, second, tested._replace(estimate=size), identity))
        family = {identity: evidence.estimate.p_value for *_, evidence, identity in found}
        method = "holm" if self.correction == "row" else self.correction
        p_values = dict(zip(family, adjusted(list(family.values()), method), strict=True))
        return [PairedTest(a, b, evidence, p_values[x], len(family)) for a, b, evidence, x in found]

    def method(self, tests: Sequence[PairedTest]) -> str:
        """How the tests were made, for a caption."""
        text = f"paired t-test over {sources(each.evidence for each in tests)}"
        if (count := max(each.family_size for each in tests)) == 1:
            return text
        if self.correction == "row":
            return f"{text}, with the Holm correction within each condition"
        how = "no" if self.correction == "none" else f"the {CORRECTIONS[self.correction]}"
        return f"{text}, with {how} correction for {count:,} comparisons"


DEFAULT_MEASURING = Measuring()


def sources(evidence: Iterable[Evidence]) -> str:
    """Whose luck was allowed for."""
    kinds = {(each.seeds > 1, each.over_sentences) for each in evidence}
    if not any(over_sentences for _, over_sentences in kinds):
        return "seeds"
    if not any(over_seeds for over_seeds, _ in kinds):
        return "test sentences"
    in_part = not all(over_sentences for _, over_sentences in kinds)
    return (
        "seeds and, where they were counted, test sentences"
        if in_part
        else "seeds and test sentences"
    )
