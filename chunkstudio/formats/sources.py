"""What a corpus's `Source` records of its layers, and which layers those are after edits."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.layer import ALIAS_KINDS, CHUNK, Kind, Layer
from chunkstudio.corpus.source import Source
from chunkstudio.formats.layer_columns import LayerColumn
from chunkstudio.formats.options import (
    NO_COLUMN,
    ROLES,
    WORD,
    ColumnChoice,
    ReadOptions,
    choices_text,
)

# Keys of `Source.options`. The first release recorded none of them.
LAYERS, NOTICE, SPLIT, RECORDS, OFFSETS = "layers", "notice", "split", "records", "offsets"
# The formats whose writers can write into the file beside its own, the most particular last.
KIN = "kin"
# The option by which a command follows the advice that ends the notice.
ADVICE = "advice"
# Layers that the user left out, of spans that overlap those of a layer that was read.
UNREAD = "unread"
# What the file has for each token of a sentence that an annotator did not label.
GAP_MARK = "gap"
# Marks a file whose records are a sentence each, unless `SPLIT` is there too.
WHOLE_RECORDS = "whole_records"


def layers_record(columns: Iterable[LayerColumn]) -> str:
    return json.dumps(
        [
            {
                "name": column.name,
                "kind": column.kind.value,
                "alias": column.alias,
                "place": column.place,
                "column": column.column,
                "scheme": column.scheme,
            }
            for column in columns
        ]
    )


def records_record(offsets: Ints, records: Ints | None) -> dict[str, str]:
    """`Grid.records` for each sentence, so that a writer need not tokenise the file again."""
    if records is None:
        return {}
    numbers, shifts = records[offsets[:-1]].T
    lists = [each.tolist() for each in (np.diff(offsets), np.diff(numbers, prepend=0), shifts)]
    return {RECORDS: json.dumps(lists, separators=(",", ":"))}


def source_records(source: Source) -> tuple[Ints, Ints, Ints]:
    """The offsets of the sentences that were read, each one's record, and that's text's start."""
    lengths, steps, shifts = (np.array(x, np.int32) for x in json.loads(source.options[RECORDS]))
    return offsets_from_lengths(lengths), steps.cumsum(dtype=np.int32), shifts


def cut_loose(corpus: Corpus) -> Corpus:
    """The corpus, to be written afresh if its own file would keep the old text under new words."""
    source = corpus.source
    if source is None or corpus.extents is None or RECORDS not in source.options:
        return corpus
    return replace(corpus, source=replace(source, content=b""))


def own_formats(source: Source) -> list[str]:
    return [source.format, *source.options.get(KIN, "").split()]


def gap_mark(source: Source | None, file_format: str) -> str:
    """How a file in this format says that a sentence is unlabelled, if its source had a way."""
    return source.options.get(GAP_MARK, "") if source and source.format == file_format else ""


def is_first_release(source: Source) -> bool:
    return LAYERS not in source.options


def source_layers(source: Source | None) -> list[LayerColumn]:
    """The layers that the file was read with. The first release had two, at places unknown."""
    if source is None:
        return []
    if is_first_release(source):
        scheme = source.options.get("scheme", "iob2")
        return [
            LayerColumn(-1, "", kind, role, role, scheme=scheme if role == CHUNK else "")
            for role, kind in ALIAS_KINDS.items()
        ]
    return [
        LayerColumn(
            x["place"], x["column"], Kind(x["kind"]), x["name"], x["alias"], scheme=x["scheme"]
        )
        for x in json.loads(source.options[LAYERS])
    ]


def source_roles(source: Source) -> dict[str, str]:
    """The column that had each role, in a format that has columns."""
    pairs = re.findall(rf"({'|'.join(ROLES)})=(.*?)(?=,\w+=|$)", source.options.get("columns", ""))
    return {role: column for role, column in pairs if column != NO_COLUMN}


def reading_notice(corpus: Corpus) -> str:
    """What the user should know of how the file was read, such as a column that is no layer."""
    return corpus.source.options.get(NOTICE, "") if corpus.source else ""


def rereading_options(source: Source) -> ReadOptions:
    """The options that give a source's words and layers again, and no others."""
    options = ReadOptions(
        source.format,
        source.options.get("encoding", "utf-8"),
        source.options.get("columns", ""),
        source.options.get("scheme"),
        no_further_layers=True,
        split_sentences=SPLIT in source.options,
    )
    if is_first_release(source):
        return options
    choices = [
        ColumnChoice(source_roles(source)[WORD], WORD),
        *(ColumnChoice(NO_COLUMN, role) for role in ALIAS_KINDS),
        *(
            ColumnChoice(_safe_column(each), each.alias, each.name, each.kind)
            for each in source_layers(source)
        ),
    ]
    return replace(options, columns=choices_text(choices))


def paired(corpus: Corpus, columns: Sequence[LayerColumn]) -> dict[str, LayerColumn]:
    """The column that each of the corpus's layers came from, by the layer's name.

    A layer is known by its name, or else its alias. Of those that are left, one takes the column
    of a layer of its kind that has gone, since it is that layer renamed or what replaced it.
    """
    likenesses: list[Callable[[Layer, LayerColumn], bool]] = [
        lambda layer, column: column.name == layer.name,
        lambda layer, column: column.alias == (layer.alias or layer.name),
        lambda _, column: not column.alias,
    ]
    pairs: dict[str, LayerColumn] = {}
    for is_alike, layer, column in product(likenesses, corpus.all_layers, columns):
        is_open = layer.name not in pairs and column.kind is layer.kind
        if is_open and is_alike(layer, column) and column not in pairs.values():
            pairs[layer.name] = column
    return pairs


def _safe_column(layer: LayerColumn) -> str:
    """A header may be anything, a comma or the word none included."""
    is_safe = layer.column.lower() != NO_COLUMN and "," not in layer.column
    return layer.column if is_safe else str(layer.place + 1)
