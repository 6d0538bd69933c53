from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.base.errors import Cancelled
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.models.batch import predict_all
from chunkstudio.models.maxent import model as maxent
from chunkstudio.models.mbl import model as mbl
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.vote import majority
from tests.support import LABELS


def specs(text):
    return [ModelSpec.parse(each) for each in text.split()]


def count_calls(monkeypatch, module, name):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(name) or original(*given))
    return calls


@given(st.lists(st.tuples(LABELS, LABELS, LABELS), min_size=1))
def test_a_vote_takes_the_majority_or_else_the_first(ballots):
    columns = [Column.from_strings(each) for each in zip(*ballots, strict=True)]
    assert majority(columns).strings() == [Counter(each).most_common(1)[0][0] for each in ballots]


@pytest.mark.parametrize("default", ["maxent", "mbl", "tnt"])
def test_a_vote_falls_back_on_the_parser_that_it_names(default, news, dialogue):
    predictions = predict_all(specs(f"maxent mbl tnt vote-{default}"), Training(news), dialogue)
    labels = {each.spec.name: each.labels for each in predictions}
    first, second, third = (labels[name] for name in ("maxent", "mbl", "tnt"))
    split = ~(first.matches(second) | first.matches(third) | second.matches(third))
    assert split.any()
    assert labels[f"vote-{default}"].take(split) == labels[default].take(split)


def test_shared_work_gives_the_labels_of_separate_fits(news, dialogue):
    wanted = specs(
        "vote-tnt:k=5,order=2 maxent:iterations=3 mbl:k=9 maxent maxent:cutoff=2 maxent:beam=1 "
        "mbl:k=1 mbl:ties=timbl mbl:k=1,ties=timbl mbl:pos_behind=4,pos_ahead=1 baseline mbl:k=3"
    )
    predictions = list(predict_all(wanted, Training(news), dialogue))
    assert [each.spec for each in predictions] == wanted
    for spec, labels, _, error in predictions:
        assert (labels, error) == (spec.fit(Training(news)).predict(dialogue), ""), spec


def test_one_fit_serves_all_iterations_and_one_search_all_k(news, dialogue, monkeypatch):
    fits = count_calls(monkeypatch, maxent, "scale")
    searches = count_calls(monkeypatch, mbl, "find_neighbours")
    wanted = specs("maxent:iterations=20 vote-mbl mbl:k=1 maxent mbl:k=11 vote-tnt:iterations=7")
    assert all(each.labels for each in predict_all(wanted, Training(news), dialogue))
    assert len(fits) == len(searches) == 1


def test_a_failure_reaches_its_votes_and_nothing_else(news, dialogue, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(mbl, "find_neighbours", fail)
    predictions = predict_all(specs("mbl vote-tnt tnt"), Training(news), dialogue)
    outcomes = [(each.labels is None, each.error) for each in predictions]
    assert outcomes == [(True, "MemoryError()"), (True, "MemoryError()"), (False, "")]


def test_an_empty_training_set_is_named(news):
    for prediction in predict_all(specs("maxent mbl tnt"), Training(news.select([])), news):
        assert "no sentences" in prediction.error


def test_pos_is_used_only_if_the_test_corpus_has_it_too(news, dialogue):
    test, untagged = dialogue.without_layer("pos"), Training(news.without_layer("pos"))
    [prediction] = predict_all(specs("mbl"), Training(news), test)
    assert prediction.labels == ModelSpec("mbl").fit(untagged).predict(test)


def test_cancelling_is_no_failure(news):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        list(predict_all(specs("maxent"), Training(news), news, progress))
