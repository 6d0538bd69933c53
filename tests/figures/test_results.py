import statistics
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.experiments.published import published_rows
from chunkstudio.experiments.results import Result
from chunkstudio.figures.description.arrangement import Arrangement
from chunkstudio.figures.description.results import results_figure
from chunkstudio.figures.tables.results import best_settings_table, results_table
from chunkstudio.figures.tables.table import Score

BASE = Result(parser="mbl", f1=90, train="news", train_fingerprint="aaaa", test="held back")


def rows_of(**columns):
    return [
        replace(BASE, **dict(zip(columns, each, strict=True)))
        for each in zip(*columns.values(), strict=True)
    ]


def drawn(figure):
    return {
        (panel.title, curve.name): [(point.x, point.y) for point in curve.points]
        for panel in figure.panels
        for curve in panel.curves
        if not curve.published
    }


@given(
    st.dictionaries(
        st.tuples(
            st.sampled_from(["mbl", "tnt"]),
            st.sampled_from(["white", "all"]),
            st.sampled_from([0.0, 12.5, 50.0]),
        ),
        st.lists(st.floats(0, 100), min_size=1, max_size=4),
        min_size=5,
    )
)
def test_figure_and_table_give_the_mean_and_deviation_over_seeds(scores):
    rows = [
        replace(BASE, parser=parser, noise=noise, rate=rate, seed=seed, f1=f1)
        for (parser, noise, rate), values in scores.items()
        for seed, f1 in enumerate(values)
    ]
    points = {
        (curve.name, panel.title.split()[0], point.x): point
        for panel in results_figure(rows).panels
        for curve in panel.curves
        for point in curve.points
    }
    assert points.keys() == scores.keys()
    for key, values in scores.items():
        spread = statistics.stdev(values) if values[1:] else 0
        assert points[key][1:] == pytest.approx(
            (statistics.mean(values), spread, len(values)), abs=1e-6
        )
    cells = [
        cell.value for row in results_table(rows).rows for cell in row if isinstance(cell, Score)
    ]
    assert sorted(cells) == sorted(point.y for point in points.values())


def test_what_varies_runs_along_x():
    shares = results_figure(rows_of(share=[50, 100], f1=[80, 90]))
    assert (shares.x_label, drawn(shares)) == (
        "Training data used (%)",
        {("", "mbl"): [(50, 80), (100, 90)]},
    )
    settings = results_figure(rows_of(settings=["k=11", "k=3"], f1=[80, 90]))
    assert (settings.x_label, drawn(settings)) == ("k", {("", "mbl"): [(3, 90), (11, 80)]})
    cases = results_figure(rows_of(drop_interjections=[False, True], f1=[80, 90]))
    assert cases.x_names == ("news", "news, no interjections")


@pytest.mark.parametrize(
    ("settings", "curves"),
    [
        (["encoder=none", "encoder=org/base"], ["crf", "crf + base"]),
        (["", r"encoder=C:\models\mine\,epochs=3"], ["crf", "crf:epochs=3 + mine"]),
        (["encoder=org/base", "encoder=/my/base"], ["crf + org/base", "crf + /my/base"]),
        (["encoder=org/base,epochs=1", "encoder=org/base,epochs=3"], ["crf + base"]),
    ],
)
def test_an_encoder_is_named_briefly_unless_that_is_ambiguous(settings, curves):
    figure = results_figure(rows_of(parser=["crf", "crf"], settings=settings))
    assert [name for _, name in drawn(figure)] == curves
    assert (figure.x_label == "epochs") == (len(curves) == 1)


@pytest.mark.parametrize(
    "difference",
    [
        {"train_fingerprint": "bbbb"},
        {"test": "another"},
        {"added": "speech"},
        {"share": 50},
        {"settings": "k=5"},
        {"noise_settings": "filler=er"},
        {"drop_interjections": True},
    ],
)
def test_runs_under_different_conditions_are_never_averaged(difference):
    rows = rows_of(noise=["white"] * 2, rate=[0, 50])
    rows += [replace(row, f1=10, seed=2, **difference) for row in rows]
    values = [y for points in drawn(results_figure(rows)).values() for _, y in points]
    assert sorted(values) == [10, 10, 90, 90]


def test_the_overlay_has_our_parsers_over_our_rates():
    figure = results_figure(rows_of(noise=["white"] * 2, rate=[0, 10]), published=published_rows())
    (theirs,) = [curve for curve in figure.curves if curve.published]
    assert (theirs.name, [point.x for point in theirs.points]) == ("mbl", [0, 5, 10])
    assert theirs.points[0].y == 90.22


def test_runs_to_come_hold_their_places():
    planned = rows_of(
        parser=["tnt", "mbl", "mbl"], noise=["all", "white", "white"], rate=[0, 0, 50]
    )
    arranged = Arrangement(planned)
    early, late = (results_figure(r, arrangement=arranged) for r in (planned[1:2], planned))
    assert (early.looks(), early.x_planned) == (late.looks(), (0, 50))
    assert results_table(planned[1:2], arrangement=arranged).rows[-1] == ["white", 50, None, None]


def test_the_best_setting_is_picked_on_held_out_scores_and_else_called_optimistic():
    rows = rows_of(settings=["k=1", "k=3"], f1=[91, 90], held_out_f1=[80, 85])
    assert best_settings_table(rows).rows[0][-3:] == ["k=3", Score(85), Score(90)]
    peeking = best_settings_table([replace(row, held_out_f1=None) for row in rows])
    assert peeking.rows[0][-2:] == ["k=1", Score(91)]
    assert "optimistic" in peeking.caption


def test_each_layer_has_its_own_curves_and_its_own_best():
    scores = {("ner", "mbl"): 60, ("ner", "tnt"): 50, ("chunk", "mbl"): 80, ("chunk", "tnt"): 90}
    rows = [
        Result(parser=model, layer=layer, noise="white", rate=rate, f1=f1)
        for (layer, model), f1 in scores.items()
        for rate in (0, 50)
    ]
    table = results_table(rows)
    assert table.header[1:] == ["mbl, ner", "tnt, ner", "mbl, chunk", "tnt, chunk"]
    assert [cell.value for cell in table.rows[0][1:] if cell.best] == [60, 90]
    overlaid = results_figure(rows, published=published_rows()).curves
    assert [curve.name for curve in overlaid if curve.published] == ["mbl, chunk", "tnt, chunk"]
