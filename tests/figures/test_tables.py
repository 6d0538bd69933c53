import csv
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from chunkstudio.figures.tables.analysis import label_shift_table
from chunkstudio.figures.tables.export import export_table, html_table
from chunkstudio.figures.tables.latex import latex_table
from chunkstudio.figures.tables.table import Score, Table, marking_best
from tests.support import bracketed

AWKWARD = r"[a] PRP$ <b>x_y</b> 5% & #1 {\z} ~^ -- `q`"
TABLE = Table(
    ["Name", "mbl:k=5", "tnt"],
    [
        [AWKWARD, *marking_best([Score(90.123, 0.25), Score(80.0, 1.5)])],
        ["=1+1", *marking_best([None, Score(70.5)])],
    ],
    caption=AWKWARD,
)


def test_scores_that_print_the_same_are_all_best_and_one_alone_is_not():
    marked = marking_best([Score(90.121), Score(90.124), Score(90.11), None])
    assert [cell and cell.best for cell in marked] == [True, True, False, None]
    assert not marking_best([Score(1), None])[0].best


def test_csv_has_one_number_in_a_cell_and_no_formula(tmp_path):
    export_table(TABLE, tmp_path / "table.csv")
    assert list(csv.reader((tmp_path / "table.csv").read_text().splitlines())) == [
        ["Name", "mbl:k=5", "mbl:k=5 sd", "tnt", "tnt sd", "best"],
        [AWKWARD, "90.123", "0.25", "80", "1.5", "mbl:k=5"],
        ["'=1+1", "", "", "70.5", "", ""],
    ]


def test_html_keeps_text_as_text():
    table = ElementTree.fromstring(html_table(TABLE))
    assert table.find("caption").text == table.find("tr/td").text == AWKWARD
    assert [bold.text for bold in table.iter("b")] == ["90.12 ± 0.25"]


def test_latex_is_booktabs_with_the_best_in_bold():
    text = latex_table(TABLE)
    assert r"\textbf{90.12}" in text
    assert text.count(r"\textbf") == 1
    assert r"PRP\$ \textless{}b\textgreater{}x\_y" in text
    assert all(rule in text for rule in (r"\toprule", r"\midrule", r"\bottomrule"))


def grid(rows, parsers):
    header = [
        "Noise",
        "Rate (%)",
        *(f"vote-maxent:k={k}" if k % 2 else "tnt" for k in range(parsers)),
    ]
    scores = marking_best([Score(88.88, 10.88)] * parsers)
    return Table(header, [[f"white{row // 21}", row, *scores] for row in range(rows)], "Scores.", 2)


def test_a_table_too_large_for_a_page_is_split_and_loses_no_cell():
    text = latex_table(grid(84, 10))
    assert text.count("88.88") == 840
    assert text.count(r"\begin{tabular}") > 2


def has_latex():
    if not (shutil.which("pdflatex") and shutil.which("kpsewhich")):
        return False
    needed = ["booktabs.sty", "geometry.sty", "ptmr7t.tfm"]
    return subprocess.run(["kpsewhich", *needed], capture_output=True, check=False).returncode == 0


def test_latex_compiles_and_fits_two_columns_of_a_page(tmp_path):
    if not has_latex():
        pytest.skip("needs pdflatex with booktabs, geometry and Times")
    tables = [TABLE, *(grid(4, parsers) for parsers in range(1, 8)), grid(105, 10)]
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[11pt,twocolumn,a4paper]{article}\usepackage{times,booktabs}"
        r"\usepackage[margin=2.5cm]{geometry}\setlength\columnsep{0.6cm}\begin{document}"
        + "Text.\\clearpage\n".join(map(latex_table, tables))
        + r"\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout
    assert "too large" not in done.stdout


def test_label_probabilities_stand_side_by_side():
    speech = bracketed("[NP that/DT] [NP that/DT] [NP that/DT] that/DT uh/UH", name="speech")
    news = bracketed("[NP the/DT cat/NN]", name="news")
    assert label_shift_table(speech, news, "chunk").rows == [
        ["DT", "B-NP", Score(75), Score(100), Score(25)],
        ["DT", "O", Score(25), Score(0), Score(-25)],
    ]
