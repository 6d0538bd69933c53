"""The guard, the error rate and the network, each without the rest of the loop."""

from dataclasses import replace

import numpy as np
import pytest

from chunkstudio.annotation.checking import network
from chunkstudio.annotation.checking.checks import Checks, Trial
from chunkstudio.annotation.checking.estimate import error_rate, random_sample
from chunkstudio.annotation.checking.guard import judge
from chunkstudio.annotation.checking.likeness import elsewhere
from chunkstudio.annotation.checking.trials import TrackRecord, Trials
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.corpus.layer import Status

PENDING = np.repeat([0.5, 5.0], 100)


def record(sureness, gains, phrases=None):
    gains = np.array(gains, dtype=float)
    phrases = np.arange(len(gains)) if phrases is None else np.array(phrases)
    return TrackRecord(
        np.array(sureness, dtype=float), gains, gains > 0, np.ones(len(gains)), phrases
    )


def checked(checks, gold, sentences):
    statuses = checks.given.statuses.copy()
    statuses[sentences] = Status.CHECKED
    column = checks.given.column.overlaid(gold, checks.corpus.tokens_of(np.array(sentences)))
    layer = replace(checks.given, column=column, statuses=statuses)
    return replace(checks, corpus=checks.corpus.with_layer(layer))


def test_only_changes_as_sure_as_those_that_won_are_allowed():
    verdict = judge(record([5] * 20 + [0.5] * 20, [1] * 18 + [-1] * 16 + [1] * 6), PENDING)
    assert verdict.allowed.tolist() == [False] * 100 + [True] * 100
    assert verdict.chances[[0, -1]] == pytest.approx([0.3, 0.9], abs=0.02)


@pytest.mark.parametrize(
    "weak",
    [record([], [], np.arange(0)), record([5] * 9, [2] * 9), record([5] * 40, [2] * 40, [0] * 40)],
    ids=["nothing", "too few", "one phrase"],
)
def test_weak_evidence_allows_nothing(weak):
    assert not judge(weak, PENDING).allowed.any()


def test_changes_that_are_as_often_wrong_as_right_are_seldom_allowed():
    random = np.random.default_rng(1)
    records = (record(random.uniform(0, 8, 60), random.choice([-1, 1], 60)) for _ in range(300))
    assert np.mean([judge(each, PENDING).allowed.any() for each in records]) < 0.03


@pytest.mark.parametrize(("was_asked", "weight"), [(True, 1), (False, 0)])
def test_wins_do_not_count_where_the_user_picks_wrong_sentences_alone(was_asked, weight):
    corpus = Corpus.from_sentences(
        [Sentence([f"w{n}", "x"], None, ["O", "O"]) for n in range(2)]
        + [Sentence(["y", "z"], None, ["B-A", "B-B"])]
    )
    trial = Trial(5, was_asked, ("O", "O"), ("B-A", "B-B"), (3.0, 1.0))
    checks = Checks(corpus, corpus.layer("chunk"), dict.fromkeys([1, 2], trial))
    found = Trials(checked(checks, Column.from_strings(["B-A", "O"] * 3), [0, 1])).record()
    assert (found.sureness.tolist(), found.gains.tolist()) == ([3, 1] * 2, [1, -1] * 2)
    assert found.weights.tolist() == [weight, 1] * 2


@pytest.mark.parametrize("share", [0.03, 0.3])
def test_the_interval_covers_errors_that_come_in_clumps(news, share):
    random = np.random.default_rng(1)
    is_careless = (random.random(len(news)) < share)[news.sentence_numbers()]
    wrong = is_careless & (random.random(news.token_count) < 0.3)
    noisy = news.with_column("pos", news.pos.with_strings(wrong, ["X"]))
    covered = []
    for seed in range(100):
        checks = Checks(noisy, noisy.layer("pos"), seed=seed)
        low, _, high = error_rate(checked(checks, news.pos, checks.random_order[:50]))
        covered.append(low <= 100 * wrong.mean() <= high)
    assert np.mean(covered) >= 0.9


def test_sentences_that_were_chosen_are_not_in_the_sample(news):
    checks = Checks(news, news.layer("pos"))
    order = checks.random_order
    checks = replace(checks, skipped=frozenset([int(news.info.ids[order[1]])]))
    sample = random_sample(checked(checks, news.pos, order[[0, 2, 4, 9]]))
    assert sample.tolist() == order[[0, 2]].tolist()


def test_shares_elsewhere_are_those_counted_by_hand():
    random = np.random.default_rng(1)
    groups, sentences, labels = (random.integers(n, size=80, dtype=np.int32) for n in (5, 9, 4))
    for token, found in enumerate(elsewhere(groups, sentences, labels, 3, np.float32)):
        peers = labels[(groups == groups[token]) & (sentences != sentences[token])]
        counts = np.bincount(peers, minlength=4)[:3]
        assert found == pytest.approx(counts / (counts.sum() + 1))


def test_the_networks_gradients_are_those_of_its_loss():
    random = np.random.default_rng(1)
    shapes = (each.shape for each in network.Network.untrained(4, 3, [1, 1], random))
    net = network.Network(*(random.normal(0, 0.3, shape) for shape in shapes))
    clues, votes, truth = (
        random.normal(size=(6, 4)),
        random.normal(size=(2, 6, 3)),
        np.arange(6) % 3,
    )
    targets = np.eye(3)[truth] * (1 - network._SMOOTHING) + network._SMOOTHING / 3

    def loss():
        return -(targets * np.log(net.shares(clues, votes))).sum(axis=1).mean()

    for array, gradient in zip(net, net._gradients(clues, votes, truth), strict=True):
        direction, before = random.normal(size=array.shape), loss()
        array += 1e-7 * direction
        assert (loss() - before) / 1e-7 == pytest.approx((gradient * direction).sum(), rel=1e-3)
