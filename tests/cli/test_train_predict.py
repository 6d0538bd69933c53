import json
import shutil

import pytest

from chunkstudio.base.resources import resource_path
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model
from chunkstudio.models.trained import train_model

TEXT = "The city council voted on Tuesday. It didn't like the bridge."


@pytest.fixture
def folder(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    for name in ("news.conll", "dialogue.conll"):
        shutil.copy(resource_path("samples", name), name)
    (tmp_path / "raw.txt").write_text(TEXT)
    assert command("train", "news.conll", "--model", "mbl:k=1", "--out", "chunker").code == 0
    tagging = command("train", "news.conll", "--model", "tnt", "--layer", "pos", "--out", "tagger")
    assert tagging.code == 0
    return tmp_path


def rows(text):
    return [line.split() for line in text.splitlines() if line]


def test_predictions_stand_beside_gold_for_score(folder, command, news, dialogue):
    assert command("predict", "chunker", "dialogue.conll", "out.txt").code == 0
    expected = train_model(ModelSpec("mbl", "k=1"), news).label(dialogue).chunks
    columns = [dialogue.words, dialogue.pos, dialogue.chunks, expected]
    written = zip(*rows((folder / "out.txt").read_text()), strict=True)
    assert list(map(list, written)) == [column.strings() for column in columns]
    assert "FB1" in command("score", "out.txt").out
    assert str(load_model("chunker").spec) == "mbl:k=1"


def test_raw_text_is_tagged_and_then_chunked(folder, command):
    printed = command("predict", "chunker", "raw.txt", "-", "--tagger", "tagger").out
    assert rows(printed)[:2] == [["The", "DT", "B-NP"], ["city", "NN", "I-NP"]]
    assert [row[0] for row in rows(printed)[7:10]] == ["It", "did", "n't"]


def test_a_chunker_trained_without_pos_takes_raw_text(folder, command):
    command("train", "news.conll", "--model", "mbl", "--ignore-pos", "--out", "plain")
    assert rows(command("predict", "plain", "raw.txt", "-").out)[0] == ["The", "B-NP"]


def test_every_command_takes_the_entities_of_four_columns(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        return command(*line.split())

    columns = rows("Ann NNP B-NP B-PER\nsaw VBD B-VP O\nRome NNPS B-NP B-LOC")
    (tmp_path / "four.conll").write_text(("\n".join(map(" ".join, columns)) + "\n\n") * 5)
    assert "the ner labels" in run("train four.conll --model baseline --layer NER --out m").err
    beside = run("predict m four.conll -")
    assert rows(beside.out)[:3] == [[word, tag, ner, ner] for word, tag, _, ner in columns]
    assert "loses the chunk labels" in beside.err
    noisy = rows(run("noise four.conll - --layer Ner --rate 100").out)
    assert [row[:3] for row in noisy] == [row[:3] for row in columns] * 5
    assert noisy != columns * 5
    listed = run("review four.conll --layer ner --all --out -").out
    assert ("B-LOC" in listed, "B-NP" in listed) == (True, False)


def test_robust_says_what_it_found(folder, command):
    outcome = command("train", "dialogue.conll", "--model", "robust", "--out", "robust")
    assert load_model("robust").model.findings() in outcome.err


def test_replace_writes_any_format(folder, command):
    assert command("predict", "tagger", "news.conll", "out.jsonl", "--replace").code == 0
    first = json.loads((folder / "out.jsonl").read_text().splitlines()[0])
    assert first["pos_tags"][:2] == ["DT", "NN"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("predict chunker raw.txt out", "--tagger MODEL_FILE"),
        ("predict chunker raw.txt out --tagger chunker", "a model of chunk spans"),
        ("predict tagger raw.txt out --tagger tagger", "this model tags"),
        ("predict news.conll chunker out", "not a model file"),
        ("predict chunker news.conll out.jsonl", "--replace"),
        ("predict chunker news.conll chunker", "one of the inputs"),
        ("predict chunker news.conll news.conll", "one of the inputs"),
        ("predict tagger raw.txt raw.txt", "one of the inputs"),
        ("predict chunker news.conll absent/out", "no folder"),
        ("train news.conll --model mbl:k=0 --out out", "k must be"),
        ("train news.conll --model svn --out out", "Unknown model"),
        ("train news.conll --model mbl --out news.conll", "one of the inputs"),
        ("train news.conll --model mbl --out out --columns chunk=none", "--layer pos"),
        ("train raw.txt --model mbl --out out", "no chunk layer"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(folder, command, arguments, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    outcome = command(*arguments.split())
    assert outcome.code == 1
    assert cause in outcome.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
