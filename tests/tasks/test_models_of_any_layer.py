from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import chunkstudio as cs
from chunkstudio.corpus.spans import sentence_spans
from chunkstudio.models.registry import ModelSpec
from chunkstudio.tasks.adding_noise import Corruption
from chunkstudio.tasks.predicting import Predictor
from chunkstudio.tasks.training import train_on_layer, training_report
from tests.support import bracketed, everything, rich_corpora

ENTITIES = [["B-PER", "O", "O"], ["O", "O", "B-LOC"], None]


@pytest.fixture
def corpus():
    typed = bracketed(
        "[NP Ann/NNP] [VP sleeps/VBZ] ./.",
        "[NP we/PRP] [VP saw/VBD] [NP Rome/NNPS]",
        "[NP Ann/NNP] [VP woke/VBD] ./.",
    )
    return typed.with_labels("ner", ENTITIES)


def bare(corpus):
    return replace(corpus, all_layers=())


def but_for(layer, corpus):
    return everything(corpus.without_layer(layer))


@settings(max_examples=15)
@given(rich_corpora(), st.sampled_from(["NER", "case", "Chunk"]))
def test_a_model_fills_its_own_layer_and_no_other(corpus, typed):
    assume(corpus.layer(typed).labelled.any())
    model = cs.train(corpus, "baseline", layer=typed)
    replaced, added = cs.predict(model, corpus), cs.predict(model, corpus.without_layer(typed))
    assert replaced.layers == corpus.layers
    assert added.layers[-1] == typed.lower()
    for predicted in (replaced, added):
        assert but_for(typed, predicted) == but_for(typed, corpus)
        assert set(predicted.status(typed)) == {"predicted"}


def test_an_unlabelled_sentence_teaches_nothing(corpus):
    mostly_unlabelled = corpus.select([0, 2, 2, 2])
    model = cs.train(mostly_unlabelled, "baseline", layer="ner")
    assert cs.predict(model, corpus).labels("ner")[2] == ["B-PER", "O", "O"]
    assert training_report(model, mostly_unlabelled) == [
        "Trained baseline on the ner labels of 3 tokens.",
        "Unlabelled sentences left out: 3 of 4.",
    ]


def test_by_default_entities_that_stand_for_chunks_are_trained_and_shown_as_chunks(corpus):
    entities = corpus.without_layer("chunk").with_layer(replace(corpus.layer("ner"), alias="chunk"))
    model = cs.train(entities, "baseline")
    assert cs.predict(model, entities).layers == ["pos", "ner"]
    for text in (entities, entities.without_layer("ner")):
        assert cs.predict(model, text)[2].chunks == ["B-PER", "O", "O"]


def test_a_tagger_of_any_layer_feeds_a_model_of_spans(corpus):
    tagger = cs.train(corpus.with_labels("xpos", corpus.labels("pos")), "baseline", layer="xpos")
    model = cs.train(corpus, "baseline", layer="ner")
    mistagged = bare(corpus).with_labels("pos", [["X"] * 3] * 3)
    for text, layers in ((bare(corpus), ["xpos", "ner"]), (mistagged, ["pos", "xpos", "ner"])):
        predicted = cs.predict(model, text, tagger=tagger)
        assert (predicted.layers, predicted.labels("ner")[:2]) == (layers, ENTITIES[:2])
    assert predicted.labels("pos") == mistagged.labels("pos")
    assert cs.predict(model, cs.predict(tagger, bare(corpus))).labels("ner")[:2] == ENTITIES[:2]


def test_a_model_of_spans_needs_pos_tags_unless_it_ignores_them(corpus):
    model = cs.train(corpus, "baseline", layer="ner")
    for untagged in (bare(corpus), corpus.with_labels("pos", [None] * 3)):
        with pytest.raises(cs.ChunkStudioError, match="goes by POS tags, and typed has none"):
            cs.predict(model, untagged)
    model = train_on_layer(corpus, ModelSpec("baseline"), "ner", ignore_pos=True)
    assert cs.predict(model, bare(corpus)).labels("ner")[:2] == ENTITIES[:2]


def test_predictions_stand_beside_the_gold_labels_that_there_are(corpus, tmp_path):
    other = corpus.with_labels("ner", [["B-ORG", "O", "O"]] * 3)
    predictor = Predictor(cs.train(other, "baseline", layer="ner", ignore_pos=True))
    losses = predictor.write_beside_gold(corpus, tmp_path / "out.conll")
    rows = [line.split() for line in (tmp_path / "out.conll").read_text().splitlines() if line]
    assert [row[0] for row in rows] == ["Ann", "sleeps", ".", "we", "saw", "Rome"]
    assert (rows[0][-2:], rows[5][-2:]) == (["B-PER", "B-ORG"], ["B-LOC", "O"])
    assert losses == [
        "the sentences that are unlabelled in ner (1), which are left out",
        "the chunk labels",
    ]
    assert not predictor.has_gold(corpus.with_labels("ner", [None] * 3))


@settings(max_examples=25)
@given(rich_corpora())
def test_scores_count_the_sentences_that_are_labelled_in_gold(gold):
    assume(gold.layer("ner").labelled.any())
    guesses = [["B-PER", *row[1:]] for row in gold.labels("ner")]
    scores = cs.score(gold, gold.with_labels("ner", guesses), layer="NER")
    pairs = zip(gold.labels("ner"), guesses, gold.status("ner"), strict=True)
    spans = [
        (set(sentence_spans(truth)), set(sentence_spans(guess)))
        for truth, guess, status in pairs
        if status != "unlabelled"
    ]
    assert scores.gold == sum(len(truth) for truth, _ in spans)
    assert scores.found == sum(len(guess) for _, guess in spans)
    assert scores.correct == sum(len(truth & guess) for truth, guess in spans)


def test_tags_that_look_like_spans_are_scored_as_tags(corpus):
    gold = corpus.with_labels("grade", [["B-X", "I-X", "O"]] * 3, kind="tags")
    predicted = gold.with_labels("grade", [["B-X", "I-X", "I-X"]] * 3)
    scores = cs.score(gold, predicted, layer="grade")
    assert (scores.gold, scores.found, scores.by_type, scores.correct_tokens) == (0, 0, {}, 6)
    as_spans = corpus.with_labels("grade", gold.labels("grade"))
    with pytest.raises(cs.ChunkStudioError, match="holds tags in typed, and spans in typed"):
        cs.score(gold, as_spans, layer="grade")


@pytest.mark.parametrize(
    "call",
    [
        lambda corpus, layer: cs.train(corpus, "baseline", layer=layer),
        lambda corpus, layer: cs.score(corpus, corpus, layer=layer),
        lambda corpus, layer: cs.find_label_errors(corpus, layer=layer),
        lambda corpus, layer: Corruption(corpus, layer=layer),
    ],
)
def test_a_layer_that_is_missing_or_empty_is_refused(corpus, call):
    with pytest.raises(cs.ChunkStudioError, match=r"no nr layer\. Choose from pos, chunk, ner"):
        call(corpus, "nr")
    with pytest.raises(cs.ChunkStudioError, match="typed has no ner labels yet"):
        call(corpus.with_labels("ner", [None] * 3), "ner")


def test_a_noisy_copy_is_named_for_its_layer_and_differs_only_there(corpus):
    copy = Corruption(corpus, rate=100, layer="NER").noisy_copy()
    assert copy.name == "typed ner white 100"
    assert copy.labels("ner") != corpus.labels("ner")
    assert but_for("ner", copy) == but_for("ner", corpus)
