from contextlib import closing

import pytest

from chunkstudio.annotation.suspects.queue import Decision, ReviewQueue
from chunkstudio.annotation.suspects.rejections import REJECTIONS
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.layer import Kind
from chunkstudio.noise.registry import apply_noise
from chunkstudio.project.editing.layers import add_layer, remove_layer, rename_layer
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.project import Project
from chunkstudio.tasks.reviewing import Reviews, find_errors
from tests.support import everything


@pytest.fixture(scope="module")
def found(news):
    """The errors of a third layer, some of whose sentences are checked and some unlabelled."""
    clean = news.select(range(120)).renamed("mine")
    slipped = apply_noise(clean, "annotator", 5, 1).corpus.labels("chunk")
    statuses = ["given", "checked", "predicted"] * 40
    return find_errors(clean.with_labels("ner", [None, *slipped[1:]], status=statuses), "NER")


@pytest.fixture
def project(found):
    with closing(Project.create([found.corpus])) as project:
        yield project


@pytest.fixture
def reviews(project, found):
    reviews = Reviews(project)
    reviews.open(ReviewQueue(found))
    return reviews


def edit(project, make, *arguments):
    project.apply("mine", make(project.corpora["mine"], *arguments))


def labels_at(corpus, suggestion):
    return tuple(corpus.column(suggestion.layer).strings(suggestion.start, suggestion.stop))


def test_decisions_change_the_labels_of_one_layer_and_no_status(project, reviews, found):
    review, before = reviews.of("mine", "ner"), found.corpus
    for _ in range(4):
        assert labels_at(review.alternative(), review.suggestion) == review.suggestion.suggested
        review.accept()
        review.reject()
    after = project.corpora["mine"]
    for place, each in enumerate(found.suggestions[:8]):
        assert labels_at(after, each) == (each.given if place % 2 else each.suggested)
    assert after.status("ner") == before.status("ner")
    assert everything(after.without_layer("ner")) == everything(before.without_layer("ner"))
    assert "chunk" not in "".join(each.error_type + each.reason for each in found.suggestions)


def test_an_edit_of_the_layer_is_noticed_and_an_undo_names_what_it_reopened(project, reviews):
    review = reviews.of("mine", "ner")
    edit(project, relabel, "ner", [review.queue[2].start], ["B-MINE"], "Label")
    assert review.queue.decision(2) is Decision.EDITED
    project.undo()
    assert (review.queue.decision(2), review.reopened) == (Decision.OPEN, 2)


def test_a_suggestion_lapses_when_its_sentence_becomes_unlabelled(found):
    queue, corpus = ReviewQueue(found), found.corpus
    statuses = corpus.status("ner")
    statuses[corpus.sentence_of(queue[0].start)] = "unlabelled"
    queue.follow(corpus.with_labels("ner", corpus.labels("ner"), status=statuses))
    assert queue.decision(0) is Decision.EDITED


def test_a_review_follows_its_layer_and_its_corpus_through_renaming(project, reviews, found):
    review = reviews.of("mine", "ner")
    review.reject()
    edit(project, rename_layer, "ner", "names")
    project.rename_corpus("mine", "ours")
    assert (reviews.of("ours", "names"), reviews.of("ours", "ner")) == (review, None)
    review.accept()
    assert labels_at(project.corpora["ours"], review.queue[1]) == found.suggestions[1].suggested
    again = reviews.search("ours", "names")(SILENT)
    assert found.suggestions[0].start not in [each.start for each in again.as_found.suggestions]
    project.undo()
    project.undo()
    assert reviews.of("ours", "ner") is review
    assert review.queue.decisions[:2].tolist() == [Decision.REJECTED, Decision.OPEN]


def test_a_review_waits_while_its_layer_is_removed(project, reviews):
    review = reviews.of("mine", "ner")
    review.accept()
    edit(project, remove_layer, "ner")
    assert reviews.of("mine", "ner") is None
    edit(project, add_layer, "ner", Kind.TAGS)
    assert reviews.of("mine", "ner") is None
    project.undo()
    project.undo()
    assert reviews.of("mine", "ner") is review
    assert (review.place, review.reopened, review.queue.count(Decision.ACCEPTED)) == (1, None, 1)
    project.remove_corpus("mine")
    assert reviews.of("mine", "ner") is None


def test_a_rejection_of_release_1_holds_in_its_own_layer_alone(project, reviews, found):
    reviews.of("mine", "ner").reject()
    (record,) = project.records(REJECTIONS).values()
    for layer, hidden in (("ner", 1), ("chunk", 0)):
        queue = ReviewQueue(found, [{"layer": layer, "tokens": record["tokens"]}])
        assert len(found.suggestions) - len(queue) == hidden
    assert reviews.forget_rejections() == 1
    assert reviews.of("mine", "ner").queue.decision(0) is Decision.OPEN
