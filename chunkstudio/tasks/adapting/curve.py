"""The user's own curve: what is measured after their first answer, their first two, and so on."""

from collections.abc import Callable
from itertools import islice, takewhile

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import Answers, subject_record
from chunkstudio.adaptation.rows import DISAGREEMENT, CurveRow
from chunkstudio.base.progress import Progress
from chunkstudio.project.adaptation import AdaptationStore, CurvePoint, stamp

# A long list of answers has about so many points, and then one for each further answer.
_MOST_POINTS = 200


class OwnCurve:
    """A point is known by the answers before it, so changing one leaves only the earlier points.

    `measuring` gives slow work that any thread may do. Its result goes to `take`.
    """

    def __init__(self, adapter: Adapter, store: AdaptationStore, inputs: str) -> None:
        self._adapter, self._store, self._inputs = adapter, store, inputs
        self._known = {point.given: point for point in store.curve(inputs)}
        self._answers: Answers = {}
        self._stamps = [stamp()]

    def follow(self, answers: Answers) -> None:
        if answers is self._answers:
            return
        pairs = zip(self._answers.items(), answers.items(), strict=False)
        kept = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        self._answers = answers
        del self._stamps[kept + 1 :]
        for subject, tags in islice(answers.items(), kept, None):
            self._stamps.append(stamp(self._stamps[-1], subject_record(subject), tags))

    @property
    def points(self) -> list[CurvePoint]:
        return [self._known[given] for given in self._stamps if given in self._known]

    @property
    def is_whole(self) -> bool:
        return self._next_count() is None

    def rows(self) -> list[CurveRow]:
        answers = [None, *self._answers.items()]
        return [
            CurveRow(each.answers, answers[each.answers], each.measures) for each in self.points
        ]

    def measuring(self) -> Callable[[Progress], CurvePoint] | None:
        """None if the curve is whole."""
        if (count := self._next_count()) is None:
            return None
        adapter, given = self._adapter, self._stamps[count]
        answers = dict(islice(self._answers.items(), count))

        def measure(progress: Progress) -> CurvePoint:
            outcome = adapter.apply(answers, progress.part(0, 0.6))
            if adapter.domains.test is None:
                return CurvePoint(count, {DISAGREEMENT: outcome.disagreement}, given)
            return CurvePoint(count, adapter.accuracies(outcome, progress.part(0.6, 1)), given)

        return measure

    def take(self, point: CurvePoint) -> None:
        self._known[point.given] = point
        if self.is_whole:
            self._store.set_curve(self._inputs, self.points)

    def _next_count(self) -> int | None:
        """The two ends come first."""
        last = len(self._answers)
        counts = (0, last, *range(0, last, 1 << (last // _MOST_POINTS).bit_length()))
        return next((count for count in counts if self._stamps[count] not in self._known), None)
