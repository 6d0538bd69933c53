"""The corpora, edits and results that the user has open."""

import json
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any, Literal, Self

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import make_folder
from chunkstudio.base.folders import data_folder
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.project.edits import Edit
from chunkstudio.project.store import history
from chunkstudio.project.store.contents import insert_corpus, write_name
from chunkstudio.project.store.database import DamageError, Database
from chunkstudio.project.store.migrations.upgrading import kept_copies, upgrade
from chunkstudio.project.store.pages import read_revision, write_revision
from chunkstudio.project.store.project_file import ProjectFile
from chunkstudio.project.store.records import (
    RecordChange,
    erase_records,
    write_change,
    write_record,
)

PROJECT_SUFFIX = ".chunkstudio"


@dataclass(frozen=True)
class Change:
    """What listeners are told. `name` is a corpus's, a kind of record, or the file's.

    The file is "writable" when it takes a change after refusing one, and `name` is that refusal.
    A record's change is a "step" if it joins the history, and "travel" when undone or redone.
    """

    kind: Literal["corpora", "edit", "records", "step", "travel", "file", "writable"]
    name: str
    # The first sentence that an edit touched, if it touched any in particular.
    sentence: int | None = None


def unsaved_folder() -> Path:
    """Where a project lives until the user gives it a file."""
    return data_folder() / "unsaved"


def close_unsaved(database: Database) -> None:
    """Close and delete an unsaved project, with any copy of it in an earlier format."""
    database.close(delete=True)
    with suppress(OSError):
        for copy in kept_copies(database.path):
            copy.unlink()


def _close(database: Database, *, delete: bool) -> None:
    if delete:
        close_unsaved(database)
    else:
        database.close()


class Project:
    """Every change is on disk before it is in memory, and one that fails changes nothing.

    Use a project from one thread. Jobs take its corpora, which are immutable.
    """

    def __init__(self, database: Database) -> None:
        self._file = ProjectFile(database, lambda refusal: self._tell(Change("writable", refusal)))
        self._contents = self._file.contents
        self._listeners: list[Callable[[Change], object]] = []
        self._closed = False
        # By corpus id, for those whose edits were asked for.
        self._edits: dict[int, list[Edit]] = {}
        # The file as an earlier release left it, if opening it has just changed its format.
        self.kept_copy: Path | None = None
        # It was never saved, and is not where the next start would look for it.
        self.is_temporary = False

    @classmethod
    def create(cls, starters: Iterable[Corpus] = (), folder: Path | None = None) -> Self:
        """A project that was never saved, unless it is given a `folder` to have a file in.

        Until they are changed, its `starters` do not count as work.
        """
        folder = folder or unsaved_folder()
        make_folder(folder)
        project = cls(Database.create(folder / f"{uuid.uuid4().hex}{PROJECT_SUFFIX}"))
        try:
            for corpus in starters:
                project._add(corpus, {}, starter=True)
        except ChunkStudioError:
            project.discard()
            raise
        return project

    @classmethod
    def open(cls, path: Path | str) -> Self:
        database = Database(Path(path).absolute())
        try:
            database.check()
            kept = upgrade(database)
            project = cls(database)
        except ChunkStudioError:
            database.close()
            raise
        project.kept_copy = kept
        return project

    @property
    def path(self) -> Path | None:
        """The user's file, or None if the project was never saved."""
        path = self._database.path
        is_unsaved = self.is_temporary or path.parent.resolve() == unsaved_folder().resolve()
        return None if is_unsaved else path

    @property
    def has_work(self) -> bool:
        """Whether it holds anything but its untouched starters."""
        return not self._closed and self._file.has_work

    @property
    def undo_text(self) -> str | None:
        return self._contents.next_steps[0]

    @property
    def redo_text(self) -> str | None:
        return self._contents.next_steps[1]

    def file_trouble(self) -> str:
        """Why closing the project now would lose it, or nothing if its file holds it."""
        return "" if self._closed else self._file.trouble()

    def is_in(self, path: Path) -> bool:
        """Whether this is the project's file, under whatever name."""
        return self._database.is_at(path)

    def save(self) -> bool:
        """Write the file again if it is gone, and say whether it was."""
        if self._file.is_gone:
            self.save_as(self._database.path)
            return True
        self._file.require("it was not saved")
        return False

    def save_as(self, path: Path | str) -> None:
        """Carry on in a new file. An earlier file of the user's stays as it is now."""
        target, was_unsaved = Path(path).absolute(), self.path is None
        if self.file_trouble() or not self.is_in(target):
            _close(self._file.move_to(target), delete=was_unsaved)
            self.is_temporary = False
            self._edits.clear()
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
        return {corpus.name: corpus for _, corpus in sorted(self._contents.corpora.items())}

    def add_corpus(self, corpus: Corpus, records: Mapping[str, Any] | None = None) -> str:
        """Add the corpus and return its name, which is numbered if it was taken.

        Any `records`, by kind, are stored with it or not at all. Their key is its `id_of`.
        """
        return self._add(corpus, records or {}, starter=False)

    def remove_corpus(self, name: str) -> None:
        """Remove the corpus, as a step that can be undone."""
        step = history.Step(self.id_of(name), f"Remove {name}", None)
        self._take(step, lambda connection: history.push_step(connection, step))

    def rename_corpus(self, old: str, new: str) -> None:
        corpus_id, new = self.id_of(old), new.strip()
        if new == old:
            return
        if not new:
            raise ChunkStudioError("A corpus needs a name.")
        if new in self.corpora:
            raise ChunkStudioError(f"There is already a corpus called {new}.")
        with self._file.transaction() as connection:
            write_name(connection, corpus_id, new)
        self._contents.corpora[corpus_id] = self._contents.corpora[corpus_id].renamed(new)
        self._tell(Change("corpora", new))

    def apply(self, name: str, edit: Edit, record: RecordChange | None = None) -> None:
        """Make the edit, and the change of a record, as one step. An empty edit is not a step."""
        corpus_id = self.id_of(name)
        step = history.Step(corpus_id, edit.description, edit, record)
        if edit.is_empty:
            return
        if not edit.fits(self._contents.corpora[corpus_id]):
            raise ChunkStudioError(f"{name} has changed since this edit was prepared.")
        self._take(step, lambda connection: history.push_step(connection, step))

    def change_record(self, description: str, record: RecordChange) -> None:
        """Make the change as a step that can be undone, unless it changes nothing."""
        step = history.Step(None, description, None, record)
        if record.old != record.new:
            self._take(step, lambda connection: history.push_step(connection, step))

    def edits(self, name: str) -> tuple[Edit, ...]:
        """What has made the corpus from the one that was added, oldest first."""
        if (corpus_id := self.id_of(name)) not in self._edits:
            self._file.require("its history cannot be read")
            with self._database.reading() as connection:
                self._edits[corpus_id] = history.read_edits(connection, corpus_id)
        return tuple(self._edits[corpus_id])

    def id_of(self, name: str) -> int:
        """A number for the corpus that renaming does not change."""
        for corpus_id, corpus in self._contents.corpora.items():
            if corpus.name == name:
                return corpus_id
        raise ChunkStudioError(f"The project has no corpus called {name}.")

    def last_edited(self) -> str | None:
        """The name of the corpus that was edited last, or else of the first."""
        with self._database.reading() as connection:
            edited = self._contents.corpora.get(history.last_corpus_id(connection) or -1)
        return next(iter(self.corpora), None) if edited is None else edited.name

    def undo(self) -> bool:
        """Take back the last step, and say whether there was one."""
        return self._travel(backwards=True)

    def redo(self) -> bool:
        return self._travel(backwards=False)

    def records(self, kind: str) -> Mapping[str, Any]:
        """The values of one kind by key, oldest first. Later changes do not show in it."""
        return dict(self._contents.records.get(kind, {}))

    def put_record(self, kind: str, key: str, value: Any, blob: bytes | None = None) -> None:
        """Store anything that JSON can hold, in place of what the key had."""
        with self._file.transaction() as connection:
            stored = write_record(connection, kind, key, value, blob)
        self._contents.records.setdefault(kind, {})[key] = stored
        self._tell(Change("records", kind))

    def blob(self, kind: str, key: str) -> bytes | None:
        return self._file.blob(kind, key)

    def delete_records(self, kind: str, keys: Iterable[str] | None = None) -> None:
        """Delete the records with these keys, or all of the kind."""
        records = self._contents.records.get(kind, {})
        doomed = set(records) if keys is None else records.keys() & set(keys)
        with self._file.transaction() as connection:
            erase_records(connection, kind, doomed)
        for key in doomed:
            del records[key]
        self._tell(Change("records", kind))

    @property
    def _database(self) -> Database:
        return self._file.database

    def _add(self, corpus: Corpus, records: Mapping[str, Any], *, starter: bool) -> str:
        if not len(corpus):
            raise ChunkStudioError(f"{corpus.name} has no sentences.")
        name = self._free_name(corpus.name.strip() or "corpus")
        corpus = corpus if name == corpus.name else corpus.renamed(name)
        contents = self._contents
        corpus_id, key = contents.next_id, str(contents.next_id)
        with self._file.transaction() as connection:
            insert_corpus(connection, corpus_id, corpus, starter=starter)
            stored = {x: write_record(connection, x, key, records[x], None) for x in records}
        contents.corpora[corpus_id], contents.next_id = corpus, corpus_id + 1
        for kind, value in stored.items():
            contents.records.setdefault(kind, {})[key] = value
        self._tell(Change("corpora", name))
        return name

    def _travel(self, *, backwards: bool) -> bool:
        self._file.require()  # The step is read from the file.
        with self._database.reading() as connection:
            done = history.steps_done(connection)
            step = history.read_step(connection, done if backwards else done + 1)
            if step is None:
                return False
            step = step.inverse() if backwards else step
            edit, corpus_id = step.edit, step.corpus_id
            if edit and corpus_id is not None and not edit.fits(self._contents.corpora[corpus_id]):
                raise DamageError
        travel = -1 if backwards else 1
        self._take(
            step, lambda connection: history.set_steps_done(connection, done + travel), travel
        )
        return True

    def _take(
        self, step: history.Step, note: Callable[[sqlite3.Connection], None], travel: int = 0
    ) -> None:
        """Carry out a step, in one transaction with the `note` that history makes of it.

        `travel` is -1 for an undo, and 1 for a redo.
        """
        if (corpus_id := step.corpus_id) is None:
            with self._file.transaction() as connection:
                note(connection)
                changed = write_change(connection, self._contents.records, step.record)
            self._contents.records |= changed
            change = Change("travel" if travel else "step", next(iter(changed), ""))
        elif (old := self._contents.corpora.get(corpus_id)) is None:
            restored = self._removed_corpus(corpus_id)
            with self._file.transaction() as connection:
                note(connection)
                write_name(connection, corpus_id, restored.name)
            self._contents.corpora[corpus_id] = restored
            change = Change("corpora", restored.name)
        elif step.edit is None:
            with self._file.transaction() as connection:
                note(connection)
                connection.execute("UPDATE corpora SET removed = TRUE WHERE id = ?", (corpus_id,))
            change = Change("corpora", self._contents.corpora.pop(corpus_id).name)
        else:
            new = step.edit.apply(old)
            with self._file.transaction() as connection:
                note(connection)
                write_revision(connection, corpus_id, old, new, step.edit.extent(old))
                changed = write_change(connection, self._contents.records, step.record)
            self._contents.records |= changed
            self._contents.corpora[corpus_id] = new
            if (edits := self._edits.get(corpus_id)) is not None:
                self._edits[corpus_id] = edits[:-1] if travel < 0 else [*edits, step.edit]
            change = Change("edit", new.name, step.edit.first_sentence(new))
        with self._database.reading() as connection:
            self._contents.next_steps = history.next_steps(connection)
        self._tell(change)

    def _removed_corpus(self, corpus_id: int) -> Corpus:
        with self._database.reading() as connection:
            query = "SELECT name FROM corpora WHERE id = ?"
            (name,) = connection.execute(query, (corpus_id,)).fetchone()
            return read_revision(connection, corpus_id, self._free_name(json.loads(name)))

    def _free_name(self, wanted: str) -> str:
        taken = self.corpora
        candidates = chain([wanted], (f"{wanted} ({number})" for number in count(2)))
        return next(name for name in candidates if name not in taken)

    def _release(self, *, delete: bool) -> None:
        self._closed = True
        _close(self._database, delete=delete)

    def _tell(self, change: Change) -> None:
        for listener in list(self._listeners):
            listener(change)
