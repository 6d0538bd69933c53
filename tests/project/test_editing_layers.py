"""Edits keep every layer, status, id, note and offset right."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.layer import Kind, Status
from chunkstudio.corpus.spans import find_spans, ill_formed, sentence_spans
from chunkstudio.project.editing import label_sets, layers
from chunkstudio.project.editing.labelling import label_stretches, repair, retype_spans
from chunkstudio.project.editing.marking import set_flag, set_note, set_status
from chunkstudio.project.editing.relabelling import Effect
from chunkstudio.project.editing.retyping import join_sentences, replace_words, split_sentence
from tests.project.random_edits import any_edit
from tests.support import bracketed, everything, rich_corpora

CORPUS = bracketed("[ORG New/A York/B] [ORG Acme/C] [LOC Oslo/D]", "a/A b/B")


def well_formed(corpus):
    for layer in corpus.layers_of(Kind.SPANS):
        corpus = repair(corpus, layer.name).apply(corpus)
    return corpus


def covered(corpus):
    """Each token's text in its document."""
    documents = map(corpus.document_of, corpus.sentence_numbers())
    return [d.text[a:b] for d, (a, b) in zip(documents, corpus.extents, strict=True)]


def assert_sound(corpus):
    info = corpus.info
    assert len(set(info.ids)) == len(corpus) == len(info.flags) == len(info.notes)
    assert info.ids.max() < info.next_id
    for layer in corpus.all_layers:
        assert (len(layer.column), len(layer.statuses)) == (corpus.token_count, len(corpus))
        assert set(layer.label_counts()) <= set(layer.label_set.names)
        keys = [label.key for label in layer.label_set if label.key]
        assert len(keys) == len(set(keys))
        assert layer.kind is Kind.TAGS or not ill_formed(layer.column, corpus.offsets).any()
    places = info.documents[corpus.sentence_numbers()]
    for place in set(places):
        edges = corpus.extents[places == place].ravel()
        assert (np.diff([0, *edges, len(corpus.documents[place].text)]) >= 0).all()


@given(rich_corpora(), st.integers())
def test_any_edit_leaves_a_sound_corpus_and_its_inverse_restores_everything(corpus, seed):
    corpus, stream = well_formed(corpus), random.Random(seed)
    ever = set(corpus.info.ids.tolist())
    for _ in range(12):
        edit = any_edit(corpus, stream)
        if edit.is_empty:
            continue
        edited = edit.apply(corpus)
        assert_sound(edited)
        assert edit.fits(corpus)
        assert edit.inverse().fits(edited)
        assert everything(edit.inverse().apply(edited)) == everything(corpus)
        new_ids = set(edited.info.ids.tolist()) - set(corpus.info.ids.tolist())
        assert not new_ids & ever
        corpus, ever = edited, ever | new_ids


@given(rich_corpora(), st.data())
def test_splitting_a_sentence_cuts_every_layer_and_joining_mends_the_rest(corpus, data):
    corpus = well_formed(corpus)
    token = data.draw(st.integers(0, corpus.token_count - 1))
    sentence = corpus.sentence_of(token)
    at = token - corpus.bounds(sentence)[0]
    if not at:
        return
    split = split_sentence(corpus, token).apply(corpus)
    assert np.delete(split.info.ids, sentence + 1).tolist() == corpus.info.ids.tolist()
    assert covered(split) == corpus.words.strings()
    for name in ("chunk", "ner"):
        spans = sentence_spans(corpus.labels(name)[sentence])
        first = [(a, min(b, at), kind) for a, b, kind in spans if a < at]
        second = [(max(a - at, 0), b - at, kind) for a, b, kind in spans if b > at]
        assert list(map(sentence_spans, split.labels(name)[sentence:][:2])) == [first, second]
        assert split.status(name)[sentence:][:2] == [corpus.status(name)[sentence]] * 2
        corpus = corpus.with_column(name, split.column(name))
    assert everything(join_sentences(split, sentence + 1).apply(split)) == everything(corpus)


@given(rich_corpora(), st.data())
def test_joining_words_and_splitting_them_again_finds_their_offsets(corpus, data):
    start, end = corpus.bounds(data.draw(st.integers(0, len(corpus) - 1)))
    stop = data.draw(st.integers(start + 1, end))
    words = corpus.words.strings(start, stop)
    joined = replace_words(corpus, start, stop, ["".join(words)]).apply(corpus)
    assert "".join(covered(joined)[start].split()) == "".join(words)
    again = replace_words(joined, start, start + 1, words).apply(joined)
    assert covered(again) == corpus.words.strings()
    assert everything(again)["sentences"] == everything(corpus)["sentences"]


@given(rich_corpora())
def test_a_retyped_word_keeps_its_place_and_an_added_one_covers_nothing(corpus):
    retyped = replace_words(corpus, 0, 1, ["other"]).apply(corpus)
    longer = replace_words(retyped, 0, 1, ["other", "more"]).apply(retyped)
    first, *rest = corpus.words.strings()
    assert (covered(longer), longer.documents) == ([first, "", *rest], corpus.documents)


@given(rich_corpora())
def test_joined_sentences_have_both_marks_and_the_less_trusted_status(corpus):
    if len(corpus) < 2:
        return
    if corpus.document_of(0) is not corpus.document_of(1):
        with pytest.raises(ChunkStudioError, match="in another document"):
            join_sentences(corpus, 1)
        return
    joined, order = join_sentences(corpus, 1).apply(corpus), [each.word for each in Status]
    assert joined.status("ner")[0] == min(corpus.status("ner")[:2], key=order.index)
    assert (joined.info.ids[0], joined.info.flags[0]) == (1, any(corpus.info.flags[:2]))
    assert joined.info.notes[0].splitlines() == list(filter(None, corpus.info.notes.strings(0, 2)))


@given(rich_corpora())
def test_renaming_and_merging_labels_keep_every_boundary(corpus):
    """The random labels are ill-formed too, where a merged I- could join the span before it."""
    for name in ("B", "A"):
        corpus = label_sets.add_label(corpus, "chunk", name).apply(corpus)
    before = find_spans(corpus.chunks, corpus.offsets)
    first, second, *_ = corpus.layer("chunk").label_set
    renamed = label_sets.rename_label(corpus, "chunk", first.name, "new").apply(corpus)
    merged = label_sets.merge_labels(corpus, "chunk", first.name, second.name).apply(corpus)
    for edited, name in ((renamed, "new"), (merged, second.name)):
        after = find_spans(edited.chunks, edited.offsets)
        assert [*after.starts, *after.stops] == [*before.starts, *before.stops]
        assert after.types == before.types.map(lambda x, name=name: name if x == first.name else x)
        assert edited.status("chunk") == corpus.status("chunk")
    label = renamed.layer("chunk").label_set[0]
    assert (label.name, label.colour, label.key) == ("new", first.colour, first.key)


def keys(corpus):
    return {label.name: label.key for label in corpus.layer("chunk").label_set}


def test_keys_move_only_when_the_user_moves_them():
    corpus = label_sets.add_label(CORPUS, "chunk", "PER").apply(CORPUS)
    assert keys(corpus) == {"ORG": "1", "LOC": "2", "PER": "3"}
    corpus = label_stretches(corpus, "chunk", np.array([0]), 4, "PER").apply(corpus)
    corpus = label_sets.delete_label(corpus, "chunk", "ORG").apply(corpus)
    assert keys(corpus) == {"LOC": "2", "PER": "3"}
    corpus = label_stretches(corpus, "chunk", np.array([4]), 1, "MISC").apply(corpus)
    corpus = label_sets.give_key(corpus, "chunk", "PER", "2").apply(corpus)
    assert keys(corpus) == {"LOC": "3", "PER": "2", "MISC": "1"}


def test_retyping_the_spans_that_a_search_touches_keeps_them_whole():
    edited = retype_spans(CORPUS, "chunk", np.arange(6) == 1, "LOC", "it").apply(CORPUS)
    assert edited[0].chunks == ["B-LOC", "I-LOC", "B-ORG", "B-LOC"]


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        (Effect.CHECKS, ["checked", "checked"]),
        (Effect.FILLS, ["given", "predicted"]),
        (Effect.KEEPS, ["given", "unlabelled"]),
    ],
)
def test_what_labelling_makes_of_a_status(effect, expected):
    corpus = set_status(CORPUS, "chunk", [1], Status.UNLABELLED).apply(CORPUS)
    edited = label_stretches(corpus, "chunk", np.array([0, 4]), 1, "X", "", effect).apply(corpus)
    assert (edited.status("chunk"), edited.status("pos")) == (expected, ["given"] * 2)


def test_a_sentence_is_checked_once_its_last_word_has_a_tag():
    corpus = layers.add_layer(CORPUS, "upos", Kind.TAGS).apply(CORPUS)
    for token, status in ((4, "unlabelled"), (5, "checked")):
        corpus = label_stretches(corpus, "upos", np.array([token]), 1, "X").apply(corpus)
        assert corpus.status("upos") == ["unlabelled", status]


def test_flags_notes_and_statuses_leave_the_fingerprint_alone():
    corpus = set_flag(CORPUS, [1], True).apply(CORPUS)
    corpus = set_note(corpus, 0, " Ask Ada. ").apply(corpus)
    corpus = set_status(corpus, "chunk", [0], Status.CHECKED).apply(corpus)
    corpus = layers.rename_layer(corpus, "chunk", "ner").apply(corpus)
    assert everything(corpus)["sentences"] == [[1, 2], [False, True], ["Ask Ada.", ""]]
    assert (corpus.status("ner"), corpus) == (["checked", "given"], CORPUS)
    cleared = set_status(corpus, "ner", [0], Status.UNLABELLED).apply(corpus)
    assert cleared.labels("ner")[0] == ["O"] * 4


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: layers.add_layer(CORPUS, "POS", Kind.TAGS), "already has a layer"),
        (lambda: layers.add_layer(CORPUS, "", Kind.TAGS), "A layer's name is"),
        (lambda: layers.remove_layer(CORPUS, "ner"), "no ner layer"),
        (lambda: label_sets.add_label(CORPUS, "chunk", "B-ORG"), "already a label called ORG"),
        (lambda: label_sets.rename_label(CORPUS, "chunk", "ORG", "O"), "stands for no label"),
        (lambda: label_sets.merge_labels(CORPUS, "chunk", "ORG", "ORG"), "another label"),
        (lambda: label_sets.delete_label(CORPUS, "chunk", "PER"), "no label PER"),
        (lambda: label_sets.give_key(CORPUS, "chunk", "ORG", "x"), "one of 1 to 9"),
        (lambda: label_sets.colour_label(CORPUS, "chunk", "ORG", "red"), "#0072b2"),
    ],
)
def test_impossible_edits_are_named(attempt, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        attempt()
