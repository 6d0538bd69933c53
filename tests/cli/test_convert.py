import json

import pytest


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "in.conll"
    path.write_bytes("Tromsø NNP U-NP U-LOC\nfroze VBD U-VP O\n".encode("latin-1"))
    return path


def test_a_txt_name_keeps_format_scheme_and_encoding(command, source, tmp_path):
    outcome = command("convert", source, tmp_path / "out.txt", "--encoding", "latin1")
    assert outcome.code == 0
    assert (tmp_path / "out.txt").read_bytes() == source.read_bytes()


def test_options_choose_columns_and_scheme_and_losses_are_told(command, source):
    options = ["--encoding", "latin1", "--columns", "chunk=4", "--scheme", "iob2", "--to", "csv"]
    outcome = command("convert", source, "-", *options)
    assert outcome.out == "sentence_id,word,pos,chunk\n1,Tromsø,NNP,B-LOC\n1,froze,VBD,O\n"
    assert "loses column 3" in outcome.err


def test_tokenised_text(command, tmp_path):
    (tmp_path / "in.txt").write_text("OK. SO\n")
    command("convert", tmp_path / "in.txt", tmp_path / "out.jsonl", "--tokenised")
    assert json.loads((tmp_path / "out.jsonl").read_text())["tokens"] == ["OK.", "SO"]


def test_bad_input_leaves_the_old_output(command, source, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    outcome = command("convert", source, tmp_path / "out.csv")
    assert outcome.code == 1
    assert f"{source}:1: " in outcome.err
    assert "--encoding" in outcome.err
    assert (tmp_path / "out.csv").read_text() == "old"


def test_an_unwritable_path_is_named(command, source, tmp_path):
    assert "there is no folder" in command("convert", source, tmp_path / "no" / "out.csv").err


def test_a_file_is_converted_in_place_only_if_nothing_is_lost(command, source):
    before = source.read_bytes()
    assert (
        "one of the inputs"
        in command("convert", source, source, "--encoding", "l1", "--to", "slash").err
    )
    assert source.read_bytes() == before
    assert command("convert", source, source, "--encoding", "l1", "--scheme", "iob2").code == 0
    assert source.read_bytes() == before.replace(b"U-NP", b"B-NP").replace(b"U-VP", b"B-VP")


def test_utf_8_sig_gets_its_mark(command, source, tmp_path):
    command("convert", source, tmp_path / "a.csv", "--encoding", "l1", "--to-encoding", "utf-8-sig")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfsentence_id")


def test_noise_reads_and_tells_losses_as_convert_does(command, source):
    options = ["--encoding", "latin1", "--columns", "chunk=4", "--to", "csv", "--rate", "0"]
    outcome = command("noise", source, "-", *options)
    assert "Tromsø,NNP,U-LOC" in outcome.out
    assert "loses column 3" in outcome.err


def test_noise_keeps_the_clean_file(command, source):
    before = source.read_bytes()
    assert "one of the inputs" in command("noise", source, source, "--encoding", "latin1").err
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    ("to", "first_line"),
    [
        ("conll", "Tromsø NNP U-LOC"),
        ("csv", "sentence_id,word,pos,chunk"),
        ("slash", "Tromsø/U-LOC froze/O"),
        ("jsonl", '"pos_tags": ["NNP", "VBD"], "chunk_tags": ["U-LOC", "O"]}'),
    ],
)
def test_one_layer_goes_where_older_tools_look(command, source, to, first_line):
    options = ["--encoding", "l1", "--to-encoding", "utf-8", "--layer", "NER", "--to", to]
    outcome = command("convert", source, "-", *options)
    assert outcome.out.splitlines()[0].endswith(first_line)
    assert "the chunk labels" in outcome.err


def test_a_layer_that_is_not_there_is_named(command, source):
    outcome = command("convert", source, "-", "--encoding", "l1", "--layer", "slots")
    assert (outcome.code, outcome.out) == (1, "")
    assert "no slots layer. Choose from pos, chunk, ner." in outcome.err


def test_a_column_that_cannot_be_a_layer_is_told(command, tmp_path):
    (tmp_path / "in.conll").write_text("a DT B-NP B-LOC\nb NN I-NP 0\nc NN O O\n")
    outcome = command("convert", tmp_path / "in.conll", "-", "--to", "csv")
    assert outcome.code == 0
    assert "Column 4 is not read as a layer. At line 2: '0' is a zero" in outcome.err


def test_raw_text_is_tokenised_in_place(command, tmp_path):
    (tmp_path / "in.txt").write_text("Go on.")
    assert command("convert", tmp_path / "in.txt", tmp_path / "in.txt").code == 0
    assert (tmp_path / "in.txt").read_text() == "Go on .\n"
