"""The lattice against enumeration, and the gradient against finite differences."""

import itertools

import numpy as np
import pytest
from hypothesis import given

from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import repaired, sentence_labels, sentence_spans
from chunkstudio.models.crf import lattice
from chunkstudio.models.crf.lattice import AdaGrad, Text
from chunkstudio.models.crf.states import States
from chunkstudio.models.crf.trainer import all_sentences, best_path, blank_chain, marginals
from tests.support import corpora

STATES = States.of(Vocabulary(["B-NP", "B-PP", "I-NP", "O"]), Kind.SPANS)
FEATURES = 5


def problem(seed, length):
    """Random weights, features and evidence for one sentence."""
    random = np.random.default_rng(seed)
    chain = blank_chain(STATES, FEATURES)
    chain.weights[:, : len(STATES)] = random.normal(size=(FEATURES, len(STATES)))
    chain.transitions[:] *= np.exp(random.normal(size=chain.transitions.shape))
    rows = random.integers(-1, FEATURES, size=(3, length), dtype=np.int32)
    evidence = random.uniform(0.05, 1, size=(length, STATES.width)).astype(np.float32)
    offsets, observations = np.array([0, length], np.int32), np.arange(length, dtype=np.int32)
    return chain, Text(rows, offsets, observations, evidence)


def enumerated(weights, transitions, text):
    """Every path of the sentence, with its unnormalised probability without and with evidence."""
    length = len(text.observations)
    paths = np.array(list(itertools.product(range(len(STATES)), repeat=length)))
    paths = paths[STATES.opens[paths[:, 0]] & STATES.closes[paths[:, -1]]]
    scores = np.array([weights[rows[rows >= 0]].sum(axis=0) for rows in text.rows.T], dtype=float)
    tokens = np.arange(length)
    free = np.exp(scores[tokens, paths].sum(axis=1))
    free *= transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1, dtype=float)
    return paths, free, free * text.evidence[tokens, paths].prod(axis=1, dtype=float)


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_the_paths_are_the_well_formed_labellings_once_each(length):
    chain, text = problem(0, length)
    paths, free, _ = enumerated(chain.weights, chain.transitions, text)
    spelled = [tuple(STATES.labels_of(path).strings()) for path in paths[free > 0]]
    well_formed = [
        labels
        for labels in itertools.product(STATES.labels, repeat=length)
        if list(labels) == sentence_labels(sentence_spans(labels), length)
    ]
    assert sorted(spelled) == well_formed


@pytest.mark.parametrize("length", [1, 2, 5])
@pytest.mark.parametrize("seed", range(4))
def test_marginals_and_the_best_path_match_enumeration(seed, length):
    chain, text = problem(seed, length)
    paths, _, weighed = enumerated(chain.weights, chain.transitions, text)
    expected = [np.bincount(states, weighed, STATES.width) / weighed.sum() for states in paths.T]
    found = marginals(chain, text, SILENT)
    np.testing.assert_allclose(found, expected, atol=2e-5)
    assert best_path(chain, text, SILENT).tolist() == paths[weighed.argmax()].tolist()


@pytest.mark.parametrize("labels_are_known", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_matches_finite_differences(seed, labels_are_known):
    chain, text = problem(seed, 4)
    if labels_are_known:
        text.evidence[:] = np.eye(STATES.width)[[1, 4, 3, 5]]
        assert STATES.labels_of([1, 4, 3, 5]).strings() == ["B-NP", "I-NP", "I-NP", "O"]
    weights, transitions = chain.weights.astype(float), chain.transitions.astype(float)

    def log_likelihood(weight_change, transition_change):
        changed = weights + weight_change, transitions * np.exp(transition_change)
        _, free, weighed = enumerated(*changed, text)
        return np.log(weighed.sum() / free.sum())

    def differences(shape, at):
        nudges = 1e-5 * np.eye(np.prod(shape)).reshape(-1, *shape)
        return np.reshape([(at(nudge) - at(-nudge)) / 2e-5 for nudge in nudges], shape)

    # With so much damping and a rate to match, AdaGrad's step is the gradient itself.
    squares = (np.full_like(each, 1e12) for each in (chain.weights, chain.transitions))
    counts = np.zeros(text.evidence.shape)
    lattice.learn(chain, text, all_sentences(text), AdaGrad(*squares, 1e6, 0.0, 0.0), 0, counts)

    by_weight = differences(weights.shape, lambda nudge: log_likelihood(nudge, 0))
    by_transition = differences(transitions.shape, lambda nudge: log_likelihood(0, nudge))
    assert np.abs(by_weight).max() > 0.05
    np.testing.assert_allclose(chain.weights - weights, by_weight, atol=1e-4)
    np.testing.assert_allclose(chain.transitions, transitions * np.exp(by_transition), rtol=1e-4)


@given(corpora())
def test_any_labels_have_a_path_that_spells_the_same_chunks(corpus):
    states = States.of(corpus.chunks.compact().vocabulary, Kind.SPANS)
    path = states.path_of(corpus.chunks, corpus.offsets)
    assert states.labels_of(path) == repaired(corpus.chunks, corpus.offsets)
    assert states.allowed()[path[:-1], path[1:]].all()
