import numpy as np
import pytest

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import Pattern, Use
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.retagging import Retagger
from chunkstudio.adaptation.simulated_user import simulated_answers
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.ensemble import voting
from chunkstudio.models.ensemble.voting import Reading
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
        patch.setattr(voting, "_CELLS_AT_ONCE", 10**9)
        reading = Reading(adapter.taggers, pool)
        (vote,) = reading.votes(adapter.apply(answers).poll.advice, np.arange(len(pool)), SILENT)
    return vote


def test_answers_given_changed_and_withdrawn_tag_as_if_afresh(either, monkeypatch):
    monkeypatch.setattr(voting, "_CELLS_AT_ONCE", 20_000)
    answers = simulated_answers(either, "words", 6)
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
    assert either.accuracies(after)["ensemble"] > either.accuracies(before)["ensemble"] + 1
    save_model(either.tagger(answers), tmp_path / "tagger")
    tags = load_model(tmp_path / "tagger").label(either.domains.pool).pos
    assert either.places.pinned(tags, answers) == after.tags["ensemble"]


@pytest.mark.parametrize("seed", range(2))
def test_any_run_of_answers_tags_as_a_tagger_made_from_the_last(either, seed):
    random, pool, labels = np.random.default_rng(seed), either.domains.pool, either.taggers.labels
    answers = {}
    for _ in range(12):
        token = int(random.integers(pool.token_count))
        word = either.words[token]
        tags = random.choice([*labels[:4], "new:A", "new:B"], 2, replace=False).tolist()
        subject = [word, Pattern(f"{word[0]}*"), either.places.use_at(token)][random.integers(3)]
        answers[subject] = tuple(tags[: 1 if isinstance(subject, Use) else 2])
        if random.random() < 0.3:
            del answers[list(answers)[random.integers(len(answers))]]
        afresh = either.places.pinned(either.tagger(answers).model.predict(pool), answers)
        assert either.apply(answers).tags["ensemble"] == afresh
