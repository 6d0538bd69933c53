"""The wide lattice against the dense one, which is itself tested against enumeration."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import repaired
from chunkstudio.models.crf import lattice, trainer, wide_lattice, wide_trainer
from chunkstudio.models.crf.lattice import AdaGrad, Text
from chunkstudio.models.crf.states import States
from chunkstudio.models.crf.trainer import all_sentences, blank_chain, trusted, unlabelled
from chunkstudio.models.crf.wide_lattice import Beam
from chunkstudio.models.sparse_weights import SparseWeights
from tests.support import corpora

FEATURES = 6
OFFSETS = np.array([0, 1, 3, 10], dtype=np.int32)


def spans(types):
    labels = [f"{prefix}-{number}" for prefix in "BI" for number in range(types)]
    return States.of(Vocabulary([*labels, "B-short", "O"]), Kind.SPANS).in_blocks()


def tags(count):
    return States.of(Vocabulary(map(str, range(count))), Kind.TAGS).in_blocks()


def densely(weights, states):
    dense = np.zeros((len(weights), states.width), dtype=np.float32)
    rows = np.repeat(np.arange(len(weights)), np.diff(weights.starts))
    dense[rows, weights.columns] = weights.values
    return dense


def problem(seed, states, spread=1.0):
    """One random model in both forms, with full rows and sparse ones, and three sentences."""
    random, count = np.random.default_rng(seed), len(states)
    present = random.random((FEATURES, count)) < 0.4
    present[:2] = True
    values = random.normal(scale=spread, size=present.sum()).astype(np.float32)
    starts = np.append(0, present.sum(axis=1).cumsum())
    weights = SparseWeights(count, starts, present.nonzero()[1].astype(np.int32), values)
    dense = blank_chain(states, FEATURES)._replace(weights=densely(weights, states))
    dense.transitions[:] *= np.exp(random.normal(size=dense.transitions.shape))
    wide = wide_trainer.wide_chain(states, weights, dense.transitions[:count, :count].copy())
    rows = random.integers(-1, FEATURES, size=(3, OFFSETS[-1]), dtype=np.int32)
    evidence = random.uniform(0.05, 1, size=(OFFSETS[-1], states.width)).astype(np.float32)
    text = Text(rows, OFFSETS, np.arange(OFFSETS[-1], dtype=np.int32), evidence)
    return dense, wide, weights, text


def both_marginals(dense, wide, states, text):
    words = unlabelled(text.rows, text.offsets, states.width)
    by_state = trainer.marginals(dense, words, SILENT)
    found = wide_trainer.label_marginals(wide, states, words, SILENT)
    return found, by_state[:, : len(states)] @ states.spelling()


@pytest.mark.parametrize("states", [spans(1), spans(5), tags(1), tags(20)], ids=len)
@pytest.mark.parametrize("seed", range(4))
def test_within_the_beam_marginals_and_paths_are_exact(seed, states):
    dense, wide, _, text = problem(seed, states)
    np.testing.assert_allclose(*both_marginals(dense, wide, states, text), atol=1e-4)
    expected = trainer.best_path(dense, text, SILENT)
    assert (wide_trainer.best_path(wide, text, SILENT) == expected).all()


@pytest.mark.parametrize("states", [spans(100), tags(400)], ids=len)
@pytest.mark.parametrize("seed", range(3))
def test_labels_outside_the_beam_keep_about_their_probability(seed, states):
    dense, wide, _, text = problem(seed, states, spread=2.0)
    found, expected = both_marginals(dense, wide, states, text)
    # Only at the start of a sentence is any label impossible.
    assert np.delete(found, OFFSETS[:-1], axis=0).min() > 0
    tail = (expected > 1e-6) & (expected < 1e-3)
    assert np.median(np.abs(np.log(found[tail] / expected[tail]))) < 0.3


@pytest.mark.parametrize("states", [spans(3), tags(10)], ids=len)
@pytest.mark.parametrize("margin", [None, 0.0, 2.0])
@pytest.mark.parametrize("seed", range(3))
def test_within_the_beam_a_step_is_the_dense_one(seed, margin, states):
    dense, wide, weights, text = problem(seed, states)
    if margin is not None:
        path = trainer.best_path(problem(seed + 1, states)[0], text, SILENT)
        text = trusted(text.rows, OFFSETS, path, states.width)
    has_weight = densely(replace(weights, values=np.ones_like(weights.values)), states) > 0
    before, sentence, count = dense.weights.copy(), all_sentences(text)[-1:], len(states)

    def optimiser(chain):
        # With so much damping and a rate to match, AdaGrad's step is the gradient itself.
        squares = (np.full_like(each, 1e12) for each in (chain.weights, chain.transitions))
        return AdaGrad(*squares, 1e6, 0.25, margin or 0.0)

    expected, counts = np.zeros((2, *text.evidence.shape))
    lattice.learn(dense, text, sentence, optimiser(dense), seed, expected)
    active, pairs = lattice.draw_batch(text, sentence, 0.25, seed), np.zeros_like(wide.transitions)
    beam = Beam(count, 1e-9)
    wide_lattice.learn(wide, text, sentence, active, optimiser(wide), beam, pairs, counts)

    assert np.abs(dense.weights - before).max() > 0.05
    np.testing.assert_allclose(densely(weights, states), dense.weights * has_weight, atol=1e-3)
    np.testing.assert_allclose(wide.transitions, dense.transitions[:count, :count], rtol=3e-3)
    np.testing.assert_allclose(counts, expected, atol=1e-3)
    afresh = wide_trainer.wide_chain(states, weights, wide.transitions)
    assert (wide.arrivals == afresh.arrivals).all()
    assert (wide.inside == afresh.inside).all()
    assert not pairs.any()


@given(corpora())
def test_states_in_blocks_spell_the_same_chunks(corpus):
    states = States.of(corpus.chunks.compact().vocabulary, Kind.SPANS).in_blocks()
    path = states.path_of(corpus.chunks, corpus.offsets)
    assert states.labels_of(path) == repaired(corpus.chunks, corpus.offsets)
    assert states.allowed()[path[:-1], path[1:]].all()
