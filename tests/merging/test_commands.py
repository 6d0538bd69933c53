import json

import pandas as pd
import pytest
from pypdf import PdfReader

import chunkstudio as cs
from tests.merging.teams import noisy_team, shown, written
from tests.merging.test_columns import TEXT


@pytest.fixture
def files(tmp_path, news):
    names = ("al.conll", "=bo_$x$.conll", "cy.jsonl")
    for name, corpus in zip(names, noisy_team(news[:40], (5, 20, 40)), strict=True):
        cs.write(corpus, tmp_path / name)
    return [tmp_path / name for name in names]


def test_the_command_and_the_calls_give_the_same(command, files, tmp_path):
    names = ("out.conll", "report.csv", "team.csv", "pairs.csv", "pairs.pdf")
    out, report, team, pairs, figure = (tmp_path / name for name in names)
    before = [path.read_bytes() for path in files]
    options = "--report", report, "--agreement", team, "--pairs", pairs, "--pairs", figure
    outcome = command("merge", *files, "--out", out, *options)
    assert (outcome.code, outcome.out) == (0, "")
    assert "Merged 3 annotators on 40 sentences" in outcome.err
    assert cs.read(out) == cs.merge(files)
    assert [path.read_bytes() for path in files] == before
    frames = cs.reliability(files), cs.agreement(files), cs.agreement(files, pairs=True)
    for path, frame in zip((report, team, pairs), frames, strict=True):
        written_frame = pd.read_csv(path).replace("'=bo_$x$", "=bo_$x$")
        pd.testing.assert_frame_equal(written_frame, frame, check_dtype=False)
    assert "'=bo" in report.read_text()
    text = PdfReader(figure).pages[0].extract_text()
    assert "=bo_$x$" in text
    assert f"{frames[2].f1[0]:.0f}" in text


def test_a_file_of_columns_gives_every_sentence_and_the_merged_layer_alone(command, tmp_path):
    (path := tmp_path / "team.txt").write_text(TEXT)
    outcome = command("merge", path, "--out", "-")
    assert outcome.out == "Oslo B-LOC\nslept O\n\nAnn B-PER\nsang O\n? O\n\nIt O\nrained O\n\n"
    assert "unlabelled in ner (1) are written as O" in outcome.err
    outcome = command("merge", path, "--out", out := tmp_path / "out.conllu", "--layer", "names")
    assert "written as O" not in outcome.err
    assert cs.read(out).status("names") == ["given", "given", "unlabelled"]


def test_the_merged_layer_goes_into_the_first_file_if_that_has_every_sentence(command, tmp_path):
    for name, label in (("al", "ORG"), ("bo", "LOC"), ("cy", "LOC")):
        record = {"id": 7, "text": "Oslo  won", "label": [[0, 4, label]], "desk": "sport"}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(record))
    command("merge", *sorted(tmp_path.iterdir()), "--out", out := tmp_path / "out.jsonl")
    assert json.loads(out.read_text()).items() >= record.items()


def test_what_is_not_matched_is_told_and_listed_in_full(command, tmp_path):
    paths = [tmp_path / "one.conll", tmp_path / "other.conll"]
    cs.write(written("", "[LOC Oslo] won"), paths[0])
    cs.write(written("", "[LOC Oslo] won", *(f"Round {at}" for at in range(15))), paths[1])
    listing, out = tmp_path / "left.csv", tmp_path / "out.conll"
    told = command("merge", *paths, "--out", out, "--unmatched", listing).err
    assert all(each in told for each in ("(15)", "other, sentence 2: Round 0", "and 5 more"))
    assert pd.read_csv(listing).text.tolist() == shown(cs.read(out))[1:]
    with pytest.warns(UserWarning, match="other, sentence 2: Round 0"):
        cs.merge(paths)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "best"], "Choose from model, vote"),
        (["--method", "vote", "--encoder", "some/name"], "takes no encoder"),
        (["--report", "report.doc"], "must end in"),
        (["--report", "a.csv", "--agreement", "a.csv"], "two outputs"),
        (["--pairs", "a.pdf", "--measure", "pi"], "Unknown measure"),
        (["--out", "al.conll"], "one of the inputs"),
        (["--layer", "mood"], "no mood layer"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(
    command, files, tmp_path, monkeypatch, options, cause
):
    monkeypatch.chdir(tmp_path)
    outcome = command("merge", *files, "--out", "out.conll", *options)
    assert (outcome.code, cause in outcome.err) == (1, True)
    assert sorted(tmp_path.iterdir()) == sorted(files)


def test_checked_sentences_must_be_the_annotators(files):
    with pytest.raises(cs.ChunkStudioError, match=r"no annotator has.*“Owls hunt”"):
        cs.merge(files, checked=written("gold", "[NP Owls] hunt", layer="chunk"))


def test_hand_out_and_merge_again(command, files, tmp_path):
    options = "--people", "Al,Bo", "--overlap", 50, "--layer", "pos", "--layer", "chunk"
    assert "Bo.conll" in command("hand-out", files[0], "--out", tmp_path / "work", *options).err
    assert command("merge", tmp_path / "work", "--out", out := tmp_path / "out.conll").code == 0
    assert [each.words for each in cs.read(out)] == [each.words for each in cs.read(files[0])]
    assert cs.score(files[0], out).f1 == 100
