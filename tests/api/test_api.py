import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given

import chunkstudio as cs
from tests.support import corpora

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for page in PAGES:
        exec(compile("\n".join(examples(page)), page, "exec"), {})
    assert "NP recall" in capsys.readouterr().out
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert r"\toprule" in (tmp_path / "table.tex").read_text()


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "api.md").read_text()
    assert [name for name in cs.__all__ if f"`{name}" not in page] == []


def test_the_api_loads_neither_qt_nor_anything_slow():
    script = "import sys, chunkstudio; chunkstudio.sweep; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not modules & {"PySide6", "matplotlib", "numba", "pandas", "sklearn"}


@given(corpora())
def test_a_corpus_survives_a_frame(corpus):
    assert cs.from_frame(cs.to_frame(corpus)) == corpus


def test_a_word_that_pandas_read_as_missing_is_refused():
    with pytest.raises(cs.ChunkStudioError, match=r"Row 1 .*keep_default_na"):
        cs.from_frame(pd.DataFrame({"sentence": [1, 1], "word": ["Say", None]}))


def test_a_sweep_gives_the_rows_of_the_command(command, tmp_path):
    train, test, _ = cs.dataset("sample")
    files = [tmp_path / name for name in ("train.conll", "test.conll", "rows.csv")]
    cs.write(train, files[0])
    cs.write(test, files[1])
    options = ("--parser", "mbl:k=5", "--noise", "white", "--rates", "0,40", "--seeds", 2)
    command("sweep", "--train", files[0], "--test", files[1], "--out", files[2], *options)
    frame = cs.sweep(train, test, "mbl:k=5", noises="white", rates=[0, 40], seeds=2)
    assert list(frame.columns) == list(pd.read_csv(files[2]).columns)
    assert frame.f1.tolist() == pd.read_csv(files[2]).f1.tolist()
    noisy = cs.add_noise(train, "white", 40, seed=2)
    by_steps = cs.score(test, cs.predict(cs.train(noisy, "mbl:k=5"), test))
    assert frame.f1.iloc[-1] == pytest.approx(by_steps.f1, abs=1e-4)


def test_agreement_gives_the_columns_of_its_command():
    train, _, dialogue = cs.dataset("sample")
    frame = cs.adapt_agree(train.select(range(60)), dialogue.select(range(40)), dialogue)
    assert {"tagger", "agreement", "added", "tokens_added", "accuracy", "p_value"} <= set(frame)
    assert frame.accuracy.between(20, 100).all()


def test_reproducing_with_no_corpora_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    with pytest.raises(cs.ChunkStudioError, match="No study has all its corpora"):
        cs.reproduce(tmp_path / "report", data=tmp_path)


def test_a_mistyped_layer_and_unequal_corpora_are_refused():
    train, test, _ = cs.dataset("sample")
    with pytest.raises(cs.ChunkStudioError, match=r"no chunks layer\. Choose from pos, chunk"):
        cs.train(train, "baseline", layer="chunks")
    with pytest.raises(cs.ChunkStudioError, match="same words"):
        cs.score(train, test)


OWLS = pd.DataFrame({"Sentence": 1, "Word": ["Owls", "hunt"], "Chunk": ["S-NP", "O"]}, index=[7, 8])


def test_a_frames_names_and_scheme_are_read_as_a_files_are():
    assert cs.from_frame(OWLS)[0].chunks == ["B-NP", "O"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"Chunk": ["B-NP", "b-vp"]}, "Row 8: 'b-vp' is not a chunk label"),
        ({"Chunk": 0}, "Row 7: '0' is a zero"),
        ({"Word": ["Owls", ""]}, "Row 8: '' is an empty word"),
        ({"chunk": "O"}, "'chunk' twice"),
    ],
)
def test_a_frame_is_checked_as_a_file_is(change, cause):
    with pytest.raises(cs.ChunkStudioError, match=cause):
        cs.from_frame(OWLS.assign(**change))


def test_lists_and_their_defaults_are_those_of_the_commands():
    train, test, dialogue = (corpus.select(range(30)) for corpus in cs.dataset("sample"))
    assert list(cs.sweep(train, test, "baseline", noises="white").rate) == [0, 25, 50, 75, 100]
    assert list(cs.sweep(train, test, "baseline", noises="white", rates="0,25").rate) == [0, 25]
    assert set(cs.adapt_ask(train, dialogue, dialogue, answers="0,12").answers) == {0, 12}


def test_plot_checks_what_the_command_checks(tmp_path):
    frame = pd.DataFrame({"parser": "mbl", "rate": [0, 25], "f1": [90, 80]})
    cs.plot(frame.groupby(["parser", "rate"]).mean(), tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == "Rate (%),mbl\n0,90\n25,80\n"
    with pytest.raises(cs.ChunkStudioError, match="one of the inputs"):
        cs.plot(tmp_path / "table.csv", tmp_path / "table.csv")
    with pytest.raises(cs.ChunkStudioError, match=r"\.png, \.tex"):
        cs.plot(frame, tmp_path / "figure.jpg")
    with pytest.raises(cs.ChunkStudioError, match=r"^In row 2 of the frame, f1 must be"):
        cs.plot(frame.assign(f1=[90, 180]), tmp_path / "table.csv")
