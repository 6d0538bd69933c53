"""JSON values by kind and key, each with optional bytes attached."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from chunkstudio.project.store.database import verified

# Records whose kind ends so only remember what the window showed, and are not work.
CHOICES = "choices"


class RecordChange(NamedTuple):
    """What a step of the history does to one record. None stands for no record."""

    kind: str
    key: str
    old: Any
    new: Any
    # If given, the record is a list, and `old` and `new` are just its items from this place on.
    start: int | None = None

    @classmethod
    def of_list(cls, kind: str, key: str, old: list[Any], new: list[Any]) -> "RecordChange":
        """Without the items that stay at either end, so that history grows with the changes."""
        start = _common_length(old, new)
        kept = _common_length(old[start:][::-1], new[start:][::-1])
        return cls(kind, key, old[start : len(old) - kept], new[start : len(new) - kept], start)

    def inverse(self) -> "RecordChange":
        return self._replace(old=self.new, new=self.old)


def read_records(connection: sqlite3.Connection) -> dict[str, dict[str, Any]]:
    """Every value by kind and key, in the order in which the keys were first stored."""
    records: dict[str, dict[str, Any]] = {}
    rows = connection.execute("SELECT kind, key, value, checksum FROM records ORDER BY rowid")
    for kind, key, value, checksum in rows:
        verified(f"{kind}{key}{value}".encode(), checksum)
        records.setdefault(kind, {})[json.loads(key)] = json.loads(value)
    return records


def write_record(
    connection: sqlite3.Connection, kind: str, key: str, value: Any, blob: bytes | None
) -> Any:
    """Store the value, and return it as it will be read: with lists for tuples, for instance."""
    key, text = json.dumps(key), json.dumps(value)
    checksums = zlib.crc32(f"{kind}{key}{text}".encode()), zlib.crc32(blob or b"")
    connection.execute(
        "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (kind, key) DO UPDATE SET"
        " value = excluded.value, checksum = excluded.checksum,"
        " attached_checksum = excluded.attached_checksum, attached = excluded.attached",
        (kind, key, text, *checksums, blob),
    )
    return json.loads(text)


def read_blob(connection: sqlite3.Connection, kind: str, key: str) -> bytes | None:
    query = "SELECT attached, attached_checksum FROM records WHERE kind = ? AND key = ?"
    row = connection.execute(query, (kind, json.dumps(key))).fetchone()
    return None if row is None or row[0] is None else verified(*row)


def erase_records(connection: sqlite3.Connection, kind: str, keys: Iterable[str]) -> None:
    connection.executemany(
        "DELETE FROM records WHERE kind = ? AND key = ?", ((kind, json.dumps(key)) for key in keys)
    )


def write_change(
    connection: sqlite3.Connection,
    records: Mapping[str, Mapping[str, Any]],
    change: RecordChange | None,
) -> dict[str, dict[str, Any]]:
    """Store the change, and give the kind that it touches as it is afterwards."""
    if change is None:
        return {}
    kind, key, old, value, start = change
    values = dict(records.get(kind, {}))
    if start is not None:
        items = values.get(key, [])
        value = [*items[:start], *value, *items[start + len(old) :]]
    if value is None:
        erase_records(connection, kind, [key])
        values.pop(key, None)
    else:
        values[key] = write_record(connection, kind, key, value, None)
    return {kind: values}


def _common_length(one: list[Any], other: list[Any]) -> int:
    differing = (n for n, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
