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
        in command("convert", source, source, "--encoding", "l1", "--to", "csv").err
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
