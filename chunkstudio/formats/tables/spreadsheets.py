"""Corpora as tables with a token a row: csv, tsv and xlsx."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from chunkstudio.corpus.document import NO_DOCUMENT
from chunkstudio.corpus.layer import CHUNK, POS
from chunkstudio.corpus.schemes import is_label
from chunkstudio.formats.columns.layout import DOCUMENT_MARK, Layout
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import TOKENS_ALONE, Aspect, Claim, Format, Head, Sureness
from chunkstudio.formats.layer_names import lost_names
from chunkstudio.formats.losses import document_losses
from chunkstudio.formats.options import DEFAULT_OPTIONS, SENTENCE, WORD
from chunkstudio.formats.roles import (
    ROLE_NAMES,
    holds_spans,
    is_header,
    named_roles,
    plain_name,
    share,
)
from chunkstudio.formats.sources import RECORDS
from chunkstudio.formats.standoff.brat.files import is_archive
from chunkstudio.formats.tables import token_rows
from chunkstudio.formats.tables.delimited import SEPARATORS, delimited_text
from chunkstudio.formats.tables.records import find_sheet
from chunkstudio.formats.tables.workbooks import is_workbook, workbook_bytes
from chunkstudio.formats.text_files import InputFile

_UNWRITABLE = re.compile(r"[\t\f\v\r\n\0]|^ | $|^$")
_CSV_SEPARATOR = re.compile("[,;|]")
_ANY_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_ROLE_NAME = re.compile("|".join(f"{ROLE_NAMES[WORD]} text {ROLE_NAMES[POS]}".split()))
_JSON_FORMATS = ("jsonl", "doccano", "prodigy", "labelstudio")
_HEADER = Claim(Sureness.HEADER, "a header names its columns")


def recognise_csv(head: Head) -> Claim | None:
    if head.file.derived(_header_separator) not in (None, "\t"):
        return _HEADER
    if head.suffix == ".csv":
        sureness = Sureness.LOOSE_EXTENSION if _is_column_file(head) else Sureness.EXTENSION
        return Claim(sureness, "its name ends in .csv")
    # Rows such as cat,NN,B-NP must not pass for prose.
    if share(head.lines, _CSV_SEPARATOR.search) > 0.8 and holds_spans(
        [_CSV_SEPARATOR.split(line)[-1].strip('" ') for line in head.lines]
    ):
        return Claim(Sureness.LINE_ENDS, "its lines end in a separator and a label such as B-NP")
    return None


def recognise_tsv(head: Head) -> Claim | None:
    if (separator := head.file.derived(_header_separator)) is not None:
        return _HEADER if separator == "\t" else None
    if any("\t" in line for line in head.file.head) and _has_sentence_numbers(head.file):
        return Claim(Sureness.NUMBERED_ROWS, "its first column numbers the sentences")
    return None


def recognise_xlsx(head: Head) -> Claim | None:
    claim = Claim(Sureness.SIGNATURE, "it is a zip archive, as workbooks are")
    return claim if is_workbook(head.file.content) and not is_archive(head.file) else None


def write_csv(export: Export) -> str:
    source = export.corpus.source
    own = source.options.get("separator") if source and source.format == "csv" else None
    # Excel cuts a .csv file at commas, or at semicolons where the comma is the decimal mark.
    is_kept = own and (own == ";" or not export.options.for_excel)
    return delimited_text(_written_rows(export), str(own) if is_kept else ",")


def write_tsv(export: Export) -> str:
    return delimited_text(_written_rows(export), "\t")


def write_xlsx(export: Export) -> bytes:
    return workbook_bytes(_written_rows(export))


def losses(export: Export) -> list[str]:
    plain = [x.name for x in export.layers if x.name != export.sole_layer and export.is_plain]
    if _document_ids(export):
        return lost_names(plain)
    # The rest of what documents have is told of already, as no table holds it.
    return [*lost_names(plain), *document_losses(export.corpus, {Aspect.METADATA, Aspect.TEXT})]


def _header_separator(file: InputFile) -> str | None:
    if not _may_be_header(" ".join(filter(_ANY_SEPARATOR.search, file.head))):
        return None
    find = partial(find_sheet, file, may_be_header=_may_be_header)
    sheet = find(is_header) or find(_names_both_layers)
    return None if sheet is None else sheet.separator


def _may_be_header(line: str) -> bool:
    """Spares most files the cutting up of their lines."""
    return bool(_ANY_SEPARATOR.search(line) and _ROLE_NAME.search(plain_name(line)))


def _is_column_file(head: Head) -> bool:
    """Whether blanks cut the lines, and neither the file nor the user makes a table of them."""
    if head.options.chosen_roles().keys() & {SENTENCE, WORD} or not head.lines:
        return False
    layout = Layout.of(head.file)
    is_cut_by_blanks = layout.tabs or share(head.lines, _CSV_SEPARATOR.search) < 0.5
    return layout.width > 1 and is_cut_by_blanks and not _has_sentence_numbers(head.file)


def _names_both_layers(cells: Sequence[str]) -> bool:
    """A header, though it has no name that is known for the words."""
    has_both = len(cells) > 1 and {POS, CHUNK} <= named_roles(cells).keys()
    return has_both and not any(map(is_label, cells))


def _has_sentence_numbers(file: InputFile) -> bool:
    """Whether a first column numbers the sentences, which no empty lines separate."""
    layout = Layout.of(file)
    first = layout.sample[0]
    is_numbered = layout.tabs and all(map(str.isdigit, first)) and 1 < len(set(first)) < len(first)
    return is_numbered and layout.width > 2 and all(map(str.strip, file.head[:-1]))


def _written_rows(export: Export) -> Iterator[Sequence[object]]:
    export.refuse(_UNWRITABLE.search, "it would be read as a break between cells or rows")
    reason = "it would be read as a break between documents"
    export.refuse(DOCUMENT_MARK.__eq__, reason, [export.corpus.words])
    columns = [export.corpus.words, *(layer.labels for _, layer in export.titled_layers)]
    sentences = enumerate(export.sentences(columns), start=1)
    if not (ids := _document_ids(export)):
        rows = ((number, *cells) for number, tokens in sentences for cells in tokens)
        return chain([_header(export)], rows)
    rows = ((number, *cells, ids[number - 1]) for number, tokens in sentences for cells in tokens)
    return chain([[*_header(export), "doc_id"]], rows)


def _document_ids(export: Export) -> list[str]:
    """Each sentence's, if the table is to have them and they would read back.

    Scripts rely on the columns that the first release gave, so its formats get no further one
    unless they had it.
    """
    corpus, source = export.corpus, export.corpus.source
    how = source.options if source else {}
    is_new = source is not None and RECORDS in how and source.format not in _JSON_FORMATS
    is_wanted = token_rows.DOCUMENT_COLUMN in how or (is_new and len(corpus.documents) > 1)
    is_taken = token_rows.document_places([title for title, _ in export.titled_layers])
    if is_taken or not (is_wanted or export.options.document_ids):
        return []
    places = corpus.info.documents.tolist()
    ids = [corpus.documents[place].id if place != NO_DOCUMENT else "" for place in places]
    is_whole = all(token_rows.id_in(x) == x and not _UNWRITABLE.search(x) for x in set(ids))
    return ids if is_whole and len(set(ids)) == len(set(places)) else []


def _header(export: Export) -> list[str]:
    """Plain titles, unless a reader could not tell the layers from them."""
    titled = export.titled_layers
    layers = {place: layer for place, (_, layer) in enumerate(titled, start=2)}
    columns = (export.corpus.words, *(layer.labels for layer in layers.values()))
    sample = [["1"], *(column.strings(0, token_rows.SAMPLE_ROWS) for column in columns)]

    header = [f"{SENTENCE}_id", WORD, *(plain for plain, _ in titled)]
    if export.is_plain:
        return header
    for place, layer in layers.items():
        plan = token_rows.column_sample(header, sample).plan(DEFAULT_OPTIONS)
        is_mistaken = (plan.roles.get(SENTENCE), plan.roles[WORD]) != (0, 1)
        if is_mistaken or layer.name in export.misread(plan, layers):
            header[place] = layer.choice("").title
    return header


_table_format = partial(
    Format,
    read=token_rows.read,
    surest=Sureness.HEADER,
    holds=TOKENS_ALONE | {Aspect.DOCUMENTS, Aspect.DOCUMENT_IDS},
    losses=losses,
    column_names=token_rows.column_names,
    has_sentence_column=True,
)
CSV = _table_format(
    "csv", "CSV table", (".csv",), recognise_csv, write=write_csv, suffix_sureness=None
)
TSV = _table_format(
    "tsv",
    "Tab-separated table",
    (".tsv", ".tab"),
    recognise_tsv,
    write=write_tsv,
    suffix_sureness=Sureness.LOOSE_EXTENSION,
)
XLSX = _table_format(
    "xlsx",
    "Excel workbook",
    (".xlsx",),
    recognise_xlsx,
    write=write_xlsx,
    surest=Sureness.SIGNATURE,
    is_text=False,
)
