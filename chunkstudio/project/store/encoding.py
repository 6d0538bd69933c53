"""Corpora and edits as named runs of bytes: little-endian integers and JSON, never pickle."""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chunkstudio.base.arrays import Ints
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import LAYER_TITLES, Corpus, offsets_from_lengths
from chunkstudio.corpus.source import Source
from chunkstudio.project.edits import Edit, Relabelling, Splice
from chunkstudio.project.store.database import DamageError
from chunkstudio.project.store.records import RecordChange

Bytes = NDArray[np.uint8]
Parts = Mapping[str, bytes]

# The parts that have one integer for each token, and its size.
TOKEN_PARTS, TOKEN_BYTES = ("words", "pos", "chunks", "origins"), 4


def corpus_parts(corpus: Corpus, prefix: str = "") -> dict[str, Any]:
    """Values for `encode_part`, which are the corpus's own objects wherever it has them."""
    parts: dict[str, Any] = {"lengths": corpus.lengths}
    for name, column in (("words", corpus.words), ("pos", corpus.pos), ("chunks", corpus.chunks)):
        parts |= _column_parts(name, column)
    if corpus.origins is not None:
        parts["origins"] = corpus.origins
    if source := corpus.source:
        parts["source"] = [source.format, dict(source.options), source.extras, source.path]
        parts["source.content"] = source.content
    return {prefix + name: value for name, value in parts.items()}


def encode_part(value: Any) -> Bytes:
    if isinstance(value, np.ndarray):
        return np.ascontiguousarray(value, dtype="<i4").view(np.uint8)
    content = value if isinstance(value, bytes) else json.dumps(value).encode()
    return np.frombuffer(content, dtype=np.uint8)


def corpus_from_parts(parts: Parts, name: str, prefix: str = "") -> Corpus:
    lengths = _integers(parts[f"{prefix}lengths"])
    words, pos, chunks = (_column(parts, prefix + each) for each in ("words", "pos", "chunks"))
    origins = _integers(parts[f"{prefix}origins"]) if f"{prefix}origins" in parts else None
    sizes = {len(each) for each in (words, pos, chunks, origins) if each is not None}
    # Compiled code trusts these, whoever wrote the file.
    if words is None or sizes != {lengths.sum()} or lengths.min(initial=1) < 1:
        raise DamageError
    source = None
    if f"{prefix}source" in parts:
        file_format, options, extras, path = json.loads(parts[f"{prefix}source"])
        source = Source(file_format, parts[f"{prefix}source.content"], options, tuple(extras), path)
    return Corpus(words, offsets_from_lengths(lengths), pos, chunks, name, source, origins)


def encode_edit(edit: Edit, record: RecordChange | None) -> bytes:
    """A zip archive of the edit's parts, which brings checksums of its own."""
    parts: dict[str, Any]
    if isinstance(edit, Relabelling):
        parts = {"layer": edit.layer, "tokens": edit.tokens}
        parts |= _column_parts("old", edit.old) | _column_parts("new", edit.new)
    else:
        parts = {"first": edit.first}
        parts |= corpus_parts(edit.old, "old.") | corpus_parts(edit.new, "new.")
    if record is not None:
        parts["record"] = record
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, value in parts.items():
            archive.writestr(zipfile.ZipInfo(name), encode_part(value).data)
    return buffer.getvalue()


def decode_edit(content: bytes, description: str) -> tuple[Edit, RecordChange | None]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
                raise DamageError
            parts = {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, EOFError, RuntimeError) as error:
        raise DamageError from error
    record = RecordChange(*json.loads(parts["record"])) if "record" in parts else None
    return _edit(parts, description), record


def _edit(parts: Parts, description: str) -> Edit:
    if "first" in parts:
        before, after = (corpus_from_parts(parts, side, f"{side}.") for side in ("old", "new"))
        return Splice(description, int(parts["first"]), before, after)
    layer = json.loads(parts["layer"])
    if layer not in LAYER_TITLES:
        raise DamageError
    old, new = _column(parts, "old"), _column(parts, "new")
    return Relabelling(description, layer, _integers(parts["tokens"]), old, new)


def _column_parts(name: str, column: Column | None) -> dict[str, Any]:
    return {} if column is None else {name: column.ids, f"{name}.vocabulary": column.vocabulary}


def _column(parts: Parts, name: str) -> Column | None:
    if name not in parts and f"{name}.vocabulary" not in parts:
        return None
    ids = _integers(parts[name])
    vocabulary = Vocabulary(json.loads(parts[f"{name}.vocabulary"]))
    if len(ids) and not 0 <= ids.min() <= ids.max() < len(vocabulary):
        raise DamageError
    return Column(ids, vocabulary)


def _integers(content: bytes) -> Ints:
    # A copy, since numba would compile every kernel again for a read-only array.
    return np.frombuffer(content, dtype="<i4").astype(np.int32)
