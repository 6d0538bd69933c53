"""Sentences' vectors on the disk. What cannot be read is computed again, and nothing else fails."""

import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, cast

import diskcache

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import cache_folder

DEFAULT_LIMIT_BYTES = 10 * 10**9

_CHECKSUM_BYTES = 4
# Faults of the moment or the disk. Any other means that the database is damaged.
_PASSING = ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")


def vector_folder() -> Path:
    return cache_folder() / "vectors"


class _CheckedBytes(diskcache.Disk):  # type: ignore[misc]
    """Keeps values in the database, so that a kill leaves no stray file, and never unpickles."""

    def store(self, value: bytes, *_: Any, **__: Any) -> tuple[int, int, None, bytes]:
        return 0, diskcache.core.MODE_RAW, None, value + _checksum(value)

    def fetch(self, _mode: int, _file: str | None, stored: Any, _read: bool) -> bytes | None:
        value = stored[:-_CHECKSUM_BYTES]
        return value if _checksum(value) == stored[-_CHECKSUM_BYTES:] else None


def _checksum(value: bytes) -> bytes:
    return zlib.crc32(value).to_bytes(_CHECKSUM_BYTES)


def remove_vectors() -> None:
    shutil.rmtree(vector_folder(), ignore_errors=True)


@contextmanager
def cache_database() -> Iterator[diskcache.Cache]:
    """For looking after the cache, where a fault is worth a message."""
    with closing(VectorCache()) as cache:
        cache.get(b"")  # Starts anew if it cannot be opened for damage.
    try:
        with _open_database() as database:
            yield database
    except Exception as error:
        raise ChunkStudioError(
            f"Cannot use the cache in {vector_folder()}: {error}. That folder may be deleted."
        ) from error


def _open_database() -> diskcache.Cache:
    """It keeps its own limit, and past that drops what it has had longest."""
    is_new = not (vector_folder() / diskcache.core.DBNAME).exists()
    limit = {"size_limit": DEFAULT_LIMIT_BYTES} if is_new else {}
    return diskcache.Cache(vector_folder(), disk=_CheckedBytes, sqlite_mmap_size=0, **limit)


class VectorCache:
    """One thread's use of the cache, which threads and processes may share."""

    def __init__(self) -> None:
        self._database: diskcache.Cache | None = None
        self._is_given_up = False
        self._was_rebuilt = False

    def get(self, key: bytes) -> bytes | None:
        with self._surviving_faults():
            if not self._is_given_up:
                return cast("bytes | None", self._opened().get(key))
        return None

    def put(self, values: Mapping[bytes, bytes]) -> None:
        """They are on the disk when this returns."""
        with self._surviving_faults():
            if not self._is_given_up:
                with (database := self._opened()).transact():
                    for key, value in values.items():
                        database.set(key, value)

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def _opened(self) -> diskcache.Cache:
        if self._database is None:
            self._database = _open_database()
        return self._database

    @contextmanager
    def _surviving_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.close()
            if self._was_rebuilt or not _is_damage(error):
                self._is_given_up = True
            else:
                self._was_rebuilt = True
                remove_vectors()


def _is_damage(error: Exception) -> bool:
    is_passing = getattr(error, "sqlite_errorname", "").startswith(_PASSING)
    return not (is_passing or isinstance(error, OSError | MemoryError | diskcache.Timeout))
