"""What the first release did to a file's further columns, it still does."""

import pytest

import chunkstudio as cs

TEXT = "Oslo NNP B-NP B-LOC\nfroze VBD B-VP O\n\n"


def test_a_scheme_leaves_the_files_other_columns_alone(tmp_path):
    (tmp_path / "in.conll").write_text(TEXT)
    cs.write(tmp_path / "in.conll", tmp_path / "out.conll", scheme="bioes")
    assert (tmp_path / "out.conll").read_text() == "Oslo NNP S-NP B-LOC\nfroze VBD S-VP O\n\n"
    cs.write(tmp_path / "in.conll", tmp_path / "out.csv", scheme="bioes")
    assert "S-NP,S-LOC" in (tmp_path / "out.csv").read_text()


def test_asking_for_no_chunks_gives_no_spans_but_those_named(tmp_path):
    (tmp_path / "in.conll").write_text(TEXT)
    assert cs.read(tmp_path / "in.conll", columns="chunk=none").layers == ["pos"]
    assert cs.read(tmp_path / "in.conll", columns="chunk=none,ner=4").layers == ["pos", "ner"]


@pytest.mark.parametrize("columns", ["places:chunk=4", "chunk=4,phrase=3"])
def test_a_column_that_lost_its_role_and_is_still_a_layer_takes_corrections(tmp_path, columns):
    (tmp_path / "in.conll").write_text(TEXT)
    corpus = cs.read(tmp_path / "in.conll", columns=columns)
    cs.write(corpus.with_labels("phrase", [["B-NP", "O"]]), tmp_path / "out.conll")
    assert (tmp_path / "out.conll").read_text() == TEXT.replace("B-VP", "O")
