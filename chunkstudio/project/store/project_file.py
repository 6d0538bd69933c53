"""Keeps a project's file and its contents in memory the same, whatever happens to the file."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.project.store.contents import holds_work, read_contents, write_contents
from chunkstudio.project.store.database import Database, create_tables
from chunkstudio.project.store.records import read_blob


class ProjectFile:
    """`on_writable` is given the last refusal, once the file takes a change again."""

    def __init__(self, database: Database, on_writable: Callable[[str], object]) -> None:
        self.database = database
        self._on_writable = on_writable
        self._refusal = ""
        with database.reading() as connection:
            self.contents = read_contents(connection)

    @property
    def is_gone(self) -> bool:
        return not os.path.exists(self.database.path)  # noqa: PTH110 - Path's can raise

    @property
    def has_work(self) -> bool:
        if not self._is_as_last_seen():
            return True
        with self.database.reading() as connection:
            return holds_work(connection)

    def trouble(self) -> str:
        """What has happened to the file, if it no longer holds the project."""
        path = self.database.path
        if self.is_gone:
            return f"{path} was moved or deleted"
        if not (self.database.is_at(path) and self._is_as_last_seen()):
            return f"{path} was changed or replaced by another program"
        return ""

    def require(self, outcome: str = "the change was not made") -> None:
        if trouble := self.trouble():
            advice = (
                "Save project writes it again."
                if self.is_gone
                else "Save project as keeps what you see here in a file of its own."
            )
            self._refusal = f"{trouble}, so {outcome}. {advice}"
            raise ChunkStudioError(self._refusal)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        self.require()
        try:
            with self.database.transaction() as connection:
                yield connection
        except ChunkStudioError as error:
            self._refusal = error.plain_message
            raise
        if refusal := self._refusal:
            self._refusal = ""
            self._on_writable(refusal)

    def blob(self, kind: str, key: str) -> bytes | None:
        with self.database.reading() as connection:
            return read_blob(connection, kind, key)

    def move_to(self, path: Path) -> Database:
        """Carry on in a copy, and give the old file to be closed.

        If another program has written into that, memory is all there is to copy. The history is
        not in memory, and is left behind.
        """
        old, contents = self.database, self.contents
        if self._is_as_last_seen():
            self.database = old.copy_to(path)
        else:
            self.database = old.copy_to(path, self._write_from_memory)
            contents.next_steps = None, None
        return old

    def _is_as_last_seen(self) -> bool:
        return self.database.is_as_last_seen(
            lambda connection: read_contents(connection).matches(self.contents)
        )

    def _write_from_memory(self, empty: sqlite3.Connection) -> None:
        create_tables(empty)
        write_contents(empty, self.contents, self._surviving_blob)

    def _surviving_blob(self, kind: str, key: str) -> bytes | None:
        try:
            return self.blob(kind, key)
        except InputError:
            return None
