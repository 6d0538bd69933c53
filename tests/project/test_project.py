import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.source import Source
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.editing.retyping import replace_words
from chunkstudio.project.project import Change, Project, unsaved_folder
from chunkstudio.project.recent import recent_projects, remember_project
from chunkstudio.project.recovery import recover_unsaved
from chunkstudio.project.store import pages
from tests.project.random_edits import any_edit
from tests.support import bracketed, everything, reopened, rich_corpora

CORPUS = bracketed("[NP a/A b/B]", "[VP c/C]")


def tag(project, label="X", name="typed"):
    project.apply(name, relabel(project.corpora[name], "pos", [2], [label], f"Tag {label}"))


@settings(max_examples=25)
@given(rich_corpora(), st.integers(), st.sampled_from([None, "pos", "chunk"]))
def test_any_edits_undo_and_redo_after_reopening(tmp_path, monkeypatch, corpus, seed, absent):
    monkeypatch.setattr(pages, "PAGE_BYTES", 12)
    project, stream = Project.create(), random.Random(seed)
    name = project.add_corpus(corpus.without_layer(absent) if absent else corpus)

    def state():
        return everything(project.corpora[name])

    states = [state()]
    for _ in range(12):
        edit = any_edit(project.corpora[name], stream)
        project.apply(name, edit)
        states += [] if edit.is_empty else [state()]
    for step, expected in ((Project.undo, states[::-1]), (Project.redo, states)):
        project = reopened(project, tmp_path / "p.chunkstudio")
        for each in expected:
            assert state() == each
            step(project)
    project.close()


@pytest.mark.parametrize("page_bytes", [4, 10, 64])
def test_the_file_holds_every_revision_of_a_repetitive_corpus(monkeypatch, page_bytes):
    monkeypatch.setattr(pages, "PAGE_BYTES", page_bytes)
    project, stream = Project.create([bracketed(*["[NP a/A a/A] a/A a/A"] * 9)]), random.Random(1)
    for _ in range(300):
        if stream.random() < 0.3:
            project.undo()
        else:
            project.apply("typed", any_edit(project.corpora["typed"], stream))
        with project._database.reading() as connection:
            stored = pages.read_revision(connection, 0, "typed")
        assert everything(stored) == everything(project.corpora["typed"])
    project.discard()


def test_an_edit_rewrites_few_pages_of_a_long_corpus(news, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_BYTES", 400)
    project = Project.create([news])
    before = project._database._connection.total_changes
    project.apply(news.name, replace_words(news, 1000, 1001, ["split", "in", "three"]))
    assert project._database._connection.total_changes - before <= 8


def test_listeners_hear_of_each_change_and_an_edit_ends_redo():
    project, heard = Project.create(), []
    project.subscribe(heard.append)
    assert [project.add_corpus(CORPUS), project.add_corpus(CORPUS)] == ["typed", "typed (2)"]
    tag(project)
    tag(project)
    project.undo()
    assert (project.undo_text, project.redo_text) == (None, "Tag X")
    tag(project, "Y")
    assert (project.undo_text, project.redo_text) == ("Tag Y", None)
    assert heard[1:] == [Change("corpora", "typed (2)"), *[Change("edit", "typed", 1)] * 3]


def test_undo_follows_a_corpus_through_renaming_and_removal(tmp_path):
    project = Project.create([CORPUS])
    tag(project)
    project.rename_corpus("typed", "other")
    project.remove_corpus("other")
    project.add_corpus(bracketed("z/Z", name="other"))
    project = reopened(project, tmp_path / "p.chunkstudio")
    project.undo()
    project.undo()
    assert list(project.corpora) == ["other (2)", "other"]
    assert project.corpora["other (2)"] == CORPUS
    with pytest.raises(ChunkStudioError, match="already a corpus called other"):
        project.rename_corpus("other (2)", "other")


def test_an_edit_of_an_older_revision_is_refused():
    project = Project.create([CORPUS])
    stale = replace_words(CORPUS, 2, 3, ["d"])
    tag(project)
    with pytest.raises(ChunkStudioError, match="has changed"):
        project.apply("typed", stale)


def test_sources_and_records_last(tmp_path):
    source = Source("conll", b"\xff\0", {"encoding": "latin-1"}, ("column 4",), "a\udcff.txt")
    project = Project.create([replace(CORPUS, source=source, name="é\udcff")])
    for key, value in (("b", 1), ("a", (2, None)), ("c", 3), ("b", {"x": 0.1})):
        project.put_record("results", key, value, blob=key.encode())
    project.delete_records("results", ["c", "unknown"])
    expected = [("b", {"x": 0.1}), ("a", [2, None])]
    assert list(project.records("results").items()) == expected
    project = reopened(project, tmp_path / "a ?#% é.chunkstudio")
    assert list(project.records("results").items()) == expected
    assert (project.blob("results", "a"), project.blob("results", "c")) == (b"a", None)
    assert project.corpora["é\udcff"].source == source


def test_untouched_starters_are_dropped_and_work_is_recovered():
    project = Project.create([CORPUS])
    project.put_record("noise choices", "rate", 25)
    project.close()
    assert not list(unsaved_folder().iterdir())
    project = Project.create([CORPUS])
    tag(project)
    assert recover_unsaved() == (None, [])
    project.close()
    recovered, _ = recover_unsaved()
    assert (recovered.path, recovered.undo_text) == (None, "Tag X")


def test_saving_moves_unsaved_work_and_leaves_an_earlier_file(tmp_path):
    first, second = tmp_path / "1.chunkstudio", tmp_path / "2.chunkstudio"
    project = Project.create([CORPUS])
    project.save_as(first)
    project.save_as(second)
    tag(project)
    assert project.path == second
    assert not list(unsaved_folder().iterdir())
    assert Project.open(first).corpora["typed"] == CORPUS


def test_recent_projects_are_those_that_exist_latest_first(tmp_path):
    for name in "abca":
        (tmp_path / name).touch()
        remember_project(tmp_path / name)
    (tmp_path / "c").unlink()
    assert [path.name for path in recent_projects()] == ["a", "b"]


def test_a_file_of_format_1_opens_with_its_history(tmp_path):
    project = Project.open(shutil.copy(Path(__file__).with_name("format1.chunkstudio"), tmp_path))
    assert project.records("answers") == {"well": ["UH", "RB"]}
    assert project.blob("answers", "well") == b"attached"
    assert project.redo_text == "Remove sample"
    edited = project.corpora["sample"]
    assert (edited[0].words[:2], edited[0].chunks[:2]) == (["two", "words"], ["B-X", "I-X"])
    project.undo()
    project.undo()
    rows = [line.split() for line in edited.source.content.decode().splitlines() if line]
    restored = [
        row for sentence in project.corpora["sample"] for row in zip(*sentence, strict=True)
    ]
    assert restored == [tuple(row) for row in rows]
