"""What every command checks about its output before it starts."""

import pytest

COLUMNS = "Owls NNS B-NP\nhunt VBP B-VP\n"
STUDY = "--train in --test in --parser baseline --out"
ADAPT = "--source in --pool in"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name in ("a.txt", "b.txt"):
        (tmp_path / "in" / name).write_text(COLUMNS)
    return tmp_path / "in"


@pytest.mark.parametrize(
    "line",
    [
        "convert in",
        "noise in",
        "predict --replace model in",
        "train in --model baseline --out",
        "review in --out",
        "analyse labels in --out",
        f"sweep {STUDY}",
        f"adapt tag {ADAPT} --out",
    ],
)
def test_a_file_of_a_folder_that_is_read_is_not_overwritten(command, folder, line):
    assert "one of the inputs" in command(*line.split(), "in/a.txt").err
    assert (folder / "a.txt").read_text() == COLUMNS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("convert in out.xls", "would not be a .xls file"),
        ("noise in out.conll.zip", "would not be a .zip file"),
        (f"sweep {STUDY} out.pdf", "would not be a .pdf file"),
        ("review in --out out.json", "would not be a .json file"),
        (f"sweep {STUDY} out.csv --predictions out.csv", "takes a folder"),
        (f"adapt tag {ADAPT} --out out.mrg", "read but not written"),
        (f"adapt tag {ADAPT} --out out --to-encoding x", "Unknown encoding"),
        ("predict model in out --to xls", "Unknown format"),
    ],
)
def test_an_output_that_cannot_be_made_is_refused_first(command, tmp_path, line, cause):
    outcome = command(*line.split())
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert cause in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_other_names_keep_the_inputs_format(command, tmp_path):
    command("convert", "in/a.txt", "eng.train")
    assert (tmp_path / "eng.train").read_text() == COLUMNS
