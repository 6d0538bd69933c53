import shutil

import pytest

import chunkstudio as cs
from tests.released.observing import V1, recorded

PINNED = recorded("project.json")


@pytest.fixture
def path(tmp_path):
    return shutil.copy(V1 / "project.chunkstudio", tmp_path)


def test_a_program_sees_the_corpora_and_every_stored_run(path):
    experiments = PINNED["experiments"]
    rows = [row for study in experiments["studies"] for row in study["results"]]
    with cs.open_project(path) as project:
        assert "trees.mrg" not in project.corpora
        assert list(project.corpora["édité"][0]) == PINNED["sentences"]["édité"][0]
        stored = set(project.results[["parser", "f1"]].itertuples(index=False, name=None))
    assert stored == {(row["parser"], row["f1"]) for row in rows + experiments["imports"]}


def test_undo_and_redo_say_whether_there_was_a_step(path):
    with cs.open_project(path) as project:
        assert [project.redo() for _ in range(3)] == [True, True, False]
        assert sum(project.undo() for _ in range(99)) == len(PINNED["revisions"]) - 1


def test_the_lock_is_held_until_the_block_ends(path):
    with cs.open_project(path) as project, pytest.raises(cs.InputError, match="another window"):
        cs.open_project(path)
    with pytest.raises(cs.ChunkStudioError, match="closed"):
        project.undo()
    cs.open_project(path).close()
