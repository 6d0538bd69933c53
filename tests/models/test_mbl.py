import shutil
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.mbl import model as mbl
from chunkstudio.models.mbl.neighbours import _QUERIES_A_TABLE
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.registry import apply_noise
from tests.models.timbl import run_timbl, write_instances
from tests.support import corpora

needs_timbl = pytest.mark.skipif(not shutil.which("timbl"), reason="needs the program timbl")


def fit(corpus, settings=""):
    return ModelSpec("mbl", settings).fit(Training(corpus))


def instances(corpus, behind=3, ahead=2):
    for sentence in corpus:
        tags = [""] * behind + list(sentence.pos) + [""] * ahead
        for at, word in enumerate(sentence.words):
            yield (word, *tags[at : at + behind + 1 + ahead])


def votes_by_distance(memory, labels, weights, query):
    by_distance = defaultdict(Counter)
    for instance, label in zip(memory, labels, strict=True):
        distance = sum(w for w, a, b in zip(weights, instance, query, strict=True) if a != b)
        by_distance[round(distance, 10)][label] += 1
    return [by_distance[distance] for distance in sorted(by_distance)]


def brute_force(memory, labels, weights, query, k, like_timbl):
    nearest = votes_by_distance(memory, labels, weights, query)

    def leaders(votes):
        by_frequency = [label for label, _ in Counter(labels).most_common()]
        return [label for label in by_frequency if votes[label] == max(votes.values())]

    if not like_timbl and query in memory:
        return leaders(Counter(y for x, y in zip(memory, labels, strict=True) if x == query))[0]
    tied, wider = (leaders(sum(nearest[:count], Counter())) for count in (k, k + 1))
    return wider[0] if like_timbl and len(tied) > 1 and len(wider) == 1 else tied[0]


@given(corpora(), corpora(), st.integers(1, 6), st.booleans(), st.sampled_from([(3, 2), (4, 1)]))
def test_labels_are_those_of_measuring_every_distance(train, other, k, like_timbl, window):
    ties = "timbl" if like_timbl else "frequency"
    model = fit(train, f"k={k},ties={ties},pos_behind={window[0]},pos_ahead={window[1]}")
    memory, labels = list(instances(train, *window)), train.chunks.strings()
    for test in (train, other):
        assert model.predict(test).strings() == [
            brute_force(memory, labels, model.weights, query, k, like_timbl)
            for query in instances(test, *window)
        ]


@given(corpora(), corpora(), st.integers(1, 6), st.sampled_from(["frequency", "timbl"]))
def test_probabilities_are_shares_of_the_votes(train, other, k, ties):
    model = fit(train, f"k={k},ties={ties}")
    memory, labels = list(instances(train)), train.chunks.strings()
    for test in (train, other):
        found = model.probabilities(test)
        for query, shares in zip(instances(test), found.shares, strict=True):
            votes = sum(votes_by_distance(memory, labels, model.weights, query)[:k], Counter())
            if ties == "frequency" and query in memory:
                votes = Counter(y for x, y in zip(memory, labels, strict=True) if x == query)
            assert shares == pytest.approx([votes[label] / votes.total() for label in found.labels])


def test_weights_are_gain_ratios(news):
    expected = [
        mutual_info_score(values, news.chunks.strings()) / entropy(list(Counter(values).values()))
        for values in zip(*instances(news), strict=True)
    ]
    assert fit(news).weights.tolist() == pytest.approx(expected)


def test_batches_change_nothing(news, dialogue, monkeypatch):
    whole, shares = fit(news).predict(dialogue), fit(news).probabilities(dialogue).shares
    monkeypatch.setattr(mbl, "_BATCH_COUNTS", 10_000)
    monkeypatch.setattr(mbl, "_BATCH_COUNTS_PER_INSTANCE", 0)
    assert fit(news).predict(dialogue) == whole
    assert (fit(news).probabilities(dialogue).shares == shares).all()


def test_a_word_may_have_more_queries_than_one_table_takes(news, dialogue):
    copies = 2 * _QUERIES_A_TABLE // dialogue.words.counts().max()
    once = fit(news).probabilities(dialogue).shares
    often = fit(news).probabilities(Corpus.concatenate([dialogue] * copies)).shares
    assert (often.reshape(copies, *once.shape) == once).all()


def assert_equals_timbl(train, test, k, folder):
    files = write_instances(train, folder / "train"), write_instances(test, folder / "test")
    assert fit(train, f"k={k},ties=timbl").predict(test).strings() == run_timbl(*files, k)


@needs_timbl
@pytest.mark.parametrize(("k", "rate"), [(1, 0), (3, 0), (1, 40), (3, 40), (7, 40)])
def test_labels_equal_timbls_on_the_sample(news, dialogue, k, rate, tmp_path):
    assert_equals_timbl(apply_noise(news, "white", rate, seed=1).corpus, dialogue, k, tmp_path)


@needs_timbl
def test_labels_equal_timbls_on_conll2000(conll_train, conll_test, tmp_path):
    assert_equals_timbl(conll_train, conll_test.select(range(100)), 3, tmp_path)
