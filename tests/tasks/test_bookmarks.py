import pytest

from chunkstudio.corpus.filters import Filters
from chunkstudio.corpus.layer import Status
from chunkstudio.project.editing.layers import remove_layer, rename_layer
from chunkstudio.project.project import Project
from chunkstudio.tasks.bookmarks import Bookmark, Bookmarks
from tests.support import bracketed

OWLS = bracketed("[NP Owls/NNS]", name="owls").with_labels("ner", [["B-X"]])


@pytest.fixture
def project():
    project = Project.create([OWLS, OWLS.renamed("more")])
    yield project
    project.discard()


def test_every_choice_is_read_back_and_is_not_work(project):
    filters = Filters(frozenset({Status.GIVEN}), True, True, True, True, True, "chunk", "year=1")
    mark = Bookmark("ner", ("chunk",), filters, 1, 2, 3)
    bookmarks = Bookmarks(project)
    bookmarks.change("more", **vars(mark))
    bookmarks.corpus = "more"
    assert Bookmarks(project).of("more") == Bookmark()
    bookmarks.save()
    again = Bookmarks(project)
    assert (again.corpus, again.of("more"), project.has_work) == ("more", mark, False)


def test_choices_follow_a_corpus_and_a_layer_through_renaming_and_undo(project):
    bookmarks = Bookmarks(project)
    project.subscribe(lambda _: bookmarks.follow())
    bookmarks.change("owls", stacked=("ner",))
    bookmarks.take_in_hand("owls", "ner")
    project.rename_corpus("owls", "birds")
    project.apply("birds", rename_layer(project.corpora["birds"], "ner", "names"))
    assert (bookmarks.corpus, bookmarks.of("birds")) == ("birds", Bookmark("names", ("chunk",)))
    project.apply("birds", remove_layer(project.corpora["birds"], "names"))
    assert bookmarks.layer_of("birds") == "chunk"
    project.undo()
    project.undo()
    assert bookmarks.layer_of("birds") == "ner"


def test_a_record_that_makes_no_sense_and_a_file_that_refuses_are_passed_over(project, tmp_path):
    project.put_record("window choices", "bookmarks", {"corpora": 7})
    project.save_as(tmp_path / "owls.chunkstudio")
    bookmarks = Bookmarks(project)
    project.path.unlink()
    bookmarks.workspace = "Noise"
    bookmarks.save()
    assert (bookmarks.corpus, Bookmarks(project).workspace) == ("owls", "")
