from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from chunkstudio.adaptation.adapter import BASE_TAGGERS, Adapter
from chunkstudio.adaptation.answers import Pattern, Use, Uses
from chunkstudio.adaptation.domains import Domains, Mappings
from chunkstudio.adaptation.profile import USES_READ, profile_of
from chunkstudio.adaptation.questions import STRATEGIES, next_topic
from chunkstudio.adaptation.simulated_user import simulated_answers
from chunkstudio.adaptation.simulation import SIMULATED_STRATEGIES, simulate
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model, save_model
from tests.adaptation.asking import accuracies, ranking
from tests.support import bracketed, data_path, read_columns


@pytest.mark.parametrize("name", ["tnt", "maxent", "svm"])
def test_before_any_answer_a_member_is_the_plain_tagger(name, adapter):
    plain = ModelSpec(name).fit(Training(adapter.domains.source, "pos"))
    assert adapter.baseline[name] == plain.predict(adapter.domains.pool)


def test_an_answer_holds_for_every_casing_and_tagger(adapter_for):
    adapter = adapter_for(bracketed("Yeah/UH ,/, yeah/UH ,/, it/PRP rose/VBD", "YEAH/UH"))
    outcome = adapter.apply({"yeah": ("UH",)})
    for name in (*BASE_TAGGERS, "ensemble"):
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
    answers = simulated_answers(adapter, "impact", 30)
    for strategy in STRATEGIES:
        assert list(ranking(raw, strategy, answers)) == list(ranking(adapter, strategy, answers))
    outcome = raw.apply(answers)
    assert outcome.tags == adapter.apply(answers).tags
    assert outcome.disagreement < raw.apply({}).disagreement


def test_suffix_asks_about_unknown_endings_commonest_first(adapter_for):
    adapter = adapter_for(bracketed("zorping/X zorping/X zorping/X xqz/X mhm/X mhm/X the/X"))
    assert list(ranking(adapter, "suffix")) == ["mhm", "xqz"]
    assert list(ranking(adapter, "frequent")) == ["zorping", "mhm", "xqz"]


@pytest.mark.parametrize("strategy", ["impact", "suffix", "frequent"])
def test_a_pool_with_nothing_to_ask_says_so(strategy, adapter_for):
    with pytest.raises(ChunkStudioError, match="nothing to ask about typed: the source has all"):
        simulated_answers(adapter_for(bracketed("The/DT company/NN said/VBD ./.")), strategy, 1)


def test_the_simulated_user_gives_the_usual_tags_of_the_pool(adapter_for):
    pool = bracketed("xqz/NN " * 3 + "xqz/UH " * 16 + "xqz/JJ")
    adapter = adapter_for(pool, bracketed("xqz/RB"))
    assert simulated_answers(adapter, "words", 5) == {"xqz": ("UH", "NN")}
    assert simulated_answers(adapter, "suffix", 5) == {"xqz": ("UH", "NN", "JJ")}
    assert accuracies(adapter, "words", [5]) == [0]
    cheating = simulate(adapter, "impact", [5], ask_on_test=True)[-1].row
    assert (cheating.accuracy, cheating.asked_on, cheating.answers_given) == (100, "test", 1)


def test_impact_beats_the_other_strategies(adapter):
    curves = {name: accuracies(adapter, name, [0, 25, 74]) for name in SIMULATED_STRATEGIES}
    before, some, many = curves.pop("impact")
    del curves["words"]  # On so little text, it asks nearly the same.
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


def test_a_profile_spreads_its_first_uses_over_the_pool_and_then_has_the_rest(adapter):
    profile, commas = profile_of(adapter, adapter.apply({}), ","), adapter.uses(",")
    tokens = [line.token for line in profile.lines]
    assert profile.words == {",": len(commas)}
    assert tokens[USES_READ - 1] > np.median(commas)
    assert sorted(tokens) == commas.tolist()
    assert profile.likely_tags[0] == ","


def test_a_one_word_utterance_is_shown_between_its_neighbours(adapter_for):
    adapter = adapter_for(bracketed("go/VB on/RB", "aye/UH", "stop/VB"))
    assert profile_of(adapter, adapter.apply({}), "aye").lines == [(2, "go on ‖", "aye", "‖ stop")]


def test_a_new_word_is_asked_about_sooner_once_words_used_like_it_are_answered(adapter_for):
    hesitant = [f"{word}/X ,/, it/PRP rose/VBD" for word in ["uh"] * 30 + ["erm"] * 4]
    topical = [f"the/DT {word}/X rose/VBD" for word in ["zorq", "xylq", "wuq"] * 12]
    adapter = adapter_for(bracketed(*hesitant, *topical))
    before, after = ranking(adapter, "words"), ranking(adapter, "words", {"uh": ("UH",)})
    assert "tagged" not in before["erm"]
    assert next(iter(after.items())) == (
        "erm",
        "It is used like words that your answers have retagged.",
    )


def test_words_with_one_mark_are_asked_about_as_a_pattern(adapter_for):
    cut_off = " ".join(f"{start}-/X" for start in ("th", "wh", "s", "som", "bec", "y"))
    adapter = adapter_for(bracketed(f"{cut_off} --/: the/DT end/NN"))
    assert next(iter(ranking(adapter))) == Pattern("*-")
    assert not ranking(adapter, "words", {Pattern("*-"): ("SYM",)}).keys() & {"th-", "s-"}


def test_the_next_question_is_about_another_word_if_there_is_one():
    topics = [Uses("that"), "that", "uh", "um"]
    assert next_topic(topics, {"uh"}, None) == Uses("that")
    assert next_topic(topics, {"uh"}, "that") == "um"
    assert next_topic(topics, {"uh", "um", "that"}, "that") == Uses("that")
    assert next_topic(topics, {"um"}, Pattern("th*")) == "uh"
    assert next_topic(topics, topics, None) is None


def test_a_source_of_one_tag_works():
    adapter = Adapter(Domains.of(bracketed("a/X"), bracketed("b/X c/X")))
    assert adapter.apply({"b": ("x",)}).tags["ensemble"].strings() == ["X", "X"]


@pytest.fixture(scope="module")
def wsj():
    """A quarter of the source. `benchmarks.tagging` has the goals for all of it."""
    wsj, pool, test = (
        read_columns(data_path(f"corpora/tagging/{name}.conll"))
        for name in ("wsj.pos", "swbd.pool", "swbd.test")
    )
    adapter = Adapter(Domains.of(wsj.select(range(0, len(wsj) - 600, 4)), pool, test))
    return adapter, wsj.select(range(len(wsj) - 600, len(wsj)))


def test_from_the_wall_street_journal_to_switchboard(wsj):
    adapter, held_out = wsj
    at_home = Adapter(replace(adapter.domains, test=held_out), taggers=adapter.taggers)
    assert min(at_home.accuracies(at_home.apply({})).values()) >= 95.1
    assert min(adapter.accuracies(adapter.apply({})).values()) >= 86.9
    assert accuracies(adapter, "suffix", [74], "tnt")[0] >= 92.0
    curve = accuracies(adapter, "impact", [10, 25, 74, 200, 500])
    assert curve[0] >= 93.1
    assert curve[2] >= 93.9
    assert curve == sorted(curve)
    assert {type(each) for each in simulated_answers(adapter, "impact", 50)} == {str, Pattern, Use}


def test_rare_fillers_of_a_trial_are_interjections_after_16_answers(wsj):
    speech = read_columns(data_path("corpora/speech/masc_spoken.chunks.conll"))
    trial = speech.select(range(len(speech) * 2 // 3))
    adapter = Adapter(replace(wsj[0].domains, pool=trial, test=None), taggers=wsj[0].taggers)
    answers = simulated_answers(adapter, "impact", 16)
    assert answers["um"][0] == answers["uh"][0] == "UH"


def test_a_mark_that_only_ever_has_one_tag_is_no_question(adapter_for, news):
    topics = ranking(adapter_for(news.select(range(60))))
    assert not {Uses(","), Uses(".")} & topics.keys()
    assert any(isinstance(topic, Uses) for topic in topics)
