"""Studies of any layer, and the keys that say when their results still hold."""

from dataclasses import replace

import pytest
from hypothesis import given

import chunkstudio as cs
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.interjections import without_interjections
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.experiments.corpora import fingerprint, studied
from chunkstudio.experiments.label_sets import label_warning
from chunkstudio.experiments.runs import Run
from chunkstudio.experiments.study import Study
from chunkstudio.experiments.sweep import run_sweep
from chunkstudio.noise.registry import apply_noise
from tests.support import bracketed, rich_corpora
from tests.tasks.layered import layered, without_every_third


def keys(train, test, layer):
    return [run.key for run in Study(train, test, ["tnt"], layer=layer).runs()]


def test_a_key_is_what_the_first_release_made_it():
    run = Run(
        parser="mbl",
        settings="k=5",
        noise="all",
        rate=12.5,
        seed=2,
        share=33.3333,
        drop_interjections=True,
        held_out=10.0,
        version="1.0.0",
        train_fingerprint="a",
        added_fingerprint="b",
        test_fingerprint="c",
        noise_settings="filler=er",
    )
    assert run.key == "f296fbff8fc55e9f9cd3"


def test_the_chunk_layer_has_one_key_under_any_name_and_beside_any_layer(news):
    renamed = replace(news.layer(CHUNK), name="ner", alias=CHUNK)
    aliased = news.without_layer(CHUNK).with_layer(renamed)
    assert fingerprint(news, CHUNK) == news.fingerprint
    for corpus, layer in ((aliased, "ner"), (aliased, CHUNK), (layered(news), CHUNK)):
        assert keys(corpus, corpus, layer) == keys(news, news, CHUNK)


@given(rich_corpora())
def test_a_fingerprint_follows_its_own_layer_and_no_other(corpus):
    layers = [name for name in ("chunk", "ner", "case") if corpus.layer(name).labelled.any()]
    before = {name: fingerprint(corpus, name) for name in layers}

    def changed(edited):
        return [name for name in layers if fingerprint(edited, name) != before[name]]

    for name in layers:
        labelled = corpus.layer(name).labelled
        rows = [
            row if has else None for row, has in zip(corpus.labels(name), labelled, strict=True)
        ]
        assert not changed(corpus.with_labels(name, rows, status="checked"))
        first = int(labelled.argmax())
        for row in (None, ["B-NEW", *rows[first][1:]]):
            assert changed(corpus.with_labels(name, [*rows[:first], row, *rows[first + 1 :]])) == [
                name
            ]


@pytest.mark.parametrize("layer", ["ner", "shape", "pos"])
def test_a_result_is_what_noise_training_and_scoring_give_in_turn(study_of, layer):
    plain = study_of()
    train, test = layered(plain.train), layered(plain.test)
    models = ["tnt", "mbl"]
    study = study_of(train=train, test=test, models=models, rates=[30], seeds=1, layer=layer)
    ended = []
    assert not run_sweep(study, on_result=lambda *each: ended.append(each)).failures
    for result, analysis in ended:
        labels = analysis.predicted
        noisy = apply_noise(train, result.noise, 30, 1, layer=layer).corpus
        alone = cs.predict(cs.train(noisy, result.parser, layer=layer), test)
        assert labels == alone.column(layer)
        right = 100 * labels.matches(test.column(layer)).mean()
        expected = cs.score(test, alone, layer=layer).f1 if layer == "ner" else right
        assert (result.f1, result.accuracy) == pytest.approx((expected, right), abs=1e-4)
        assert result.layer == layer


def test_unlabelled_sentences_are_dropped_before_shares_splits_and_noise(study_of, dialogue):
    plain = study_of()
    whole = {"train": dialogue, "added": plain.train, "test": plain.test}
    axes = {"models": ["tnt"], "shares": [40], "held_out": 20, "rates": [30], "seeds": 1}
    gappy = {role: without_every_third(layered(each), "ner") for role, each in whole.items()}
    short = {
        role: layered(each.select([n for n in range(len(each)) if n % 3]))
        for role, each in whole.items()
    }
    one, other = (
        run_sweep(study_of(**each, **axes, layer="ner")).results for each in (gappy, short)
    )
    assert [replace(row, seconds=0) for row in one] == [replace(row, seconds=0) for row in other]
    assert one[0].f1 > 0


def test_a_layer_that_cannot_be_studied_is_refused(news):
    empty = news.with_labels("ner", [None] * len(news), kind="spans")
    tagged = news.with_labels("ner", news.labels("pos"))
    for test, cause in ((news, "no ner layer"), (empty, "No sentence of"), (tagged, "and tags in")):
        with pytest.raises(ChunkStudioError, match=cause):
            Study(layered(news), test, ["tnt"], layer="ner")


def test_interjections_are_those_of_the_layer_and_of_the_pos_tags():
    spoken = bracketed("[INTJ dear/JJ] [NP uh/UH Ann/NNP] well/RB")
    spoken = spoken.with_labels("ner", [["O", "B-PER", "I-PER", "O"]])
    spoken = spoken.with_labels("upos", [["ADJ", "X", "PROPN", "INTJ"]])
    kept = {name: without_interjections(studied(spoken, name), name) for name in ("ner", "upos")}
    assert kept["ner"].labels("ner") == [["O", "B-PER", "O"]]
    assert kept["upos"].labels("upos") == [["ADJ", "PROPN"]]


def test_the_warning_is_about_the_layer():
    one = bracketed("[NP Ann/NNP]", name="one").with_labels("ner", [["B-PER"]])
    other = bracketed("[NP Ann/PROPN]", name="other").with_labels("ner", [["B-LOC"]])
    ner, pos = (label_warning(Study(one, other, ["tnt"], layer=x).corpora) for x in ("ner", "pos"))
    assert "Types only in other: LOC. Types only in one: PER." in ner
    assert pos == "The label sets differ. Tags only in other: PROPN. Tags only in one: NNP."
