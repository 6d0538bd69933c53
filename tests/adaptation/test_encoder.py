import random
from dataclasses import replace

import pytest

import chunkstudio as cs
from chunkstudio.adaptation.answers import Pattern, Use
from chunkstudio.base.progress import SILENT
from chunkstudio.models.ensemble import members
from chunkstudio.models.protocol import Training
from chunkstudio.tasks.adapting.inputs import Inputs
from tests.adaptation.asking import ranking, tags_of
from tests.models import altering


@pytest.fixture(scope="module")
def inputs(news, dialogue, tiny_encoder):
    return Inputs(news[:12], dialogue[:40], dialogue[40:60], encoder=str(tiny_encoder))


@pytest.fixture(scope="module")
def encoded(inputs):
    return inputs.train()


@pytest.fixture(scope="module")
def answers(encoded):
    return {
        "uh": ("UH",),
        Pattern("*ing"): ("new:ING", "NN"),
        encoded.places.use_at(int(encoded.uses("the")[0])): ("RB",),
        Use("not in", "the", "text"): ("DT",),
    }


def test_its_tagger_joins_the_vote_and_the_ranking(inputs, encoded):
    plain = replace(inputs, encoder="").train(earlier=encoded)
    assert (plain.taggers.linear, plain.taggers.head) == (encoded.taggers.linear, None)
    assert inputs.train(earlier=encoded).taggers.head is encoded.taggers.head
    assert encoded.baseline["encoder"] == encoded.taggers.head.predict(inputs.target)
    assert encoded.baseline["ensemble"] != plain.baseline["ensemble"]
    assert list(ranking(encoded)) != list(ranking(plain))
    assert inputs.stamp != replace(inputs, encoder="").stamp


def test_it_takes_every_kind_of_answer_into_a_file(inputs, encoded, answers, tmp_path):
    outcome = encoded.apply(answers)
    assert set(outcome.tags["encoder"].take(encoded.uses("uh")).strings()) == {"UH"}
    assert tags_of(encoded, answers, "the")[0] == "RB"
    cs.save_model(encoded.tagger(answers), tmp_path / "tagger")
    loaded = cs.load_model(tmp_path / "tagger")
    assert loaded.encoder.name == inputs.encoder
    assert loaded.label(inputs.target).pos == outcome.tags["ensemble"]
    assert not len(loaded.label(inputs.target.select([])))


@pytest.mark.filterwarnings("ignore:overflow")
def test_an_altered_file_is_refused_or_explained(inputs, encoded, answers, tmp_path):
    cs.save_model(encoded.tagger(answers), path := tmp_path / "tagger")
    stream, outcomes = random.Random(1), set()
    for description, parts in altering.alterations(path, stream):
        if stream.random() < 0.02:
            altering.pack(description, parts, altered := tmp_path / "altered.csmodel")
            outcomes.add(altering.outcome(altered, inputs.target[:3]))
    assert outcomes >= {"refused", "labelled"}


def test_a_sample_of_a_large_source_has_every_tag(inputs, tiny_encoder, monkeypatch):
    monkeypatch.setattr(members, "_MOST_ENCODED_TOKENS", 20)
    training = Training(inputs.source, "pos")
    assert (
        members.fit_head(str(tiny_encoder), training, SILENT).labels == training.labels.vocabulary
    )


def test_the_api_scores_it(inputs):
    corpora = inputs.source, inputs.target, inputs.test
    rows = cs.adapt_ask(*corpora, answers=2, seeds=[3, 7], error_rates=5, encoder=inputs.encoder)
    assert rows[rows.tagger == "encoder"].seed.tolist() == [3, 7]
    assert set(rows.error_rate) == {5}
