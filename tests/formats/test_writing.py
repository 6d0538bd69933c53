import difflib
import gzip
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.source import NEW_TOKEN
from chunkstudio.corpus.spans import repaired
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.writing import write_corpus
from tests.formats.helpers import export_losses
from tests.support import LABELS, bracketed, data_path

MESSY = (
    "-DOCSTART- -X- O O\r\n\r\n# id = 1\r\nThe   DT  B-NP O\r\ncafé  NN  I-NP B-LOC \r\n"
    "shut  VBD I-VP O\r\n \r\n\r\n-DOCSTART- -X- O O\r\n\r\n# id = 2\r\nWe PRP B-NP O\n"
    "left VBD B-VP O\r\n\r\nSo RB O O"
)
TREEBANK = (
    "# sent_id = 1\n"
    "1\tGoats\tgoat\tNOUN\tNNS\t_\t4\tnsubj\t_\t_\n2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tdo\tdo\tAUX\tVBP\t_\t4\taux\t_\t_\n3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_\n"
    "4\tswim\tswim\tVERB\tVB\t_\t0\troot\t_\tSpaceAfter=No\n4.1\tgo\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    "# sent_id = 2\n1\tNo\tno\tINTJ\tUH\t_\t0\troot\t_\t_\n\n"
)
GAPLESS = TREEBANK.replace("\n\n", "\n")


@pytest.fixture
def written(tmp_path):
    def write(corpus, name="out.txt", **options):
        write_corpus(corpus, tmp_path / name, **options)
        return (tmp_path / name).read_bytes()

    return write


def changed_lines(before, after):
    lines = difflib.ndiff(
        before.splitlines(keepends=True), after.decode().splitlines(keepends=True)
    )
    return [line.rstrip("\r\n") for line in lines if line[0] in "+-"]


def relabelled(corpus, token, label, layer="chunk"):
    return corpus.with_column(layer, corpus.column(layer).with_strings([token], [label]))


def with_new_word(corpus, token):
    """A copy of a token's word stands before it, as a word that the file did not have."""
    lengths = corpus.lengths.copy()
    lengths[corpus.sentence_of(token)] += 1
    tokens = np.insert(np.arange(corpus.token_count), token, token)
    longer = corpus.take_tokens(tokens, offsets_from_lengths(lengths))
    return replace(longer, origins=np.insert(corpus.origins, token, NEW_TOKEN))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_file_keeps_its_bytes_and_encoding(read, written, encoding):
    corpus = read(MESSY.encode(encoding), encoding=encoding)
    assert written(corpus) == MESSY.encode(encoding)
    edited = MESSY.replace("VBD I-VP", "VBD B-VP")
    assert written(relabelled(corpus, 2, "B-VP")) == edited.encode(encoding)
    assert "café".encode() in written(corpus, "out.jsonl")


def test_a_word_that_the_encoding_lacks_is_named(read, written):
    corpus = read(MESSY.encode("latin-1"), encoding="latin1")
    corpus = replace(corpus, words=corpus.words.with_strings([0], ["猫"]))
    with pytest.raises(ChunkStudioError, match="'猫' cannot be written in windows-1252"):
        written(corpus)
    assert "猫".encode() in written(corpus, encoding="utf-8")


EDITS = {
    "drop a first word": (
        lambda corpus: corpus.keep_tokens(np.arange(6) != 0),
        ["- The   DT  B-NP O"],
    ),
    "add a word": (lambda corpus: with_new_word(corpus, 0), ["+ The DT B-NP O"]),
    "drop a sentence, not its document mark": (
        lambda corpus: corpus.select([0, 2]),
        ["- # id = 2", "- We PRP B-NP O", "- left VBD B-VP O", "- "],
    ),
    "split": (lambda corpus: corpus.cut_at(np.int32([0, 1, 3, 5, 6])), ["+ "]),
    "join": (lambda corpus: corpus.cut_at(np.int32([0, 3, 6])), ["- "]),
    "retag": (
        lambda corpus: relabelled(corpus, 3, "NN", "pos"),
        ["- We PRP B-NP O", "+ We NN B-NP O"],
    ),
}


@pytest.mark.parametrize(("edit", "lines"), EDITS.values(), ids=EDITS)
def test_an_edit_changes_its_own_lines_alone(read, written, edit, lines):
    assert changed_lines(MESSY, written(edit(read(MESSY)))) == lines


@pytest.mark.parametrize(
    "content", [MESSY, TREEBANK, GAPLESS], ids=["conll", "conllu", "conllu with no empty lines"]
)
@given(data=st.data())
def test_any_edits_are_read_back(read, written, content, data):
    corpus = read(content)
    for _ in range(data.draw(st.integers(1, 4))):
        size = corpus.token_count
        token = data.draw(st.integers(0, size - 1))
        labels = Column.from_strings(data.draw(st.lists(LABELS, min_size=size, max_size=size)))
        toggled = np.union1d(np.setxor1d(corpus.offsets, [token]), [0]).astype(np.int32)
        edits = [
            with_new_word(corpus, token),
            corpus.keep_tokens(np.arange(size) != (token or -1)),
            corpus.select(data.draw(st.permutations(range(len(corpus))))),
            corpus.cut_at(toggled),
            corpus.with_column("chunk", labels),
            replace(corpus, words=corpus.words.with_strings([token], ["New York"])),
        ]
        corpus = data.draw(st.sampled_from(edits))
    assert list(read(written(corpus), scheme="iob2")) == list(corpus)


def test_conllu_keeps_its_other_fields(read, written):
    corpus = read(TREEBANK)
    assert written(corpus) == TREEBANK.encode()
    assert written(relabelled(corpus, 0, "NNP", "pos")) == TREEBANK.replace("NNS", "NNP").encode()
    renumbered = written(with_new_word(corpus, 1)).decode()
    assert "1\tGoats\tgoat\tNOUN\tNNS\t_\t5\tnsubj" in renumbered
    assert "\n3-4\tdon't" in renumbered
    assert "empty nodes" in export_losses(with_new_word(corpus, 1), "conllu")[0]


def test_sentences_that_no_empty_line_parts_keep_their_own_lines(read, written):
    corpus = read(GAPLESS)
    first, second, _ = TREEBANK.split("\n\n")
    assert written(corpus) == GAPLESS.encode()
    assert written(relabelled(corpus, 0, "NNP", "pos")) == GAPLESS.replace("NNS", "NNP").encode()
    assert written(corpus.select([0])) == f"{first}\n".encode()
    assert written(corpus.select([1])) == f"{second}\n".encode()


def test_layers_come_and_go_in_the_source(read, written):
    tagged = read("# id = 1\nWe PRP\nleft VBD\n", "a.conll")
    chunked = tagged.with_column("chunk", Column.from_strings(["B-NP", "B-VP"]))
    assert written(chunked) == b"# id = 1\nWe PRP B-NP\nleft VBD B-VP\n"
    assert written(chunked.without_layer("pos")) == b"# id = 1\nWe B-NP\nleft B-VP\n"


def test_a_scheme_is_written_back_as_it_came(read, written):
    corpus = read("a S-X\nb B-Y\nc E-Y\nd O\n")
    assert written(relabelled(corpus, 3, "I-Y")) == b"a S-X\nb B-Y\nc I-Y\nd E-Y\n"
    assert written(corpus, scheme="iob2") == b"a B-X\nb B-Y\nc I-Y\nd O\n"


def test_only_an_explicit_scheme_repairs_strays(read, written):
    corpus = read(MESSY)
    assert read(written(corpus, scheme="iob2")).chunks == repaired(corpus.chunks, corpus.offsets)
    assert export_losses(corpus, "conll") == []
    assert export_losses(corpus, "conll", "bioes") == [
        "stray I- labels (1), which will open chunks"
    ]


def test_losses_name_what_only_the_source_has(read):
    assert export_losses(read(MESSY), "slash") == [
        "the chunk labels",
        "the ner labels",
        "the division into 2 documents",
        "comments of the original file",
    ]


@pytest.mark.parametrize(
    ("record", "lost"),
    [
        ('{"tokens": ["Oslo"], "chunk_tags": ["B-LOC"]}', []),
        ('{"tokens": ["Oslo"], "ner_tags": ["B-LOC"]}', ["ner_tags"]),
        ('{"text": "Oslo", "label": [[0, 4, "LOC"]]}', ["offsets"]),
    ],
)
def test_json_records_that_change_shape_are_a_loss(tmp_path, record, lost):
    (tmp_path / "in.jsonl").write_text(record)
    losses = export_losses(read_corpus(tmp_path / "in.jsonl"), "jsonl")
    assert all(part in loss for part, loss in zip(lost, losses, strict=True))


def test_text_stays_text_in_a_spreadsheet(written, tmp_path):
    corpus = bracketed("=1+1/SYM 007/CD")
    assert b"'=1+1" in written(corpus, "out.csv")
    written(corpus, "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("007", "s")]


def test_a_gz_name_is_packed(written, news):
    assert gzip.decompress(written(news, "out.jsonl.gz")) == written(news, "out.jsonl")


@pytest.mark.parametrize(
    ("word", "name"), [("a\nb", "a.conll"), ("\x07", "a.xlsx"), ("a", "a.mrg")]
)
def test_a_refused_export_leaves_no_file(tmp_path, word, name):
    with pytest.raises(ChunkStudioError, match=r"cannot|not written"):
        write_corpus(Corpus.from_sentences([([word],)]), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_conll2000_exports_byte_for_byte_and_with_one_line_for_one_edit(written):
    path = data_path("corpora/conll2000/train.txt")
    corpus, original = read_corpus(path), path.read_bytes()
    assert written(corpus) == original
    edited = written(relabelled(corpus, 100_000, "B-LST")).split(b"\n")
    pairs = zip(original.split(b"\n"), edited, strict=True)
    assert [new[-5:] for old, new in pairs if old != new] == [b"B-LST"]
