"""What an open project keeps in memory, read from its file or written to a new one."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.project.store import history
from chunkstudio.project.store.pages import read_revision, write_revision
from chunkstudio.project.store.records import CHOICES, read_records, write_record


@dataclass
class Contents:
    """The history and the bytes attached to records are in the file alone."""

    corpora: dict[int, Corpus]
    records: dict[str, dict[str, Any]]
    # The descriptions of the steps to undo and to redo, each None when there is none.
    next_steps: tuple[str | None, str | None]
    # Records name corpora by their ids, so none is ever changed or given again.
    next_id: int

    def matches(self, other: "Contents") -> bool:
        return self._comparable() == other._comparable()

    def _comparable(self) -> object:
        corpora = {number: (corpus.name, corpus) for number, corpus in self.corpora.items()}
        # As text, in which NaN equals itself.
        records = {kind: json.dumps(values) for kind, values in self.records.items() if values}
        return corpora, records, self.next_steps


def read_contents(connection: sqlite3.Connection) -> Contents:
    names = corpus_names(connection)
    corpora = {number: read_revision(connection, number, name) for number, name in names.items()}
    (next_id,) = connection.execute("SELECT count(*) FROM corpora").fetchone()
    return Contents(corpora, read_records(connection), history.next_steps(connection), next_id)


def write_contents(
    connection: sqlite3.Connection, contents: Contents, blob: Callable[[str, str], bytes | None]
) -> None:
    """Fill an empty project. `blob` gives what is attached to the record of a kind and key."""
    for number in range(contents.next_id):
        if number in contents.corpora:
            insert_corpus(connection, number, contents.corpora[number], starter=False)
        else:
            connection.execute("INSERT INTO corpora VALUES (?, ?, TRUE, FALSE)", (number, '""'))
    for kind, values in contents.records.items():
        for key, value in values.items():
            write_record(connection, kind, key, value, blob(kind, key))


def corpus_names(connection: sqlite3.Connection) -> dict[int, str]:
    rows = connection.execute("SELECT id, name FROM corpora WHERE NOT removed ORDER BY id")
    return {number: str(json.loads(name)) for number, name in rows}


def insert_corpus(
    connection: sqlite3.Connection, number: int, corpus: Corpus, *, starter: bool
) -> None:
    row = (number, json.dumps(corpus.name), starter)
    connection.execute("INSERT INTO corpora VALUES (?, ?, FALSE, ?)", row)
    write_revision(connection, number, None, corpus)


def write_name(connection: sqlite3.Connection, corpus_id: int, name: str) -> None:
    connection.execute(
        "UPDATE corpora SET name = ?, removed = FALSE, starter = FALSE WHERE id = ?",
        (json.dumps(name), corpus_id),
    )


def holds_work(connection: sqlite3.Connection) -> bool:
    """Whether there is anything but untouched starters and choices."""
    query = (
        "SELECT EXISTS (SELECT 1 FROM history) OR EXISTS (SELECT 1 FROM corpora WHERE NOT starter)"
        " OR EXISTS (SELECT 1 FROM records WHERE kind NOT GLOB ?)"
    )
    return bool(connection.execute(query, (f"*{CHOICES}",)).fetchone()[0])
