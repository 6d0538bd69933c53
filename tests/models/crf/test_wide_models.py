from functools import cache

import numpy as np
import pytest
from hypothesis import given

from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.spans import ill_formed
from chunkstudio.models.crf import design
from chunkstudio.models.crf.wide_model import WideCrf
from chunkstudio.models.parts import parts_of
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.sparse_weights import SparseWeights
from chunkstudio.models.storage import load_model, save_model
from chunkstudio.models.trained import train_model
from chunkstudio.noise.registry import apply_noise
from tests.models.many_labels import with_many_labels
from tests.support import corpora

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
both_models = pytest.mark.parametrize("name", ["crf", "robust"])
both_layers = pytest.mark.parametrize("layer", ["chunk", "pos"])


@pytest.fixture(scope="module")
def train(news):
    return with_many_labels(news).select(range(240))


@pytest.fixture(scope="module")
def test(news):
    return with_many_labels(news).select(range(240, len(news)))


@cache
def trained_on(corpus, name, layer):
    return train_model(ModelSpec(name), corpus, layer)


def test_a_feature_has_weights_for_its_labels_and_the_commonest():
    random = np.random.default_rng(0)
    rows = np.minimum(random.geometric(0.05, size=(2, 400)) - 2, 59).astype(np.int32)
    labels = np.maximum(random.integers(-100, 200, size=400, dtype=np.int32), 7)
    weights = SparseWeights.observed(rows, labels, 60, 200, SILENT)
    found = [each.tolist() for each in np.split(weights.columns, weights.starts[1:-1])]
    seen = [sorted({7, *labels[(rows == row).any(axis=0)]}) for row in range(60)]
    assert found == [each if len(each) < 200 / 16 else list(range(200)) for each in seen]
    assert 0 < found.count(list(range(200))) < 30


@both_models
@both_layers
def test_it_is_as_accurate_as_the_dense_lattice(name, layer, train, test, monkeypatch):
    wide = trained_on(train, name, layer).model
    monkeypatch.setattr(design, "MOST_DENSE_COLUMNS", 10_000)
    dense = ModelSpec(name).fit(Training(train, layer))
    assert [len(list(parts_of(each, WideCrf))) for each in (wide, dense)] == [1, 0]
    found, goal = (each.predict(test).matches(test.column(layer)).mean() for each in (wide, dense))
    assert found > goal - 0.015


@both_models
@both_layers
def test_a_saved_model_gives_the_same_probabilities(name, layer, train, test, tmp_path):
    trained = trained_on(train, name, layer)
    save_model(trained, tmp_path / "model")
    loaded = load_model(tmp_path / "model").model
    found = loaded.probabilities(test)
    assert (found.shares == trained.model.probabilities(test).shares).all()
    assert found.shares.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert found.likeliest().matches(loaded.predict(test)).mean() > 0.9
    nothing = test.select([])
    assert len(loaded.predict(nothing)) == len(loaded.probabilities(nothing).shares) == 0


@both_models
@given(corpus=corpora(), other=corpora())
def test_any_labels_give_well_formed_chunks(name, corpus, other):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(design, "MOST_DENSE_COLUMNS", 0)
        model = ModelSpec(name).fit(Training(corpus))
    getattr(model, "crf", model).check()
    assert not ill_formed(model.predict(other), other.offsets).any()


@both_models
def test_the_wildest_settings_on_the_longest_sentence_stay_finite(name, train):
    tokens = np.arange(MAX_SENTENCE_TOKENS) % train.token_count
    long = train.take_tokens(tokens, np.array([0, len(tokens)], dtype=np.int32))
    spec = ModelSpec.parse(f"{name}:rate=0.5,dropout=0.9,epochs=10")
    model = spec.fit(Training(apply_noise(long, "white", 100, 1).corpus))
    (crf,) = parts_of(model, WideCrf)
    crf.check()
    crf.weights.check()
    assert model.probabilities(long).shares.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert not ill_formed(model.predict(long), long.offsets).any()
