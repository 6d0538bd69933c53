"""The steps that undo and redo walk along. They stay in the file, so there is no limit to them."""

import json
import sqlite3
from dataclasses import dataclass

from chunkstudio.project.edits import Edit
from chunkstudio.project.store.edit_parts import decode_edit, encode_edit, record_in, unzipped
from chunkstudio.project.store.records import RecordChange


@dataclass(frozen=True)
class Step:
    # None for a change of a record alone.
    corpus_id: int | None
    description: str
    # With a corpus, None is its removal.
    edit: Edit | None
    record: RecordChange | None = None

    def inverse(self) -> "Step":
        edit, record = self.edit and self.edit.inverse(), self.record and self.record.inverse()
        return Step(self.corpus_id, self.description, edit, record)


def steps_done(connection: sqlite3.Connection) -> int:
    """The number of the step that undo takes back. Steps are counted from 1."""
    return int(connection.execute("SELECT steps_done FROM position").fetchone()[0])


def set_steps_done(connection: sqlite3.Connection, number: int) -> None:
    connection.execute("UPDATE position SET steps_done = ?", (number,))


def push_step(connection: sqlite3.Connection, step: Step) -> None:
    """Add a step, in place of those that were undone."""
    number = steps_done(connection) + 1
    edit = encode_edit(step.edit, step.record) if step.edit or step.record else None
    connection.execute("DELETE FROM history WHERE step >= ?", (number,))
    connection.execute(
        "INSERT INTO history VALUES (?, ?, ?, ?)",
        (number, step.corpus_id, json.dumps(step.description), edit),
    )
    set_steps_done(connection, number)


def last_corpus_id(connection: sqlite3.Connection) -> int | None:
    query = "SELECT corpus FROM history WHERE step = ?"
    row = connection.execute(query, (steps_done(connection),)).fetchone()
    return None if row is None or row[0] is None else int(row[0])


def read_description(connection: sqlite3.Connection, number: int) -> str | None:
    row = connection.execute("SELECT description FROM history WHERE step = ?", (number,)).fetchone()
    return None if row is None else str(json.loads(row[0]))


def next_steps(connection: sqlite3.Connection) -> tuple[str | None, str | None]:
    """The descriptions of the steps that undo and redo would take."""
    done = steps_done(connection)
    return read_description(connection, done), read_description(connection, done + 1)


def read_step(connection: sqlite3.Connection, number: int) -> Step | None:
    description = read_description(connection, number)
    if description is None:
        return None
    query = "SELECT corpus, edit FROM history WHERE step = ?"
    corpus_id, edit = connection.execute(query, (number,)).fetchone()
    if edit is None:
        return Step(corpus_id, description, None)
    if corpus_id is None:
        return Step(None, description, None, record_in(unzipped(edit)))
    return Step(corpus_id, description, *decode_edit(edit, description))


def read_edits(connection: sqlite3.Connection, corpus_id: int) -> list[Edit]:
    """The corpus's edits that are done, oldest first."""
    query = (
        "SELECT description, edit FROM history"
        " WHERE corpus = ? AND step <= ? AND edit IS NOT NULL ORDER BY step"
    )
    rows = connection.execute(query, (corpus_id, steps_done(connection)))
    return [decode_edit(edit, json.loads(description))[0] for description, edit in rows]
