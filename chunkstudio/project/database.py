"""The SQLite file behind a project: its tables, its lock, and its failures in the user's words."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import replacing

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"ChSt")

# Names, keys and descriptions are JSON, which can hold any Python string.
_TABLES = {
    "corpora": "id INTEGER PRIMARY KEY, name TEXT, removed INTEGER, starter INTEGER",
    "pages": "corpus INTEGER, part TEXT, number INTEGER, checksum INTEGER, content BLOB,"
    " PRIMARY KEY (corpus, part, number)",
    "history": "step INTEGER PRIMARY KEY, corpus INTEGER, description TEXT, edit BLOB",
    "position": "steps_done INTEGER",
    "records": "kind TEXT, key TEXT, value TEXT, checksum INTEGER, attached_checksum INTEGER,"
    " attached BLOB, PRIMARY KEY (kind, key)",
}


class InUseError(InputError):
    """Another window holds the project."""


class DamageError(Exception):
    """What the file holds is not what was written. `Database` words it for the user."""


class Database:
    """An open project file, locked against other windows until it is closed or the process dies.

    It uses a rollback journal, not a write-ahead log, so that the file alone holds every
    committed change, and a copy made while it is open is complete.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with _reading(path):
            self._identity = path.stat()
            self._connection = _locked_connection(path)

    @classmethod
    def create(cls, path: Path) -> Self:
        with replacing(path) as sibling, _writing(path), closing(_scratch(sibling)) as empty:
            empty.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            empty.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            for table, columns in _TABLES.items():
                empty.execute(f"CREATE TABLE {table} ({columns})")
            empty.execute("INSERT INTO position VALUES (0)")
        return cls(path)

    def check(self) -> None:
        """Refuse a file that is no project, a newer one, or a damaged one."""
        with self.reading() as connection:
            if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise InputError("This is not a ChunkStudio project.", self.path)
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise InputError(
                    f"A newer ChunkStudio wrote this project (format {version}; this one reads "
                    f"up to {FORMAT_VERSION}). Update ChunkStudio to open it.",
                    self.path,
                )
            # A view or trigger in a stranger's file would be SQL that we run.
            schema = "SELECT type, name FROM sqlite_master WHERE type != 'index'"
            if set(connection.execute(schema)) != {("table", name) for name in _TABLES}:
                raise DamageError
            if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise DamageError

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """The connection, for a block that reads and decodes."""
        with _reading(self.path):
            yield self._connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """The connection, for a block whose changes all reach the disk, or none."""
        if not self.is_at(self.path):
            raise ChunkStudioError(
                f"{self.path} was moved or deleted, so the change was not made. "
                "Save As keeps your work in a new file."
            )
        with _writing(self.path, " The change was not made, and earlier work is safe."):
            self._connection.execute("BEGIN")
            try:
                yield self._connection
                self._connection.commit()
            except BaseException:
                self._connection.rollback()
                raise

    def is_at(self, path: Path) -> bool:
        try:
            return os.path.samestat(self._identity, path.stat())
        except OSError:
            return False

    def copy_to(self, path: Path) -> "Database":
        """Write a copy, whole or not at all, and open it."""
        if path.is_file():
            # Opening it shows whether a window holds it, and settles a journal left by a crash.
            try:
                Database(path).close()
            except InUseError:
                raise
            except InputError:
                pass
        with replacing(path) as sibling:
            with _writing(path), closing(_scratch(sibling)) as copy:
                self._connection.backup(copy)
            _journal(path).unlink(missing_ok=True)
        return Database(path)

    def close(self) -> None:
        self._connection.close()

    def delete(self) -> None:
        self.close()
        with suppress(OSError):
            self.path.unlink()
            _journal(self.path).unlink()


def verified(content: bytes, checksum: int) -> bytes:
    """SQLite checks the structure of its file, but not the values in it."""
    if zlib.crc32(content) != checksum:
        raise DamageError
    return content


def _locked_connection(path: Path) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode=rw"
    connection = sqlite3.connect(address, uri=True, timeout=0, isolation_level=None)
    try:
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("BEGIN EXCLUSIVE")
        # A commit would write a header to an empty file.
        connection.rollback()
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _scratch(path: Path) -> sqlite3.Connection:
    """A connection to a file that is thrown away on failure, and so needs no journal."""
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute("PRAGMA journal_mode = OFF")
    connection.execute("PRAGMA synchronous = OFF")
    return connection


def _journal(path: Path) -> Path:
    return Path(f"{path.resolve()}-journal")


def _code(error: BaseException) -> int:
    """SQLite's primary result code, or 0."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot open the project: {error.strerror}.", path) from error
    except (sqlite3.Error, DamageError, ValueError, TypeError, LookupError) as error:
        if _code(error) == sqlite3.SQLITE_BUSY:
            raise InUseError("The project is open in another window.", path) from error
        cause = {
            sqlite3.SQLITE_NOTADB: "This is not a ChunkStudio project, or its start is damaged.",
            sqlite3.SQLITE_CANTOPEN: "Cannot open the project: it is not a readable file.",
        }.get(_code(error), "The project file is damaged. It was left as it is.")
        raise InputError(cause, path) from error


@contextmanager
def _writing(path: Path, outcome: str = "") -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        read_only = "it is read-only, and Save As makes a copy that you can change"
        cause = {
            sqlite3.SQLITE_FULL: "the disk is full",
            sqlite3.SQLITE_IOERR: "the disk is full or failing",
            sqlite3.SQLITE_READONLY: read_only,
            sqlite3.SQLITE_CANTOPEN: read_only,
        }.get(_code(error), str(error))
        raise ChunkStudioError(f"Cannot write {path}: {cause}.{outcome}") from error
