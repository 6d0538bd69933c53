import errno
import os
from pathlib import Path

import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import write_files


def everything_in(folder):
    return {
        x.relative_to(folder).as_posix(): x.is_dir() or x.read_bytes() for x in folder.rglob("*")
    }


@pytest.fixture
def files(tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    return {tmp_path / name: b"new" for name in ("old", "a/b/first", "a/second")}


def test_files_get_their_folders_and_keep_their_permissions(tmp_path, files):
    (tmp_path / "old").chmod(0o600)
    write_files(files)
    written = dict.fromkeys(["old", "a/b/first", "a/second"], b"new")
    assert everything_in(tmp_path) == {"a": True, "a/b": True, **written}
    assert (tmp_path / "old").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("step", "failing"),
    [*(("write_bytes", n) for n in range(3)), *(("replace", n) for n in range(3))],
)
def test_a_failure_at_any_step_leaves_things_as_they_were(
    tmp_path, monkeypatch, files, step, failing
):
    real, calls = getattr(Path, step), iter(range(99))

    def fail_once(*arguments):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(*arguments)

    monkeypatch.setattr(Path, step, fail_once)
    with pytest.raises(ChunkStudioError, match="No space left"):
        write_files(files)
    assert everything_in(tmp_path) == {"old": b"old"}


def test_a_kill_at_any_step_would_find_the_old_file_or_the_new(tmp_path, monkeypatch, files):
    real, seen = Path.replace, []

    def replace(*arguments):
        moved = real(*arguments)
        seen.append((tmp_path / "old").exists())
        return moved

    monkeypatch.setattr(Path, "replace", replace)
    write_files(files)
    assert seen == [True] * 3


@pytest.mark.parametrize(("name", "cause"), [("old/x", "a file, not a folder"), ("a", "a folder")])
def test_what_is_in_the_way_is_named(tmp_path, files, name, cause):
    with pytest.raises(ChunkStudioError, match=f"it is {cause}"):
        write_files({**files, tmp_path / name: b"new"})
    assert everything_in(tmp_path) == {"old": b"old"}
