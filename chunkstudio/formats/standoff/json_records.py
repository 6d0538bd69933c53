"""The records of a JSON Lines file or a JSON array, and the documents that they make."""

import json
import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, count
from operator import add
from typing import Any, NamedTuple

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.document import NO_OFFSET, Document
from chunkstudio.formats.documents import DOCUMENT_NAMES
from chunkstudio.formats.grid import Grid
from chunkstudio.formats.options import DECLARATION_KEY, declared_choices
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.text_files import InputFile

# Records may also stand in one array, and spread over lines.
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
# Prodigy, doccano and Label Studio keep what they know of a text under these.
_METADATA_KEYS = ("meta", "metadata", "data")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Record(NamedTuple):
    line: int
    # By key in lower case.
    values: Mapping[str, Any]
    as_spelled: Mapping[str, Any]


def records(file: InputFile, progress: Progress = SILENT) -> Iterator[Record]:
    text, decoder = file.text, json.JSONDecoder()
    counted, stop, line = 0, 0, 1
    while (gap := _BETWEEN_RECORDS.match(text, stop)) and (start := gap.end()) < len(text):
        progress.update(start / len(text))
        line, counted = line + text.count("\n", counted, start), start
        try:
            record, stop = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "It is nested too deeply, or has too long a number")
            raise InputError(f"the record is not valid JSON. {cause}.", line=line) from None
        if not isinstance(record, dict):
            raise InputError('a record must be an object, as in {"tokens": […]}.', line=line)
        yield Record(line, {key.lower(): value for key, value in record.items()}, record)


def has_lone_surrogate(text: str) -> bool:
    return not text.isascii() and _LONE_SURROGATE.search(text) is not None


def document_key(keys: Sequence[str]) -> str | None:
    """The key that says which document a record is in."""
    return next((key for name in DOCUMENT_NAMES for key in keys if plain_name(key) == name), None)


def located(words: Sequence[str], text: str) -> list[int] | None:
    """Where the words start in the text, if it has them all, in order and with nothing between."""
    if " ".join(words) == text and words:
        return list(map(add, accumulate(map(len, words[:-1]), initial=0), count()))
    starts, stop = [], 0
    for word in words:
        start = text.find(word, stop)
        if start != stop and (start < 0 or not text[stop:start].isspace()):
            return None
        stop = start + len(word)
        starts.append(start)
    return starts


@dataclass
class _OpenDocument:
    first_token: int
    id: str
    metadata: dict[str, Any]
    texts: list[str] = field(default_factory=list)
    length: int = 0
    has_text: bool = True


class RecordDocuments:
    """A document for each record, or for each run of records with the same id.

    The texts of such a run are joined by line ends, and its metadata is what they all agree on.
    """

    def __init__(self, id_key: str | None) -> None:
        self._id_key = id_key or "id"
        self._documents: list[tuple[int, Document]] = []
        self._open: _OpenDocument | None = None
        self._starts = array("i")

    def add(self, record: Record, tokens: int, text: str, starts: list[int] | None) -> None:
        given = record.values.get(self._id_key)
        name = str(given) if _is_scalar(given) else ""
        metadata = self._metadata(record, text if starts is not None else None)
        if self._open is None or not name or name != self._open.id:
            self._close()
            self._open = _OpenDocument(len(self._starts), name, metadata)
        else:
            self._open.metadata = {k: v for k, v in metadata.items() if self._agrees(k, v)}
        document, shift = self._open, self._open.length
        document.has_text &= starts is not None
        document.texts.append(text)
        document.length += len(text) + 1
        starts = starts or [0] * tokens
        self._starts.fromlist([start + shift for start in starts] if shift else starts)

    def put_in(self, grid: Grid) -> Grid:
        self._close()
        if not any(document.text for _, document in self._documents):
            return replace(grid, documents=self._documents)
        starts = np.array(self._starts, dtype=np.int32)
        lengths = np.array(list(map(len, grid.words.vocabulary)), dtype=np.int32)[grid.words.ids]
        stops = np.where(starts == NO_OFFSET, starts, starts + lengths)
        return replace(grid, documents=self._documents, extents=np.column_stack([starts, stops]))

    def _agrees(self, key: str, value: object) -> bool:
        return self._open is not None and self._open.metadata.get(key) == value

    def _close(self) -> None:
        if (document := self._open) is None:
            return
        text = "\n".join(document.texts) if document.has_text else ""
        if not text or has_lone_surrogate(text):
            first = document.first_token
            text, self._starts[first:] = "", array("i", [NO_OFFSET]) * (len(self._starts) - first)
        self._documents.append(
            (document.first_token, Document(document.id, document.metadata, text))
        )
        self._open = None

    def _metadata(self, record: Record, text: str | None) -> dict[str, Any]:
        nested = (x for key in _METADATA_KEYS if isinstance(x := record.values.get(key), dict))
        return {
            key: value
            for values in (*nested, record.as_spelled)
            for key, value in values.items()
            if value is not text
            and _is_scalar(value)
            and not (values is record.as_spelled and self._is_ours(key, value))
        }

    def _is_ours(self, key: str, value: object) -> bool:
        is_declaration = key == DECLARATION_KEY and bool(declared_choices(value))
        return is_declaration or key.lower() == self._id_key


def _is_scalar(value: object) -> bool:
    """NaN is not, as no other JSON reader takes it."""
    if isinstance(value, str):
        return not has_lone_surrogate(value)
    return isinstance(value, int) or (isinstance(value, float) and value - value == 0)
