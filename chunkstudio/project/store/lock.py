"""A lock on a project file that holds whatever else in this process opens that file.

SQLite's own is a classic POSIX lock, which a process loses when it closes any descriptor of the
file, as a file dialog does. This one belongs to one descriptor instead. It still conflicts with
SQLite's, which is what keeps out release 1; the lock files of filelock and its like would not.
"""

import os
import struct
import sys
from pathlib import Path
from typing import BinaryIO

from chunkstudio.base.errors import InputError

# Linux's `struct flock`: type, whence, start, length and process. Zeros mean the whole file.
_WHOLE_FILE = struct.Struct("h30x")


class InUseError(InputError):
    """Another window holds the project."""

    def __init__(self, path: Path) -> None:
        super().__init__("The project is open in another window.", path)


def locked(path: Path) -> BinaryIO | None:
    """The file, locked until it is closed or the process dies.

    None where the lock is left to SQLite: on Windows, whose locks belong to a handle already, and
    on a file system that has no lock of this kind.
    """
    if sys.platform == "win32":
        return None
    import fcntl

    file = path.open("r+b" if os.access(path, os.W_OK) else "rb", buffering=0)
    try:
        if sys.platform == "linux":
            kind = fcntl.F_WRLCK if file.writable() else fcntl.F_RDLCK
            fcntl.fcntl(file, fcntl.F_OFD_SETLK, _WHOLE_FILE.pack(kind))
        else:  # On macOS and the BSDs, it is `flock` that conflicts with SQLite's lock.
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        file.close()
        if isinstance(error, BlockingIOError | PermissionError):
            raise InUseError(path) from error
        return None
    return file
