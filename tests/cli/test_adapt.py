import csv
import io

import pytest

from chunkstudio.base.resources import resource_path

NEWS, DIALOGUE = (resource_path("samples", f"{name}.conll") for name in ("news", "dialogue"))
CORPORA = ("--source", NEWS, "--pool", DIALOGUE, "--test", DIALOGUE)


def table(outcome):
    assert outcome.code == 0, outcome.err
    return list(csv.DictReader(io.StringIO(outcome.out)))


def test_ask_writes_a_curve_for_each_strategy_and_lexicon(command, tmp_path):
    (tmp_path / "mine.csv").write_text("word,tags\nuh,UH\n")
    options = ("--strategy", "Impact", "--strategy", "suffix", "--lexicon", tmp_path / "mine.csv")
    outcome = command(
        "adapt", "ask", *CORPORA, *options, "--simulate", "--answers", "10,0", "--out", "-"
    )
    assert outcome.out.startswith(
        "strategy,tagger,answers,accuracy,known_accuracy,unknown_accuracy"
    )
    scores = {
        (r["strategy"], r["tagger"], r["answers"]): float(r["accuracy"]) for r in table(outcome)
    }
    for strategy in ("impact", "suffix", "lexicon"):
        for tagger in ("tnt", "ensemble"):
            assert scores[strategy, tagger, "10"] > scores[strategy, tagger, "0"]
    assert "lexicon ran out" in outcome.err


def test_ask_repeats_for_seeds_and_error_rates_and_tests_the_strategies(command):
    options = "--strategy words --strategy random --against Random --seed 4 --seeds 2"
    more = "--error-rates 0,50 --answers 6 --simulate --out -"
    rows = table(command("adapt", "ask", *CORPORA, *options.split(), *more.split()))
    found = {(r["strategy"], r["seed"], float(r["error_rate"]), r["against"]) for r in rows}
    assert found == {
        (strategy, seed, rate, against)
        for strategy, against in (("words", "random"), ("random", ""))
        for seed in "45"
        for rate in (0, 50)
    }
    assert float(rows[0]["p_value"]) < 0.01


def test_agree_writes_the_experiments(command):
    outcome = command("adapt", "agree", *CORPORA, "--tagger", "tnt", "--out", "-")
    columns = "tagger,agreement,added,tokens_added,accuracy,known_accuracy,unknown_accuracy,p_value"
    assert outcome.out.startswith(columns)
    baseline, first, *_ = table(outcome)
    assert (baseline["added"], baseline["p_value"]) == ("nothing", "")
    assert int(first["tokens_added"]) > 0


def test_tag_takes_raw_text_and_saves_a_tagger_for_predict(command, tmp_path):
    text, model = tmp_path / "call.txt", tmp_path / "tagger.csmodel"
    text.write_text("Mmhmm, we saw it. The market fell, mhm, and then it rose again.\n")
    (tmp_path / "lexicon.tsv").write_text("word\ttags\nmhm\tUH\n")
    (tmp_path / "spellings.csv").write_text("from,to\nmmhmm,mhm\n")
    lists = ("--lexicon", tmp_path / "lexicon.tsv", "--spellings", tmp_path / "spellings.csv")
    tagged = command(
        "adapt", "tag", "--source", NEWS, "--pool", text, *lists, "--out", "-", "--model-out", model
    )
    assert tagged.out.split()[:2] == ["Mmhmm", "UH"]
    assert command("predict", model, text, "-").out == tagged.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "Give --simulate or --lexicon"),
        (("--simulate", "--strategy", "best"), "Unknown strategy 'best'"),
        (("--simulate", "--answers", "ten"), "numbers of answers"),
        (("--simulate", "--tag-map", "absent.csv"), "absent.csv"),
    ],
)
def test_bad_options_are_refused_before_training(options, message, command, tmp_path):
    outcome = command("adapt", "ask", *CORPORA, *options, "--out", tmp_path / "out.csv")
    assert outcome.code == 1
    assert message in outcome.err
    assert "Training" not in outcome.err
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        "agree --test NEWS --tag-map MINE --out MINE",
        "ask --test NEWS --lexicon MINE --out MINE",
        "ask --test MINE --simulate --out MINE",
        "tag --spellings MINE --out MINE",
        "tag --lexicon MINE --out - --model-out MINE",
        "tag --out MINE --model-out MINE",
    ],
)
def test_no_output_takes_the_place_of_another_file_of_the_command(arguments, command, tmp_path):
    mine = tmp_path / "mine.csv"
    mine.write_text("word,tags,from,to\nuh,UH,BES,VBZ\n")
    before = mine.read_bytes()
    given = [{"MINE": mine, "NEWS": NEWS}.get(each, each) for each in arguments.split()]
    outcome = command("adapt", *given, "--source", NEWS, "--pool", DIALOGUE)
    assert outcome.code == 1
    assert "name" in outcome.err
    assert mine.read_bytes() == before
