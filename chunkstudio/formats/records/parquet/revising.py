"""A corpus's own table with its edits. Every other cell is copied, and so keeps its type."""

from collections.abc import Sequence
from typing import Any

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.export import Export
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.libraries import optional_module
from chunkstudio.formats.options import DECLARATION_KEY
from chunkstudio.formats.records.added_keys import keyed_layers
from chunkstudio.formats.records.numbered_tags import source_names
from chunkstudio.formats.records.parquet.features import label_feature
from chunkstudio.formats.records.parquet.files import Array, Table, load_table
from chunkstudio.formats.records.parquet.rows import DECLARATION, TableRows
from chunkstudio.formats.records.parquet.writer import declaration, new_column
from chunkstudio.formats.records.record import Record, Values
from chunkstudio.formats.records.revising import has_texts, own_span_layers, revised_records
from chunkstudio.formats.sources import paired, source_layers


class RevisedTable:
    def __init__(self, export: Export) -> None:
        source = export.corpus.source
        assert source is not None
        self._export, self._source, self._names = export, source, source_names(source)
        self._rows = TableRows(load_table(export.own_file), self._names)
        records = list(self._rows.records())
        # Beside a text's spans, any other layer needs lists of tokens and labels.
        adds_keys = has_texts(source) and len(own_span_layers(export)) < len(export.layers)
        self.drafts = revised_records(export, records, adds_keys=adds_keys, adds_names=True)
        self._old = [each.as_spelled if isinstance(each, Record) else {} for each in records]
        # Each row of the new table: the old one that it comes from, and its values.
        self._new: list[tuple[int, Any]] = [
            (number, values)
            for number, old in enumerate(self._old)
            for values in self.drafts.replacements.get(number, [old])
        ]
        self._is_renamed = [x.name for x in source_layers(source)] != export.corpus.layers

    @property
    def is_edited(self) -> bool:
        return bool(self.drafts.replacements) or self._is_renamed

    def table(self) -> Table:
        arrow, rows = optional_module("pyarrow"), self._rows
        old, features = rows.table, rows.features
        keys = dict.fromkeys(key for _, values in self._new for key in values)
        columns = {}
        for field in old.schema:
            if field.name in rows.keys and field.name not in keys:
                features.by_column.pop(field.name, None)
            else:
                columns[field.name] = self._revised_column(field.name)
        for key in keys:
            if key not in columns and key != DECLARATION_KEY:
                columns[key] = new_column(key, [x.get(key) for _, x in self._new], features)
        for key in columns:
            if (names := self.drafts.label_names.get(key.lower())) != self._names.get(key.lower()):
                features.by_column[key] = label_feature(names or ())
        fields = [self._field(key, column) for key, column in columns.items()]
        schema = arrow.schema(fields, features.metadata() | self._declared())
        return arrow.table(list(columns.values()), schema=schema)

    def _field(self, key: str, column: Array) -> object:
        schema = self._rows.table.schema
        if key not in schema.names:
            return optional_module("pyarrow").field(key, column.type)
        field = schema.field(key).with_type(column.type)
        return field.with_nullable(field.nullable or column.null_count > 0)

    def _revised_column(self, key: str) -> Array:
        arrow, column = optional_module("pyarrow"), self._rows.table[key]
        places, values = [], list[Any]()
        for number, row in self._new:
            is_same = _is_same(row, self._old[number], key)
            places.append(number if is_same else len(column) + len(values))
            values += [] if is_same else [self._rows.stored(key, row.get(key))]
        try:
            if values:
                column = self._extended(key, column, values)
            return column if places == list(range(len(column))) else column.take(places)
        except (arrow.ArrowException, OverflowError) as error:
            raise ChunkStudioError(
                f"The column {quoted(key)} has the type {column.type}, which cannot take the edits "
                f"({error}). Export it as jsonl."
            ) from None

    def _extended(self, key: str, column: Array, values: Sequence[Any]) -> Array:
        """A column that has only nulls or empty lists gets its type from the new values."""
        arrow = optional_module("pyarrow")
        if arrow.types.is_null(getattr(column.type, "value_type", column.type)):
            return new_column(key, [*column.to_pylist(), *values], self._rows.features)
        return arrow.chunked_array([*column.chunks, arrow.array(values, column.type)])

    def _declared(self) -> dict[bytes, bytes]:
        if not self._is_renamed or has_texts(self._source):
            return {}
        origins = paired(self._export.corpus, source_layers(self._source))
        layers = {}
        for key, layer in keyed_layers(self._export).items():
            origin = origins.get(layer.name)
            has_stayed = origin and (origin.alias or layer.role or origin.name == layer.name)
            layers[origin.column if origin and has_stayed else key] = layer
        return {DECLARATION: declaration(layers)}


def _is_same(row: Values, old: Any, key: str) -> bool:
    return row is old or row.get(key) is old.get(key) or row.get(key) == old.get(key)
