"""The SQLite file behind a project: its tables, its revision, and its failures in plain words."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import replacing
from chunkstudio.project.store.lock import InUseError, locked

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"ChSt")
_HEADER_BYTES = 100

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


Writer = Callable[[sqlite3.Connection], object]


class _Revision(NamedTuple):
    # SQLite counts the writers of a file in its header.
    header: bytes
    size: int
    modified: int


class DamageError(Exception):
    """What the file holds is not what was written. `Database` words it for the user."""


class Database:
    """An open project file, locked against other windows until it is closed or the process dies.

    It uses a rollback journal, not a write-ahead log, so that the file alone holds every
    committed change, and a copy made while it is open is complete.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with _reading(path), ExitStack() as opened:
            self._identity = path.stat()
            self._lock = locked(path)
            if self._lock is not None:
                opened.enter_context(self._lock)
            self._connection = _connect(path, is_locked=self._lock is not None)
            opened.callback(self._connection.close)
            self._seen = self._revision()
            self._opened = opened.pop_all()

    @classmethod
    def create(cls, path: Path) -> "Database":
        return _written(path, create_tables)

    @property
    def version(self) -> int:
        with self.reading() as connection:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])

    @property
    def is_writable(self) -> bool:
        return os.access(self.path, os.W_OK)

    def check(self, *, thoroughly: bool = True) -> None:
        """Refuse a file that is no project, a newer one, or a damaged one."""
        with self.reading() as connection:
            if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise InputError("This is not a ChunkStudio project.", self.path)
            if (version := self.version) > FORMAT_VERSION:
                raise InputError(
                    f"A newer ChunkStudio wrote this project (format {version}; this one reads "
                    f"up to {FORMAT_VERSION}). Update ChunkStudio to open it.",
                    self.path,
                )
            # A view or trigger in a stranger's file would be SQL that we run.
            schema = "SELECT type, name FROM sqlite_master WHERE type != 'index'"
            if set(connection.execute(schema)) != {("table", name) for name in _TABLES}:
                raise DamageError
            if thoroughly and connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise DamageError

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """The connection, for a block that reads and decodes."""
        with _reading(self.path):
            yield self._connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """The connection, for a block whose changes all reach the disk, or none."""
        # A failed write may be rolled back only later, so until then the file tells nothing.
        self._seen = None
        with _writing(self.path, " The change was not made, and earlier work is safe."):
            self._connection.execute("BEGIN")
            try:
                yield self._connection
                self._connection.commit()
            except BaseException:
                self._connection.rollback()
                raise
        self._seen = self._revision()

    def read_from_memory(self, change: Writer) -> None:
        """From now on read a changed copy in memory. The file stays locked, and refuses writes."""
        with self.reading() as connection:
            copy = sqlite3.connect(":memory:", isolation_level=None)
            self._opened.callback(copy.close)
            connection.backup(copy)
            change(copy)
            copy.execute("PRAGMA query_only = ON")
        self._connection, self._seen = copy, self._revision()

    def is_at(self, path: Path) -> bool:
        try:
            return os.path.samestat(self._identity, path.stat())
        except OSError:
            return False

    def is_as_last_seen(self, holds_the_same: Callable[[sqlite3.Connection], bool]) -> bool:
        """Whether no other program has written to the file since this one last did.

        The time alone proves nothing, since backups and file servers set it too. Nor does the
        header alone, in which release 1 counts only its first write. So if just the time differs,
        `holds_the_same` reads the file and decides.
        """
        now, seen = self._revision(), self._seen
        if now is None or seen is None or now == seen:
            return True
        if (now.header, now.size) != (seen.header, seen.size):
            return False
        with suppress(InputError), self.reading() as connection:
            connection.execute("PRAGMA shrink_memory")  # Forgets the pages that it has read.
            if holds_the_same(connection):
                self._seen = now
        return self._seen == now

    def copy_to(self, path: Path, write: Writer | None = None) -> "Database":
        """Write a copy, or what `write` puts in an empty file, whole or not at all, and open it."""
        if path.is_file() and not self.is_at(path):
            # Opening it shows whether a window holds it, and settles a journal left by a crash.
            try:
                Database(path).close()
            except InUseError:
                raise
            except InputError:
                pass
        return _written(path, write or self._connection.backup)

    def close(self, *, delete: bool = False) -> None:
        doomed = delete and self.is_at(self.path)
        self._opened.close()
        if doomed:
            with suppress(OSError):
                self.path.unlink()
                _journal(self.path).unlink()

    def _revision(self) -> _Revision | None:
        """Where the lock is SQLite's, opening the file for its header could drop that lock."""
        try:
            if self._lock is None:
                header, status = b"", self.path.stat()
            else:
                self._lock.seek(0)
                header, status = self._lock.read(_HEADER_BYTES), os.fstat(self._lock.fileno())
        except OSError:
            return None
        return _Revision(header, status.st_size, status.st_mtime_ns)


def create_tables(empty: sqlite3.Connection) -> None:
    empty.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    empty.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for table, columns in _TABLES.items():
        empty.execute(f"CREATE TABLE {table} ({columns})")
    empty.execute("INSERT INTO position VALUES (0)")


def verified(content: bytes, checksum: int) -> bytes:
    """SQLite checks the structure of its file, but not the values in it."""
    if zlib.crc32(content) != checksum:
        raise DamageError
    return content


def file_uri(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so the server of a Windows share goes in the path."""
    place = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{place}" if place.startswith("/") else f"file:///{place}"


def _connect(path: Path, *, is_locked: bool) -> sqlite3.Connection:
    # SQLite would take our lock for another window's. Unlike `nolock`, this VFS does not look at
    # locks at all, and so it still rolls back a journal that a crash has left.
    address = f"{file_uri(path.resolve())}?mode=rw{'&vfs=unix-none' if is_locked else ''}"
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


def _written(path: Path, write: Writer) -> Database:
    with replacing(path) as sibling:
        with _writing(path), closing(_scratch(sibling)) as empty:
            write(empty)
        _journal(path).unlink(missing_ok=True)
    return Database(path)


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
            raise InUseError(path) from error
        cause = {
            sqlite3.SQLITE_NOTADB: "This is not a ChunkStudio project, or its start is damaged.",
            sqlite3.SQLITE_CANTOPEN: "Cannot open the project: it is not a readable file.",
            sqlite3.SQLITE_IOERR: "Cannot read the project: its disk or network drive failed.",
            sqlite3.SQLITE_PERM: "Cannot open the project: its drive does not let it be locked.",
            sqlite3.SQLITE_READONLY: "A crash left a change half made, and mending it needs the "
            "right to write here. Copy the project and its journal to another folder.",
        }.get(_code(error), "The project file is damaged. It was left as it is.")
        raise InputError(cause, path) from error


@contextmanager
def _writing(path: Path, outcome: str = "") -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        read_only = (
            "it is read-only or its disk is full, and Save project as makes a copy to change"
        )
        cause = {
            sqlite3.SQLITE_FULL: "the disk is full",
            sqlite3.SQLITE_IOERR: "the disk is full or failing",
            sqlite3.SQLITE_READONLY: read_only,
            sqlite3.SQLITE_CANTOPEN: read_only,
        }.get(_code(error), str(error))
        raise ChunkStudioError(f"Cannot write {path}: {cause}.{outcome}") from error
