import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.label_set import LabelSet
from chunkstudio.corpus.layer import Kind, Layer, Status
from chunkstudio.corpus.search import Query, search
from chunkstudio.corpus.statistics import corpus_statistics
from tests.support import bracketed, everything, rich_corpora

PLAIN = bracketed("[NP Ada/NNP] [VP wrote/VBD]", "[NP Oslo/NNP] [VP froze/VBD]", "Go/VB")
ENTITIES = [["B-PER", "O"], ["B-LOC", "O"], None]
CORPUS = PLAIN.with_labels("ner", ENTITIES)


def test_a_further_layer_leaves_equality_and_sentences_as_they_were():
    assert (PLAIN.layers, CORPUS.layers) == (["pos", "chunk"], ["pos", "chunk", "ner"])
    assert CORPUS.labels("ner") == [["B-PER", "O"], ["B-LOC", "O"], ["O"]]
    assert CORPUS.status("NER") == ["given", "given", "unlabelled"]
    assert (CORPUS.fingerprint, list(CORPUS)) == (PLAIN.fingerprint, list(PLAIN))
    assert PLAIN.without_layer("chunk").with_labels("ner", ENTITIES)[0].chunks is None


def test_a_sentence_whose_labels_stay_keeps_its_status():
    checked = CORPUS.with_labels("ner", ENTITIES, status="checked")
    labels = checked.labels("ner")
    labels[0][0] = "B-ORG"
    again = checked.with_labels("ner", labels)
    assert again.status("ner") == ["given", "checked", "unlabelled"]
    assert again.layer("ner").label_set.names == ["LOC", "PER", "ORG"]


@pytest.mark.parametrize(
    ("labels", "options", "kind"),
    [
        (["B-X", "O"], {}, "spans"),
        (["O", "O"], {}, "spans"),
        (["NOUN", "O"], {}, "tags"),
        (["B-X", "O"], {"kind": "tags"}, "tags"),
    ],
)
def test_a_new_layer_takes_its_kind_from_its_labels(labels, options, kind):
    corpus = PLAIN.select([0]).with_labels("extra", np.array([labels]), **options)
    assert (corpus.layer("extra").kind, corpus.labels("extra")) == (kind, [labels])
    assert type(corpus.labels("extra")[0][0]) is str


@pytest.mark.parametrize(
    ("name", "labels", "options", "cause"),
    [
        ("ner", ENTITIES[:2], {}, "3 sentences, and 2 lists"),
        ("ner", [["O"], None, None], {}, "Sentence 1 has 2 words and 1 ner labels"),
        ("ner", ["OO", "OO", "O"], {}, "a list of labels for each"),
        ("ner", [None, ["S-LOC", "O"], None], {}, "In sentence 2, 'S-LOC' is not IOB2"),
        ("tag", [None, None, [3]], {}, "In sentence 3, 3 is no label"),
        ("two words", ENTITIES, {}, "A layer's name is"),
        ("Word", ENTITIES, {}, "names another column"),
        ("pos", ENTITIES, {"kind": "spans"}, "holds tags"),
        ("ner", ENTITIES, {"kind": "trees"}, "Choose from tags, spans"),
        ("ner", ENTITIES, {"status": "done"}, "Choose from unlabelled, predicted"),
    ],
)
def test_labels_that_do_not_fit_are_named(name, labels, options, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        CORPUS.with_labels(name, labels, **options)


def test_a_missing_layer_is_named_with_the_others():
    with pytest.raises(ChunkStudioError, match=r"no UPOS layer. Choose from pos, chunk, ner"):
        CORPUS.labels("upos")


def layer(name, kind, labels, alias=""):
    return Layer.of(name, kind, Column.from_strings(labels), Status.GIVEN.for_each(1), alias)


def test_an_alias_stands_for_a_layer_until_one_has_that_name():
    raw = Corpus.from_sentences([(["Oslo", "froze"],)])
    corpus = raw.with_layer(layer("ner", Kind.SPANS, ["B-LOC", "O"], "chunk"))
    assert corpus[0].chunks == ["B-LOC", "O"]
    assert corpus.with_labels("chunk", [["O", "O"]]).layers == ["ner"]
    both = corpus.with_layer(layer("chunk", Kind.SPANS, ["B-NP", "B-VP"]))
    assert both[0].chunks == ["B-NP", "B-VP"]
    assert (both.without_layer("chunk").layers, both.without_layer("chunk").chunks) == (
        ["ner"],
        None,
    )
    joined = Corpus.concatenate([corpus, both])
    assert joined.labels("chunk") == [["B-LOC", "O"], ["B-NP", "B-VP"]]
    assert joined.labels("ner") == [["B-LOC", "O"]] * 2
    assert Corpus.concatenate([corpus, corpus]).layers == ["ner"]
    assert Corpus.concatenate([corpus, corpus]).chunks.strings() == ["B-LOC", "O"] * 2


def test_pos_is_a_tokens_xpos_or_else_its_upos():
    corpus = Corpus.from_sentences([(["Oslo", "froze"],)])
    corpus = corpus.with_layer(layer("upos", Kind.TAGS, ["PROPN", "VERB"]))
    corpus = corpus.with_layer(layer("xpos", Kind.TAGS, ["NNP", "_"], "pos"))
    assert (corpus.labels("pos"), corpus.labels("xpos")) == ([["NNP", "VERB"]], [["NNP", "_"]])
    assert list(Corpus.concatenate([corpus, corpus])) == [corpus[0]] * 2
    assert Corpus.concatenate([corpus, PLAIN])[0].pos == ["NNP", "VERB"]


def by_sentence(corpus):
    """Each sentence with all that belongs to it, but for its id."""
    labels = [corpus.labels(name) for name in corpus.layers]
    statuses = [corpus.status(name) for name in corpus.layers]
    return [
        (
            [(each[n], status[n]) for each, status in zip(labels, statuses, strict=True)],
            (bool(corpus.info.flags[n]), corpus.info.notes[n], corpus.document_of(n)),
            [corpus.document_of(n).text[a:b] for a, b in corpus.extents[slice(*corpus.bounds(n))]],
        )
        for n in range(len(corpus))
    ]


@given(rich_corpora(), rich_corpora(), st.data())
def test_selecting_and_joining_corpora_keep_what_each_sentence_has(corpus, other, data):
    chosen = data.draw(st.lists(st.integers(0, len(corpus) - 1), min_size=1))
    selected = corpus.select(chosen)
    assert by_sentence(selected) == [by_sentence(corpus)[n] for n in chosen]
    assert all(selected.info.ids[chosen.index(n)] == corpus.info.ids[n] for n in chosen)
    joined = Corpus.concatenate([selected, other])
    assert by_sentence(joined) == by_sentence(selected) + by_sentence(other)
    assert joined.info.ids[: len(chosen)].tolist() == selected.info.ids.tolist()
    assert len(set(joined.info.ids)) == len(joined)
    assert everything(corpus.select(range(len(corpus)))) == everything(corpus)


@pytest.mark.parametrize(
    ("query", "starts"),
    [
        (Query("ner:loc"), [2]),
        (Query("label:PER pos:VBD", layer="ner"), [0]),
        (Query("chunk:NP&NER:B-PER"), [0]),
        (Query("label:NP"), [0, 2]),
        (Query("other:PER"), []),
    ],
)
def test_any_layer_can_be_searched(query, starts):
    assert search(CORPUS, query).starts.tolist() == starts


def test_statistics_are_of_a_layers_labelled_sentences():
    entities, tags = corpus_statistics(CORPUS, "ner"), corpus_statistics(CORPUS, "pos")
    assert (entities.types, entities.labels["O"]) == ({"LOC": 1, "PER": 1}, 2)
    assert entities.statuses == {"unlabelled": 1, "predicted": 0, "given": 2, "checked": 0}
    assert (entities.sizes["Spans"], tags.types) == (2, {"NNP": 2, "VBD": 2, "VB": 1})


def test_new_labels_get_colours_and_keys_of_their_own_while_there_are_any():
    labels = LabelSet().including(["AUX", "CCONJ"]).including(map(str, range(9)))
    assert len({label.colour for label in labels}) == 11
    assert [label.key for label in labels] == [*"123456789", "", ""]
