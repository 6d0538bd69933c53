from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chunkstudio as cs
from chunkstudio.annotation.merging.habits import Habits
from chunkstudio.corpus.spans import ill_formed
from chunkstudio.tasks.merging.merging import Merging
from tests.merging.teams import noisy_team, roster, shown, written
from tests.support import data_path

pytestmark = pytest.mark.filterwarnings("ignore:.*no other file has")


@pytest.fixture(scope="module")
def uneven(entities):
    """One careful annotator, and two who miss the same half of the names."""
    gold = entities[1]
    lazy = [each if at % 2 else ["O"] * len(each) for at, each in enumerate(gold.labels("ner"))]
    copies = noisy_team(gold.with_labels("ner", lazy), (10, 11), "ner")
    return gold, [*noisy_team(gold, [5], "ner"), *copies]


def test_the_model_hears_one_careful_annotator_over_two_lazy_ones(uneven):
    gold, team = uneven
    by_vote, by_model = (cs.score(gold, cs.merge(team, method=x)).f1 for x in ("vote", "model"))
    assert by_model > by_vote + 15


def test_the_vote_is_the_commonest_label_of_each_word(news):
    team = noisy_team(news, (20, 21, 22, 23, 24), "pos")
    merged = cs.merge(team, "pos", method="vote")
    assert merged.chunks == news.chunks
    words = zip(merged.pos.strings(), *(each.pos.strings() for each in team), strict=True)
    assert all(votes.count(tag) == max(Counter(votes).values()) for tag, *votes in words)


def test_a_tie_goes_the_same_way_in_any_order():
    team = [written("one", "[LOC Oslo] and [PER Ann]"), written("other", "[PER Oslo] and Ann")]
    assert shown(cs.merge(team)) == shown(cs.merge(team[::-1])) == ["[PER Oslo] and Ann"]


@settings(max_examples=12)
@given(st.integers(0, 1000), st.sampled_from(["chunk", "pos"]), st.integers(1, 30))
def test_every_label_was_given_by_somebody_and_spans_are_well_formed(news, seed, layer, size):
    team = noisy_team(news[:size], (0, 30, 60), layer, share=0.6, seed=seed)
    if not all(each.layer(layer).labelled.any() for each in team):
        return
    found = roster(*team, layer=layer)
    merged = found.merged(Merging()).corpus
    assert not ill_formed(merged.chunks, merged.offsets).any()
    for number, (labels, status) in enumerate(
        zip(merged.labels(layer), merged.status(layer), strict=True)
    ):
        given_labels = list(found.team.ballots_on(number).values())
        assert all(
            label in votes for label, *votes in zip(labels, *given_labels, strict=True) if votes
        )
        distinct = len(set(map(tuple, given_labels)))
        assert status == ("unlabelled", "given", "predicted")[min(distinct, 2)]


def test_the_tables_of_habits_are_those_of_plain_counting(news):
    team = roster(*noisy_team(news[:12], (10, 40), share=0.8)).team
    labels, chance = team.labels.compact().vocabulary, np.random.default_rng(1)
    size = len(labels)
    shares = chance.dirichlet(np.ones(size), team.corpus.token_count).astype(np.float32)
    seen = [
        (who, before, label, team.corpus.offsets[sentence] + at)
        for sentence in range(len(team.corpus))
        for who, own in team.ballots_on(sentence).items()
        for ids in [labels.ids_of(own).tolist()]
        for at, (before, label) in enumerate(zip([size, *ids], ids, strict=False))
    ]
    counts = np.zeros((2, size + 1, size, size))
    for *row, token in seen:
        counts[tuple(row)] += shares[token]
    plain = counts.sum(axis=(0, 1)) + 0.1 + np.eye(size)
    pooled = counts.sum(axis=0) + 300 * plain / plain.sum(axis=0)
    own = counts + 20 * pooled / pooled.sum(axis=1, keepdims=True)
    expected = np.zeros_like(shares)
    for *row, token in seen:
        expected[token] += np.log(own / own.sum(axis=2, keepdims=True))[tuple(row)]
    assert Habits(team, labels).log_evidence(shares) == pytest.approx(expected, abs=1e-3)


def test_estimates_are_near_the_truth_and_name_the_usual_error(uneven):
    gold, team = uneven
    team = [*team, *noisy_team(gold, (15, 20), "ner", seed=9)]
    found = cs.reliability(team)
    for row, own in zip(found.itertuples(), team, strict=True):
        truth = cs.score(gold, own)
        assert (row.precision, row.recall) == pytest.approx((truth.precision, truth.recall), abs=8)
    assert found.confusions[1].startswith("misses")


def test_with_every_sentence_checked_the_estimates_are_the_true_scores(uneven):
    gold, team = uneven
    assert cs.merge(team, checked=gold).status("ner") == ["checked"] * len(gold)
    expected = [cs.score(gold, each).f1 for each in team]
    assert cs.reliability(team, checked=gold).f1.tolist() == pytest.approx(expected, abs=1e-3)


@pytest.mark.filterwarnings("ignore:.*given twice")
def test_checked_sentences_teach_whom_to_believe_in_the_others(entities):
    gold = entities[1]
    places = [[x.replace("ORG", "LOC") for x in each] for each in gold.labels("ner")]
    team = {"right": gold, "wrong": gold.with_labels("ner", places)}
    team["wrong too"], half = team["wrong"], len(gold) // 2
    before, after = (cs.merge(team, checked=each) for each in (None, gold[:half]))
    assert cs.score(gold[half:], before[half:]).f1 < cs.score(gold[half:], after[half:]).f1 - 10


def test_nobody_is_judged_by_sentences_that_only_they_labelled():
    team = [written("one", "[LOC Oslo] won"), written("other", "[LOC Oslo] won", "[PER Ann] sang")]
    found = cs.reliability([*team, written("apart", "[LOC Bergen] lost")])
    assert (found.sentences.tolist(), found.compared.tolist()) == ([1, 2, 1], [1, 1, 0])
    assert found.precision.isna().tolist() == [False, False, True]


def test_an_encoder_is_heard_too(uneven, tiny_encoder):
    gold, team = uneven
    found = roster(*team)
    alone, heard = (found.merged(Merging(encoder=x)) for x in ("", str(tiny_encoder)))
    assert not np.allclose(alone.consensus.doubts, heard.consensus.doubts)
    assert cs.score(gold, heard.corpus).f1 > cs.score(gold, cs.merge(team, method="vote")).f1


def test_the_floors_on_real_annotators():
    crowd = cs.read(data_path("corpora/annotators/crowd47.txt"))
    gold = cs.read(data_path("corpora/annotators/crowd47.gold.conll"))
    assert len(crowd.layers) == 47
    assert cs.score(gold, cs.merge(crowd, method="vote")).f1 == pytest.approx(67.3, abs=0.3)
    assert cs.score(gold, cs.merge(crowd)).f1 >= 81
    names = ("clean", "crowd", "distant", "llm")
    clean, *team = (cs.read(data_path(f"corpora/real_noise/{name}.conll")) for name in names)
    assert cs.score(clean, cs.merge(team)).f1 >= 73
