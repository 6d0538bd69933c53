"""The corpora, edits and results that the user has open."""

import json
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any, Literal, Self

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import data_folder
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.project import history
from chunkstudio.project.database import DamageError, Database
from chunkstudio.project.edits import Edit
from chunkstudio.project.pages import read_revision, write_revision
from chunkstudio.project.records import (
    RecordChange,
    erase_records,
    read_blob,
    read_records,
    write_change,
    write_record,
)

PROJECT_SUFFIX = ".chunkstudio"
# Records whose kind ends so only remember what was picked in the window, and are not work.
CHOICES = "choices"


@dataclass(frozen=True)
class Change:
    """What listeners are told. `name` is a corpus's, a kind of record, or the file's."""

    kind: Literal["corpora", "edit", "records", "file"]
    name: str
    # The first sentence that an edit touched.
    sentence: int | None = None


def unsaved_folder() -> Path:
    """Where a project lives until the user gives it a file."""
    return data_folder() / "unsaved"


class Project:
    """Every change is on disk before it is in memory, and one that fails changes nothing.

    Use a project from one thread. Jobs take its corpora, which are immutable.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._listeners: list[Callable[[Change], object]] = []
        self._closed = False
        with database.reading() as connection:
            rows = connection.execute("SELECT id, name FROM corpora WHERE NOT removed").fetchall()
            self._corpora: dict[int, Corpus] = {
                corpus_id: read_revision(connection, corpus_id, json.loads(name))
                for corpus_id, name in rows
            }
            self._records = read_records(connection)
        self._read_history()

    @classmethod
    def create(cls, starters: Iterable[Corpus] = (), folder: Path | None = None) -> Self:
        """A project that was never saved, unless it is given a `folder` to have a file in.

        Until they are changed, its `starters` do not count as work.
        """
        folder = folder or unsaved_folder()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ChunkStudioError(f"Cannot write {folder}: {error.strerror}.") from error
        project = cls(Database.create(folder / f"{uuid.uuid4().hex}{PROJECT_SUFFIX}"))
        try:
            for corpus in starters:
                project._add(corpus, starter=True)
        except ChunkStudioError:
            project.discard()
            raise
        return project

    @classmethod
    def open(cls, path: Path | str) -> Self:
        database = Database(Path(path).absolute())
        try:
            database.check()
            return cls(database)
        except ChunkStudioError:
            database.close()
            raise

    @property
    def path(self) -> Path | None:
        """The user's file, or None if the project was never saved."""
        path = self._database.path
        return None if path.parent.resolve() == unsaved_folder().resolve() else path

    @property
    def has_work(self) -> bool:
        """Whether it holds anything but its untouched starters."""
        if self.undo_text is not None or self.redo_text is not None:
            return True
        if any(records and not kind.endswith(CHOICES) for kind, records in self._records.items()):
            return True
        with self._database.reading() as connection:
            return bool(connection.execute("SELECT 1 FROM corpora WHERE NOT starter").fetchall())

    def save_as(self, path: Path | str) -> None:
        """Carry on in a new file. An earlier file of the user's stays as it is now."""
        target = Path(path).absolute()
        if self._database.is_at(target):
            return
        copy = self._database.copy_to(target)
        self.discard()
        self._database, self._closed = copy, False
        self._tell(Change("file", str(target)))

    def close(self) -> None:
        """Release the file. Unsaved work stays, to be recovered."""
        if not self._closed:
            self._release(delete=self.path is None and not self.has_work)

    def discard(self) -> None:
        """Close the project, and delete it if it was never saved."""
        self._release(delete=self.path is None)

    def subscribe(self, listener: Callable[[Change], object]) -> None:
        self._listeners.append(listener)

    @property
    def corpora(self) -> Mapping[str, Corpus]:
        """The current revision of each corpus, by name, in the order they were added."""
        return {corpus.name: corpus for _, corpus in sorted(self._corpora.items())}

    def add_corpus(self, corpus: Corpus) -> str:
        """Add the corpus and return its name, which is numbered if it was taken."""
        return self._add(corpus, starter=False)

    def remove_corpus(self, name: str) -> None:
        """Remove the corpus, as a step that can be undone."""
        step = history.Step(self._id_of(name), f"Remove {name}", None)
        self._take(step, lambda connection: history.push_step(connection, step))

    def rename_corpus(self, old: str, new: str) -> None:
        corpus_id, new = self._id_of(old), new.strip()
        if new == old:
            return
        if not new:
            raise ChunkStudioError("A corpus needs a name.")
        if new in self.corpora:
            raise ChunkStudioError(f"There is already a corpus called {new}.")
        with self._database.transaction() as connection:
            _write_name(connection, corpus_id, new)
        self._corpora[corpus_id] = self._corpora[corpus_id].renamed(new)
        self._tell(Change("corpora", new))

    def apply(self, name: str, edit: Edit, record: RecordChange | None = None) -> None:
        """Make the edit, and the change of a record, as one step. An empty edit is not a step."""
        step = history.Step(self._id_of(name), edit.description, edit, record)
        if not edit.fits(self._corpora[step.corpus_id]):
            raise ChunkStudioError(f"{name} has changed since this edit was prepared.")
        if not edit.is_empty:
            self._take(step, lambda connection: history.push_step(connection, step))

    def last_edited(self) -> str | None:
        """The name of the corpus that was edited last, or else of the first."""
        with self._database.reading() as connection:
            edited = self._corpora.get(history.last_corpus_id(connection) or -1)
        return next(iter(self.corpora), None) if edited is None else edited.name

    def undo(self) -> None:
        self._travel(backwards=True)

    def redo(self) -> None:
        self._travel(backwards=False)

    def records(self, kind: str) -> Mapping[str, Any]:
        """The values of one kind by key, oldest first. Later changes do not show in it."""
        return dict(self._records.get(kind, {}))

    def put_record(self, kind: str, key: str, value: Any, blob: bytes | None = None) -> None:
        """Store anything that JSON can hold, in place of what the key had."""
        with self._database.transaction() as connection:
            stored = write_record(connection, kind, key, value, blob)
        self._records.setdefault(kind, {})[key] = stored
        self._tell(Change("records", kind))

    def blob(self, kind: str, key: str) -> bytes | None:
        with self._database.reading() as connection:
            return read_blob(connection, kind, key)

    def delete_records(self, kind: str, keys: Iterable[str] | None = None) -> None:
        """Delete the records with these keys, or all of the kind."""
        records = self._records.get(kind, {})
        doomed = set(records) if keys is None else records.keys() & set(keys)
        with self._database.transaction() as connection:
            erase_records(connection, kind, doomed)
        self._records[kind] = {key: value for key, value in records.items() if key not in doomed}
        self._tell(Change("records", kind))

    def _add(self, corpus: Corpus, *, starter: bool) -> str:
        if not len(corpus):
            raise ChunkStudioError(f"{corpus.name} has no sentences.")
        name = self._free_name(corpus.name.strip() or "corpus")
        with self._database.transaction() as connection:
            (corpus_id,) = connection.execute("SELECT count(*) FROM corpora").fetchone()
            row = (corpus_id, json.dumps(name), starter)
            connection.execute("INSERT INTO corpora VALUES (?, ?, FALSE, ?)", row)
            write_revision(connection, corpus_id, None, corpus)
        self._corpora[corpus_id] = corpus if name == corpus.name else corpus.renamed(name)
        self._tell(Change("corpora", name))
        return name

    def _travel(self, *, backwards: bool) -> None:
        with self._database.reading() as connection:
            done = history.steps_done(connection)
            step = history.read_step(connection, done if backwards else done + 1)
            if step is None:
                return
            step = step.inverse() if backwards else step
            if step.edit is not None and not step.edit.fits(self._corpora[step.corpus_id]):
                raise DamageError
        done += -1 if backwards else 1
        self._take(step, lambda connection: history.set_steps_done(connection, done))

    def _take(self, step: history.Step, note: Callable[[sqlite3.Connection], None]) -> None:
        """Carry out a step, in one transaction with the `note` that history makes of it."""
        corpus_id, old = step.corpus_id, self._corpora.get(step.corpus_id)
        if old is None:
            restored = self._removed_corpus(corpus_id)
            with self._database.transaction() as connection:
                note(connection)
                _write_name(connection, corpus_id, restored.name)
            self._corpora[corpus_id] = restored
            change = Change("corpora", restored.name)
        elif step.edit is None:
            with self._database.transaction() as connection:
                note(connection)
                connection.execute("UPDATE corpora SET removed = TRUE WHERE id = ?", (corpus_id,))
            change = Change("corpora", self._corpora.pop(corpus_id).name)
        else:
            new = step.edit.apply(old)
            with self._database.transaction() as connection:
                note(connection)
                write_revision(connection, corpus_id, old, new, step.edit.extent(old))
                changed = write_change(connection, self._records, step.record)
            self._records |= changed
            self._corpora[corpus_id] = new
            change = Change("edit", new.name, step.edit.first_sentence(new))
        self._read_history()
        self._tell(change)

    def _removed_corpus(self, corpus_id: int) -> Corpus:
        with self._database.reading() as connection:
            query = "SELECT name FROM corpora WHERE id = ?"
            (name,) = connection.execute(query, (corpus_id,)).fetchone()
            return read_revision(connection, corpus_id, self._free_name(json.loads(name)))

    def _read_history(self) -> None:
        """Set `undo_text` and `redo_text`, each None when there is no such step."""
        with self._database.reading() as connection:
            done = history.steps_done(connection)
            self.undo_text = history.read_description(connection, done)
            self.redo_text = history.read_description(connection, done + 1)

    def _id_of(self, name: str) -> int:
        for corpus_id, corpus in self._corpora.items():
            if corpus.name == name:
                return corpus_id
        raise ChunkStudioError(f"The project has no corpus called {name}.")

    def _free_name(self, wanted: str) -> str:
        taken = self.corpora
        candidates = chain([wanted], (f"{wanted} ({number})" for number in count(2)))
        return next(name for name in candidates if name not in taken)

    def _release(self, *, delete: bool) -> None:
        self._closed = True
        if delete:
            self._database.delete()
        else:
            self._database.close()

    def _tell(self, change: Change) -> None:
        for listener in list(self._listeners):
            listener(change)


def _write_name(connection: sqlite3.Connection, corpus_id: int, name: str) -> None:
    connection.execute(
        "UPDATE corpora SET name = ?, removed = FALSE, starter = FALSE WHERE id = ?",
        (json.dumps(name), corpus_id),
    )
