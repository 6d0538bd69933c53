"""Hugging Face datasets: Parquet files, and the Arrow streams of ``save_to_disk``."""

from dataclasses import replace
from functools import partial

from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import TOKENS_ALONE, WHOLE_DOCUMENTS, Claim, Format, Head, Sureness
from chunkstudio.formats.grid import Grid
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.records.label_names import MAIN_COLUMN, feature_names, label_names
from chunkstudio.formats.records.parquet.features import Features
from chunkstudio.formats.records.parquet.files import (
    Table,
    is_arrow,
    is_lfs_pointer,
    is_parquet,
    load_table,
    parquet_bytes,
)
from chunkstudio.formats.records.parquet.revising import RevisedTable
from chunkstudio.formats.records.parquet.rows import TableRows
from chunkstudio.formats.records.parquet.writer import fresh_losses, fresh_table
from chunkstudio.formats.records.reader import key_sample, records_grid
from chunkstudio.formats.records.record import key_title
from chunkstudio.formats.records.revising import held_layers, revision_losses
from chunkstudio.formats.roles import named_roles
from chunkstudio.formats.text_files import InputFile


def recognise(head: Head) -> Claim | None:
    content = head.file.content
    if is_parquet(content) or is_arrow(content):
        return Claim(Sureness.SIGNATURE, "it starts as a Parquet or Arrow file does")
    if head.suffix == ".parquet" and (b"\0" in content or is_lfs_pointer(content)):
        return Claim(Sureness.SIGNATURE, "its name ends in .parquet")
    return None


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    table = file.derived(load_table)
    rows = TableRows(table, _renamed_columns(table, file, options))
    grid = records_grid(rows.records, options, progress, partial(label_names, file, options))
    unread = (key_title(key) for key in table.column_names if key not in rows.keys)
    return replace(grid, extras=(*grid.extras, *unread))


def write(export: Export) -> bytes:
    source = export.corpus.source
    if source is None or not export.splices:
        return parquet_bytes(fresh_table(export))
    revised = RevisedTable(export)
    if is_parquet(source.content) and not revised.is_edited:
        return source.content
    return parquet_bytes(revised.table())


def losses(export: Export) -> list[str]:
    if export.splices:
        return revision_losses(export, lambda: RevisedTable(export).drafts)
    return list(fresh_losses(export))


def _renamed_columns(table: Table, file: InputFile, options: ReadOptions) -> set[str]:
    """Those for which the user's names take the place of the schema's."""
    given = set(label_names(file, options) if options.label_names else ())
    if MAIN_COLUMN in given:
        named = feature_names(Features(table.schema.metadata).by_column)
        place = named_roles(list(named), list(named.values())).get(CHUNK, 0)
        given.update([options.chosen_roles().get(CHUNK, "").lower() or [*named, ""][place]])
    return given


FORMAT = Format(
    "parquet",
    "Hugging Face Parquet",
    (".parquet",),
    recognise,
    read,
    write,
    suffix_sureness=None,
    is_text=False,
    splices=True,
    holds=TOKENS_ALONE | WHOLE_DOCUMENTS,
    says_unlabelled=True,
    held_layers=held_layers,
    losses=losses,
    column_names=lambda file: list(key_sample(TableRows(file.derived(load_table)).records).names),
)
