import numpy as np
import pytest

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.retagging import Retagger
from chunkstudio.adaptation.simulation import simulated_answers
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.ensemble import model
from chunkstudio.models.ensemble.model import Reading
from chunkstudio.models.storage import load_model, save_model
from tests.models.many_labels import with_many_labels


@pytest.fixture(scope="module", params=["usual tags", "many tags"])
def either(request, adapter, news, dialogue):
    if request.param == "usual tags":
        return adapter
    # Some of the dialogue is in the source, which would otherwise lack too many of its tags.
    tagged = with_many_labels(dialogue)
    source = Corpus.concatenate([with_many_labels(news), tagged.select(range(40))])
    pool = tagged.select(range(40, len(tagged)))
    return Adapter(Domains.of(source, pool, pool))


def whole_vote(adapter, answers):
    pool = adapter.domains.pool
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model, "_CELLS_AT_ONCE", 10**9)
        reading = Reading(adapter.taggers, pool)
        (vote,) = reading.votes(adapter.advice(answers), np.arange(len(pool)), SILENT)
    return vote


def test_answers_given_changed_and_withdrawn_tag_as_if_afresh(either, monkeypatch):
    monkeypatch.setattr(model, "_CELLS_AT_ONCE", 20_000)
    answers = simulated_answers(either, "impact", 6)
    first, *rest = answers
    changed = answers | {first: (either.taggers.labels[3],)}
    withdrawn = {word: answers[word] for word in reversed(rest)}
    for given in ({first: answers[first]}, answers, answers, changed, withdrawn, {}):
        assert either.apply(given).tags == whole_vote(either, given).tags


def test_the_scores_of_some_tokens_are_those_of_the_vote(either):
    tokens = np.arange(0, either.domains.pool.token_count, 7)
    found = Retagger(either.taggers, either.domains.pool, SILENT).scores(tokens)
    np.testing.assert_allclose(found, np.array(whole_vote(either, {}).scores)[:, tokens], atol=1e-4)


def test_answers_help_and_are_saved(either, tmp_path):
    answers = simulated_answers(either, "impact", 20)
    before, after = either.apply({}), either.apply(answers)
    assert after.scores["ensemble"].accuracy > before.scores["ensemble"].accuracy + 1
    save_model(either.tagger(answers), tmp_path / "tagger")
    assert load_model(tmp_path / "tagger").label(either.domains.pool).pos == after.tags["ensemble"]
