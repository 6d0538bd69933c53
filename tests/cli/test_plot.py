import csv
import json

import pytest
from pypdf import PdfReader

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.agreement import agreement_study
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.rows import confusions_text, write_rows
from chunkstudio.base.resources import resource_path

SWEEP = """parser,settings,noise,rate,seed,precision,recall,f1,accuracy,seconds
mbl,k=5,white,0,1,91,89,90,95,1
mbl,k=5,white,0,2,91,89,92,95,1
mbl,k=5,white,50,1,71,69,70.5,75,1
tnt,,white,0,1,81,79,80,85,1
tnt,,white,50,1,76,74,75,80,1
"""
TABLE = "Rate (%),mbl:k=5,mbl:k=5 sd,tnt,best\n0,91,1.41421,80,mbl:k=5\n50,70.5,,75,tnt\n"
ANSWERS = """strategy,tagger,answers,accuracy,known_accuracy,unknown_accuracy
impact,ensemble,0,89.1,92,40
impact,ensemble,10,94,95.5,
suffix,ensemble,10,92.6,93,80
"""
AGREED = """tagger,agreement,added,tokens_added,accuracy,source_tokens,confusions
tnt,none,nothing,0,88.5,5000,UH as NN 9.5%
"""


@pytest.fixture
def results(tmp_path):
    def write(content):
        path = tmp_path / "results.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def text_of(path):
    return PdfReader(path).pages[0].extract_text()


@pytest.mark.parametrize(
    "content",
    [
        SWEEP,
        "My sweep\r\n\r\n" + SWEEP.replace("\n", "\r\n"),
        SWEEP.replace(",", ";").replace("70.5", "70,5").replace("f1", "F1").encode("utf-16"),
    ],
)
def test_the_table_is_the_same_however_the_file_was_saved(command, results, content):
    assert command("plot", results(content), "-").out == TABLE


def test_options_reach_the_figure(command, results, tmp_path):
    options = ["--style", "jmlr", "--title", "US$ 5", "--y-range", "0:", "--published"]
    assert command("plot", results(SWEEP), tmp_path / "f.pdf", *options).code == 0
    assert PdfReader(tmp_path / "f.pdf").pages[0].mediabox.width == 432
    for text in ("US$ 5", "mbl:k=5", "Osborne (2002)", "Noise rate", "20"):
        assert text in text_of(tmp_path / "f.pdf")


def test_answers_get_a_curve_for_each_strategy(command, results, tmp_path):
    assert command("plot", results(ANSWERS), tmp_path / "f.pdf").code == 0
    assert all(text in text_of(tmp_path / "f.pdf") for text in ("impact", "suffix", "Answers"))
    assert "impact,ensemble,10,94,95.5,\n" in command("plot", results(ANSWERS), "-").out


def test_agreement_gives_the_windows_table_and_curve(command, news, dialogue, tmp_path):
    rows = agreement_study(Adapter(Domains.of(news, dialogue, dialogue)), taggers=["tnt"])
    write_rows(rows, tmp_path / "agree.csv")
    printed = command("plot", tmp_path / "agree.csv", "-").out
    for line, row in zip(csv.DictReader(printed.splitlines()), rows, strict=True):
        assert (line["Added"], int(line["Tokens"])) == (row.added, row.tokens_added)
        assert float(line["All"]) == pytest.approx(row.accuracy, abs=0.005)
        assert line["Commonest errors"] == confusions_text(row.confusions[:3])
    assert command("plot", tmp_path / "agree.csv", tmp_path / "f.pdf").code == 0
    assert "Tokens of the source" in text_of(tmp_path / "f.pdf")


def test_a_mix_is_drawn_with_its_recipe(command, news, tmp_path):
    base, own = (resource_path("samples", f"{name}.conll") for name in ("dialogue", "news"))
    corpora = ["--base", base, "--add", own, "--test", own]
    command("mix", *corpora, "--parser", "baseline", "--steps", 2, "--out", tmp_path / "mix.csv")
    assert command("plot", tmp_path / "mix.csv", tmp_path / "f.pdf").code == 0
    assert "In-domain data added" in text_of(tmp_path / "f.pdf")
    recipe = json.loads(PdfReader(tmp_path / "f.pdf").metadata.subject)
    assert (recipe["test"][0]["fingerprint"], recipe["share"]) == (news.fingerprint, [0, 50, 100])


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("", ["f.pdf"], "empty"),
        (b"\xff\x00\x9c" * 9, ["f.pdf"], "results.csv"),
        (SWEEP.splitlines()[0], ["f.pdf"], "no results"),
        (SWEEP.replace("f1", "score"), ["f.pdf"], "f1"),
        (SWEEP.replace("white,50", "white,120"), ["f.pdf"], "results.csv:4: rate"),
        (ANSWERS.replace("94", "high"), ["f.pdf"], "results.csv:3: accuracy"),
        (ANSWERS.replace("tagger", "model"), ["f.pdf"], "tagger"),
        (AGREED.replace("9.5%", "often"), ["t.tex"], "results.csv:2: a confusion"),
        (AGREED, ["f.pdf"], "no curve"),
        (SWEEP, ["f.docx"], ".pdf"),
        (SWEEP, ["nowhere/f.pdf"], "no folder"),
        (SWEEP, ["results.csv"], "one of the inputs"),
        (SWEEP, ["f.pdf", "--style", "poster"], "acl-wide"),
        (SWEEP, ["f.pdf", "--measure", "luck"], "precision"),
        (SWEEP, ["f.pdf", "--x-range", "5"], "LOW:HIGH"),
        (SWEEP.replace("white", "annotator"), ["f.pdf", "--published"], "published no"),
    ],
)
def test_bad_input_gets_one_message_and_no_file(
    command, results, tmp_path, monkeypatch, content, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    outcome = command("plot", results(content), *arguments)
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert cause in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["results.csv"]


def test_a_lexicons_answers_are_not_called_simulated(command, tmp_path):
    path = tmp_path / "ask.csv"
    path.write_text("strategy,tagger,answers,accuracy,known_accuracy,user\nx,tnt,5,90,NA,lexicon\n")
    assert command("plot", path, tmp_path / "ask.tex").code == 0
    assert "simulated" not in (tmp_path / "ask.tex").read_text()
    path.write_text(path.read_text().replace("NA", "900"))
    assert ":2: known_accuracy must be a percentage" in command("plot", path, "-").err


def test_a_table_names_the_absence_of_noise(command, tmp_path):
    (tmp_path / "rows.csv").write_text("parser,noise,rate,f1\nmbl,,,90\nmbl,white,25,80\n")
    assert "\nnone,0,90\n" in command("plot", tmp_path / "rows.csv", "-").out
