"""Tables with a record a row: Label Studio's CSV and TSV, and lists of tokens that pandas saved."""

import re
from collections.abc import Iterator
from functools import partial

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import WHOLE_DOCUMENTS, Claim, Format, Head, Sureness
from chunkstudio.formats.grid import Grid
from chunkstudio.formats.options import CHARACTERS, WORD, ReadOptions
from chunkstudio.formats.records.label_names import label_names
from chunkstudio.formats.records.reader import key_sample, records_grid
from chunkstudio.formats.records.record import Record
from chunkstudio.formats.records.revising import (
    has_texts,
    own_span_layers,
    revised_records,
    revision_losses,
)
from chunkstudio.formats.records.shapes import Drafts
from chunkstudio.formats.records.span_items import SPAN_KEYS, is_span
from chunkstudio.formats.roles import named_roles
from chunkstudio.formats.standoff.offsets import Offsets, check_unit
from chunkstudio.formats.standoff.passages import passages
from chunkstudio.formats.standoff.text_losses import one_list_losses
from chunkstudio.formats.suffixes import plain_suffix
from chunkstudio.formats.tables.delimited import guarded
from chunkstudio.formats.tables.list_cells import value_cell
from chunkstudio.formats.tables.record_table import RecordTable, RowStyle
from chunkstudio.formats.text_files import InputFile

_LIST_CELL = re.compile(r"""[\n,;|\t]"?\[\s*[][{('"]""")


def recognise(head: Head) -> Claim | None:
    if not head.lines or not (
        "annotator" in head.lines[0] or _LIST_CELL.search("\n".join(head.file.head))
    ):
        return None
    try:
        table = RecordTable.of(head.file)
    except InputError:
        return None
    sample, keys = table.sample(), [name.lower() for name in table.header]
    if WORD in key_sample(lambda _: sample).guessed:
        return Claim(Sureness.OPENING, "its cells are lists of tokens")
    if WORD in named_roles(keys):
        return None  # There is a token a row, and the lists are something about each.
    if any(map(_has_spans, sample)):
        return Claim(Sureness.OPENING, "its rows have a text, and a cell with a list of spans")
    is_blank = {"text", "label"} <= {*keys} and not any(x.values["label"] for x in sample)
    if "annotator" in keys and (is_blank or "annotation_id" in keys):
        return Claim(Sureness.OPENING, "it has the columns of Label Studio's export")
    return None


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    records = RecordTable.of(file).records(progress.part(0, 0.3))
    names = partial(label_names, file, options)
    return records_grid(lambda each: each.each(records), options, progress.part(0.3, 1), names)


def write(export: Export) -> str:
    if not export.splices:
        style = RowStyle(_separator(export, ","))
        return "".join(style.row(list(map(guarded, row))) + "\n" for row in _fresh_rows(export))
    table, drafts = _revised(export)
    separator = _separator(export, table.separator)
    return table.rewritten(drafts.replacements, separator, for_excel=export.options.for_excel)


def losses(export: Export) -> list[str]:
    if export.splices:
        return revision_losses(export, lambda: _revised(export)[1])
    return one_list_losses(export, WHOLE_DOCUMENTS)


def held_layers(export: Export) -> list[str]:
    source = export.corpus.source
    has_lists = export.splices and source is not None and not has_texts(source)
    return export.corpus.layers if has_lists else own_span_layers(export)


def _has_spans(record: Record) -> bool:
    lists = ((key, items) for key, items in record.values.items() if isinstance(items, list))
    return any(is_span(items[0]) if items else key in SPAN_KEYS for key, items in lists)


def _revised(export: Export) -> tuple[RecordTable, Drafts]:
    table = RecordTable.of(export.own_file)
    return table, revised_records(export, table.records(SILENT))


def _separator(export: Export, own: str) -> str:
    """The table's own, unless it is being saved as the other kind."""
    suffix, source = plain_suffix(export.path), export.corpus.source
    is_renamed = not (export.splices and source and plain_suffix(source.path) == suffix)
    if suffix == ".tsv" and is_renamed:
        return "\t"
    is_foreign = (own == "\t" and is_renamed) or (own in "\t|" and export.options.for_excel)
    return "," if suffix == ".csv" and is_foreign else own


def _fresh_rows(export: Export) -> Iterator[list[str]]:
    """As Label Studio exports them. An empty cell is a text that nobody has labelled."""
    unit = check_unit(export.options.offsets or CHARACTERS)
    yield ["id", "text", "label", "annotator", "meta"]
    for text in passages(export, whole_documents=False):
        offsets, spans = Offsets(text.text, unit), None
        for marks in text.spans.values():
            spans = [
                {"start": x.start, "end": x.stop, "text": x.quotation, "labels": [x.label]}
                for x in map(offsets.written, marks)
            ]
        cells = (text.id, text.text, spans, None, dict(text.metadata) or None)
        yield [value_cell(each, as_python=False) for each in cells]


FORMAT = Format(
    "textrows",
    "Table with a text a row",
    (".csv", ".tsv"),
    recognise,
    read,
    write,
    surest=Sureness.OPENING,
    suffix_sureness=None,
    splices=True,
    holds=WHOLE_DOCUMENTS,
    held_layers=held_layers,
    says_unlabelled=True,
    losses=losses,
    column_names=lambda file: list(key_sample(lambda _: RecordTable.of(file).sample()).names),
)
