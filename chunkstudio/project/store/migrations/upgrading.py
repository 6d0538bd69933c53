"""Opens a project file of any released format.

A migration is one function from a format to the next. All run in one transaction on the file
itself, so a kill leaves either format whole, and the file stays locked throughout.
"""

import filecmp
import os
import re
import shutil
import sqlite3
from collections.abc import Callable
from itertools import count
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import replacing
from chunkstudio.project.store.database import FORMAT_VERSION, Database
from chunkstudio.project.store.migrations.from_format_1 import from_format_1

# By the format that each starts from.
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: from_format_1}

_KEPT = re.compile(r"\.format\d+(-\d+)?$")


def upgrade(database: Database) -> Path | None:
    """Bring the file to today's format, and give the copy that keeps it as it was, if it was older.

    A file that cannot be written, or has no room beside it, is migrated in memory and only read.
    """
    version = database.version
    if version == FORMAT_VERSION:
        return None

    def migrate(connection: sqlite3.Connection) -> None:
        with database.reading():  # Words any damage for the user.
            for step in range(version, FORMAT_VERSION):
                MIGRATIONS[step](connection)
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    if database.is_writable:
        kept = None
        try:
            kept = _keep_copy(database.path, version)
            with database.transaction() as connection:
                migrate(connection)
        except ChunkStudioError:
            # The project is as it was, so it needs no copy.
            if kept is not None:
                kept.unlink(missing_ok=True)
        else:
            return kept
    database.read_from_memory(migrate)
    return None


def is_kept_copy(path: Path) -> bool:
    return _KEPT.search(path.stem) is not None


def kept_copies(path: Path) -> list[Path]:
    """The copies that migrations of this project have left."""
    beside = (each for each in path.parent.iterdir() if each.suffix == path.suffix)
    return [each for each in beside if each != path and _KEPT.sub("", each.stem) == path.stem]


def _keep_copy(path: Path, version: int) -> Path:
    """Another file of the copy's name is never replaced. One from a killed migration is reused."""
    endings = (f".format{version}{f'-{number}' if number > 1 else ''}" for number in count(1))
    names = (path.with_stem(path.stem + ending) for ending in endings)
    copy = next(name for name in names if not _holds_another(name, path))
    with replacing(copy) as sibling:
        shutil.copy(path, sibling)
    return copy


def _holds_another(name: Path, project: Path) -> bool:
    try:
        return not filecmp.cmp(name, project, shallow=False)
    except OSError:
        return os.path.lexists(name)
