"""A quick subset of Osborne's figures. benchmarks/sweep.py checks the whole table."""

import pytest

from benchmarks.tolerances import tolerance
from chunkstudio.experiments.published import published_f1
from chunkstudio.models.batch import predict_all
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.registry import apply_noise
from chunkstudio.scoring.spans import score_labels

PARSERS = ("maxent", "mbl", "tnt", "vote-maxent", "vote-mbl")


@pytest.fixture
def f_scores(conll_train, conll_test):
    def run(parsers, noise="white", rate=0):
        training = Training(apply_noise(conll_train, noise, rate, seed=1).corpus)
        predictions = predict_all(list(map(ModelSpec.parse, parsers)), training, conll_test)
        return {
            str(each.spec): score_labels(conll_test.chunks, each.labels, conll_test.offsets).f1
            for each in predictions
        }

    return run


@pytest.mark.parametrize(
    ("noise", "rate"), [("white", 0), ("white", 50), ("filled", 75), ("repeat", 50), ("all", 25)]
)
def test_parsers_are_near_the_paper(f_scores, noise, rate):
    ours = f_scores(PARSERS, noise, rate)
    for parser in PARSERS:
        expected = published_f1(parser, "", noise, rate)
        assert ours[parser] == pytest.approx(expected, abs=tolerance(parser, rate)), parser
    if noise == "white":
        assert ours["vote-maxent"] > ours["maxent"] > ours["mbl"]
    if noise == "filled":
        assert max(ours, key=ours.get) == "mbl"


def test_the_clean_baseline_is_exact(f_scores):
    assert round(f_scores(["baseline"])["baseline"], 2) == 77.07


def test_mbl_follows_the_paper_for_every_k(f_scores):
    published = {f"mbl:k={k}": published_f1("mbl", f"k={k}", "all", 0) for k in range(1, 12, 2)}
    assert f_scores(published) == pytest.approx(published, abs=0.1)
