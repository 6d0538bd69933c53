"""Well-formed sequences, against a list of all of them."""

from itertools import pairwise, product

import numpy as np
import pytest

from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import sentence_labels, sentence_spans
from chunkstudio.models.sequences import Grammar

LABELS = Vocabulary(["I-A", "O", "B-B", "B-A", "I-C"])
OFFSETS = np.array([0, 1, 5, 7], dtype=np.int32)

every_case = pytest.mark.parametrize(("kind", "seed"), list(product(Kind, range(4))))


def case(kind, seed):
    grammar = Grammar.of(LABELS, kind)
    weights = np.random.default_rng(seed).random((OFFSETS[-1], len(grammar.labels))) ** 4
    return grammar, weights.astype(np.float32)


def sequences(grammar, kind, weights):
    """Each well-formed sequence with its weight."""
    for ids in product(range(len(grammar.labels)), repeat=len(weights)):
        labels = [grammar.labels[each] for each in ids]
        if kind is Kind.TAGS or sentence_labels(sentence_spans(labels), len(labels)) == labels:
            yield np.prod(weights[range(len(ids)), ids], dtype=float), ids


@every_case
def test_the_likeliest_is_the_heaviest(kind, seed):
    grammar, weights = case(kind, seed)
    heaviest = [max(sequences(grammar, kind, part))[1] for part in np.split(weights, OFFSETS[1:-1])]
    assert grammar.likeliest(weights, OFFSETS).ids.tolist() == np.concatenate(heaviest).tolist()


@every_case
def test_shares_sum_the_sequences_and_give_back_their_weights(kind, seed):
    grammar, weights = case(kind, seed)
    expected = np.zeros(weights.shape)
    for start, stop in pairwise(OFFSETS):
        for weight, ids in sequences(grammar, kind, weights[start:stop]):
            expected[range(start, stop), ids] += weight
    shares = grammar.normalise(weights, OFFSETS)
    assert shares == pytest.approx(expected / expected.sum(axis=1, keepdims=True), abs=1e-6)
    again = grammar.normalise(grammar.weights_of(shares, OFFSETS, 1e-9), OFFSETS)
    assert again == pytest.approx(shares, abs=1e-4)


def test_weights_that_allow_no_sequence_still_give_one():
    grammar = Grammar.of(Vocabulary(["O", "I-A"]), Kind.SPANS)
    offsets = np.array([0, 3000], dtype=np.int32)
    weights = np.tile(np.float32([[0, 1, 0], [1, 0, 0]]), (1500, 1))
    assert set(grammar.likeliest(weights, offsets).strings()[::2]) <= {"O", "B-A", "I-A"}
    assert grammar.likeliest(weights, offsets)[0] != "I-A"
    assert grammar.normalise(weights, offsets).sum(axis=1) == pytest.approx(1, abs=1e-5)
