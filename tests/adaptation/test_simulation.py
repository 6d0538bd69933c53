"""Seeds, a user who errs, and the test between strategies."""

from dataclasses import replace
from itertools import pairwise
from statistics import fmean, stdev

import pytest
from scipy.stats import binomtest

from chunkstudio.adaptation import simulation
from chunkstudio.adaptation.answers import Use
from chunkstudio.adaptation.result_files import read_answer_rows
from chunkstudio.adaptation.rows import write_rows
from chunkstudio.adaptation.simulated_user import Interview, User, simulated_answers
from chunkstudio.adaptation.simulation import replay, simulate
from chunkstudio.figures.description.adaptation import answers_figure
from chunkstudio.figures.tables.adaptation import answers_table
from tests.adaptation.asking import accuracies
from tests.support import bracketed


@pytest.mark.parametrize("rate", [0, 30, 100])
def test_the_user_errs_at_the_given_rate(adapter, rate):
    right = simulated_answers(adapter, "random", 200)
    given = simulated_answers(adapter, "random", 200, User(1, rate))
    wrong = sum(given[word][0] != right[word][0] for word in right)
    assert binomtest(wrong, len(right), rate / 100).pvalue > 0.01


def test_a_seed_repeats_and_another_errs_elsewhere(adapter):
    first, again, other = (simulated_answers(adapter, "impact", 12, User(n, 30)) for n in (1, 1, 2))
    assert first == again != other
    assert accuracies(adapter, "impact", [12], user=User(1, 100)) < accuracies(
        adapter, "impact", [0]
    )


def test_each_question_gives_at_most_one_answer_and_a_fix_is_gold(adapter):
    states = [{}, *Interview(adapter, "impact", User()).answers()]
    assert {len(b) - len(a) for a, b in pairwise(states)} <= {0, 1}
    uses = [subject for subject in states[-1] if isinstance(subject, Use)]
    gold = adapter.domains.pool.pos.take(adapter.places.tokens_of(uses)).strings()
    assert [states[-1][use][0] for use in uses] == gold != []


def test_only_our_strategies_add_the_tags_that_the_source_lacks(adapter_for):
    adapter = adapter_for(bracketed("xqz/GW " + "the/DT company/NN said/VBD " * 4))
    assert simulated_answers(adapter, "impact", 1) == {"xqz": ("new:GW",)}
    assert simulated_answers(adapter, "suffix", 1) == {}


@pytest.fixture(scope="module")
def scored(adapter):
    return [
        each
        for strategy in ("words", "random")
        for seed in (1, 2, 3)
        for each in simulate(adapter, strategy, [0, 8], user=User(seed, 20))
    ]


def test_the_p_value_is_the_exact_binomial_test_against_the_same_user(adapter, scored):
    lexicon = replay(adapter, {"uh": ("UH",)}, [8])
    rows = simulation.tested([*scored, *lexicon], "words")
    right = {(x.row.strategy, x.row.seed, x.row.tagger, x.row.answers): x.right for x in scored}
    for row, (_, own) in zip(rows, [*scored, *lexicon], strict=True):
        rival = right["words", row.seed, row.tagger, row.answers]
        wins, differing = int((own & ~rival).sum()), int((own != rival).sum())
        expected = binomtest(wins, differing).pvalue if differing else 1
        assert row.p_value == (None if row.strategy == "words" else pytest.approx(expected))


def test_seeds_give_the_spread_of_the_figure_and_the_table(scored, tmp_path):
    write_rows(simulation.tested(scored, "words"), tmp_path / "rows.csv")
    rows = read_answer_rows(tmp_path / "rows.csv", "utf-8")
    same = [x for x in rows if (x.strategy, x.tagger, x.answers) == ("random", "ensemble", 8)]
    values = [row.accuracy for row in same]
    curve = answers_figure(rows, ["ensemble"]).curves[1]
    assert curve.name == "random, 20% wrong"
    assert curve.points[1] == pytest.approx((8, fmean(values), stdev(values), 3))
    table = answers_table(rows)
    *_, score, _, _, p_value = table.rows[-1]
    assert (score.spread, p_value) == pytest.approx((stdev(values), max(x.p_value for x in same)))
    assert table.marks.endswith("against words, the largest of any seed.")
    assert "p" not in answers_table([replace(row, p_value=None) for row in rows]).header


def test_a_curve_that_ran_out_of_answers_ends_there(adapter, tmp_path):
    scored = replay(adapter, {"uh": ("UH",), "um": ("UH",)}, [0, 1, 10, 25])
    write_rows([row for row, _ in scored], tmp_path / "rows.csv")
    rows = read_answer_rows(tmp_path / "rows.csv", "utf-8")
    (curve,) = answers_figure(rows, ["tnt"]).curves
    assert [(point.x, point.runs) for point in curve.points] == [(0, 1), (1, 1), (2, 1)]
    assert {row[2] for row in answers_table(rows).rows} == {0, 1, 2}
