"""Which columns become layers, what they are called, and where their labels are written back."""

import json
from dataclasses import replace

import pandas as pd
import pytest

import chunkstudio as cs
from chunkstudio.base.errors import InputError
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.source import Source
from chunkstudio.formats.sources import reading_notice
from chunkstudio.project.editing.layers import remove_layer, rename_layer
from tests.formats.helpers import conllu, layers_of

FOUR = "-DOCSTART- -X- -X- O\n\nOslo NNP B-NP I-LOC\nfroze VBD B-VP O\n\nIt PRP B-NP O\n"
TREEBANK = conllu(
    ["Oslo PROPN NNP Chunk=B-NP|NER=B-LOC|Gloss=x", "froze VERB VBD Chunk=B-VP|NER=O"],
    ["It PRON PRP Chunk=B-NP|NER=O"],
)
TABLE = "word,pos,chunk_tags,ner_tags\nOslo,NNP,B-NP,B-LOC\nfroze,VBD,B-VP,O\n"


def record(**lists):
    return json.dumps({key: value and value.split() for key, value in lists.items()}) + "\n"


BOTH = record(tokens="Oslo froze", ner_tags="B-LOC O", chunk_tags="B-NP B-VP")

# The file, the options, and its layers. A colon says that pos or chunk means a layer.
READINGS = [
    (FOUR, "", "pos chunk ner"),
    (FOUR.replace("I-LOC", "O"), "", "pos chunk ner"),
    (FOUR, "chunk=4", "pos ner:chunk"),
    (FOUR, "chunk:chunk=4", "pos phrase chunk"),
    (FOUR, "pos=none", "chunk ner"),
    (FOUR, "chunk=none", "pos"),
    (FOUR, "ner=none", "pos chunk"),
    (FOUR, "none=4", "pos chunk"),
    (FOUR, "places=4,penn=2", "penn:pos chunk places"),
    (FOUR, "ner=3", "pos ner:chunk ner2"),
    (FOUR, "raw:tags=4", "pos chunk raw"),
    ("Oslo B-LOC\nfroze O\n", "", "ner:chunk"),
    ("Oslo B-LOC B-NP\nfroze O B-VP\n", "", "ner:chunk phrase"),
    ("Oslo B-LOC O\nfroze O O\n", "", "ner:chunk"),
    ("Oslo NNP PROPN\nfroze VBD VERB\n", "", "xpos:pos upos"),
    ("Oslo NNP PROPN\nit _ PRON\nfroze VBD VERB\n", "", "pos upos"),
    ("1 Oslo oslo NNP _ X 0.5 B-LOC\n2 froze freeze VBD _ X 0.7 O\n", "", "pos ner:chunk"),
    ("a DT O ASK\nb NN B-X ASK\n\nc NN O TELL\nd NN O TELL\n", "pos=2", "pos chunk"),
    ("Word POS Slot_tags\nto TO O\nOslo NNP B-city\n", "", "pos Slot:chunk"),
    ("word,pos,speaker\nOh,UH,B\nno,DT,B\n", "", "pos"),
    (TABLE, "", "pos chunk ner"),
    (TABLE, "chunk=ner_tags", "pos ner:chunk"),
    ("sent,word,lemma,speaker,mood_tag\n1,A,A,KIM,x\n1,b,B,KIM,x\n", "", "mood"),
    ("word,xpos,upos\nOslo,_,PROPN\nfroze,VBD,VERB\n", "", "pos upos"),
    (BOTH, "", "ner chunk"),
    (record(tokens="a b", tags="B-PER O", lemmas="A B", case_tags="x x"), "", "ner:chunk case"),
    (record(tokens="a b", chunk_tags="B-PER O"), "", "ner:chunk"),
    ('{"tokens": ["a"], "chunk_tags": ["B-NP"], "ner_tags": [3]}', "", "chunk"),
    ('{"text": "to Oslo", "label": [[3, 7, "LOC"]]}', "", "ner:chunk"),
    ('{"text": "to Oslo", "label": [[3, 7, "NP"]]}', "", "chunk"),
    ("to/O Oslo/B-LOC", "", "ner:chunk"),
    (TREEBANK, "", "upos xpos:pos chunk ner"),
    (TREEBANK, "pos=upos", "upos:pos chunk ner"),
    (TREEBANK, "pos=none", "chunk ner"),
    (TREEBANK, "chunk=NER,gloss=Gloss", "upos xpos:pos ner:chunk gloss"),
    (conllu(["a DET _ Gloss=I-go", "b NOUN _ Gloss=x", "c NOUN _ Gloss=y"]), "", "upos:pos"),
]


@pytest.mark.parametrize(("content", "columns", "expected"), READINGS)
def test_a_file_opens_with_its_layers(read, content, columns, expected):
    layers = read(content, columns=columns).all_layers
    assert [f"{x.name}:{x.alias}".rstrip(":") for x in layers] == expected.split()


def test_each_layer_has_its_own_scheme(read, tmp_path):
    corpus = read("a S-NP I-LOC\nb B-VP I-LOC\nc E-VP O\n")
    assert corpus.labels("chunk") == [["B-NP", "B-VP", "I-VP"]]
    assert corpus.labels("ner") == [["B-LOC", "I-LOC", "O"]]
    cs.write(corpus.with_labels("ner", [["B-LOC", "B-LOC", "B-PER"]]), tmp_path / "out")
    assert (tmp_path / "out").read_text() == "a S-NP I-LOC\nb B-VP B-LOC\nc E-VP I-PER\n"


@pytest.mark.parametrize(
    ("content", "choice", "line"),
    [
        (FOUR + "x NN O B_LOC\n", "ner=4", 7),
        (TABLE + "x,NN,O,\n", "ner=ner_tags", 4),
        (BOTH + record(tokens="a b", chunk_tags="O O", ner_tags="O"), "ner=ner_tags", 2),
    ],
)
def test_a_faulty_further_column_refuses_the_file_only_if_asked_for(read, content, choice, line):
    corpus = read(content)
    assert "ner" not in corpus.layers
    assert f"is not read as a layer. At line {line}: " in reading_notice(corpus)
    assert len(corpus.source.extras) == 1
    with pytest.raises(InputError, match=f":{line}: "):
        read(content, columns=choice)


def corrected(corpus, layer, label):
    return corpus.with_column(layer, corpus.layer(layer).column.with_strings([1], [label]))


@pytest.fixture
def text_of(tmp_path):
    def write(corpus, name="out", **options):
        cs.write(corpus, tmp_path / name, **options)
        return (tmp_path / name).read_text()

    return write


@pytest.mark.parametrize(
    ("content", "layer", "label", "old", "new"),
    [
        (FOUR, "ner", "B-PER", "B-VP O", "B-VP I-PER"),
        (FOUR, "chunk", "O", "B-VP O", "O O"),
        (TREEBANK, "upos", "AUX", "VERB", "AUX"),
        (TREEBANK, "upos", "odd", "VERB", "odd"),
        (TREEBANK, "xpos", "VERB", "VBD", "VERB"),
        (TREEBANK, "ner", "I-LOC", "B-VP|NER=O", "B-VP|NER=I-LOC"),
        (conllu(["a DET _ _", "b NOUN _ _", "c X _ _"]), "pos", "NN", "NOUN", "NN"),
        (
            conllu(["a X _ NE=B-PER", "b Y _ _", "c X _ _"]),
            "ne",
            "I-PER",
            "Y\t_\t_\t0\troot\t_\t_",
            "Y\t_\t_\t0\troot\t_\tNE=I-PER",
        ),
    ],
)
def test_a_correction_goes_to_its_own_column(read, text_of, content, layer, label, old, new):
    assert text_of(corrected(read(content), layer, label)) == content.replace(old, new)


def test_tags_of_another_tagset_do_not_overwrite_upos(read, text_of):
    corpus = read(conllu(["a DET _ _", "b NOUN _ _"])).with_labels("pos", [["DT", "NN"]])
    assert text_of(corpus) == conllu(["a DET DT _", "b NOUN NN _"])


CHANGES = {
    "add": lambda c: c.with_labels("mood", [["x"] * length for length in c.lengths]),
    "remove": lambda c: remove_layer(c, "chunk").apply(c),
    "rename": lambda c: rename_layer(c, "ner", "places").apply(c),
    "rename the main one": lambda c: rename_layer(c, "chunk", "groups").apply(c),
    "rename the tags": lambda c: rename_layer(c, "pos", "penn").apply(c),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
@pytest.mark.parametrize("content", [FOUR, f"word pos chunk ner\n{FOUR}", TREEBANK, TABLE, BOTH])
def test_a_change_of_layers_is_followed(read, text_of, content, change):
    corpus = read(content)
    corpus = change(corpus if corpus.pos else corpus.with_labels("pos", [["NNP", "VBD"]]))
    again = read(written := text_of(corpus))
    assert layers_of(again) == layers_of(corpus)
    if corpus.chunks is not None:  # Otherwise chunk comes to mean the spans that are left.
        assert (again, text_of(again)) == (corpus, written)


def test_headers_marks_and_other_columns_follow_the_layers(read, text_of):
    corpus = read("word lemma chunk ner\n-DOCSTART- -X- -X- O\nOslo oslo B-NP B-LOC\n")
    assert text_of(corpus, layer="ner") == "word lemma ner\n-DOCSTART- -X- O\nOslo oslo B-LOC\n"
    assert (
        text_of(read(FOUR), layers=["pos"]) == "-DOCSTART- -X-\n\nOslo NNP\nfroze VBD\n\nIt PRP\n"
    )


def test_one_layer_goes_under_chunk_in_conllu(read, text_of):
    assert text_of(read(TREEBANK), layer="ner") == conllu(
        ["Oslo PROPN NNP Chunk=B-LOC|Gloss=x", "froze VERB VBD Chunk=O"], ["It PRON PRP Chunk=O"]
    )
    assert "\tPROPN\t_\t" in text_of(read(TREEBANK), layer="upos")


@pytest.mark.parametrize("suffix", ["conll", "conllu", "csv", "jsonl"])
@pytest.mark.parametrize("xpos", ["VBD", "_"])
def test_upos_and_xpos_survive_every_format(read, text_of, suffix, xpos):
    corpus = read(TREEBANK.replace("VBD", xpos))
    again = read(text_of(replace(corpus, source=None), f"out.{suffix}"))
    if suffix == "conll":  # Its second column is pos, for programs that go by place.
        corpus = corpus.with_column("xpos", corpus.pos)
    assert (layers_of(again), again) == (layers_of(corpus), corpus)


def test_json_has_the_released_keys_first(read, text_of):
    first = json.loads(text_of(read(TREEBANK.replace("VBD", "_")), "out.jsonl").split("\n")[0])
    assert list(first) == ["tokens", "pos_tags", "chunk_tags", "upos_tags", "ner_tags", "xpos_tags"]
    assert first["pos_tags"] == ["NNP", "VERB"]


@pytest.mark.parametrize(
    ("content", "options", "old", "new"),
    [
        (FOUR, {"columns": "word=1,pos=2,chunk=4", "scheme": "iob1"}, "VBD B-VP O", "X B-VP I-Y"),
        (
            TREEBANK,
            {"scheme": "iob2"},
            "VBD\t_\t0\troot\t_\tChunk=B-VP",
            "X\t_\t0\troot\t_\tChunk=B-Y",
        ),
    ],
)
def test_a_corpus_of_the_first_release_keeps_the_columns_that_were_no_layers(
    read, text_of, content, options, old, new
):
    now = read(content, columns=options.get("columns", ""))
    source = Source(now.source.format, content.encode(), options, ("column 3",))
    corpus = replace(cs.Corpus.from_sentences(now), source=source, origins=now.origins)
    assert text_of(corpus) == content
    corpus = corrected(corrected(corpus, "pos", "X"), "chunk", "B-Y")
    assert text_of(corpus) == content.replace(old, new)

    added = corpus.with_labels("ner", [["B-Z", "O"], ["O"]])
    assert read(text_of(added)).labels("ner") == added.labels("ner")
    assert read(text_of(added)) == added


def test_files_whose_labels_suggest_different_names_are_joined(tmp_path):
    (tmp_path / "a").write_text("It O\nfroze O\n")
    (tmp_path / "b").write_text("Oslo B-LOC\nfroze O\n")
    corpus = cs.read(tmp_path)
    assert (corpus.layers, corpus.chunks.strings()) == (["ner"], ["O", "O", "B-LOC", "O"])


def test_a_layer_that_only_some_files_have_is_told(tmp_path):
    (tmp_path / "a").write_text("It PRP B-NP\n")
    (tmp_path / "b").write_text(FOUR)
    corpus = cs.read(tmp_path)
    assert corpus.layers == ["pos", "chunk"]
    assert reading_notice(corpus).startswith("b has a ner layer")


@pytest.mark.parametrize("content", [FOUR, TREEBANK, "Oslo B-LOC\n"])
def test_a_frame_carries_every_layer(read, content):
    corpus = read(content)
    rows = [["1"] * length for length in corpus.lengths]
    corpus = corpus.with_labels("Depth", [*rows[:1], *[None] * len(rows[1:])])
    again = cs.from_frame(cs.to_frame(corpus))
    assert (layers_of(again), again) == (layers_of(corpus), corpus)


def test_a_frames_other_columns_are_passed_over():
    others = {"guess": ["B-X", "O"], "score": [0.5, None], "odd_tags": ["a", None], 7: [[], []]}
    frame = pd.DataFrame({"sentence": 1, "word": ["a", "b"], "NER": ["B-X", "O"], **others})
    corpus = cs.from_frame(frame)
    assert (corpus.layers, corpus.layer("ner").kind, corpus.chunks) == (["ner"], Kind.SPANS, None)
    assert cs.from_frame(frame.assign(NER=["B-X", "oops"])).layers == []


def test_noise_goes_to_the_layer_that_is_named(read):
    corpus = read(FOUR * 20)
    noisy = cs.add_noise(corpus, "white", 100, layer="ner")
    assert noisy == corpus
    assert noisy.labels("ner") != corpus.labels("ner")


def test_a_file_that_loses_its_first_sentence_still_names_its_layers(read, text_of):
    corpus = read(text_of(CHANGES["add"](read(FOUR.partition("\n\n")[2]))))
    assert corpus.source.extras == ()
    assert read(text_of(corpus.select([1]))).layers == ["pos", "chunk", "ner", "mood"]


@pytest.mark.parametrize(
    ("content", "columns"), [each[:2] for each in READINGS if each[0] in (FOUR, TREEBANK)]
)
def test_a_file_is_given_back_as_it_came_however_it_was_read(read, text_of, content, columns):
    assert text_of(read(content, columns=columns)) == content


def test_a_header_that_would_pass_for_a_token_is_dropped(read, text_of):
    assert read(text_of(read("word pos\nto TO\n"), layers=[]), "a.conll").words.strings() == ["to"]
