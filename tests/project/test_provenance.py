from random import Random

import numpy as np
import pytest

from chunkstudio.corpus.layer import Status
from chunkstudio.project.editing import label_sets, layers, marking
from chunkstudio.project.editing.labelling import label_stretches
from chunkstudio.project.editing.prelabelling import prelabel
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.edits import Author
from chunkstudio.project.project import Project
from chunkstudio.project.provenance import layer_identity, trace
from chunkstudio.tasks.editing.prelabelling import Prediction, suggested_source
from tests.project.random_edits import random_edit
from tests.support import bracketed, reopened

TEXT = bracketed("[A a/X] b/X", "[A c/X] d/X", "e/X [B f/X]")


@pytest.fixture
def project():
    project = Project.create([TEXT])
    yield project
    project.discard()


def edit(project, make, *arguments):
    project.apply("typed", make(project.corpora["typed"], *arguments))


def traced(project, layer="chunk"):
    return trace(project.corpora["typed"], layer, project.edits("typed"))


@pytest.mark.parametrize("seed", range(8))
def test_words_that_survive_any_edits_are_traced_to_their_first_labels(news, seed):
    first, random = news.select(range(6)), Random(seed)
    numbers = np.arange(first.token_count)
    words = first.words.with_strings(numbers, [f"w{each}" for each in numbers])
    corpus = first = type(first).of(words, first.offsets, first.all_layers)
    edits = []
    while len(edits) < 30:
        made = random_edit(corpus, random)
        if not hasattr(made, "first") or made.old.words == made.new.words or random.random() < 0.2:
            edits.append(made)
            corpus = made.apply(corpus)
    history = trace(corpus, "pos", edits)
    retyped = {word for each in history.retypings for word in f"{each.old} {each.new}".split()}
    survivors = [(n, int(x[1:])) for n, x in enumerate(corpus.words.strings()) if x not in retyped]
    assert len(survivors) > 20
    for token, origin in survivors:
        assert history.original.column[token] == history.given.column[token] == first.pos[origin]
        assert history.settled[token] or corpus.pos[token] == first.pos[origin]
    assert set(history.given.statuses) == {Status.GIVEN}


def test_a_labeller_sets_what_is_given_and_who_did_what_outlasts_reopening(project, tmp_path):
    guesses = TEXT.with_labels("chunk", [["O", "B-C"]] * 3).layer("chunk")
    edit(project, prelabel, TEXT, guesses, "crf", Status.GIVEN)
    edit(project, label_stretches, "chunk", np.array([1]), 1, "D")
    edit(project, layers.rename_layer, "chunk", "ner")
    again = reopened(project, tmp_path / "p.chunkstudio")
    history = traced(again, "ner")
    assert (history.original.column, history.given.column) == (TEXT.chunks, guesses.column)
    assert history.authors.tolist() == [Author.LABELLER, Author.USER, *[Author.LABELLER] * 2, 0, 2]
    assert np.flatnonzero(history.settled).tolist() == [1]
    assert layer_identity("ner", again.edits("typed")) == layer_identity("chunk", [])
    again.undo(), again.undo()
    assert not traced(again).settled.any()
    again.close()


def test_renaming_a_label_and_clearing_a_sentence_correct_no_error(project):
    edit(project, label_sets.rename_label, "chunk", "A", "Z")
    edit(project, marking.set_status, "chunk", [2], Status.UNLABELLED)
    history = traced(project)
    assert history.given.column.strings() == ["B-Z", "O", "B-Z", "O", "O", "O"]
    assert history.given.labelled.tolist() == [True, True, False]
    assert not history.settled.any()


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_deleted_span_does_not_come_back_on_prelabelling(project, by_hand):
    if by_hand:
        edit(project, label_stretches, "chunk", np.array([2]), 1, None)
    else:
        edit(project, relabel, "chunk", [2], ["O"], "Accept a suggestion")
    guesses = TEXT.with_labels("chunk", [["B-A", "B-C"]] * 3)
    prediction = Prediction(project.corpora["typed"], guesses, "chunk", "crf")
    project.apply("typed", prediction.edit(prediction.before, Status.GIVEN, project.edits("typed")))
    labels = project.corpora["typed"].labels("chunk")
    assert labels == [["B-A", "B-C"], ["O", "O" if by_hand else "B-C"], ["B-A", "B-C"]]


def test_prelabelling_offers_the_corpus_that_the_user_has_worked_on(news):
    tagged = TEXT.without_layer("chunk")
    mine = tagged.with_labels("pos", tagged.labels("pos"), status=["checked", *["predicted"] * 2])
    assert suggested_source(mine, "pos", [news.renamed("Sample train"), mine]) == (mine, "pos")
