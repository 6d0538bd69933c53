import csv
import io
import shlex

import pytest
from pypdf import PdfReader

import chunkstudio as cs
from chunkstudio.experiments.command import study_arguments
from chunkstudio.experiments.results import read_rows
from chunkstudio.project.command_line import command_text
from chunkstudio.tasks.experiments.sweeping import plan_study
from tests.tasks.layered import layered, without_every_third

SWEEP = shlex.split("sweep --train train.jsonl --test test.jsonl --parser baseline --out r.csv")


@pytest.fixture(autouse=True)
def test(news, tmp_path, monkeypatch):
    """Both corpora's files. A third of the test corpus has no ``ner`` or ``shape``."""
    monkeypatch.chdir(tmp_path)
    corpus = layered(news.select(range(60, 90)))
    corpus = without_every_third(without_every_third(corpus, "ner"), "shape")
    cs.write(layered(news.select(range(60))), "train.jsonl")
    cs.write(corpus, "test.jsonl")
    return corpus


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_layers_that_share_a_table_are_never_averaged(command):
    for layer in ("chunk", "NER", "shape", "ner"):
        assert command(*SWEEP, "--layer", layer, "--append").code == 0
    scores = {row.layer: row.f1 for row in read_rows("r.csv")}
    assert list(scores) == ["chunk", "shape", "ner"]
    shown = table(command("plot", "r.csv", "-").out)
    assert {row["Trained on"]: float(row["baseline"]) for row in shown} == pytest.approx(
        {f"train.jsonl, {layer}": f1 for layer, f1 in scores.items()}, abs=0.005
    )


def test_a_figure_of_tags_says_accuracy_and_has_no_published_curves(command):
    frame = cs.sweep("train.jsonl", "test.jsonl", "baseline", noises="white", layer="pos")
    assert frame.f1.tolist() == frame.accuracy.tolist()
    cs.plot(frame, "pos.pdf")
    assert "Accuracy (%)" in PdfReader("pos.pdf").pages[0].extract_text()
    with pytest.raises(cs.ChunkStudioError, match="Osborne published no"):
        cs.plot(frame, "pos.pdf", published=True)


def test_a_mix_takes_its_shares_of_the_labelled_sentences(test):
    frame = cs.mix("train.jsonl", test, "train.jsonl", "baseline", steps=1, layer="ner")
    assert frame.added_tokens.tolist() == [0, test.labelled("ner").token_count]


@pytest.mark.parametrize(("layer", "measure"), [("ner", "F"), ("shape", "Accuracy")])
def test_kept_predictions_are_analysed_as_their_row_was_scored(command, tmp_path, layer, measure):
    command(*SWEEP, "--layer", layer, "--noise", "white", "--rates", 90, "--predictions", "kept")
    ((row,), (kept,)) = read_rows("r.csv"), (tmp_path / "kept").iterdir()
    gold = ("--test", "test.jsonl", "--layer", layer)
    assert f"{measure}: {row.f1:.2f} (" in command("analyse", "errors", kept).out
    listed = command("analyse", "errors", kept, *gold, "--out", "-")
    assert f"{measure}: {row.f1:.2f} (" in listed.err
    assert {int(error["sentence"]) % 3 for error in table(listed.out)} == {0, 2}
    compared = command("analyse", "compare", "test.jsonl", kept, *gold).out
    assert f"{measure} of test.jsonl: 100.00" in compared
    assert f"Difference: {100 - row.f1:.2f}" in compared
    assert command("analyse", "sentence", kept, 2, "two.svg", *gold).code == 0
    assert "has no gold" in command("analyse", "sentence", kept, 1, "one.svg", *gold).err


def test_the_columns_of_other_layers_are_not_taken_for_gold(command, tmp_path):
    (tmp_path / "gold.txt").write_text("Ann NNP B-NP B-PER\nleft VBD B-VP O\nOslo NNP B-NP B-LOC\n")
    (tmp_path / "ours.txt").write_text("Ann NNP B-NP B-PER\nleft VBD B-VP O\nOslo NNP B-NP B-PER\n")
    outcome = command("analyse", "confusion", "ours.txt", "--test", "gold.txt", "--layer", "ner")
    assert outcome.out.split() == ["gold,LOC,PER,(none)", "LOC,0,1,0", "PER,0,1,0", "(none),0,0,0"]
    assert "hold spans" in command("analyse", "errors", "ours.txt", "--layer", "pos").err


def test_labels_are_tallied_in_the_labelled_sentences(command):
    outcome = command("analyse", "labels", "test.jsonl", "--layer", "ner", "--pos", "NNP")
    assert {row["label"] for row in table(outcome.out)} <= {"B-NAME", "I-NAME"}


@pytest.mark.parametrize("layer", ["chunk", "ner", "shape"])
def test_a_copied_command_has_every_edit_to_any_layer(command, layer):
    read = cs.read("train.jsonl")
    relabelled = read.with_labels("ner", [["O"] * read.lengths[0], *read.labels("ner")[1:]])
    files = set()
    for train in (read, relabelled, without_every_third(read, "shape")):
        study = plan_study(train, cs.read("test.jsonl"), ["baseline"], layer=layer)
        words = shlex.split(command_text(study_arguments(study)))
        assert command(*words[1:], "--out", "r.csv").code == 0
        assert [row.key for row in read_rows("r.csv")] == [run.key for run in study.runs()]
        files.add(words[3])
    assert len(files) == 3
    assert sum(file.endswith("train.jsonl") for file in files) == 1
