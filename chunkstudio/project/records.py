"""JSON values by kind and key, each with optional bytes attached."""

import json
import sqlite3
import zlib
from collections.abc import Iterable
from typing import Any

from chunkstudio.project.database import verified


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
