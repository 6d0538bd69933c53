"""Files with a column for each annotator."""

import warnings

import pytest

import chunkstudio as cs
from tests.merging.teams import shown

ROWS = [
    *("Oslo B-LOC ? B-LOC B-ORG", "slept O ? O O", ""),
    *("Ann ? B-PER B-PER ?", "sang ? O O ?", "? ? O O ?", ""),
    *("It ? ? ? ?", "rained ? ? ? ?", ""),
]
TEXT = "\n".join(ROWS)
NAMES = ["al", "bo", "cy", "di"]
STATUSES = [
    ["given", "unlabelled", "unlabelled"],
    ["unlabelled", "given", "unlabelled"],
    ["given", "given", "unlabelled"],
    ["given", "unlabelled", "unlabelled"],
]
SHAPES = {
    "plain.txt": TEXT,
    "bars.txt": TEXT.replace(" ?", " _"),
    "tabs.tsv": TEXT.replace(" ", "\t").replace("\n", "\r\n"),
    "header.txt": f"Word {' '.join(NAMES)}\n{TEXT}",
    "marks.csv": f"token,{','.join(NAMES)}\n" + TEXT.replace(" ", ","),
    "empty.csv": f"Our team\n\ntoken;{';'.join(NAMES)}\n"
    + TEXT.replace(" ?", " ").replace(" ", ";"),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_gap_is_an_unlabelled_sentence_however_the_file_is_saved(tmp_path, name):
    (path := tmp_path / name).write_bytes(SHAPES[name].encode())
    corpus = cs.read(path)
    numbered = [f"annotator_{number}" for number in (1, 2, 3, 4)]
    assert corpus.layers == (NAMES if "al" in SHAPES[name] else numbered)
    assert list(map(corpus.status, corpus.layers)) == STATUSES
    assert shown(cs.merge(corpus)) == ["[LOC Oslo] slept", "[PER Ann] sang ?", "It rained"]

    assert not cs.write(
        corpus, again := tmp_path / f"again{path.suffix}", file_format=corpus.source.format
    )
    assert list(map(cs.read(again).status, corpus.layers)) == STATUSES
    assert path.suffix == ".csv" or again.read_bytes() == path.read_bytes()


def test_a_tables_columns_may_stand_in_any_order_and_ids_are_no_annotator(tmp_path):
    (path := tmp_path / "team.csv").write_text(
        "bo,al,token,sentence,doc_id\n,B-LOC,Oslo,1,x\n,O,won,1,x\nB-PER,B-PER,Ann,2,y\nO,O,sang,2,y\n"
    )
    with warnings.catch_warnings(action="error"):
        assert cs.reliability(path).sentences.tolist() == [1, 2]


def test_an_edit_changes_its_own_cells_alone(tmp_path):
    (path := tmp_path / "team.txt").write_text(TEXT)
    corpus = cs.read(path).with_labels("annotator_2", [["B-PER", "O"], None, None])
    cs.write(corpus, path)
    assert path.read_text().split("\n")[:5] == [
        *("Oslo B-LOC B-PER B-LOC B-ORG", "slept O O O O", ""),
        *("Ann ? ? B-PER ?", "sang ? ? O ?"),
    ]


@pytest.mark.parametrize("gap", "?_")
def test_many_annotators_are_all_read_though_most_start_late(tmp_path, gap):
    def sentence(*who):
        cells = [[each if at in who else gap for at in range(70)] for each in ("B-LOC", "O")]
        return f"Oslo {' '.join(cells[0])}\nslept {' '.join(cells[1])}\n\n"

    (path := tmp_path / "many.txt").write_text(
        sentence(0) * 700 + "".join(map(sentence, range(70)))
    )
    corpus = cs.read(path)
    assert [corpus.status(each).count("given") for each in corpus.layers] == [701, *[1] * 69]


@pytest.mark.filterwarnings("error")
def test_tags_may_have_gaps_too(tmp_path):
    (path := tmp_path / "tags.txt").write_text(
        "Owls NNS ? NNP\nhunt VBP ? VBP\n\nWhy ? WRB WRB\n? ? . .\n\n"
        "Owls NNS NNS NNP\nsleep VBP VBP NN\n"
    )
    assert cs.merge(path).labels("pos")[1:] == [["WRB", "."], ["NNS", "VBP"]]


def test_a_gap_within_a_sentence_is_told_and_not_guessed_at(tmp_path):
    (path := tmp_path / "team.txt").write_text(TEXT.replace("slept O", "slept ?"))
    with pytest.raises(cs.InputError, match=r"team.txt:2: '\?' is for a sentence that was not"):
        cs.read(path)
    path.write_text(TEXT.replace("sang ? O O", "sang ? O ?"))
    with pytest.warns(UserWarning, match="(?i)column 4") as told:
        cs.merge(path)
    assert "Column 4 is not read as a layer. At line 5" in str(told[0].message)


def test_other_layers_beside_the_annotators_are_kept_apart(tmp_path):
    (path := tmp_path / "team.txt").write_text(
        "Oslo NNP B-NP B-LOC ? B-LOC\nslept VBD B-VP O ? O\n\nAnn NNP B-NP ? B-PER B-PER\n"
    )
    merged = cs.merge(path, "ner")
    assert merged.layers == ["pos", "phrase", "ner"]
    assert shown(merged) == ["[LOC Oslo] slept", "[PER Ann]"]


def test_no_column_is_passed_over_in_silence(tmp_path):
    (path := tmp_path / "team.txt").write_text("Ann B-PER O B-PER\nsang O O O\n")
    assert cs.reliability(path).recall.tolist() == [100, 0, 100]
    rows = "".join(f"{at},Ann,B-PER,B-PER,B-PER\n" + f"{at},sang,O,,O\n" * 3 for at in range(9))
    (path := tmp_path / "team.csv").write_text(f"sentence,token,al,bo,cy\n{rows}")
    with pytest.warns(UserWarning, match="no annotator is read from the column 'bo'"):
        cs.agreement(path)
