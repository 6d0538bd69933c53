"""The parts of a corpus, cut into pages so that an edit rewrites only those it changes.

The file thus always holds the current revision, and opens as fast after any number of edits.
"""

import sqlite3
import zlib
from collections import defaultdict
from itertools import pairwise

import numpy as np

from chunkstudio.base.arrays import Longs
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.project.store.database import verified
from chunkstudio.project.store.parts import (
    Bytes,
    Parts,
    corpus_from_parts,
    corpus_parts,
    encode_part,
    token_bytes,
)

PAGE_BYTES = 64_000


def write_revision(
    connection: sqlite3.Connection,
    corpus_id: int,
    old: Corpus | None,
    new: Corpus,
    edited: range = range(0),
) -> None:
    """Store `new`, where the file now holds `old`, which differs in its `edited` tokens alone."""
    old_parts = {} if old is None else corpus_parts(old)
    new_parts = corpus_parts(new)
    for part in old_parts.keys() - new_parts.keys():
        connection.execute("DELETE FROM pages WHERE corpus = ? AND part = ?", (corpus_id, part))
    for part, value in new_parts.items():
        # Revisions share whatever an edit did not touch.
        if value is old_parts.get(part):
            continue
        if part not in old_parts:
            content = encode_part(value)
            starts = range(0, len(content) or 1, PAGE_BYTES)
            pages = dict(enumerate(content[start : start + PAGE_BYTES] for start in starts))
        elif added := _added_strings(old_parts[part], value):
            pages = _extended_list(connection, corpus_id, part, added)
        else:
            before = encode_part(old_parts[part])
            suspect = range(len(before))
            if size := token_bytes(part):
                suspect = range(edited.start * size, edited.stop * size)
            bounds = _stored_bounds(connection, corpus_id, part)
            pages = _changed_pages(bounds, before, encode_part(value), suspect)
        connection.executemany(
            "REPLACE INTO pages VALUES (?, ?, ?, ?, ?)",
            ((corpus_id, part, n, zlib.crc32(page.data), page.data) for n, page in pages.items()),
        )


def read_revision(connection: sqlite3.Connection, corpus_id: int, name: str) -> Corpus:
    return corpus_from_parts(read_parts(connection, corpus_id), name)


def read_parts(connection: sqlite3.Connection, corpus_id: int) -> Parts:
    pages = defaultdict(list)
    for part, content, checksum in connection.execute(
        "SELECT part, content, checksum FROM pages WHERE corpus = ? ORDER BY part, number",
        (corpus_id,),
    ):
        pages[part].append(verified(content, checksum))
    return {part: b"".join(pages.pop(part)) for part in list(pages)}


def _added_strings(old: object, new: object) -> tuple[str, ...]:
    """What a vocabulary has gained at its end, if that is all that has changed."""
    if isinstance(old, Vocabulary) and isinstance(new, Vocabulary) and old:
        return new[len(old) :] if new[: len(old)] == old else ()
    return ()


def _extended_list(
    connection: sqlite3.Connection, corpus_id: int, part: str, added: tuple[str, ...]
) -> dict[int, Bytes]:
    """The last page of a JSON list, with more items. Encoding all would slow every new word."""
    number, content = connection.execute(
        "SELECT number, content FROM pages WHERE corpus = ? AND part = ?"
        " AND length(content) ORDER BY number DESC LIMIT 1",
        (corpus_id, part),
    ).fetchone()
    page = content[:-1] + b", " + encode_part(added).tobytes()[1:]
    return {number: encode_part(page)}


def _stored_bounds(connection: sqlite3.Connection, corpus_id: int, part: str) -> Longs:
    sizes = connection.execute(
        "SELECT length(content) FROM pages WHERE corpus = ? AND part = ? ORDER BY number",
        (corpus_id, part),
    )
    return np.cumsum([0, *(size for (size,) in sizes)], dtype=np.int64)


def _changed_pages(bounds: Longs, old: Bytes, new: Bytes, suspect: range) -> dict[int, Bytes]:
    """The first page that differs takes up any change of length, so later ones stay the same.

    Before and after the `suspect` bytes of `old`, the two are known to be equal.
    """
    old_pages = [slice(*ends) for ends in pairwise(bounds.tolist())]
    differing = (
        number
        for number, page in enumerate(old_pages)
        if page.stop > suspect.start and _differ(old[page], new[page])
    )
    first = next(differing, len(old_pages) - 1)
    moved = np.maximum(bounds[first + 1 :] + len(new) - len(old), bounds[first])
    changed = {}
    for number, (start, stop) in enumerate(pairwise([int(bounds[first]), *moved.tolist()]), first):
        page = old_pages[number]
        is_shifted = page.start >= suspect.stop and start - page.start == len(new) - len(old)
        if not is_shifted and _differ(old[page], new[start:stop]):
            changed[number] = new[start:stop]
    return changed


def _differ(one: Bytes, other: Bytes) -> bool:
    return one.tobytes() != other.tobytes()
