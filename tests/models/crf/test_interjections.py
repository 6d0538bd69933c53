from dataclasses import replace

import numpy as np
import pytest

import chunkstudio as cs
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.spans import ill_formed
from chunkstudio.models.crf.interjections import AcrossInterjections
from chunkstudio.models.cross_validation import held_out
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.tasks.training import training_report
from tests.support import bracketed

FLUENT = "[NP the/DT dog/NN] [VP barked/VBD] ./."
NEWS = bracketed(*[FLUENT] * 12, "[INTJ Well/UH] ,/, [NP it/PRP] [VP did/VBD] ./.")
TALK = bracketed(
    "[INTJ um/UH] [NP the/DT uh/UH er/INTJ dog/NN] [INTJ uh/UH] [VP barked/VBD] ./.",
    "[INTJ yeah/UH] [INTJ okay/INTJ]",
    "[NP the/DT dog/NN] [INTJ uh/UH]",
    FLUENT,
)


@pytest.fixture(params=["crf", "robust", "crf:encoder", "robust:encoder"])
def trained(request):
    encoder = f"={request.getfixturevalue('tiny_encoder')}" if ":" in request.param else ""
    return cs.train(NEWS, request.param + encoder)


def test_rare_interjections_are_read_across_whatever_else_is_labelled(trained, tmp_path):
    cs.save_model(trained, tmp_path / "model")
    model = cs.load_model(tmp_path / "model").model
    for text in (TALK, *(TALK.select([number]) for number in range(len(TALK)))):
        found = model.probabilities(text)
        assert model.predict(text) == found.likeliest() == text.chunks
        assert found.shares.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_an_interjection_is_as_likely_inside_a_span_as_the_next_word():
    found = cs.train(NEWS, "crf:epochs=1").model.probabilities(TALK)
    inside = found.shares[:, found.labels.id_of("I-NP")]
    assert 0 == inside[0] < inside[2] == inside[3] == inside[4] < 1


@pytest.mark.filterwarnings("ignore:The label sets differ")
def test_sweeps_and_folds_go_by_the_rule_too():
    assert cs.sweep(NEWS, TALK, ["crf", "robust"]).f1.tolist() == [100, 100]
    spec, both = ModelSpec("crf"), Corpus.concatenate([NEWS, TALK])
    folds = (np.arange(len(both)) >= len(NEWS)).astype(np.int32)
    found = held_out(spec.kind, spec.settings, Training(both), folds)
    assert found.likeliest().take(slice(NEWS.token_count, None)) == TALK.chunks


def test_real_dialogue_is_well_formed(news, dialogue):
    model = cs.train(news.select(range(60)), "crf").model
    assert isinstance(model, AcrossInterjections)
    assert not ill_formed(model.predict(dialogue), dialogue.offsets).any()


@pytest.mark.parametrize(
    ("sentences", "label"),
    [
        ([], "O"),
        (["[INTJ no/DT]"], "B-INTJ"),
        (["[FILLER uh/UH]"], "B-FILLER"),
        (["[NP Yahoo/UH]"], "O"),
        (["[NP The/DT Well/UH]"] * 6, "O"),
        (["[VP please/UH]"] * 5, "B-VP"),
        (["[INTJ no/DT]", *["oh/UH"] * 5], "O"),
    ],
)
def test_their_label_needs_evidence(sentences, label):
    model = cs.train(bracketed(*[FLUENT] * 12, *sentences), "crf:epochs=1").model
    assert model.predict(bracketed("um/UH")).strings() == [label]


def test_a_span_goes_on_past_one_in_a_layer_with_no_type_for_them():
    train = bracketed(*["in/IN [LOC New/NNP York/NNP]"] * 9)
    talk = bracketed("Uh/UH in/IN [LOC New/NNP uh/UH York/NNP] Yeah/UH")
    assert cs.train(train, "crf").model.predict(talk) == talk.chunks


@pytest.mark.parametrize(
    ("spec", "corpus", "layer"),
    [
        ("crf", Corpus.concatenate([NEWS, bracketed(*["[INTJ oh/UH]"] * 29)]), "chunk"),
        ("crf", NEWS.without_layer("pos"), "chunk"),
        ("crf", NEWS, "pos"),
        ("crf", bracketed("[NP it/PRP] [VP did/VBD]"), "chunk"),
        ("crf", bracketed("[PER Oh/UH] said/VBD so/RB today/NN"), "chunk"),
        ("robust:skip_interjections=no", NEWS, "chunk"),
        ("mbl", NEWS, "chunk"),
    ],
)
def test_other_models_are_left_alone(spec, corpus, layer):
    assert not isinstance(ModelSpec.parse(spec).fit(Training(corpus, layer)), AcrossInterjections)


def test_robust_still_reports_its_findings():
    trained = cs.train(NEWS, "robust")
    assert training_report(trained, NEWS)[-1] == trained.model.model.findings()


@pytest.mark.parametrize("label", ["I-NP", "B-NEW"])
def test_a_file_with_an_impossible_label_is_refused(label, tmp_path):
    trained = cs.train(NEWS, "crf:epochs=1")
    cs.save_model(replace(trained, model=replace(trained.model, label=label)), tmp_path / "model")
    with pytest.raises(cs.InputError, match="damaged"):
        cs.load_model(tmp_path / "model")
