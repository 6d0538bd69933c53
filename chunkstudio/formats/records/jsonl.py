"""JSON Lines, or a JSON array: records of tokens with labels, or of texts with spans."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import dropwhile

from chunkstudio.base.progress import Progress
from chunkstudio.formats.export import Export, WrittenLayer
from chunkstudio.formats.format import Claim, Format, Head, Sureness
from chunkstudio.formats.grid import Grid, quoted
from chunkstudio.formats.layer_names import USUAL_KINDS
from chunkstudio.formats.options import (
    DECLARATION_KEY,
    DEFAULT_OPTIONS,
    WORD,
    ReadOptions,
    choices_text,
)
from chunkstudio.formats.records import json_file
from chunkstudio.formats.records.added_keys import keyed_layers, token_lists
from chunkstudio.formats.records.label_names import label_names
from chunkstudio.formats.records.reader import TOOL, key_sample, records_grid
from chunkstudio.formats.records.record import WORDS_KEY, Record, Values
from chunkstudio.formats.records.revising import (
    has_texts,
    held_layers,
    revised_records,
    revision_losses,
)
from chunkstudio.formats.records.shapes import Drafts
from chunkstudio.formats.sources import KIN, is_first_release, paired, source_layers, source_roles
from chunkstudio.formats.suffixes import plain_suffix
from chunkstudio.formats.text_files import InputFile

NAME = "jsonl"

_OPENING = re.compile(r'\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\[\s*"(?>([^"\\\n]++|\\.)*)"\s*,\s*\{\s*")')
_LINE_SUFFIXES = (".jsonl", ".ndjson")


def recognise(head: Head) -> Claim | None:
    claim = Claim(Sureness.OPENING, "it starts with a JSON record")
    # JSON has no comments, and it is for the reader to say so.
    lines = list(dropwhile(lambda line: line.startswith("//"), head.lines))
    return claim if _OPENING.match("\n".join(lines[:6])) else None


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    names = partial(label_names, file, options)
    grid = records_grid(partial(json_file.records, file), options, progress, names)
    return replace(grid, options={**grid.options, KIN: f"{NAME} {grid.options.get(TOOL, '')}"})


def write(export: Export) -> str:
    if export.splices:
        return write_back(export, adds_keys=True)
    return json_file.json_lines(_fresh_records(export, keyed_layers(export), _declaration(export)))


def write_back(export: Export, *, adds_keys: bool) -> str:
    """The corpus's own file with its edits. An array stays one, unless the name says lines."""
    file, drafts = _revised(export, adds_keys)
    as_lines = plain_suffix(export.path) in _LINE_SUFFIXES
    is_unnamed = adds_keys and plain_suffix(export.path) != ".json"
    return json_file.rewritten(file, drafts.replacements, as_lines=as_lines or is_unnamed)


def write_back_losses(export: Export) -> list[str]:
    return revision_losses(export, lambda: _revised(export, adds_keys=False)[1])


def losses(export: Export) -> list[str]:
    """Fresh records have one shape, which the program that made the file may not read."""
    source = export.corpus.source
    if export.splices:
        return write_back_losses(export)
    if source is None or source.format != export.file_format:
        return []
    if has_texts(source):
        had_no_documents = is_first_release(source)
        return ["the records' text and character offsets, which become tokens"] * had_no_documents
    roles = source_roles(source)
    origins = paired(export.corpus, source_layers(source))
    keys = {roles[WORD]: WORDS_KEY}
    for key, layer in keyed_layers(export).items():
        if (origin := origins.get(layer.name)) and (
            old := origin.column or roles.get(origin.alias)
        ):
            keys[old] = key
    written = {key.lower() for key in keyed_layers(export)} | {WORDS_KEY}
    renamed = {old: new for old, new in keys.items() if old not in written}
    return [f"the name {quoted(old)}, which becomes {quoted(new)}" for old, new in renamed.items()]


def _revised(export: Export, adds_keys: bool) -> tuple[InputFile, Drafts]:
    source = export.corpus.source
    assert source is not None
    file = export.own_file
    is_same = [x.name for x in source_layers(source)] == export.corpus.layers
    declaration = "" if is_same or has_texts(source) else _declaration(export, new_alone=True)
    records = list(json_file.records(file))
    return file, revised_records(export, records, adds_keys=adds_keys, declaration=declaration)


def _declaration(export: Export, *, new_alone: bool = False) -> str:
    """What the records must say of the layers that would not be read as they are."""
    if export.is_plain and all(layer.name in USUAL_KINDS for layer in export.layers):
        return ""
    layers = keyed_layers(export)
    sample = key_sample(lambda _: (Record.of(1, x) for x in _fresh_records(export, layers, "")))
    keys = list(sample.names)
    written = {keys.index(key.lower()): x for key, x in layers.items() if key.lower() in keys}
    misread = export.misread(sample.plan(DEFAULT_OPTIONS), written)
    own_keys = {each.name: each.column for each in source_layers(export.corpus.source)}
    return choices_text(
        layer.choice(own_keys.get(layer.name, key) if new_alone else key)
        for key, layer in layers.items()
        if layer.name in misread
    )


def _fresh_records(
    export: Export, layers: Mapping[str, WrittenLayer], declaration: str
) -> Iterator[Values]:
    ending = {DECLARATION_KEY: declaration} if declaration else {}
    for number in export.progress.each(range(len(export.corpus))):
        yield token_lists(export.corpus, layers, *export.corpus.bounds(number), number) | ending


FORMAT = Format(
    NAME,
    "JSON Lines",
    (*_LINE_SUFFIXES, ".json"),
    recognise,
    read,
    write,
    surest=Sureness.OPENING,
    splices=True,
    has_nulls=True,
    held_layers=held_layers,
    losses=losses,
    column_names=lambda file: list(key_sample(partial(json_file.records, file)).names),
)
