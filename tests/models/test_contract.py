"""What every model in the registry must do, for spans and for tags."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from chunkstudio.base.errors import Cancelled, ChunkStudioError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.models.storage import load_model, save_model
from chunkstudio.models.trained import train_model
from tests.support import bracketed

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
both_layers = pytest.mark.parametrize("layer", ["chunk", "pos"])


@pytest.fixture(params=[*MODEL_NAMES, "crf:encoder", "robust:encoder"])
def name(request):
    if request.param in MODEL_NAMES:
        return request.param
    return f"{request.param}={request.getfixturevalue('tiny_encoder')}"


@cache
def trained_on(corpus, name, layer):
    return train_model(ModelSpec.parse(name), corpus, layer)


def labels_for(trained, corpus):
    labels = trained.label(corpus.without_layer(trained.layer)).column(trained.layer)
    assert len(labels) == corpus.token_count
    return labels


@pytest.fixture(scope="module")
def train(news):
    return news.select(range(100))


@pytest.fixture(scope="module")
def test(news):
    return news.select(range(100, 140))


@both_layers
def test_it_learns(name, layer, train, test):
    gold = test.column(layer)
    accuracy = labels_for(trained_on(train, name, layer), test).matches(gold).mean()
    assert accuracy > 1.5 * gold.counts().max() / len(gold)


@both_layers
def test_its_probabilities_sum_to_one_and_go_with_its_labels(name, layer, train, test):
    trained = trained_on(train, name, layer)
    found, labels = trained.model.probabilities(test), labels_for(trained, test)
    assert found.shares.shape == (test.token_count, len(found.labels))
    assert found.shares.dtype == np.float32
    assert found.shares.min() >= 0
    assert found.shares.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert set(labels.strings()) <= set(found.labels) <= set(train.column(layer).strings())
    assert found.likeliest().matches(labels).mean() > 0.85


@both_layers
def test_it_is_surer_where_it_is_right(name, layer, train, test):
    found = trained_on(train, name, layer).model.probabilities(test)
    right, sureness = found.likeliest().matches(test.column(layer)), found.shares.max(axis=1)
    assert sureness[right].mean() > sureness[~right].mean() + 0.05


@both_layers
def test_its_probabilities_need_no_labels_and_no_other_sentence(name, layer, train, test):
    model = trained_on(train, name, layer).model
    alone = model.probabilities(test.select([0]).without_layer(layer)).shares
    assert alone == pytest.approx(model.probabilities(test).shares[: len(alone)], abs=1e-3)
    assert len(model.probabilities(test.select([])).shares) == 0


@both_layers
def test_it_learns_any_layer_from_its_labelled_sentences_alone(name, layer, train, test, tmp_path):
    padded = Corpus.concatenate([test, train])
    padded = padded.with_labels("mine", [None] * len(test) + train.labels(layer))
    save_model(train_model(ModelSpec.parse(name), padded, "mine"), tmp_path / "model")
    labelled = load_model(tmp_path / "model").label(test)
    assert labelled.column("mine") == labels_for(trained_on(train, name, layer), test)
    assert (labelled, set(labelled.status("mine"))) == (test, {"predicted"})
    assert labelled.layer("mine").kind is train.layer(layer).kind


@both_layers
def test_it_never_reads_the_gold_labels(name, layer, train, test):
    trained = trained_on(train, name, layer)
    bare = test.without_layer("chunk")
    assert trained.label(test).column(layer) == labels_for(trained, bare)


def test_it_chunks_without_pos(name, train, test):
    trained = trained_on(train.without_layer("pos"), name, "chunk")
    labels = labels_for(trained, test.without_layer("pos"))
    assert not trained.needs_pos
    assert labels.matches(test.chunks).mean() > test.chunks.counts().max() / test.token_count
    assert labels_for(trained, test) == labels


def test_missing_layers_are_named(name, train, test):
    with pytest.raises(ChunkStudioError, match="no POS layer"):
        trained_on(train, name, "chunk").label(test.without_layer("pos"))
    with pytest.raises(ChunkStudioError, match="no chunk layer"):
        train_model(ModelSpec.parse(name), train.without_layer("chunk"))
    with pytest.raises(ChunkStudioError, match="no sentences"):
        train_model(ModelSpec.parse(name), train.select([]))


@both_layers
@pytest.mark.parametrize(
    "text", ["[NP Go/VB]", "a/X b/X c/X", "[NP The/DT cat/NN] [work-of-art sat/VBD] ./."]
)
def test_a_tiny_corpus_gives_its_own_labels(name, layer, text, test):
    tiny = bracketed(text)
    labels = labels_for(trained_on(tiny, name, layer), test)
    assert set(labels.strings()) <= set(tiny.column(layer).strings())


@both_layers
def test_unseen_words_and_tags_get_known_labels(name, layer, train):
    strange = bracketed("日本語/名詞 ∅/?? " + "x" * 5_000 + "/LONG", "İ/Ü")
    labels = labels_for(trained_on(train, name, layer), strange)
    assert set(labels.strings()) <= set(train.column(layer).strings())


def test_no_sentences_get_no_labels(name, train):
    assert len(labels_for(trained_on(train, name, "chunk"), train.select([]))) == 0


def test_the_longest_sentence_is_labelled_to_its_end(name, train):
    tokens = np.arange(MAX_SENTENCE_TOKENS) % train.token_count
    long = train.take_tokens(tokens, np.array([0, len(tokens)], dtype=np.int32))
    right = labels_for(trained_on(long, name, "chunk"), long).matches(long.chunks)
    assert right[-1_000:].mean() > 0.7
    likeliest = trained_on(long, name, "chunk").model.probabilities(long).likeliest()
    assert likeliest.matches(long.chunks)[-1_000:].mean() > 0.7


@both_layers
def test_the_result_depends_on_content_alone(name, layer, train, test):
    def renumbered(column):
        vocabulary = Vocabulary(["never used", *reversed(column.vocabulary)])
        return Column(column.ids_in(vocabulary), vocabulary)

    def disguised(corpus: Corpus):
        for name in corpus.layers:
            corpus = corpus.with_column(name, renumbered(corpus.column(name)))
        return replace(corpus, words=renumbered(corpus.words))

    again = train_model(ModelSpec.parse(name), disguised(train), layer)
    assert labels_for(again, disguised(test)) == labels_for(trained_on(train, name, layer), test)


@both_layers
def test_cancel_stops_training_and_labelling(name, layer, train, test):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        train_model(ModelSpec.parse(name), train, layer, progress=progress)
    with pytest.raises(Cancelled):
        trained_on(train, name, layer).label(test, progress)
    with pytest.raises(Cancelled):
        trained_on(train, name, layer).model.probabilities(test, progress)


@both_layers
def test_a_saved_model_labels_alike(name, layer, train, test, tmp_path):
    trained = trained_on(train, name, layer)
    save_model(trained, tmp_path / "first")
    loaded = load_model(tmp_path / "first")
    assert (loaded.spec, loaded.layer, loaded.needs_pos) == (trained.spec, layer, layer == "chunk")
    assert labels_for(loaded, test) == labels_for(trained, test)
    assert (
        loaded.model.probabilities(test).shares == trained.model.probabilities(test).shares
    ).all()
    save_model(loaded, tmp_path / "second")
    assert (tmp_path / "second").read_bytes() == (tmp_path / "first").read_bytes()
