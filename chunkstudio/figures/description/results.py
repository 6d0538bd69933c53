"""The figure of a sweep, a mix or a learning curve."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from chunkstudio.experiments.results import Result
from chunkstudio.experiments.runs import Run
from chunkstudio.figures.description.arrangement import (
    MEASURES,
    Arrangement,
    measured,
    recipe_of,
)
from chunkstudio.figures.description.figure import Curve, Figure, Panel

OSBORNE = "Osborne (2002)"

# A model keeps its look through all the figures of a paper.
_BY_SLOT = (
    *("maxent", "mbl", "tnt", "vote-maxent", "robust"),
    *("crf", "baseline", "vote-mbl", "vote-tnt", "svm"),
)
_SLOTS = {name: slot for slot, name in enumerate(_BY_SLOT)}


def results_figure(
    rows: Sequence[Result],
    *,
    published: Sequence[Result] = (),
    measure: str = "f1",
    arrangement: Arrangement | None = None,
) -> Figure:
    """A panel for each noise model and a curve for each model, with the spread over seeds.

    Of `published`, the curves that answer to ours are laid behind them. An `arrangement` of all
    the planned runs holds the places of those that have not ended.
    """
    arranged = arrangement or Arrangement(rows)
    label = arranged.measure_label(measure)
    pairs: dict[tuple[str, str, bool], list[tuple[float, float]]] = {
        (place.panel, place.curve, False): [] for place in arranged.places
    }
    for place, found in arranged.gather(rows).items():
        pairs[place.panel, place.curve, False] += [(place.x, y) for y in measured(found, measure)]
    planned = tuple(sorted({place.x for place in arranged.places}))
    if arranged.axis.varies == "rate":
        in_range = [row for row in published if planned[0] <= row.rate <= planned[-1]]
        for ours, theirs in _counterparts(rows, in_range):
            panel, curve, _ = arranged.place(ours)
            pairs[panel, curve, True] = [
                (row.rate, y) for row in theirs for y in measured([row], measure)
            ]

    def curves(panel: str) -> Iterator[Curve]:
        for name in arranged.curves:
            for is_published in (False, True):
                through = pairs.get((panel, name, is_published))
                if through or (through is not None and not is_published):
                    yield Curve.through(
                        name, through, published=is_published, slot=_SLOTS.get(name)
                    )

    return Figure(
        tuple(Panel(title, tuple(curves(title))) for title in arranged.panels),
        x_label=arranged.axis.label,
        y_label=label if label == MEASURES["f1"] else f"{label} (%)",
        x_names=arranged.cases,
        x_planned=planned,
        published_name=OSBORNE,
        recipe=recipe_of(rows),
    )


def _counterparts(
    rows: Sequence[Result], published: Sequence[Result]
) -> Iterator[tuple[Run, list[Result]]]:
    """A run of each of our curves, with the published rows of its model, noise and layer."""
    theirs = defaultdict(list)
    for row in published:
        theirs[row.model, row.noise, row.layer].append(row)
    for curve, run in {(r.model, r.noise, r.layer): r for r in reversed(rows)}.items():
        yield run, theirs[curve]
