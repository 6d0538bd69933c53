import errno
import os

import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import check_writable, replacing, write_bytes


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")

    def fill_the_disk():
        with replacing(path) as sibling:
            sibling.write_text("half")
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(ChunkStudioError, match="No space left"):
        fill_the_disk()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.txt", "old")]


def test_a_link_and_its_targets_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    write_bytes(link, b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing/out.txt", "no folder"), (".", "is a folder"), ("x" * 300, "too long")],
)
def test_an_unwritable_path_is_named_before_any_work(tmp_path, name, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        check_writable(tmp_path / name)
    assert not list(tmp_path.iterdir())
