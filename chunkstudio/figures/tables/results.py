"""The tables of a sweep, a mix or a learning curve."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from chunkstudio.corpus.layer import CHUNK, Kind, layer_title
from chunkstudio.experiments.comparisons import Sample, mean_of
from chunkstudio.experiments.results import Result
from chunkstudio.experiments.runs import NOISE_IN
from chunkstudio.experiments.summary import best_settings
from chunkstudio.figures.description.arrangement import (
    Arrangement,
    Place,
    recipe_of,
)
from chunkstudio.figures.description.edits import NO_EDITS, Edits
from chunkstudio.figures.description.measuring import DEFAULT_MEASURING, Measuring, sources
from chunkstudio.figures.tables.table import (
    DAGGER,
    Cell,
    PValue,
    Score,
    Table,
    is_lower,
    marking_best,
)
from chunkstudio.noise.registry import NO_NOISE
from chunkstudio.scoring.significance import CONFIDENCE


def results_table(
    rows: Sequence[Result],
    *,
    measuring: Measuring = DEFAULT_MEASURING,
    arrangement: Arrangement | None = None,
    edits: Edits = NO_EDITS,
) -> Table:
    """A row for each point and a column for each model, with the best and those clearly below it.

    A model that the `edits` hide takes no part in that.
    """
    arranged = (arrangement or Arrangement(rows)).showing(edits)
    label = arranged.measure_label(measuring.measure)
    gathered = {x: found for x, found in arranged.gather(rows).items() if x in arranged.places}
    tests = measuring.tests(gathered, arranged)
    is_beaten = {(x.first, x.second): x.adjusted_p < measuring.alpha for x in tests}
    body, has_untested = [], False
    for places in arranged.by_point():
        scores = {x: _score(gathered.get(x, ()), measuring, edits.digits) for x in places}
        cells, rivals = _marked(scores, arranged, is_beaten)
        has_untested |= any(is_beaten.keys().isdisjoint([x, x[::-1]]) for x in rivals)
        body.append([*_keys(arranged, places[0], edits), *cells])

    marks = [_real_noise_text(rows), _spread_text(gathered, measuring, edits)]
    if len(arranged.curves) > 1:
        within = ", for each layer," if len(set(arranged.layers.values())) > 1 else ""
        marks.append(f"The best of each row{within} is in bold.")
    if has_daggers := any(is_lower(cell) for row in body for cell in row):
        marks.append(f"{DAGGER} marks a score that is significantly below the best")
    elif tests and not has_untested:
        marks.append("No score is significantly below the best")
    if has_daggers or (tests and not has_untested):
        marks[-1] += f" (p < {measuring.alpha:g}, {measuring.method(tests)})."
    if tests and has_untested:
        marks.append("Not every score could be tested against the best.")
    explained = " ".join(filter(None, marks))
    keys = _key_header(arranged)
    return Table(
        [*keys, *arranged.curves],
        body,
        f"{label}{_scope(rows, arranged)}. {explained}".strip(),
        len(keys),
        recipe_of(rows),
        marks=explained,
        spread_name=measuring.spread,
    )


def significance_table(
    rows: Sequence[Result],
    *,
    measuring: Measuring = DEFAULT_MEASURING,
    arrangement: Arrangement | None = None,
    edits: Edits = NO_EDITS,
) -> Table:
    """Every pair of models at every point. A significant difference is in bold."""
    arranged = (arrangement or Arrangement(rows)).showing(edits)
    label, tests = (
        arranged.measure_label(measuring.measure),
        measuring.tests(arranged.gather(rows), arranged),
    )
    body: list[list[Cell]] = []
    for first, second, (found, *_), adjusted_p, _ in tests:
        size = Score(found.value, found.reach, best=adjusted_p < measuring.alpha)
        p_values = PValue(found.p_value), PValue(adjusted_p)
        body.append([*_keys(arranged, first, edits), first.curve, second.curve, size, *p_values])
    caption = "There are no two models to compare."
    if tests:
        caption = (
            f"{label}{_scope(rows, arranged)}: differences, with uncorrected {CONFIDENCE}% "
            f"intervals. Bold is significant (p < {measuring.alpha:g}, {measuring.method(tests)})."
        )
    keys = _key_header(arranged)
    header = [*keys, "Higher", "Lower", "Difference", "p", "Adjusted p"]
    return Table(header, body, caption, len(keys) + 2, recipe_of(rows), spread_name="ci")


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


def _score(rows: Sequence[Result], measuring: Measuring, digits: int) -> Score | None:
    if (point := measuring.point(0, rows)) is None:
        return None
    has_spread = point.runs > 1 if measuring.spread == "sd" else point.spread > 0
    return Score(point.y, point.spread if has_spread else None, digits=digits)


def _marked(
    scores: Mapping[Place, Score | None],
    arranged: Arrangement,
    is_beaten: Mapping[tuple[Place, Place], bool],
) -> tuple[list[Cell], list[tuple[Place, Place]]]:
    """Also gives the best with each of its rivals. Each layer has a best of its own."""
    cells: dict[Place, Cell] = dict(scores)
    rivals = []
    for layer in set(arranged.layers.values()):
        if own := {
            x: score for x, score in scores.items() if score and arranged.layers[x] == layer
        }:
            best = max(own, key=lambda place: own[place].value)
            rivals += [(best, place) for place in own if place != best]
            cells.update(zip(own, marking_best(list(own.values())), strict=True))
            cells.update(
                {x: replace(own[x], is_lower=True) for x in own if is_beaten.get((best, x))}
            )
    return list(cells.values()), rivals


def _real_noise_text(rows: Sequence[Result]) -> str:
    labellings = {row.noise_labels for row in rows if row.noise == "real"} - {""}
    if len(labellings) != 1:
        return ""
    return f"Real noise gives that share of the sentences the labels of {labellings.pop()}."


def _spread_text(
    gathered: Mapping[Place, Sequence[Result]], measuring: Measuring, edits: Edits
) -> str:
    seeds = sorted({len(found) for found in gathered.values()}) or [1]
    over = f"over {'up to ' * (len(seeds) > 1)}{seeds[-1]} seeds" if seeds[-1] > 1 else ""
    if edits.errors == "none":
        return f"Mean {over}." if over else ""
    if measuring.spread == "sd":
        return f"Mean and standard deviation {over}." if over else ""
    samples = (Sample.of(rows, measuring.measure) for rows in gathered.values())
    means = list(filter(None, map(mean_of, samples)))
    interval = f"± gives a {CONFIDENCE}% interval over {sources(means)}." if means else ""
    return f"Mean {over}; {interval or 'the seeds agree.'}" if over else interval


def _key_header(arranged: Arrangement) -> list[str]:
    return [*(["Noise"] if len(arranged.panels) > 1 else []), arranged.axis.heading]


def _keys(arranged: Arrangement, place: Place, edits: Edits = NO_EDITS) -> list[Cell]:
    x = arranged.cases[int(place.x)] if arranged.cases else place.x
    noise = NO_NOISE if place.panel == "no noise" else place.panel.replace(" noise", "")
    if edits.worded(place.panel) != place.panel:
        noise = edits.worded(place.panel)
    return [noise, x] if len(arranged.panels) > 1 else [x]


def _scope(rows: Sequence[Result], arranged: Arrangement) -> str:
    """What all rows share, for the caption."""
    tests, layers = {row.test for row in rows}, {row.layer for row in rows}
    of = f" of the {layer_title(*layers)} layer" if len(layers) == 1 and CHUNK not in layers else ""
    on = of + (f" on {tests.pop()}" if len(tests) == 1 and "" not in tests else "")
    noise = arranged.panels[0] if len(arranged.panels) == 1 else ""
    if arranged.noise_in and (noise or arranged.noise_in != "train"):
        return f"{on}, with {noise or 'noise'} in the {NOISE_IN[arranged.noise_in]}"
    return f"{on}, with {noise}" if noise else on
