"""Opening a project of format 1. `tests/released` checks what it holds afterwards."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import chunkstudio as cs
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.project.project import Project, unsaved_folder
from chunkstudio.project.recovery import recover_unsaved, unsaved_projects
from chunkstudio.project.store.database import Database
from tests.released.observing import V1, recorded
from tests.support import everything

ORIGINAL = (V1 / "project.chunkstudio").read_bytes()
PINNED = recorded("project.json")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "work.chunkstudio").write_bytes(ORIGINAL)
    return tmp_path / "work.chunkstudio"


def fingerprints(project):
    return [[name, corpus.fingerprint] for name, corpus in project.corpora.items()]


def assert_opens_whole(path):
    with cs.open_project(path) as project:
        assert fingerprints(project) == PINNED["revisions"][PINNED["steps done"]]["corpora"]
        while project.undo():
            pass
        assert fingerprints(project) == PINNED["revisions"][0]["corpora"]


def test_the_old_file_is_kept_beside_it_and_replaces_no_other(path):
    taken = path.with_name("work.format1.chunkstudio")
    taken.write_text("Another file")
    with closing(Project.open(path)) as project:
        assert project.kept_copy.name == "work.format1-2.chunkstudio"
        assert (project.kept_copy.read_bytes(), taken.read_text()) == (ORIGINAL, "Another file")
        assert {s for c in project.corpora.values() for n in c.layers for s in c.status(n)} == {
            "given"
        }
    with closing(Project.open(path)) as project:
        assert project.kept_copy is None
    assert len(list(path.parent.iterdir())) == 3


def test_ids_and_label_sets_hold_through_the_whole_old_history(path):
    def seen():
        for corpus in project.corpora.values():
            assert len(set(corpus.info.ids)) == len(corpus)
            for layer in corpus.all_layers:
                assert set(layer.label_counts()) <= set(layer.label_set.names)
        return {name: everything(corpus) for name, corpus in project.corpora.items()}

    with cs.open_project(path) as project:
        while project.redo():
            pass
        revisions = [seen()]
        while project.undo():
            revisions.append(seen())
        assert len(revisions) == len(PINNED["revisions"])
        for revision in revisions[::-1]:
            assert seen() == revision
            project.redo()


# The child migrates one copy after another, each in a fork that dies at a later moment. A small
# cache makes SQLite write into the file itself before it commits.
KILLER = """
import itertools, os, shutil, sqlite3, sys
from chunkstudio.project.project import Project

def die_after(calls):
    counter = itertools.count()
    def watch(frame, event, function):
        name = getattr(function, "__name__", "")
        if event == "c_return" and name in MOMENTS and next(counter) == calls:
            os._exit(9)
    sys.setprofile(watch)

def connect(*arguments, connect=sqlite3.connect, **keywords):
    connection = connect(*arguments, **keywords)
    connection.execute("PRAGMA cache_size = 2")
    return connection

MOMENTS = {"execute", "executemany", "commit", "sendfile", "fsync", "replace"}
sqlite3.connect = connect
for calls in itertools.chain(range(12, 24), itertools.count(24, 23)):
    os.mkdir(folder := f"{sys.argv[2]}/{calls}")
    path = shutil.copy(sys.argv[1], folder)
    if not (child := os.fork()):
        die_after(calls)
        Project.open(path)
        os._exit(0)
    if not os.waitpid(child, 0)[1]:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_moment_leaves_a_project_that_opens(path, tmp_path):
    subprocess.run([sys.executable, "-c", KILLER, path, tmp_path], check=True)
    killed = list(tmp_path.glob("*/work.chunkstudio"))
    half_written = [each for each in killed if Path(f"{each}-journal").exists()]
    assert sum(each.read_bytes() != ORIGINAL for each in half_written) > 5
    for each in killed:
        assert_opens_whole(each)
        (copy,) = each.parent.glob("work.format*")
        assert copy.read_bytes() == ORIGINAL


@pytest.mark.parametrize("obstacle", ["read-only", "no room"])
def test_a_file_that_cannot_be_migrated_is_read_and_can_be_saved_elsewhere(
    path, tmp_path, monkeypatch, obstacle
):
    def no_room(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        if obstacle == "read-only":
            patch.setattr(Database, "is_writable", False)
        else:
            patch.setattr(shutil, "copy", no_room)
        project = Project.open(path)
    with pytest.raises(ChunkStudioError, match="Save project as makes a copy"):
        project.undo()
    assert list(tmp_path.iterdir()) == [path]
    project.save_as(tmp_path / "copy.chunkstudio")
    project.close()
    assert path.read_bytes() == ORIGINAL
    assert_opens_whole(tmp_path / "copy.chunkstudio")


@pytest.mark.parametrize(
    "damage",
    ["DELETE FROM pages WHERE part = 'pos'", "UPDATE pages SET checksum = 0 WHERE corpus = 3"],
)
def test_a_damaged_old_file_is_left_as_it_is(path, damage):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(damage)
    content = path.read_bytes()
    with pytest.raises(ChunkStudioError, match="damaged"):
        Project.open(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (content, [path])


def test_old_unsaved_work_is_listed_once_and_its_copy_goes_with_it(path):
    unsaved_folder().mkdir(parents=True)
    shutil.copy(path, unsaved_folder())
    recover_unsaved()[0].close()
    assert (len(list(unsaved_folder().iterdir())), len(unsaved_projects())) == (2, 1)
    recover_unsaved()[0].discard()
    assert not list(unsaved_folder().iterdir())
