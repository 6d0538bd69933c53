from dataclasses import replace

import numpy as np
import pytest

from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model
from tests.models.altering import RELEASED
from tests.support import bracketed


@pytest.fixture
def model():
    return ModelSpec("baseline").fit(Training(bracketed("x/A x/A x/B y/B"), "pos"))


def test_probabilities_are_counts_with_one_token_shared_out(model):
    found = model.probabilities(bracketed("x/A y/A unseen/A"))
    assert found.labels == ("A", "B")
    assert found.shares[:, 0] == pytest.approx([2.5 / 4, 0.5 / 2, 0.5])


def test_a_file_without_counts_is_certain_of_its_labels(news):
    model = load_model(RELEASED / "models" / "chunk.baseline.csmodel").model
    found = model.probabilities(news)
    assert found.likeliest() == model.predict(news)
    assert (found.shares.max(axis=1) == found.shares.sum(axis=1)).all()
    assert found.shares.sum() == news.token_count


@pytest.mark.parametrize("spoil", [np.negative, np.zeros_like, np.transpose, np.ravel])
def test_counts_that_do_not_fit_are_refused(model, spoil):
    model.check()
    with pytest.raises(ValueError, match="do not fit"):
        replace(model, counts=spoil(model.counts)).check()
