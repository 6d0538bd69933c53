"""Documents, their metadata and text, and where each token stands in that."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chunkstudio as cs
from chunkstudio.corpus.document import NO_OFFSET, Document
from tests.formats.helpers import conllu, export_losses

PIECES = ["We", "can't", "Mr.", '"', "“x”", ".", "!", "猫。", "🚂", "a long run of words " * 3]
GAPS = [" ", "", "  ", "\t", "\n", "\n\n", "\r\n", "\r", "\r\r\n", "\r\r\r\n", "\xa0"]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS)), min_size=1).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)


def homes(corpus):
    return [corpus.document_of(sentence).id for sentence in range(len(corpus))]


def covered(corpus):
    places = zip(corpus.sentence_numbers().tolist(), corpus.extents.tolist(), strict=True)
    return [corpus.document_of(sentence).text[start:stop] for sentence, (start, stop) in places]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "content", ["a DT B-NP\n\nb NN B-NP\n", conllu(["a X _ _"]), lines({"id": 1, "tokens": ["a"]})]
)
def test_a_file_with_no_marks_has_no_documents(read, content):
    corpus = read(content)
    assert (corpus.documents, corpus.extents, corpus.document_of(0)) == ((), None, None)


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("a O\n\n-DOCSTART- O\n\n-DOCSTART- O\n\nb O\n\nc O\n-DOCSTART- O\nd O\n", "1 2 2 3"),
        ("# newdoc id = x\na O\n\nb O\n\n# newdoc id = y\nc O\n", "x x y"),
        ("word,tag\n-DOCSTART-,O\na,O\n-DOCSTART-,O\nb,O\n", "1 2"),
        ("Doc ID,sentence,word\nx,1,a\n,2,b\ny,1,c\n", "x x y"),
        (lines(*({"doc_id": name, "tokens": ["a"]} for name in (7, 7, 8, 7))), "7 7 8 7"),
    ],
)
def test_marks_and_ids_make_documents(read, content, ids):
    corpus = read(content)
    assert (homes(corpus), corpus.extents) == (ids.split(), None)


def test_conllu_tells_a_documents_comments_from_a_sentences(read):
    heading = ["# newdoc id = n1", "# genre = news", "# speaker = A", "# sent_id = 1", "# mood = x"]
    corpus = read(
        conllu(
            [*heading, "# meta::year = 1999", "a X _ _"],
            ["# speaker = B", "b X _ _"],
            ["# newdoc", "c X _ _"],
        )
    )
    assert corpus.documents == (Document("n1", {"genre": "news", "year": "1999"}), Document("2"))
    assert homes(corpus) == ["n1", "n1", "2"]


def test_a_folders_files_and_their_own_documents_stay_apart(tmp_path):
    (tmp_path / "sub").mkdir()
    named = "# newdoc id = {}\na O\n"
    files = {"a": "a O\n", "sub/b": "-DOCSTART- O\na O\n" * 2, "x": named.format("n")}
    for name, text in (files | {"y": named.format("n"), "z": named.format("m")}).items():
        (tmp_path / name).write_text(text)
    assert homes(cs.read(tmp_path)) == ["a", "sub/b#1", "sub/b#2", "x#n", "y#n", "m"]


@settings(max_examples=40)
@given(texts=st.lists(TEXTS, min_size=1, max_size=2))
def test_tokens_of_raw_text_stand_at_their_offsets(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("raw")
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_bytes(text.encode())
    corpus = cs.read(folder, file_format="text")
    assert corpus.documents == tuple(Document(f"{n}.txt", {}, t) for n, t in enumerate(texts))
    assert covered(corpus) == ['"' if x in ("``", "''") else x for x in corpus.words.strings()]


def test_offsets_hold_across_the_parts_of_a_long_line(read):
    corpus = read("Rain.\r\n" + " ".join(f"Boat {n} stayed." for n in range(2_500)))
    assert covered(corpus) == corpus.words.strings()


@settings(max_examples=30)
@given(texts=st.lists(st.tuples(st.sampled_from([None, "a", "b"]), TEXTS), min_size=1, max_size=4))
@pytest.mark.parametrize("has_tokens", [False, True])
def test_tokens_of_records_stand_at_their_offsets(read, has_tokens, texts):
    records = [{"doc_id": name, "text": text} for name, text in texts]
    corpus = read(lines(*(x | {"tokens": x["text"].split()} if has_tokens else x for x in records)))
    assert covered(corpus) == corpus.words.strings()
    assert all(text in corpus.document_of(n).text for n, (_, text) in enumerate(texts))


def test_a_records_other_keys_are_its_metadata(read):
    record = {"id": 7, "text": "Go on", "Year": 1999, "meta": {"by": "kim"}, "label": [], "x": [1]}
    assert read(lines(record)).documents == (Document("7", {"by": "kim", "Year": 1999}, "Go on"),)
    shared = lines(*({"doc": "d", "id": n, "genre": "news", "text": "Go"} for n in (1, 2)))
    assert read(shared).documents == (Document("d", {"genre": "news"}, "Go\nGo"),)


def test_a_text_that_lacks_its_tokens_is_not_the_documents(read):
    corpus = read(lines({"text": "a b", "tokens": ["b"]}, {"text": "c", "tokens": ["c"]}))
    assert corpus.documents == (Document("1", {"text": "a b"}), Document("2", {}, "c"))
    assert corpus.extents.tolist() == [[NO_OFFSET, NO_OFFSET], [0, 1]]


def test_documents_are_a_loss_only_where_they_are_lost(read):
    corpus = read("-DOCSTART- O\n\na O\n\n-DOCSTART- O\n\nb O\n")
    assert export_losses(corpus, "conll") == []
    assert export_losses(corpus, "csv") == ["the division into 2 documents"]
    assert export_losses(corpus.select([0]), "csv") == []
    assert export_losses(read("Go on."), "conll") == ["the document's original text and offsets"]
