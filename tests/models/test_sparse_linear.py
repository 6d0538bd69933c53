"""The sparse solvers and tagger against scikit-learn and the dense tagger."""

from dataclasses import fields

import numpy as np
import pytest

from chunkstudio.base.progress import SILENT
from chunkstudio.models.linear import sparse_solvers, training
from chunkstudio.models.linear.tagger import GreedyTagger, LinearTagger, SparseTagger
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.sparse_weights import SparseWeights
from tests.models.many_labels import with_many_labels


@pytest.fixture(scope="module")
def train(news):
    return Training(with_many_labels(news).select(range(240)), "pos")


@pytest.fixture(scope="module")
def test(news):
    return with_many_labels(news).select(range(240, len(news)))


def densely(weights):
    dense = np.zeros((len(weights), weights.width), dtype=np.float32)
    dense[np.repeat(np.arange(len(weights)), np.diff(weights.starts)), weights.columns] = (
        weights.values
    )
    return dense


def test_the_svm_reaches_the_optimum_of_liblinear(monkeypatch):
    from sklearn.svm import LinearSVC

    random = np.random.default_rng(0)
    features = (random.integers(6, size=(200, 3)) + np.array([0, 6, 12])).astype(np.int32)
    labels = ((features[:, 0] + (random.random(200) < 0.3) * features[:, 1]) % 4).astype(np.int32)
    weights = SparseWeights.observed(features.T, labels, 18, 4, SILENT)
    monkeypatch.setattr(sparse_solvers, "_MOST_SVM_EPOCHS", 500)
    sparse_solvers.solve_svm(features, labels, weights, SILENT, random=random, cost=0.1)
    peer = LinearSVC(multi_class="crammer_singer", C=0.1, fit_intercept=False, tol=1e-6)
    peer.fit(np.eye(18)[features].sum(axis=1), labels)
    np.testing.assert_allclose(densely(weights), peer.coef_.T, atol=0.01)


def test_pruning_keeps_just_the_larger_weights(train):
    weights = ModelSpec("maxent").fit(train).weights
    pruned, dense = weights.pruned(0.1), densely(weights)
    pruned.check()
    assert (densely(pruned) == np.where(np.abs(dense) >= 0.1, dense, 0)).all()
    assert len(pruned.values) < len(weights.values)


@pytest.mark.parametrize("name", ["maxent", "svm"])
def test_it_tags_as_its_weights_would_in_dense_rows(name, train, test):
    sparse = ModelSpec(name).fit(train)
    shared = {field.name: getattr(sparse, field.name) for field in fields(GreedyTagger)}
    dense = LinearTagger(**shared, weights=np.pad(densely(sparse.weights), ((0, 1), (0, 0))))
    assert sparse.predict(test) == dense.predict(test)
    assert sparse.probabilities(test).shares == pytest.approx(
        dense.probabilities(test).shares, abs=1e-4
    )


@pytest.mark.parametrize("name", ["maxent", "svm"])
def test_it_is_about_as_accurate_as_scikit_learn(name, train, test, monkeypatch):
    sparse = ModelSpec(name).fit(train)
    monkeypatch.setattr(training, "MOST_DENSE_COLUMNS", 10_000)
    dense = ModelSpec(name).fit(train)
    assert (type(sparse), type(dense)) == (SparseTagger, LinearTagger)
    found, goal = (each.predict(test).matches(test.pos).mean() for each in (sparse, dense))
    assert found > goal - 0.02
