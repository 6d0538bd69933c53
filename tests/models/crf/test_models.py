from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.spans import ill_formed
from chunkstudio.models.crf import features
from chunkstudio.models.crf.interjections import AcrossInterjections
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import apply_noise
from chunkstudio.scoring.spans import score_labels
from tests.support import bracketed, corpora

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def fit(spec, corpus, layer="chunk"):
    """Without the rule for interjections, which has its own tests."""
    model = ModelSpec.parse(spec).fit(Training(corpus, layer))
    return model.model if isinstance(model, AcrossInterjections) else model


# For the models that several tests only read.
fitted = cache(fit)


def f1(model, corpus):
    return score_labels(corpus.chunks, model.predict(corpus), corpus.offsets).f1


def noisy(corpus, noise, rate, seed=1, **settings):
    return apply_noise(corpus, noise, rate, seed, NoiseSettings(**settings)).corpus


@pytest.fixture(scope="module")
def train(news):
    return news.select(range(240))


@pytest.fixture(scope="module")
def test(news):
    return news.select(range(240, len(news)))


@pytest.mark.parametrize("name", ["crf", "robust"])
@given(corpus=corpora(), other=corpora())
def test_any_labels_give_finite_weights_and_well_formed_chunks(name, corpus, other):
    model = fit(name, corpus)
    crf = getattr(model, "crf", model)
    assert np.isfinite(crf.weights).all()
    assert np.isfinite(crf.transitions).all()
    assert not ill_formed(model.predict(other), other.offsets).any()


@pytest.mark.parametrize("name", ["crf", "robust"])
def test_a_label_only_in_the_test_set_is_simply_missed(name, train):
    strange = bracketed("[NP The/DT bank/NN] [NEW said/VBD] ./.")
    assert fitted(name, train).predict(strange).strings() == ["B-NP", "I-NP", "B-VP", "O"]


@pytest.mark.parametrize("name", ["crf", "robust"])
def test_the_wildest_settings_on_the_longest_sentence_stay_finite(name, train):
    tokens = np.arange(MAX_SENTENCE_TOKENS) % train.token_count
    long = train.take_tokens(tokens, np.array([0, len(tokens)], dtype=np.int32))
    model = fit(f"{name}:rate=0.5,dropout=0.9,epochs=30", noisy(long, "white", 100))
    assert np.isfinite(getattr(model, "crf", model).weights).all()


def test_tags_that_look_like_chunk_labels_are_plain_tags():
    corpus = bracketed("a/I-x b/B-y c/I-z")
    model = fit("crf", Corpus.concatenate([corpus] * 5), "pos")
    assert model.predict(corpus).strings() == ["I-x", "B-y", "I-z"]


def test_rows_are_the_same_in_training_and_afterwards(train):
    found, rows = features.collect_features(train, True, 8)
    assert (found.rows(train) == rows).all()
    assert np.bincount(rows[rows >= 0]).min() == 2


def test_the_rarest_features_go_when_there_are_too_many_weights(train):
    found, rows = features.collect_features(train, True, width=40_000)
    assert 500 < len(found) <= 1_000
    assert np.bincount(rows[rows >= 0]).min() > 2


@pytest.mark.parametrize(("noise", "rate"), [("white", 50), ("annotator", 50), ("all", 50)])
def test_robust_beats_crf_under_noise(noise, rate, train, test):
    corrupted = noisy(train, noise, rate)
    assert f1(fit("robust", corrupted), test) > f1(fit("crf", corrupted), test) + 3


@pytest.mark.parametrize("rate", [0, 25, 50])
def test_robust_finds_the_rate_of_white_noise(rate, news):
    corrupted = noisy(news, "white", rate)
    wrong = 100 * (1 - corrupted.chunks.matches(news.chunks).mean())
    assert fit("robust", corrupted).confusions.error_rate == pytest.approx(wrong, abs=6)


def test_robust_names_a_planted_confusion(news):
    struck = news.chunks.where("B-PP".__eq__) & (np.arange(news.token_count) % 3 == 0)
    model = fit("robust", news.with_column("chunk", news.chunks.with_strings(struck, ["B-ADVP"])))
    assert model.confusions.commonest()[0][:2] == ("B-ADVP", "B-PP")
    assert "B-ADVP for B-PP" in model.findings()


@pytest.mark.parametrize("has_pos", [True, False])
@pytest.mark.parametrize("rate", [5, 50, 100])
def test_any_filler_is_found_and_costs_nothing(rate, has_pos, train, test):
    train = train if has_pos else train.without_layer("pos")
    model = fit("robust", noisy(train, "filled", rate, filler="Äh", filler_tag="ITJ"))
    assert "Fillers, which are read across: äh" in model.findings()
    assert f1(model, test) == pytest.approx(f1(fitted("robust", train), test), abs=2)


def test_nothing_is_skipped_in_clean_text_or_dialogue(news, dialogue):
    for corpus in (news, dialogue, news.without_layer("pos")):
        assert "read across" not in fit("robust:epochs=1", corpus).findings()


@pytest.mark.parametrize("noise", ["filled", "repeat"])
def test_skipped_words_are_labelled_when_the_test_text_has_them_too(noise, train, test):
    train, test = noisy(train, noise, 40), noisy(test, noise, 40, seed=2)
    skipping, plain = fit("robust", train), fit("robust:skip_disfluencies=no", train)
    assert "read across" in skipping.findings()
    assert "read across" not in plain.findings()
    assert f1(skipping, test) >= f1(plain, test)


def test_a_tagger_tags_fillers_even_in_a_text_of_nothing_else(train):
    model = fit("robust", noisy(train, "filled", 30), "pos")
    assert model.predict(bracketed("uh/? Uh/?", "uh/?")).strings() == ["UH"] * 3


def test_false_starts_outside_the_chunk_are_the_copies_that_go(train):
    def stammering(sentence):
        words, tags, labels = sentence
        return [words[0], *words], [tags[0], *tags], ["O", *labels]

    corpus = Corpus.from_sentences(map(stammering, train))
    model = fit("robust", Corpus.concatenate([corpus, corpus]))
    assert model.disfluencies.keeps_last
    labels = model.predict(bracketed("The/DT The/DT bank/NN said/VBD ./."))
    assert labels.strings() == ["O", "B-NP", "I-NP", "B-VP", "O"]


def test_a_model_file_of_version_1_still_knows_its_training_sentences(news):
    """Its weights are found by the hashes of features, so those must never change unnoticed."""
    saved = load_model(Path(__file__).parent.parent / "files" / "v1-robust.csmodel")
    assert f1(saved.model, news.select(range(8))) > 95
    assert "read across: uh" in saved.model.findings()


def test_f_on_conll2000(conll_train, conll_test):
    assert f1(fit("crf", conll_train), conll_test) > 94.1


def test_robust_beats_osborne_with_a_quarter_of_his_data(conll_train, conll_test):
    quarter = conll_train.select(range(len(conll_train) // 4))
    assert f1(fit("robust", noisy(quarter, "all", 75)), conll_test) > 78.23
