import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chunkstudio.base.errors import InputError
from chunkstudio.formats.tables.records import read_records, write_records

CELLS = st.text("ab=+-@'\",;|1.", min_size=1, max_size=5)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".csv.gz"])
@settings(max_examples=30)
@given(rows=st.lists(st.tuples(CELLS, CELLS), max_size=4))
def test_records_read_back(tmp_path, suffix, rows):
    write_records(tmp_path / f"a{suffix}", ["word", "tags"], rows)
    assert read_records(tmp_path / f"a{suffix}", ["word"]) == [
        (line, {"word": word, "tags": tags}) for line, (word, tags) in enumerate(rows, start=2)
    ]


def test_only_formulas_are_guarded(tmp_path):
    write_records(tmp_path / "a.csv", ["a"], [["=1+1", "-1.5", "--", -2, None]])
    assert (tmp_path / "a.csv").read_text() == "a\n'=1+1,-1.5,--,-2,\n"


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    content = 'Results, final;;\r\n\r\nKnown Accuracy;Note;\r\n;;\r\n9,5 ; "a;\r\nb";\r\n7\r\n'
    (tmp_path / "a.csv").write_bytes(content.encode("utf-16"))
    assert read_records(tmp_path / "a.csv", ["known_accuracy"]) == [
        (5, {"known_accuracy": "9,5", "note": "a;\nb"}),
        (7, {"known_accuracy": "7", "note": ""}),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no header row with the columns a, b"),
        ("a,y\n", "lacks the column b"),
        ("a,b,A\n", "twice"),
        ("a,b\n1,2,3\n", ":2: the row has more cells"),
    ],
)
def test_a_faulty_table_is_named(tmp_path, content, cause):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_records(tmp_path / "a.csv", ["a", "b"])
