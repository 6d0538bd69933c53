"""The tables of a sweep, a mix or a learning curve."""

from collections.abc import Sequence
from dataclasses import replace

from chunkstudio.corpus.layer import CHUNK, Kind, layer_title
from chunkstudio.experiments.results import Result
from chunkstudio.experiments.runs import NO_NOISE
from chunkstudio.experiments.summary import best_settings
from chunkstudio.figures.description.arrangement import (
    Arrangement,
    Place,
    measured,
    recipe_of,
)
from chunkstudio.figures.tables.table import Cell, Score, Table, marking_best


def results_table(
    rows: Sequence[Result], *, measure: str = "f1", arrangement: Arrangement | None = None
) -> Table:
    """A row for each point and a column for each model. The best of each row is marked."""
    arranged = arrangement or Arrangement(rows)
    label = arranged.measure_label(measure)
    gathered = arranged.gather(rows)
    key_header = _key_header(arranged)
    body = []
    for places in table_places(arranged):
        scores = [Score.summarising(measured(gathered.get(p, ()), measure)) for p in places]
        body.append([*_keys(arranged, places[0]), *_marked(scores, places, arranged)])
    seeds = sorted({len(found) for found in gathered.values()})
    sentences = [f"{label}{_scope(rows, arranged)}."]
    if seeds and seeds[-1] > 1:
        count = f"{seeds[-1]}" if len(seeds) == 1 else f"up to {seeds[-1]}"
        sentences.append(f"Mean and standard deviation over {count} seeds.")
    if len(arranged.curves) > 1:
        within = ", for each layer," if len(set(arranged.layers.values())) > 1 else ""
        sentences.append(f"The best of each row{within} is in bold.")
    header = [*key_header, *arranged.curves]
    return Table(header, body, " ".join(sentences), len(key_header), recipe_of(rows))


def table_places(arranged: Arrangement) -> list[list[Place]]:
    """The place of each score of `results_table`, row by row."""
    points = {(arranged.panels.index(place.panel), place.x) for place in arranged.places}
    return [
        [Place(arranged.panels[panel], curve, x) for curve in arranged.curves]
        for panel, x in sorted(points)
    ]


def best_settings_table(rows: Sequence[Result]) -> Table:
    """Wherever a model ran with several settings, the best one and its scores."""
    best = best_settings(rows)
    # With the settings themselves set aside, what varies is what tells the picks apart.
    unset = [replace(point.first, settings="") for point in best]
    arranged = Arrangement(unset)
    held_out = any(point.selection_measure != "f1" for point in best)
    body = [
        [
            *_keys(arranged, place),
            place.curve,
            point.first.settings or "defaults",
            *([Score.summarising(point.values("held_out_f1"))] if held_out else []),
            Score.summarising(point.values()),
        ]
        for place, point in sorted(
            zip(map(arranged.place, unset), best, strict=True),
            key=lambda pair: (arranged.panels.index(pair[0].panel), *pair[0][1:]),
        )
    ]
    keys = _key_header(arranged)
    score = "accuracy" if arranged.kinds == {Kind.TAGS} else "F"
    scores = [*([f"Held-out {score}"] if held_out else []), f"Test {score}"]
    header = [*keys, "Model", "Best setting", *scores]
    picked = (
        "picked on held-out training sentences"
        if held_out
        else "picked on the test set itself, so its score is optimistic"
    )
    return Table(header, body, f"The best setting, {picked}.", len(keys), recipe_of(rows))


def _marked(scores: Sequence[Cell], places: Sequence[Place], arranged: Arrangement) -> list[Cell]:
    """Scores of different layers are no rivals, so each layer has a best of its own."""
    cells = dict(zip(places, scores, strict=True))
    for layer in set(arranged.layers.values()):
        own = [place for place in places if arranged.layers.get(place) == layer]
        cells.update(zip(own, marking_best([cells[place] for place in own]), strict=True))
    return list(cells.values())


def _key_header(arranged: Arrangement) -> list[str]:
    return [*(["Noise"] if len(arranged.panels) > 1 else []), arranged.axis.heading]


def _keys(arranged: Arrangement, place: Place) -> list[Cell]:
    x = arranged.cases[int(place.x)] if arranged.cases else place.x
    noise = NO_NOISE if place.panel == "no noise" else place.panel.replace(" noise", "")
    return [noise, x] if len(arranged.panels) > 1 else [x]


def _scope(rows: Sequence[Result], arranged: Arrangement) -> str:
    """What all rows share, for the caption."""
    tests, layers = {row.test for row in rows}, {row.layer for row in rows}
    of = f" of the {layer_title(*layers)} layer" if len(layers) == 1 and CHUNK not in layers else ""
    on = of + (f" on {tests.pop()}" if len(tests) == 1 and "" not in tests else "")
    noise = arranged.panels[0] if len(arranged.panels) == 1 else ""
    return f"{on}, with {noise} in the training data" if noise else on
