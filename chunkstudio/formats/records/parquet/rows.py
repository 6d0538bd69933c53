"""A table's rows as the records that JSON would have had, and such values as the table has them."""

from collections.abc import Collection, Iterator
from typing import Any

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.layer_names import is_label_header
from chunkstudio.formats.libraries import optional_module
from chunkstudio.formats.options import DECLARATION_KEY
from chunkstudio.formats.records.numbered_tags import HIDDEN, has_role
from chunkstudio.formats.records.parquet.features import ClassLabel, Features, translated
from chunkstudio.formats.records.parquet.files import DataType, Table, damage_reported
from chunkstudio.formats.records.record import Record, Values
from chunkstudio.formats.records.span_items import STARTS

# In the schema's metadata: what the layers are, in the words of ``--columns``.
DECLARATION = b"chunkstudio.layers"

_BATCH_ROWS = 1_000


class TableRows:
    """Labels get the names that the schema has, except in the lower-case columns `renamed`."""

    def __init__(self, table: Table, renamed: Collection[str] = ()) -> None:
        self.table, self.features = table, Features(table.schema.metadata)
        self._types = {field.name: field.type for field in table.schema}
        # No record has dates or bytes, which stay in the table.
        self.keys = [key for key, kind in self._types.items() if _is_like_json(kind)]
        self._labels = {
            key: tree
            for key, tree in self.features.labels().items()
            if key in self.keys and key.lower() not in renamed
        }
        self._tags = {
            key: tree
            for key, tree in self._labels.items()
            if isinstance(tree, ClassLabel) and (has_role(key.lower()) or is_label_header(key))
        }
        with damage_reported():
            self._transposed = [key for key in self.keys if _is_spans_by_field(self._types[key])]
        stated = (table.schema.metadata or {}).get(DECLARATION, b"").decode(errors="replace")
        self._declared = {DECLARATION_KEY: stated} if stated else {}

    def records(self, progress: Progress = SILENT) -> Iterator[Record | InputError]:
        """A row's number, from 1, stands for its line."""
        table = self.table.select(self.keys)
        for first in progress.each(range(0, table.num_rows, _BATCH_ROWS)):
            with damage_reported():
                rows = table.slice(first, _BATCH_ROWS).to_pylist()
            for line, row in enumerate(rows, start=first + 1):
                try:
                    yield Record.of(line, self._declared | self._read(row))
                except InputError as fault:
                    yield fault.at(None, line)

    def stored(self, key: str, value: Any) -> Any:
        """A record's value as its column has such values."""
        if key in self._transposed and value is not None:
            value = {x.name: [span.get(x.name) for span in value] for x in self._types[key]}
        if key in self._labels:
            value = translated(value, self._labels[key], ClassLabel.number)
        return _fitted(value, self._types[key])

    def _read(self, row: Values) -> Values:
        for key, tree in self._labels.items():
            row[key] = translated(row[key], tree, ClassLabel.name)
        for key, label in self._tags.items():
            row[key] = _checked_tags(key, row[key], label)
        for key in self._transposed:
            row[key] = row[key] and _by_span(key, row[key])
        return row


def _checked_tags(key: str, tags: object, label: ClassLabel) -> object:
    if not isinstance(tags, list) or not (
        wrong := [x for x in tags if not isinstance(x, str | list)]
    ):
        return tags
    if all(tag in HIDDEN for tag in tags):
        return None
    shown = "null" if wrong[0] is None else wrong[0]
    raise InputError(
        f"{quoted(key)} holds {shown}, but its names are for 0 to {len(label.names) - 1}."
    )


def _by_span(key: str, fields: Values) -> list[Values]:
    try:
        spans = zip(*(each or () for each in fields.values()), strict=True)
        return [dict(zip(fields, span, strict=True)) for span in spans]
    except ValueError:
        raise InputError(f"the lists in {quoted(key)} differ in length.") from None


def _is_spans_by_field(kind: DataType) -> bool:
    """A ``Sequence`` of spans is stored as a list of starts, a list of ends, and so on."""
    is_struct = optional_module("pyarrow").types.is_struct(kind)
    fields = list(kind) if is_struct else []
    return any(x.name in STARTS for x in fields) and all(_is_list(x.type) for x in fields)


def _is_list(kind: DataType) -> bool:
    return hasattr(kind, "value_field")


def _is_text(kind: DataType) -> bool:
    return str(kind) in ("string", "large_string", "string_view")


def _is_like_json(kind: DataType) -> bool:
    types = optional_module("pyarrow").types
    kinds = (types.is_nested, types.is_integer, types.is_floating, types.is_boolean, types.is_null)
    is_plain = any(is_kind(kind) for is_kind in (*kinds, _is_text))
    return is_plain or (types.is_dictionary(kind) and _is_text(kind.value_type))


def _fitted(value: Any, kind: DataType) -> Any:
    """A list has one type, so the offsets of ``[0, 4, "LOC"]`` are text."""
    if isinstance(value, list) and _is_list(kind):
        return [_fitted(item, kind.value_type) for item in value]
    return str(value) if isinstance(value, int) and _is_text(kind) else value
