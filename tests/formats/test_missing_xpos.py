"""`pos` falls back on UPOS, and that must not leak into the layer `xpos` or its column."""

import pytest

import chunkstudio as cs


def treebank(*sentences):
    return "".join(
        "".join(f"{n}\t{w}\t_\t{u}\t{x}\t_\t_\t_\t_\t_\n" for n, (w, u, x) in enumerate(rows, 1))
        + "\n"
        for rows in sentences
    )


TEXT = treebank(
    [("Owls", "NOUN", "NNS"), ("hunt", "VERB", "VBP")],
    [("Owls", "NOUN", "_"), ("hunt", "VERB", "_")],
    [("Owls", "NOUN", "_"), ("sleep", "VERB", "_")],
)
POS = [["NNS", "VBP"], ["NOUN", "VERB"], ["NOUN", "VERB"]]


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "in.conllu").write_text(TEXT)
    return cs.read(tmp_path / "in.conllu")


def test_a_sentence_without_xpos_is_unlabelled_in_that_layer_alone(corpus):
    assert corpus.status("xpos") == ["given", "unlabelled", "unlabelled"]
    assert (corpus.labels("pos"), corpus.status("pos")) == (POS, ["given"] * 3)
    for layer, tag, tokens in (("xpos", "NNS", 2), ("pos", "NOUN", 6)):
        predicted = cs.predict(cs.train(corpus, "baseline", layer=layer), corpus)
        assert predicted.labels(layer)[2][0] == tag
        assert cs.score(corpus, predicted, layer=layer).tokens == tokens
        assert cs.sweep(corpus, corpus, "baseline", layer=layer).train_tokens[0] == tokens


def test_a_correction_of_pos_changes_one_cell(corpus, tmp_path):
    cs.write(corpus.with_labels("pos", [*POS[:2], ["NOUN", "VB"]]), tmp_path / "out.conllu")
    expected = TEXT.replace("sleep\t_\tVERB\t_", "sleep\t_\tVERB\tVB")
    assert (tmp_path / "out.conllu").read_text() == expected


@pytest.mark.parametrize("file_format", ["conll", "conllu", "csv", "jsonl", "slash"])
def test_every_format_gets_every_sentence_with_its_pos(corpus, tmp_path, file_format):
    cs.write(corpus, tmp_path / "out", file_format=file_format)
    assert cs.read(tmp_path / "out", file_format=file_format).labels("pos") == POS
    if file_format == "conll":
        assert "sleep VERB" in (tmp_path / "out").read_text()


def test_pos_that_a_program_changed_in_a_frame_or_a_record_reaches_xpos(corpus, tmp_path):
    frame = cs.to_frame(corpus)
    frame.loc[0, "pos"] = "NN"
    cs.write(corpus, tmp_path / "out.jsonl")
    records = (tmp_path / "out.jsonl").read_text().replace('"pos_tags": ["NNS', '"pos_tags": ["NN')
    (tmp_path / "out.jsonl").write_text(records)
    for changed in (cs.from_frame(frame), cs.read(tmp_path / "out.jsonl")):
        cs.write(changed, tmp_path / "out.conllu")
        assert "1\tOwls\t_\tNOUN\tNN\t" in (tmp_path / "out.conllu").read_text()
