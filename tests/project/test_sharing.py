"""The lock, and what happens when another program gets at the file all the same."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.reading import read_corpus
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.project import Project
from chunkstudio.project.store import database
from chunkstudio.project.store.lock import InUseError
from tests.project.processes import OPEN, OPEN_AS_RELEASE_1, other_process, posix_only
from tests.support import bracketed


def tag(project, label):
    project.apply("typed", relabel(project.corpora["typed"], "pos", [0], [label], f"Tag {label}"))


@pytest.fixture
def path(tmp_path):
    with closing(Project.create([bracketed("z/Z", name="first"), bracketed("a/A b/B")])) as project:
        project.remove_corpus("first")
        project.put_record("results", "run", 1, blob=b"labels")
        project.save_as(tmp_path / "work.chunkstudio")
    return tmp_path / "work.chunkstudio"


@pytest.fixture
def project(path):
    with closing(Project.open(path)) as opened:
        tag(opened, "X")
        yield opened


@pytest.mark.parametrize("opening", [OPEN, OPEN_AS_RELEASE_1], ids=["this release", "release 1"])
def test_the_lock_holds_whatever_this_process_does_with_the_file(project, path, opening):
    path.read_bytes()
    with pytest.raises(ChunkStudioError):
        read_corpus(path.parent)
    with pytest.raises(InUseError):
        Project.open(path)
    with other_process(path, opening) as other:
        assert "open in another window" in other.refusal or "is locked" in other.refusal
    tag(project, "Y")
    project.close()
    with other_process(path, opening) as other:
        assert not other.refusal


@pytest.mark.parametrize("opening", [OPEN, OPEN_AS_RELEASE_1], ids=["this release", "release 1"])
def test_another_process_holds_the_file_under_any_name_until_it_is_killed(path, opening):
    os.link(path, alias := path.with_name("alias.chunkstudio"))
    with other_process(path, opening) as other:
        assert not other.refusal
        for attempt in (Project.open, Project.create().save_as):
            for name in (path, alias):
                with pytest.raises(InUseError):
                    attempt(name)
    assert list(Project.open(path).corpora) == ["typed"]


def test_without_our_lock_sqlites_still_keeps_others_out(path, monkeypatch):
    monkeypatch.setattr(database, "locked", lambda _: None)
    project = Project.open(path)
    tag(project, "X")
    with other_process(path, OPEN) as other:
        assert "open in another window" in other.refusal


@posix_only
@pytest.mark.parametrize("has_written", [False, True])
def test_a_write_is_refused_after_one_by_release_1_whose_lock_fell_off(path, has_written):
    rename = "held.execute('UPDATE corpora SET name = ? WHERE id = 1', ['\"{}\"'])".format
    with other_process(path, OPEN_AS_RELEASE_1) as other:
        if has_written:  # After its first write, the header no longer counts them.
            other.tell(rename("tyPed"))
        other.tell("open(sys.argv[1]).close()")
        os.utime(path, (1, 1))  # Or both writes might fall within one tick of the clock.
        project = Project.open(path)
        other.tell(rename("TYPED"))
        theirs = path.read_bytes()
        for attempt in (project.undo, project.save, lambda: project.put_record("a", "b", 1)):
            with pytest.raises(ChunkStudioError, match="by another program"):
                attempt()
        assert path.read_bytes() == theirs


@posix_only
@pytest.mark.parametrize("same_name", [False, True])
def test_work_survives_an_older_copy_being_written_over_its_file(project, path, same_name):
    older = path.read_bytes()
    tag(project, "Y")
    os.utime(path, (1, 1))
    path.write_bytes(older)
    os.utime(path, (2, 2))
    with pytest.raises(ChunkStudioError, match="by another program"):
        tag(project, "Z")
    target = path if same_name else path.with_name("mine.chunkstudio")
    project.save_as(target)
    assert (project.corpora["typed"].pos[0], project.undo_text) == ("Y", None)
    tag(project, "Z")
    project.close()
    reopened = Project.open(target)
    reopened.undo()
    assert reopened.corpora["typed"].pos[0] == "Y"
    assert reopened.blob("results", "run") == b"labels"


def test_a_backup_that_sets_the_time_is_no_change(project, path):
    project.put_record("results", "odd", float("nan"))
    shutil.copy(path, path.with_name("backup"))
    os.utime(path, (1, 1))
    tag(project, "Y")
    assert not project.file_trouble()


@posix_only
def test_saving_writes_a_deleted_file_again_with_its_history_and_its_lock(project, path):
    assert not project.save()
    path.unlink()
    assert project.save()
    with pytest.raises(InUseError):
        Project.open(path)
    project.close()
    assert Project.open(path).undo_text == "Tag X"


@posix_only
def test_saving_leaves_a_file_that_has_taken_the_projects_name(project, path):
    path.unlink()
    path.write_text("Someone else's")
    with pytest.raises(ChunkStudioError, match="replaced by another program, so it was not saved"):
        project.save()
    assert path.read_text() == "Someone else's"


@posix_only
def test_a_moved_file_can_be_saved_where_it_now_is(project, path):
    moved = path.rename(path.with_name("moved.chunkstudio"))
    project.save_as(moved)
    tag(project, "Y")
    project.close()
    assert Project.open(moved).undo_text == "Tag Y"


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b.chunkstudio"), "////server/share/a%20b.chunkstudio"),
        (PureWindowsPath(r"C:\data\é#.chunkstudio"), "///C:/data/%C3%A9%23.chunkstudio"),
        (PurePosixPath("/data/50%?.chunkstudio"), "///data/50%25%3F.chunkstudio"),
    ],
)
def test_a_uri_has_no_host(path, uri):
    assert database.file_uri(path) == f"file:{uri}"


@posix_only
def test_sqlite_opens_the_uri_of_a_network_path(path):
    # To POSIX, //tmp/folder is the folder, and to Windows it is a share on the server tmp.
    share = PureWindowsPath(f"/{path}")
    assert share.drive.startswith("\\\\")
    with closing(sqlite3.connect(f"{database.file_uri(share)}?mode=rw", uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM corpora").fetchone() == (2,)


def test_a_failing_drive_is_not_called_damage(path, monkeypatch):
    def fail(*_, **__):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR_LOCK
        raise error

    with monkeypatch.context() as patched:
        patched.setattr(sqlite3, "connect", fail)
        with pytest.raises(ChunkStudioError, match="network drive failed"):
            Project.open(path)
    assert Project.open(path).corpora


def test_a_copy_made_from_memory_keeps_the_ids_that_records_refer_to(project, path):
    project.remove_corpus(project.add_corpus(bracketed("c/C", name="last")))
    with path.open("ab") as file:
        file.write(bytes(4096))
    project.save_as(path.with_name("copy.chunkstudio"))
    assert project.undo_text is None
    project.close()
    with closing(Project.open(path.with_name("copy.chunkstudio"))) as copy:
        assert copy.id_of("typed") == 1
        assert copy.id_of(copy.add_corpus(bracketed("d/D"))) == 3
