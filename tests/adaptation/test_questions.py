from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from chunkstudio.adaptation.adapter import TAGGERS, Adapter
from chunkstudio.adaptation.domains import Domains, Mappings
from chunkstudio.adaptation.profile import profile_word
from chunkstudio.adaptation.questions import questions
from chunkstudio.adaptation.simulation import (
    SIMULATED_STRATEGIES,
    simulate,
    simulated_answers,
)
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model, save_model
from tests.support import bracketed, data_path, read_columns


def accuracies(rows, tagger="ensemble"):
    return [row.accuracy for row in rows if row.tagger == tagger]


@pytest.mark.parametrize("name", ["tnt", "maxent", "svm"])
def test_before_any_answer_a_member_is_the_plain_tagger(name, adapter):
    plain = ModelSpec(name).fit(Training(adapter.domains.source, "pos"))
    assert adapter.baseline[name] == plain.predict(adapter.domains.pool)


def test_an_answer_holds_for_every_casing_and_tagger(adapter_for):
    adapter = adapter_for(bracketed("Yeah/UH ,/, yeah/UH ,/, it/PRP rose/VBD", "YEAH/UH"))
    outcome = adapter.apply({"yeah": ("UH",)})
    for name in TAGGERS:
        assert outcome.tags[name].take(adapter.uses("yeah")).strings() == ["UH"] * 3
    assert adapter.apply({}).tags == adapter.baseline


def test_the_order_of_an_answer_counts(adapter):
    def share(*tags):
        tagged = adapter.apply({"like": tags}).tags["ensemble"].take(adapter.uses("like"))
        return tagged.strings().count("UH")

    assert share("UH", "IN") > share("IN", "UH")


def test_the_saved_tagger_tags_as_the_loop_does(adapter_for, dialogue, tmp_path):
    adapter = adapter_for(dialogue, mappings=Mappings(spellings={"Um": "uh"}))
    answers = {"uh": ("UH",), "like": ("UH", "IN"), "never-met": ("FW",)}
    save_model(adapter.tagger(answers), tmp_path / "tagger")
    loaded = load_model(tmp_path / "tagger")
    tagged = loaded.label(dialogue.without_layer("pos"))
    assert tagged.pos == adapter.apply(answers).tags["ensemble"]
    assert tagged.words == dialogue.words
    assert loaded.label(bracketed("UM/X Never-met/X")).pos.strings() == ["UH", "FW"]


def test_the_taggers_probabilities_are_its_vote(adapter):
    model, pool = adapter.tagger({"uh": ("UH",)}).model, adapter.domains.pool
    found = model.probabilities(pool)
    assert found.shares.dtype == np.float32
    assert found.shares.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert found.likeliest() == model.predict(pool)
    assert found.shares[adapter.uses("uh"), found.labels.id_of("UH")].min() > 0.9
    assert len(model.probabilities(pool.select([])).shares) == 0


def test_a_tagger_saved_in_the_first_format_still_tags():
    """It was trained on "The/DT cat/NN sat/VBD oh/UH", told that uh is UH, and that er is uh."""
    tagger = load_model(Path(__file__).with_name("v1-adapted.csmodel"))
    assert tagger.label(bracketed("The/X cat/X er/X sat/X")).pos.strings() == [
        "DT",
        "NN",
        "UH",
        "VBD",
    ]


def test_questions_and_tags_never_depend_on_gold(adapter, adapter_for):
    raw = adapter_for(adapter.domains.pool.without_layer("pos"))
    for strategy in ("impact", "suffix", "frequent", "random"):
        assert questions(raw, strategy) == questions(adapter, strategy)
    answers = simulated_answers(adapter, "impact", 10)
    outcome = raw.apply(answers)
    assert outcome.tags == adapter.apply(answers).tags
    assert outcome.scores == {}
    assert outcome.disagreement < raw.apply({}).disagreement


def test_suffix_asks_about_unknown_endings_commonest_first(adapter_for):
    adapter = adapter_for(bracketed("zorping/X zorping/X zorping/X xqz/X mhm/X mhm/X the/X"))
    assert [each.word for each in questions(adapter, "suffix")] == ["mhm", "xqz"]
    assert [each.word for each in questions(adapter, "frequent")] == ["zorping", "mhm", "xqz"]


@pytest.mark.parametrize("strategy", ["impact", "suffix", "frequent"])
def test_a_pool_with_nothing_to_ask_says_so(strategy, adapter_for):
    with pytest.raises(ChunkStudioError, match="nothing to ask about typed: the source has all"):
        questions(adapter_for(bracketed("The/DT company/NN said/VBD ./.")), strategy)


def test_the_simulated_user_gives_the_usual_tags_of_the_pool(adapter_for):
    pool = bracketed("xqz/NN " * 3 + "xqz/UH " * 16 + "xqz/JJ")
    adapter = adapter_for(pool, bracketed("xqz/RB"))
    assert simulated_answers(adapter, "impact", 5) == {"xqz": ("UH", "NN")}
    assert simulated_answers(adapter, "suffix", 5) == {"xqz": ("UH", "NN", "JJ")}
    assert accuracies(simulate(adapter, "impact", [5])) == [0]
    (*_, cheating) = simulate(adapter, "impact", [5], ask_on_test=True)
    assert (cheating.accuracy, cheating.asked_on, cheating.answers_given) == (100, "test", 1)


def test_impact_beats_the_other_strategies(adapter):
    curves = {
        name: accuracies(simulate(adapter, name, [0, 25, 74])) for name in SIMULATED_STRATEGIES
    }
    before, some, many = curves.pop("impact")
    assert before + 10 < some < many
    assert all(some > curve[1] for curve in curves.values())


def test_what_is_missing_is_named(adapter, adapter_for):
    raw = adapter.domains.pool.without_layer("pos")
    with pytest.raises(ChunkStudioError, match="needs gold tags"):
        simulate(adapter_for(raw, adapter.test), "impact", [0])
    with pytest.raises(ChunkStudioError, match="need a test set"):
        simulate(adapter_for(adapter.test), "impact", [0])
    with pytest.raises(ChunkStudioError, match="at least one tag"):
        adapter.apply({"uh": ()})
    with pytest.raises(ChunkStudioError, match=r"UHH is not a tag.*Did you mean UH"):
        adapter.apply({"uh": ("UHH",)})


def test_a_profile_spreads_its_uses_over_the_pool(adapter):
    profile, commas = profile_word(adapter, ","), adapter.uses(",")
    assert (profile.count, len(profile.uses)) == (len(commas), 30)
    assert profile.uses[-1].token > np.median(commas)
    assert profile.likely_tags[0] == ","


def test_a_one_word_utterance_is_shown_between_its_neighbours(adapter_for):
    adapter = adapter_for(bracketed("go/VB on/RB", "aye/UH", "stop/VB"))
    assert profile_word(adapter, "aye").uses == [(2, "go on ‖", "aye", "‖ stop")]


def test_a_source_of_one_tag_works():
    adapter = Adapter(Domains.of(bracketed("a/X"), bracketed("b/X c/X")))
    assert adapter.apply({"b": ("x",)}).tags["ensemble"].strings() == ["X", "X"]


def test_from_the_wall_street_journal_to_switchboard():
    """From a quarter of the source. `benchmarks.tagging` has the goals for all of it."""
    wsj, pool, test = (
        read_columns(data_path(f"corpora/tagging/{name}.conll"))
        for name in ("wsj.pos", "swbd.pool", "swbd.test")
    )
    adapter = Adapter(Domains.of(wsj.select(range(0, len(wsj) - 600, 4)), pool, test))
    held_out = replace(adapter.domains, test=wsj.select(range(len(wsj) - 600, len(wsj))))
    at_home = Adapter(held_out, taggers=adapter.taggers).apply({}).scores
    assert min(scores.accuracy for scores in at_home.values()) >= 95.1
    assert min(scores.accuracy for scores in adapter.apply({}).scores.values()) >= 86.9
    assert accuracies(simulate(adapter, "suffix", [74]), "tnt")[0] >= 92.0
    curve = accuracies(simulate(adapter, "impact", [10, 25, 74, 200, 500]))
    assert curve[0] >= 93.1
    assert curve[2] >= 93.9
    assert curve == sorted(curve)
