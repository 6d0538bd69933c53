"""Sentences that a file says are not labelled, and what becomes of them in one that cannot."""

import json

import pytest

import chunkstudio as cs
from tests.formats.helpers import conllu, layers_of
from tests.support import bracketed

WHOLE = bracketed("[NP Oslo/NNP] [VP froze/VBD]", "[NP It/PRP]", "[VP thawed/VBD]")
HALF_DONE = WHOLE.with_labels("ner", [["B-LOC", "O"], None, ["O"]])


def test_conllu_has_nothing_for_an_unlabelled_sentence(read):
    corpus = read(conllu(["a DET DT NER=O"], ["b NOUN _ Chunk=B-NP"], ["c _ _ NER=B-X"]))
    assert corpus.status("ner") == ["given", "unlabelled", "given"]
    assert corpus.status("chunk") == ["unlabelled", "given", "unlabelled"]
    assert corpus.status("upos") == ["given", "given", "unlabelled"]
    # What pos means has the UPOS where it has no XPOS, so that sentence is still trained on.
    assert corpus.labelled("pos").pos.strings() == ["DT", "NOUN"]
    assert corpus.pos.strings() == ["DT", "NOUN", "_"]


def test_a_key_that_only_entities_have_leaves_no_sentence_unlabelled(read, tmp_path):
    corpus = read(conllu(["a X _ NER=B-X", "b X _ _"], ["c X _ _"], ["d X _ _"]))
    assert corpus.labels("ner") == [["B-X", "O"], ["O"], ["O"]]
    assert set(corpus.status("ner")) == {"given"}

    corpus = corpus.with_labels("ner", [["B-X", "O"], ["O"], None])
    cs.write(corpus, tmp_path / "out")
    assert layers_of(cs.read(tmp_path / "out")) == layers_of(corpus)


@pytest.mark.parametrize("name", ["out.jsonl", "out.conllu"])
@pytest.mark.parametrize("layer", ["ner", "chunk", "mood"])
@pytest.mark.parametrize("unlabelled", [1, 250])
def test_unlabelled_sentences_come_back_as_such(tmp_path, name, layer, unlabelled):
    label = "x" if layer == "mood" else "B-NP"
    corpus = WHOLE.select([1] * (unlabelled + 1))
    corpus = corpus.with_labels(layer, [*[None] * unlabelled, [label]])
    assert cs.write(corpus, tmp_path / name) == []
    assert layers_of(cs.read(tmp_path / name))[layer] == layers_of(corpus)[layer]


@pytest.mark.parametrize("file_format", ["conll", "csv", "jsonl"])
def test_other_formats_leave_them_out_and_say_so(tmp_path, file_format):
    losses = cs.write(HALF_DONE, tmp_path / "out", file_format=file_format)
    assert losses == ["the sentences that are unlabelled in ner (1), which are left out"]
    assert cs.read(tmp_path / "out") == WHOLE.select([0, 2])


@pytest.mark.parametrize("options", [{"layer": "chunk"}, {"layers": ["pos", "chunk"]}])
def test_a_layer_that_is_not_written_costs_no_sentence(tmp_path, options):
    assert cs.write(HALF_DONE, tmp_path / "out.conll", **options) == ["the ner labels"]
    assert cs.read(tmp_path / "out.conll") == WHOLE
    cs.write(HALF_DONE, tmp_path / "out.pos")
    assert len(cs.read(tmp_path / "out.pos")) == 3


def test_a_layer_with_no_labelled_sentence_is_not_written(tmp_path):
    corpus = WHOLE.with_labels("ner", [None] * 3, kind="spans")
    losses = cs.write(corpus, tmp_path / "out.jsonl")
    assert losses == ["the ner layer, in which no sentence is labelled"]
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [len(json.loads(line)) for line in lines] == [3, 3, 3]


def test_layers_that_share_no_sentence_are_refused(tmp_path):
    corpus = HALF_DONE.with_labels("mood", [None, ["x"], None])
    with pytest.raises(cs.ChunkStudioError, match="No sentence is labelled in all of ner and mood"):
        cs.write(corpus, tmp_path / "out.csv")
