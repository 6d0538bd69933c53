"""The parts of a corpus, cut into pages so that an edit rewrites only those it changes.

The file thus always holds the current revision, and opens as fast after any number of edits.
"""

import sqlite3
import zlib
from collections import defaultdict
from itertools import pairwise

import numpy as np

from chunkstudio.base.arrays import Longs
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
        content = encode_part(value)
        if part in old_parts:
            bounds = _stored_bounds(connection, corpus_id, part)
            before = encode_part(old_parts[part])
            suspect = range(len(before))
            if size := token_bytes(part):
                suspect = range(edited.start * size, edited.stop * size)
            pages = _changed_pages(bounds, before, content, suspect)
        else:
            starts = range(0, len(content) or 1, PAGE_BYTES)
            pages = dict(enumerate(content[start : start + PAGE_BYTES] for start in starts))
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
