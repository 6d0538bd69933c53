"""Osborne's findings on settings under `all` noise, on CoNLL-2000."""

import pytest

from chunkstudio.experiments.axes import vary
from chunkstudio.experiments.published import published_f1
from chunkstudio.experiments.study import Study
from chunkstudio.experiments.summary import best_settings
from chunkstudio.experiments.sweep import run_sweep


@pytest.fixture
def sweep(conll_train, conll_test):
    def run(parser, variation, rates):
        rows = run_sweep(
            Study(conll_train, conll_test, vary([parser], variation), ["all"], rates)
        ).results
        return rows, [int(best.first.settings.partition("=")[2]) for best in best_settings(rows)]

    return run


def test_early_stopping_wins_at_a_high_rate(sweep):
    _, best = sweep("maxent", "iterations=20,60,100", [0, 70])
    assert best == [100, 20]


def test_the_best_k_grows_with_the_rate(sweep):
    rows, best = sweep("mbl", "k=1,3,5,7,9,11", [0, 30, 80])
    assert best[0] < best[1] < best[2]
    for clean in rows[:6]:
        assert clean.f1 == pytest.approx(published_f1("mbl", clean.settings, "all", 0), abs=0.1)


def test_a_lower_order_wins_at_a_high_rate(sweep):
    _, best = sweep("tnt", "order=1,2,3", [0, 70])
    assert best[0] > best[1] == 1
