import itertools
from collections import Counter

import pytest

from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model
from chunkstudio.models.vote import MajorityVote
from tests.models.altering import RELEASED
from tests.support import bracketed


def test_probabilities_are_those_of_voting_on_every_draw_of_the_voters():
    texts = ["x/A x/B x/B x/D", "x/B x/C x/C", "x/A x/C x/B x/B x/B"]
    draws = list(itertools.product(*(bracketed(text).pos.strings() for text in texts)))
    wins = Counter(max(ballots, key=ballots.count) for ballots in draws)
    vote = MajorityVote(
        tuple(ModelSpec("mbl").fit(Training(bracketed(text), "pos")) for text in texts)
    )
    found = vote.probabilities(bracketed("x/A"))
    assert sorted(found.labels) == ["A", "B", "C", "D"]
    assert found.shares[0] == pytest.approx([wins[label] / len(draws) for label in found.labels])


@pytest.mark.parametrize("name", ["chunk.vote-maxent", "chunk.vote-maxent.words"])
def test_the_voters_of_the_first_release_give_probabilities(name, news):
    vote = load_model(RELEASED / "models" / f"{name}.csmodel").model
    for model in (vote, *vote.voters):
        found = model.probabilities(news)
        assert found.shares.sum(axis=1) == pytest.approx(1, abs=1e-4)
        is_sure = found.shares.max(axis=1) > 0.9
        assert found.likeliest().matches(model.predict(news))[is_sure].mean() > 0.99
