"""maxent against a plain reading of Ratnaparkhi's tagger, in dictionaries and double precision."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from chunkstudio.base.errors import Cancelled
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.models.maxent import iteration, table
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from tests.support import corpora


def tokens_of(sentence):
    return [
        "".join(sentence.pos[at : at + 3]) + word[-4:] for at, word in enumerate(sentence.words)
    ]


class PlainMaxent:
    def __init__(self, corpus, iterations, cutoff):
        seen = Counter(token for sentence in corpus for token in tokens_of(sentence))
        self.known = {token for token, count in seen.items() if count >= cutoff}
        self.labels = sorted(set(corpus.chunks.strings()))
        events = [
            (self.predicates(tokens_of(sentence), at, sentence.chunks), label)
            for sentence in corpus
            for at, label in enumerate(sentence.chunks)
        ]
        pairs = Counter((each, label) for predicates, label in events for each in predicates)
        observed = {pair: n for pair, n in pairs.items() if n >= cutoff or pair[0][0] == "is"}
        self.weights = dict.fromkeys(observed, 1.0)
        self.correction = 1.0
        self.most = max(len(self.active(p, label)) for p, _ in events for label in self.labels)
        self.most += self.most * len(events) == sum(observed.values())
        for _ in range(iterations):
            expected = Counter()
            for predicates, _ in events:
                for label, chance in self.chances(predicates).items():
                    expected.update(dict.fromkeys(self.active(predicates, label), chance))
            for pair, count in observed.items():
                self.weights[pair] *= (count / expected[pair]) ** (1 / self.most)
            gaps = [self.most * len(events) - sum(each.values()) for each in (observed, expected)]
            self.correction *= (gaps[0] / gaps[1]) ** (1 / self.most)

    def predicates(self, tokens, at, labels):
        token, padded, past = tokens[at], [None, None, *tokens, None, None], [None, None, *labels]
        found = [(side, padded[at + 2 + side]) for side in (-2, -1, 1, 2)]
        found += [("last", past[at + 1]), ("last two", past[at], past[at + 1])]
        if token in self.known:
            return [*found, ("is", token)]
        for length in range(1, min(len(token), 4) + 1):
            found += [("starts", token[:length]), ("ends", token[-length:])]
        traits = (str.isdigit, str.isupper, "-".__eq__)
        return found + [("has", n) for n, trait in enumerate(traits) if any(map(trait, token))]

    def active(self, predicates, label):
        return [(each, label) for each in predicates if (each, label) in self.weights]

    def chances(self, predicates):
        scores = {}
        for label in self.labels:
            active = self.active(predicates, label)
            product = math.prod(self.weights[pair] for pair in active)
            scores[label] = product * self.correction ** (self.most - len(active))
        return {label: score / sum(scores.values()) for label, score in scores.items()}

    def chance_of(self, tokens, labels):
        if any(
            token in self.known and (("is", token), label) not in self.weights
            for token, label in zip(tokens[: len(labels)], labels, strict=True)
        ):
            return 0
        steps = enumerate(labels)
        return math.prod(self.chances(self.predicates(tokens, at, labels))[y] for at, y in steps)


def fit(corpus, settings, progress=None):
    return ModelSpec("maxent", settings).fit(Training(corpus), progress or Progress())


def assert_same_weights(model, plain):
    folded = sorted(weight / plain.correction for weight in plain.weights.values())
    assert np.sort(model.weights).tolist() == pytest.approx(folded, rel=1e-3)


@pytest.mark.parametrize("active", [1, 2, 7, 17])
def test_the_series_gives_the_powers_that_c_does(active):
    bases = np.exp(np.random.default_rng(active).normal(0, 0.15, 20_000)).astype(np.float32)
    found, power = bases.copy(), np.float32(1 / active)
    iteration._raise(found, power)
    # NumPy's scalars use C's function, where its arrays may not.
    assert found.tolist() == [base**power for base in bases]


@given(corpora())
def test_weights_are_those_of_scaling_with_an_explicit_correction_feature(corpus):
    assert_same_weights(fit(corpus, "iterations=4,cutoff=2"), PlainMaxent(corpus, 4, 2))


def test_weights_are_right_with_many_labels_and_several_batches(news, monkeypatch):
    monkeypatch.setattr(table, "BATCH_CELLS", 1_600)
    corpus = news.select(range(25))
    assert_same_weights(fit(corpus, "iterations=5,cutoff=3"), PlainMaxent(corpus, 5, 3))


def test_weights_are_right_with_labels_for_several_vectors(news):
    corpus = news.select(range(20))
    pairs = zip(corpus.chunks.strings(), corpus.pos.strings(), strict=True)
    corpus = corpus.with_column("chunk", Column.from_strings([f"B-{a[2:]}{b}" for a, b in pairs]))
    assert len(corpus.chunks.vocabulary) > table.LANES
    assert_same_weights(fit(corpus, "iterations=3,cutoff=2"), PlainMaxent(corpus, 3, 2))


@given(corpora())
def test_a_beam_that_drops_nothing_finds_the_likeliest_labels(corpus):
    plain = PlainMaxent(corpus, 3, 2)
    test = corpus.take_tokens(np.arange(3) % corpus.token_count, np.array([0, 3], dtype=np.int32))
    tokens = tokens_of(test[0])
    best = max(plain.chance_of(tokens, y) for y in itertools.product(plain.labels, repeat=3))
    found = fit(corpus, "iterations=3,cutoff=2,beam=100").predict(test).strings()
    assert plain.chance_of(tokens, found) == pytest.approx(best, rel=1e-3)


@given(corpora())
def test_probabilities_sum_over_every_history_that_the_beam_holds(corpus):
    plain = PlainMaxent(corpus, 3, 2)
    test = corpus.take_tokens(np.arange(3) % corpus.token_count, np.array([0, 3], dtype=np.int32))
    found = fit(corpus, "iterations=3,cutoff=2,beam=100").probabilities(test)
    for at, shares in enumerate(found.shares):
        expected = np.zeros(len(shares))
        for labels in itertools.product(plain.labels, repeat=at + 1):
            expected[found.labels.id_of(labels[-1])] += plain.chance_of(tokens_of(test[0]), labels)
        assert shares == pytest.approx(expected / expected.sum(), abs=1e-3)


def test_the_most_iterations_keep_weights_finite(news):
    corpus = news.select(range(30))
    model = fit(corpus, "iterations=10000,cutoff=1")
    assert np.isfinite(model.weights).all()
    assert model.predict(corpus).matches(corpus.chunks).mean() > 0.99


def test_cancel_stops_between_iterations(news):
    reported = []

    def listen(fraction, _):
        reported.append(fraction)
        if fraction >= 0.1:
            progress.cancel()

    progress = Progress(listen)
    with pytest.raises(Cancelled):
        fit(news, "", progress)
    assert max(reported) < 0.12
