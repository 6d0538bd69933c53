"""An encoder in sweeps, on a cluster and in Review, and a real one that knows the language."""

import random

import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import chunkstudio as cs
from chunkstudio.models.encoder.source import obtain
from chunkstudio.tasks.encoders import clear_cache
from chunkstudio.tasks.reviewing import find_errors
from tests.experiments.loopback import loopback_cluster
from tests.models import altering

REAL = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def train(news):
    return news.select(range(40))


@pytest.fixture
def test(news):
    return news.select(range(100, 120))


def test_a_sweep_scores_as_training_does_here_and_on_a_cluster(train, test, tiny_encoder):
    models = [f"{name}:encoder={tiny_encoder}" for name in ("crf", "robust")]
    expected = [cs.score(test, cs.predict(cs.train(train, each), test)).f1 for each in models]
    assert cs.sweep(train, test, models).f1.tolist() == pytest.approx(expected, abs=0.01)
    with loopback_cluster(1, processes=False) as local:
        rows = cs.sweep(train, test, models, scheduler=local.scheduler_address)
    assert rows.f1.tolist() == pytest.approx(expected, abs=0.01)


def test_a_sweep_compares_with_and_without_and_refuses_a_wrong_name_at_once(
    command, train, test, hub, tmp_path
):
    cs.write(train, tmp_path / "train.conll")
    cs.write(test, tmp_path / "test.conll")
    sweep = ["sweep", "--parser", "crf", "--out", tmp_path / "runs.csv", "--vary"]
    corpora = ["--train", tmp_path / "train.conll", "--test", tmp_path / "test.conll"]
    refusal = command(*sweep, "encoder=none,owls/tinny", *corpora)
    assert (refusal.code, refusal.err.count("the hub has no model")) == (1, 1)
    assert not command(*sweep, "encoder=none,owls/tiny", *corpora).code
    rows = pd.read_csv(tmp_path / "runs.csv").set_index("settings").f1
    assert rows["encoder=none"] == pytest.approx(cs.sweep(train, test, "crf").f1[0], abs=0.01)
    assert rows["encoder=none"] != rows["encoder=owls/tiny"]


def test_either_precision_gives_about_the_same_labels(train, test, tiny_encoder, monkeypatch):
    from chunkstudio.models.encoder import head, network

    labels = []
    for is_fast in (False, True):
        for module in (head, network):
            monkeypatch.setattr(module, "has_fast_bfloat16", lambda _, answer=is_fast: answer)
        labels.append(cs.predict(cs.train(train, f"crf:encoder={tiny_encoder}"), test).chunks)
        clear_cache()
    assert labels[0].matches(labels[1]).mean() > 0.95


def test_robust_hides_the_noise_from_its_encoder_too(news, test, tiny_encoder):
    noisy = cs.add_noise(news.select(range(120, len(news))), "all", 40)
    plain, robust = (
        cs.score(test, cs.predict(cs.train(noisy, f"{name}:encoder={tiny_encoder}"), test)).f1
        for name in ("crf", "robust")
    )
    assert robust > plain + 2


@pytest.mark.parametrize("layer", ["chunk", "pos"])
def test_review_is_not_misled_by_an_encoder_that_knows_nothing(
    command, news, tiny_encoder, layer, tmp_path
):
    clean = news.select(range(150))
    labels, wrong = clean.column(layer), [token % 29 == 0 for token in range(clean.token_count)]
    moved = [labels[token - 7 * is_wrong] for token, is_wrong in enumerate(wrong)]
    noisy = clean.with_column(layer, labels.from_strings(moved))
    review = find_errors(noisy, layer, encoder=str(tiny_encoder))
    assert average_precision_score(~noisy.column(layer).matches(labels), review.scores) > 0.6
    assert review.scores.tolist() != find_errors(noisy, layer).scores.tolist()

    cs.write(clean.select(range(5)), source := tmp_path / "five.conll")
    options = ["--layer", layer, "--encoder", tiny_encoder, "--out", "-"]
    assert "Training on the encoder's vectors" in command("review", source, *options).err


def test_an_altered_model_file_is_refused_or_explained(train, tiny_encoder, tmp_path):
    few, path = train.select(range(3)), tmp_path / "model.csmodel"
    cs.save_model(cs.train(few, f"robust:encoder={tiny_encoder}"), path)
    stream, outcomes = random.Random(1), set()
    for description, members in altering.alterations(path, stream):
        if stream.random() < 0.06:
            altering.pack(description, members, altered := tmp_path / "altered.csmodel")
            outcomes.add(altering.outcome(altered, few))
    assert outcomes >= {"refused", "labelled"}


def test_a_real_encoder_tells_animals_from_cities_that_it_was_never_shown():
    try:
        obtain(REAL)
    except cs.ChunkStudioError as error:
        pytest.skip(str(error))

    def mentions(animals, cities):
        kinds = {"B-ANIMAL": animals.split(), "B-CITY": cities.split()}
        return cs.Corpus.from_sentences(
            cs.Sentence(["we", verb, word, "today"], None, ["O", "O", label, "O"])
            for label, words in kinds.items()
            for word in words
            for verb in ("saw", "liked")
        )

    train = mentions("owls cats horses wolves rabbits goats", "paris oslo tokyo cairo lima rome")
    test = mentions("sheep mice deer cattle geese", "athens brussels madrid nairobi naples")
    assert cs.score(test, cs.predict(cs.train(train, "crf"), test)).f1 < 70
    assert cs.score(test, cs.predict(cs.train(train, f"crf:encoder={REAL}"), test)).f1 > 90
