"""Each kind of damage that the fuzz test found a reader or a writer to be wrong about."""

import io
import json
import time

import numpy as np
import pytest

from chunkstudio.base.errors import InputError
from chunkstudio.formats.bundles import bundled, members
from chunkstudio.formats.columns.predictions import read_predictions
from chunkstudio.formats.options import ReadOptions, WriteOptions
from chunkstudio.formats.probabilities import read_probabilities
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.tables.result_rows import read_result_rows
from chunkstudio.formats.text_files import load_file
from chunkstudio.formats.word_lists import read_word_list
from chunkstudio.formats.writing import Output, render, write_corpus
from chunkstudio.project.editing.retyping import split_sentence
from tests.formats.column_helpers import edited, rows, words_of, written
from tests.formats.helpers import conllu, layers_of
from tests.formats.samples import arrays
from tests.formats.tool_files import lines, prodigy

DEEP = "[" * 600 + "]" * 600
RUN = 100_000
GAPPED = prodigy("to Port Selwick", (3, 15, "LOC"))
del GAPPED["tokens"][1]

REFUSED = {
    "an empty label in MISC": (
        "a.conllu",
        conllu(["a X _ Chunk=B-NP", "b X _ Chunk="]),
        ":2: '' is no label",
    ),
    "an empty label beside a bar": (
        "a.conllu",
        conllu([r"a X _ Chunk=B-a\pb", "b X _ Chunk="]),
        ":2: '' is no label",
    ),
    "a record too deep to copy": ("a.jsonl", f'{{"text": "a", "x": {DEEP}}}', "100 levels"),
    "a cell too deep to copy": ("a.csv", f"tokens,x\n['a'],[1]\n['a'],{DEEP}\n", ":3: .*no whole"),
    "tokens that cover nothing": (
        "a.jsonl",
        lines({"text": "Hm", "tokens": [{"start": 0, "end": 0}], "spans": []}),
        "cover none",
    ),
    "a header too wide to fill rows to": ("a.csv", f"word{',' * 20_000}pos\na\n", "16,384"),
}
UNCHANGED = {
    "a copy of the header": "tokens,ner_tags\n\ntokens,ner_tags\n['a'],['O']\r\n['b'],['B-X']\n",
    "white space round a listed label": "tokens,ner_tags\n['a'],['B-X ']\n",
    "labels under the usual name of the words": "words,tokens\n['Oslo'],['B-LOC']\n",
    "mixed line ends": '{"text": "a", "label": [[0, 1, "X"]]}\r\n{"text": "b", "label": []}\n',
    "a span over a word with no token": lines(GAPPED),
    "a label like a comment": rows("TOKEN NE-COARSE-LIT", "a O") + "b\t# x\n",
    "a document's mark as a later cell": rows("1 -DOCSTART- -DOCSTART- O", "2 a NN B-NP"),
    "two columns of one name": rows(
        "<!-- #vrt positional-attributes: word pos pos -->", "<s>", "a DT X", "b NN Y", "</s>"
    ),
}
SLOW = {
    "a header": f"word,pos,a{'-' * RUN}b\na,NN,x\n",
    "a comment": conllu(["# newdoc", "#" * (RUN // 2), "a X _ _"]),
    "comments above a bad row": "a B-NP\n\n" + "# a\n" * (RUN // 4) + "\nb\n\nc O\n",
    "comments of a split sentence": conllu([f"# a{' ' * RUN}b", "a X _ _", "b X _ _"]),
    "damaged JSON": '{"tokens": ["a", "b"]}\n{"a' + " " * RUN + "b\n",
    "the start of a document": f"#begin document a{' ' * RUN}b\nd 0 0 a NN * -\n",
}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("damage", REFUSED)
def test_it_is_refused(read, damage):
    name, content, cause = REFUSED[damage]
    with pytest.raises(InputError, match=cause):
        read(content, name)


@pytest.mark.parametrize("oddity", UNCHANGED)
def test_it_is_written_back_as_it_came(read, oddity):
    corpus = read(UNCHANGED[oddity])
    tool = corpus.source.options.get("tool")
    assert written(corpus, tool or corpus.source.format) == UNCHANGED[oddity]


@pytest.mark.parametrize("place", SLOW)
def test_a_long_run_of_one_character_takes_no_long_time(read, place):
    start = time.process_time()
    corpus = read(SLOW[place], skip_bad=True)
    written(edited(corpus, split_sentence, 1) if corpus.lengths[0] > 1 else corpus)
    assert time.process_time() - start < 5


def test_a_library_is_quoted_on_one_line(read, tmp_path, news):
    write_corpus(news.select([0]), tmp_path / "a.xlsx")
    parts = {name: each.content for name, each in members(load_file(tmp_path / "a.xlsx")).items()}
    damaged = parts["xl/styles.xml"].replace(b'family val="2"', b'family val="99"')
    with pytest.raises(InputError, match=r"damaged one \(.*\)\. If it is a zip"):
        read(bundled(parts | {"xl/styles.xml": damaged}), "a.xlsx")


def test_a_table_of_records_has_a_limit_on_columns(read):
    with pytest.raises(InputError, match="over 1,000 columns"):
        read(f"tokens{',' * 1_000}x\n['a']\n", file_format="textrows")


def test_a_sentence_in_no_document_is_not_given_anothers_id(read):
    corpus = read("# newdoc id = d\na B-NP\n") + read("b B-NP\n")
    text = render(Output(corpus, options=WriteOptions("conll", document_ids=True)).export())
    assert text.count("id = d") == 1


def test_a_column_of_entities_past_the_limit_is_none(read):
    with pytest.raises(InputError, match="no header with TOKEN"):
        read("TOKEN" + "\tx" * 1_001 + "\tNE-COARSE-LIT\na\n", file_format="hipe")


def test_a_row_that_starts_as_a_documents_mark_is_one_however_it_is_spaced(read):
    for space in (" ", "  "):
        assert words_of(read(f"a B-NP\n-DOCSTART-x{space}O\nb O\n")) == ["a", "b"]


def test_labels_in_tagged_text_are_judged_without_their_white_space(read):
    assert read("a/B-NP b/O\xa0 c/O\xa0\n").labels("chunk") == [["B-NP", "O", "O"]]


def test_a_file_whose_layer_went_with_a_bad_record_is_written_afresh(read):
    header = "# global.columns = ID FORM PARSEME:MWE\n"
    corpus = read(header + rows("1 a 1:VID", "", "1 b 1:VID;2:IRV", "2 c"), skip_bad=True)
    assert words_of(read(written(corpus))) == ["a"]


@pytest.mark.parametrize("label", ["B-city", "B-city "])
def test_the_released_key_beside_a_files_own_is_no_further_layer(read, tmp_path, label):
    corpus = read(lines({"tokens": ["to", "Oslo"], "slots": ["O", label]}))
    write_corpus(corpus, tmp_path / "out.jsonl")
    assert layers_of(read_corpus(tmp_path / "out.jsonl")) == layers_of(corpus)


def test_a_text_that_two_annotators_left_bare_stays_one(read, tmp_path):
    write_corpus(read(lines(*({"text": "Hm", "annotator": x} for x in "ab"))), tmp_path / "b.jsonl")
    assert words_of(read_corpus(tmp_path / "b.jsonl")) == ["Hm"]


@pytest.mark.parametrize("annotations", [True, [{"result": 42}]])
def test_a_task_with_no_list_where_one_belongs_takes_a_span(read, annotations):
    corpus = read(json.dumps([{"data": {"text": "Oslo"}, "annotations": annotations}]))
    text = written(corpus.with_labels("chunk", [["B-LOC"]]), "labelstudio")
    assert read(text).labels("chunk") == [["B-LOC"]]


def test_a_bad_record_with_an_empty_text_is_not_written_back(read):
    good = {"text": "a", "label": [[0, 1, "X"]]}
    corpus = read(lines(good, good | {"text": ""}), skip_bad=True)
    assert written(corpus, "doccano") == lines(good)


def test_a_key_that_is_half_a_surrogate_pair_is_no_metadata(read):
    assert read(json.dumps({"text": "a", "\ud800": 1, "b": 2})).documents[0].metadata == {"b": 2}


def test_an_empty_list_of_label_names_names_nothing(read, saved):
    saved("label.json", "[]")
    with pytest.raises(InputError, match="List the names"):
        read(lines({"tokens": ["a"], "ner_tags": [0]}))


def test_white_space_is_no_type_of_span(saved):
    with pytest.raises(InputError, match=r":2: .* is no label"):
        read_predictions(saved("a", "a O O\nb \xa0 O\nc LOC LOC\nd O O\ne O O\nf O O\n"))


def test_a_number_of_too_many_digits_is_refused(saved):
    path = saved("a.csv", f"seed\n{'9' * 5_000}\n")
    with pytest.raises(InputError, match=r"whole number, not '9{40}…'"):
        read_result_rows(path, "utf-8", ["seed"], lambda cells: cells.count("seed"))


def test_a_pattern_is_quoted_so_that_it_can_be_printed(saved):
    with pytest.raises(InputError, match=r"IS_TITLE: \\x00 is not supported"):
        read_word_list(saved("a.jsonl", lines({"label": "X", "pattern": [{"IS_TITLE": "\0"}]})))


def test_half_a_surrogate_pair_is_no_phrase(saved):
    with pytest.raises(InputError, match="surrogate"):
        read_word_list(saved("a.jsonl", json.dumps({"label": "X", "pattern": "\ud800"})))


def array_header(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(content := io.BytesIO(), header)
    return content.getvalue()


PROBABILITIES = {
    "no rows": ("a.npy", array_header((0, 2)), "each row"),
    "more rows than memory": ("a.npy", array_header((10**12, 2)), "arrays of numbers"),
    "an open header": ("a.npy", array_header((1, 2)).replace(b"}", b"("), "arrays of"),
    "half a surrogate pair": ("a.jsonl", r'{"tokens": ["a"], "probs": [{"\ud800": 1}]}', "no text"),
    "no label": ("a.csv", "word,prediction,confidence\na,,0.9\n", "no label"),
}


@pytest.mark.parametrize("damage", PROBABILITIES)
def test_probabilities_are_refused(saved, damage):
    name, content, cause = PROBABILITIES[damage]
    with pytest.raises(InputError, match=cause):
        read_probabilities(saved(name, content), ReadOptions(label_names="O,X"))


def test_packed_arrays_are_within_the_limit_on_size(saved, monkeypatch):
    monkeypatch.setattr("chunkstudio.formats.text_files.MAX_FILE_BYTES", 10_000)
    path = saved("a.npz", arrays(np.savez_compressed, [[1.0, 0.0]] * 10_000))
    with pytest.raises(InputError, match="over the limit"):
        read_probabilities(path, ReadOptions(label_names="O,X"))


def test_the_names_of_classes_may_be_any_values(saved):
    path = saved("a.jsonl", lines({"tokens": ["a"], "probs": [[1, 0]], "classes": [0, []]}))
    assert read_probabilities(path, ReadOptions()).labels == ["0", "[]"]


def test_a_comment_above_the_records_is_named(tmp_path):
    (tmp_path / "c.jsonl").write_text('// exported\n{"text": "Oslo", "label": [[0, 4, "LOC"]]}\n')
    with pytest.raises(InputError, match=r"c.jsonl:1: .*JSON"):
        read_corpus(tmp_path / "c.jsonl")
