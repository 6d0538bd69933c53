from dataclasses import replace

import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.interjections import without_interjections
from chunkstudio.experiments.axes import even_shares, parse_rates, vary
from chunkstudio.experiments.conditions import Condition
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.pairing import Labelling
from chunkstudio.noise.registry import apply_noise
from tests.support import bracketed


@pytest.mark.parametrize(
    ("text", "rates"),
    [
        ("0,25,50", [0, 25, 50]),
        (" 0, 12.5% ; 50,", [0, 12.5, 50]),
        ("0:100:25", [0, 25, 50, 75, 100]),
        ("0:0.3:0.1,90", [0, 0.1, 0.2, 0.3, 90]),
        ("10:25:10", [10, 20]),
    ],
)
def test_rates_are_read_as_people_type_them(text, rates):
    assert parse_rates(text) == rates


@pytest.mark.parametrize("text", ["120", "-5", "nan", "half", "0:100", "0:100:0", "50:0:5"])
def test_bad_rates_are_refused(text):
    with pytest.raises(ChunkStudioError, match="rate"):
        parse_rates(text)


def test_a_mix_starts_from_nothing_and_a_learning_curve_does_not():
    assert even_shares(4, from_zero=True) == [0, 25, 50, 75, 100]
    assert even_shares(2, from_zero=False) == [50, 100]


def test_a_setting_varies_in_the_models_that_have_it():
    varied = vary(["baseline", "mbl", "vote-tnt:order=2"], "K=1, 3")
    assert list(map(str, varied)) == [
        *("baseline", "mbl:k=1", "mbl:k=3"),
        *("vote-tnt:order=2,k=1", "vote-tnt:order=2,k=3"),
    ]
    with pytest.raises(ChunkStudioError, match="None of the models"):
        vary(["tnt"], "k=1,3")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"models": []}, "at least one model"),
        ({"models": ["mbl:k=0"]}, "setting k"),
        ({"noises": ["pink"]}, "Unknown noise"),
        ({"noises": []}, "Choose a noise model"),
        ({"rates": [120]}, "not 120"),
        ({"seeds": 0}, "at least one seed"),
        ({"seeds": 10**9}, "a sweep can have"),
        ({"shares": [0]}, "nothing to train on"),
        ({"held_out": 100}, "held-out"),
        ({"test": bracketed("a/DT").without_layer("chunk")}, "no chunk layer"),
    ],
)
def test_a_study_that_cannot_run_names_the_cause(study_of, changes, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        study_of(**changes)


def test_what_is_asked_twice_runs_once(study_of):
    study = study_of(models=["tnt", "TnT"], noises=["white", "White"], rates=[5, 5.0], seeds=1)
    assert [run.title for run in study.runs()] == ["tnt, white 5, seed 1"]


def test_the_key_follows_the_whole_recipe_and_no_name(study_of, dialogue):
    study = study_of()
    changes = [
        *({field: dialogue} for field in ("train", "test", "added")),
        *({"shares": [50]}, {"drop_interjections": [True]}, {"held_out": 10}, {}),
        {"noise_settings": NoiseSettings(filler="euh")},
    ]
    keys = [run.key for change in changes for run in study_of(**change).runs()]
    assert len(set(keys)) == len(keys)
    run = study.runs()[0]
    assert study_of(train=study.train.renamed("other")).runs()[0].key == run.key
    assert replace(run, version="0.9").key != run.key


def test_an_edit_makes_a_run_stale_and_a_new_name_does_not(study_of):
    study = study_of()
    run = study.runs()[0]
    edited = apply_noise(study.train, "white", 1, 1).corpus
    assert not run.is_stale([study.train.renamed("renamed"), study.test])
    assert run.is_stale([edited, study.test])
    assert run.is_stale([study.train])


def test_removing_interjections_leaves_the_other_chunks_whole():
    spoken = bracketed(
        "[INTJ oh/UH dear/JJ] [NP I/PRP] [NP uh/UH the/DT um/UH cat/NN] [NP er/UH] ./.",
        "[INTJ yeah/UH]",
    )
    assert without_interjections(spoken, "chunk") == bracketed("[NP I/PRP] [NP the/DT cat/NN] ./.")


def test_each_step_of_a_mix_holds_the_base_and_the_step_before(study_of, dialogue):
    study = study_of(train=dialogue, added=study_of().train, shares=[0, 25, 50, 100], rates=[0])
    conditions = dict.fromkeys(Condition.of(run) for run in study.runs() if run.seed == 1)
    steps = [condition.split(study.corpora) for condition in conditions]
    assert [len(step.train) - len(dialogue) for step in steps] == [0, 30, 60, 120]
    assert [s.train_tokens - s.added_tokens for s in steps] == [dialogue.token_count] * 4
    sentences = [{tuple(sentence.words) for sentence in step.train} for step in steps]
    assert sentences[0] < sentences[1] < sentences[2] < sentences[3]


def test_held_out_sentences_are_clean_and_not_trained_on(study_of):
    study = study_of()
    split = Condition("white", 100, 1, 100, False, "", held_out=10).split(study.corpora)
    assert (len(split.train), len(split.test)) == (108, 12)
    assert all(sentence in list(study.train) for sentence in split.test)
    assert not any(a.words == b.words for a in split.train for b in split.test)


def test_held_out_sentences_get_real_errors_if_the_test_data_does(study_of, news):
    other = Labelling(apply_noise(news, "annotator", 50, 1).corpus, "chunk")
    study = study_of(noises=["real"], noise_labels=other, noise_in="test", held_out=10)
    condition = Condition("real", 100, 1, 100, False, "", held_out=10, noise_in="test")
    split, clean = condition.split(study.corpora), condition.clean.split(study.corpora)
    assert split.train == clean.train
    assert split.test != clean.test
