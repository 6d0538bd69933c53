"""spaCy loads the DocBins that we write, and we read those that it writes."""

import pickle
import random
import sys
import zlib

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Corpus as TrainingCorpus
from spacy.vocab import Vocab

import chunkstudio as cs
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.sources import reading_notice
from chunkstudio.project.editing.retyping import replace_words
from tests.formats.helpers import layers_of

VOCAB = Vocab()


def parsed():
    """Two sentences, with everything that a pipeline and its user can put in a document."""
    doc = Doc(
        VOCAB,
        words=["Ada", "Byron", "left", "Oslo-Bergen", ".", "\n\n", "She", "sang", "🎉"],
        spaces=[True, True, True, False, False, False, True, True, False],
        tags=["NNP", "NNP", "VBD", "NNP", ".", "_SP", "PRP", "VBD", "SYM"],
        pos=["PROPN", "PROPN", "VERB", "PROPN", "PUNCT", "SPACE", "PRON", "VERB", "SYM"],
        lemmas=["Ada", "Byron", "leave", "Oslo-Bergen", ".", "\n\n", "she", "sing", "🎉"],
        morphs=["Number=Sing", "", "Tense=Past", *[""] * 6],
        heads=[1, 2, 2, 2, 2, 4, 7, 7, 7],
        deps=["compound", "nsubj", "ROOT", "obj", "punct", "dep", "nsubj", "ROOT", "punct"],
    )
    doc.ents = [Span(doc, 0, 2, "PERSON", kb_id="Q7259"), Span(doc, 3, 4, "GPE", kb_id="Q585")]
    doc.spans["sc"] = [
        Span(doc, 0, 4, "EVENT", kb_id="Q1"),
        Span(doc, 1, 2, "SURNAME", span_id="s2"),
        Span(doc, 6, 8, "EVENT"),
    ]
    doc.spans["sc"].attrs["scores"] = np.array([0.5, 0.25, 0.75], np.float32)
    doc.cats = {"TRAVEL": 1.0}
    doc.user_data = {"id": 17, ("._.", "source", None, None): "diary", ("._.", "seen", 4, None): 1}
    return doc


def saved(path, *docs, **options):
    DocBin(docs=docs, store_user_data=True, **options).to_disk(path)
    return path


def loaded(path):
    return list(DocBin().from_disk(path).get_docs(Vocab()))


def spans(each):
    return [(x.text, x.label_, x.kb_id_, x.id_) for x in each]


def state(doc):
    return {
        "text": doc.text,
        "tokens": [(x.text, x.tag_, x.pos_, x.lemma_, str(x.morph), x.is_sent_start) for x in doc],
        "arcs": [(x.head.i, x.dep_) for x in doc],
        "entities": spans(doc.ents),
        "unknown": [x.i for x in doc if not x.ent_iob],
        "groups": {key: spans(group) for key, group in doc.spans.items()},
        "data": (doc.cats, doc.user_data),
    }


def relabelled(corpus, layer, sentence, labels):
    rows = corpus.labels(layer)
    rows[sentence] = labels.split()
    return corpus.with_labels(layer, rows)


def rewritten(corpus, tmp_path):
    cs.write(corpus, tmp_path / "out.spacy")
    return loaded(tmp_path / "out.spacy")


@pytest.fixture
def corpus(tmp_path):
    return cs.read(saved(tmp_path / "in.txt", parsed()))


def test_a_document_gives_its_layers_sentences_and_metadata(corpus):
    assert [tuple(x.words) for x in corpus] == [
        ("Ada", "Byron", "left", "Oslo-Bergen", "."),
        ("She", "sang", "🎉"),
    ]
    assert {name: " ".join(corpus.labels(name)[0]) for name in corpus.layers} == {
        "xpos": "NNP NNP VBD NNP .",
        "upos": "PROPN PROPN VERB PROPN PUNCT",
        "ner": "B-PERSON I-PERSON O B-GPE O",
        "sc": "B-EVENT I-EVENT I-EVENT I-EVENT O",
        "sc2": "O B-SURNAME O O O",
    }
    assert (corpus.layer("pos").name, corpus.layer("chunk").name) == ("xpos", "ner")
    (document,) = corpus.documents
    assert (document.id, document.text) == ("17", parsed().text)
    assert document.metadata == {"source": "diary", "cats": {"TRAVEL": 1.0}}


def test_sentences_come_from_the_parse_where_their_starts_are_not_stored(tmp_path):
    read = cs.read(saved(tmp_path / "in.spacy", parsed(), attrs=["HEAD", "DEP"]))
    assert (read.lengths.tolist(), read.layers) == ([5, 3], ["sc", "sc2"])
    read = read.with_labels("ner", [["O"] * 5, ["B-PERSON", "O", "O"]])
    assert spans(rewritten(read, tmp_path)[0].ents) == [("She", "PERSON", "", "")]


def test_an_unedited_file_is_written_byte_for_byte(tmp_path, corpus):
    assert cs.write(corpus, tmp_path / "out.spacy") == []
    assert (tmp_path / "out.spacy").read_bytes() == (tmp_path / "in.txt").read_bytes()
    assert "the lemmas of the original file" in cs.write(corpus, tmp_path / "out.conll")


def test_fixing_an_entity_changes_nothing_else(tmp_path, corpus):
    (doc,) = rewritten(relabelled(corpus, "ner", 0, "O B-PERSON O B-GPE O"), tmp_path)
    entities = [("Byron", "PERSON", "Q7259", ""), ("Oslo-Bergen", "GPE", "Q585", "")]
    assert state(doc) == state(parsed()) | {"entities": entities}


def test_a_span_of_a_group_keeps_its_ids_and_score(tmp_path, corpus):
    corpus = relabelled(corpus, "sc2", 0, "B-NAME I-NAME O O O")
    (doc,) = rewritten(relabelled(corpus, "sc", 1, "O O B-MOOD"), tmp_path)
    group = [
        ("Ada Byron left Oslo-Bergen", "EVENT", "Q1", ""),
        ("Ada Byron", "NAME", "", "s2"),
        ("🎉", "MOOD", "", ""),
    ]
    assert state(doc) == state(parsed()) | {"groups": {"sc": group}}
    assert doc.spans["sc"].attrs["scores"].tolist() == [0.5, 0.25, 1.0]


def test_a_span_that_cuts_a_token_splits_it_as_spacy_would(tmp_path, corpus):
    corpus = replace_words(corpus, 3, 4, ["Oslo", "-", "Bergen"]).apply(corpus)
    (doc,) = rewritten(
        relabelled(corpus, "ner", 0, "B-PERSON I-PERSON O B-GPE O B-GPE O"), tmp_path
    )
    expected, whole = parsed(), parsed()
    with expected.retokenize() as retokenizer:
        token = expected[3]
        attributes = {"TAG": ["NNP"] * 3, "POS": ["PROPN"] * 3, "DEP": ["obj", "dep", "dep"]}
        heads = [token.head, (token, 0), (token, 0)]
        retokenizer.split(token, ["Oslo", "-", "Bergen"], heads, attributes)
    entities = [spans(whole.ents)[0], ("Oslo", "GPE", "Q585", ""), ("Bergen", "GPE", "", "")]
    assert state(doc) == state(expected) | {"entities": entities, "groups": state(whole)["groups"]}


def test_tags_and_layers_that_come_and_go(tmp_path, corpus):
    corpus = relabelled(corpus, "xpos", 1, "PRP VBD UH").without_layer("upos")
    corpus = corpus.with_labels("ner2", [["B-X", "O", "O", "O", "O"], ["O"] * 3])
    corpus = corpus.without_layer("sc2").without_layer("sc")
    (doc,) = rewritten(corpus, tmp_path)
    assert (doc[8].tag_, doc.has_annotation("POS")) == ("UH", False)
    assert spans(doc.ents) == spans(parsed().ents)
    assert layers_of(cs.read(tmp_path / "out.spacy")) == layers_of(corpus)


def test_pos_takes_only_universal_tags(tmp_path, corpus):
    with pytest.raises(ChunkStudioError, match=r"'NN' in sentence 2 .* universal tags"):
        rewritten(relabelled(corpus, "upos", 1, "NN VERB SYM"), tmp_path)


def test_missing_annotation_is_unlabelled_and_stays_missing(tmp_path):
    partial, bare = parsed(), Doc(VOCAB, words=["Nobody", "looked"])
    known = {"outside": [partial[6:]], "default": "missing"}
    partial.set_ents([Span(partial, 0, 2, "PERSON")], **known)
    corpus = read_corpus(saved(tmp_path / "in.spacy", partial, Doc(VOCAB), bare))
    assert corpus.status("ner") == ["unlabelled", "given", "unlabelled"]
    assert "(1, the first in document 1) are read as unlabelled" in reading_notice(corpus)

    corpus = corpus.with_labels("ner", [None, ["B-PERSON", "O", "O"], None])
    assert cs.write(corpus, tmp_path / "out.spacy") == []
    first, empty, last = loaded(tmp_path / "out.spacy")
    assert [x.ent_iob_ for x in first] == ["B", "I", "", "", "", "", "B", "O", "O"]
    assert (len(empty), state(last)) == (0, state(bare))


def test_a_sentence_becomes_labelled_or_unlabelled_alone(tmp_path, corpus):
    (doc,) = rewritten(corpus.with_labels("ner", [None, ["O"] * 3]), tmp_path)
    assert state(doc) == state(parsed()) | {"entities": [], "unknown": [0, 1, 2, 3, 4]}
    half = cs.read(tmp_path / "out.spacy")
    (doc,) = rewritten(half.with_labels("ner", [["O"] * 5, ["O"] * 3], status="checked"), tmp_path)
    assert state(doc) == state(parsed()) | {"entities": []}


def test_deleted_documents_go(tmp_path):
    docs = [Doc(VOCAB, words=[word], ents=["O"]) for word in "abc"]
    corpus = cs.read(saved(tmp_path / "in.spacy", *docs)).select([0, 2])
    assert [doc.text for doc in rewritten(corpus, tmp_path)] == ["a ", "c "]


def test_a_new_file_trains_a_pipeline(tmp_path, news):
    corpus = news.select(range(6))
    entities = [["B-ORG", *["O"] * (length - 1)] for length in corpus.lengths]
    corpus = corpus.with_labels("ner", entities)
    assert cs.write(corpus, tmp_path / "train.spacy") == []
    assert layers_of(cs.read(tmp_path / "train.spacy")) == layers_of(corpus)
    DocBin().merge(DocBin().from_disk(tmp_path / "train.spacy"))

    nlp = spacy.blank("xx")
    nlp.add_pipe("ner"), nlp.add_pipe("tagger")
    examples = list(TrainingCorpus(tmp_path / "train.spacy", gold_preproc=True)(nlp))
    nlp.initialize(lambda: examples)
    assert nlp.pipe_labels["ner"] == ["ORG"]
    assert set(nlp.pipe_labels["tagger"]) == set(corpus.pos.strings())
    assert all(loss > 0 for loss in nlp.update(examples).values())


def test_a_new_file_keeps_the_names_of_its_layers(tmp_path, news):
    corpus = news.select([0])
    for name in ("a_tags", "tag", "sc", "ner", "ner2"):
        corpus = corpus.with_labels(name, [[f"B-{name}"] * corpus.token_count])
    (doc,) = rewritten(corpus, tmp_path)
    assert set(doc.spans) == {"chunk", "a_tags", "tag", "sc", "ner2"}
    read = cs.read(tmp_path / "out.spacy")
    assert (layers_of(read), read) == (layers_of(corpus), corpus)


def test_a_new_file_has_the_text_as_spacy_would_cut_it(tmp_path, read):
    text = " Owls  hunt mice.\n\nThey\tsleep. \n"
    (doc,) = rewritten(read(text, file_format="text"), tmp_path)
    assert [x.text_with_ws for x in doc] == [x.text_with_ws for x in spacy.blank("xx")(text)]
    assert [each.text.strip() for each in doc.sents] == ["Owls  hunt mice.", "They\tsleep."]


@pytest.mark.parametrize("seed", range(10))
def test_any_new_entities_are_those_that_spacy_finds(tmp_path, seed):
    chance = random.Random(seed)

    def labels(length):
        row = chance.choices(["O", "B-X", "I-X"], k=length)
        return [
            "B-X" if (x, y) == ("O", "I-X") else y for x, y in zip(["O", *row], row, strict=False)
        ]

    words = [[*chance.choices(["a", "ORG", "é", "\n", " "], k=7), "."] for _ in range(5)]
    docs = [
        Doc(VOCAB, each, [chance.random() < 0.5 for _ in each], ents=labels(8)) for each in words
    ]
    corpus = cs.read(saved(tmp_path / "in.spacy", *docs))
    wanted = [labels(length) for length in corpus.lengths]
    written = rewritten(corpus.with_labels("chunk", wanted), tmp_path)
    assert [doc.text for doc in written] == [doc.text for doc in docs]
    for doc, row in zip(written, wanted, strict=True):
        tokens = [[x for x in entity if x.text.strip()] for entity in doc.ents]
        found = {x.i: "I-X" if n else "B-X" for each in tokens for n, x in enumerate(each)}
        assert [found.get(x.i, "O") for x in doc if x.text.strip()] == row


def test_any_damage_gives_a_corpus_or_a_message(tmp_path):
    chance, path = random.Random(1), tmp_path / "in.spacy"
    message, refusals = zlib.decompress(saved(path, parsed()).read_bytes()), 0
    for _ in range(150):
        damaged = bytearray(message)
        damaged[chance.randrange(len(message))] = chance.randrange(256)
        path.write_bytes(zlib.compress(damaged))
        try:
            assert read_corpus(path).token_count
        except InputError:
            refusals += 1
    assert refusals


def test_a_pickle_is_not_loaded(read):
    with pytest.raises(InputError, match="this is no DocBin"):
        read(pickle.dumps(parsed()), "doc.spacy")


def test_the_size_limit_holds_before_the_file_is_inflated(monkeypatch, read):
    monkeypatch.setattr("chunkstudio.formats.text_files.MAX_FILE_BYTES", 10_000)
    monkeypatch.delattr(zlib, "decompress")
    with pytest.raises(InputError, match="over the limit"):
        read(zlib.compress(b"\x89\xa7version" + bytes(100_000)))


def test_without_spacy_a_file_is_known_and_the_extra_is_named(tmp_path, monkeypatch):
    path = saved(tmp_path / "in", parsed())
    monkeypatch.setitem(sys.modules, "spacy.attrs", None)
    with pytest.raises(ChunkStudioError, match=r'pip install "chunkstudio\[spacy\]"'):
        cs.read(path)
