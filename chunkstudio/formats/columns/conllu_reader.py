"""Reads CoNLL-U: UPOS and XPOS as layers of tags, and labels in MISC as layers of spans."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice

import numpy as np

from chunkstudio.base.arrays import Ints, Mask
from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import CHUNK, POS, Kind
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.formats.columns.comments import DocumentMarks, declared_layers
from chunkstudio.formats.columns.conllu_fields import (
    CHUNK_KEY,
    EITHER_TAG,
    EMPTY,
    FEATS,
    FIELDS,
    FIRST_KEY,
    FORM,
    HEAD,
    ID,
    ID_PATTERN,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    has_misc_key,
    misc_entries,
    misc_value,
    row_cells,
)
from chunkstudio.formats.grid import UNLABELLED, Grid, NumberedCells, collect, quoted
from chunkstudio.formats.layer_columns import ColumnPlan, ColumnSample, Evidence, LayerColumn
from chunkstudio.formats.options import DEFAULT_OPTIONS, WORD, ReadOptions
from chunkstudio.formats.roles import is_sure_label, share
from chunkstudio.formats.text_files import BLANKS, InputFile

NODES, DEPENDENCIES = "multiword tokens and empty nodes", "dependencies"

_FIELD_TITLES = {
    LEMMA: "lemmas",
    UPOS: "the UPOS field",
    XPOS: "the XPOS field",
    FEATS: "features",
    HEAD: DEPENDENCIES,
}
_KEY_WITH_LABEL = re.compile(r"[ |]([A-Za-z][\w.-]{0,39}+)=(?:[BISU]-[^\s|]|[BO](?![^|\n]))")
_MAX_KEYS = 64
_SAMPLE_ROWS = 300


@dataclass
class _Seen:
    """What the rows have besides their layers."""

    marks: DocumentMarks = field(default_factory=DocumentMarks)
    extras: set[str] = field(default_factory=set)
    titles: dict[int, str] = field(default_factory=dict)


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    keys, seen = _misc_keys(file, options), _Seen()
    plan = _plan(file, options, keys)
    grid = collect(_rows(file, keys, seen, progress), plan)
    return replace(
        grid.with_documents_at(seen.marks.documents()),
        labels=_filled_layers(grid, options),
        # An entry of MISC with too many values is no layer gone wrong, but a gloss or the like.
        faults={layer: fault for layer, fault in grid.faults.items() if layer.place < FIRST_KEY},
        options={"columns": f"{WORD}={_names(keys)[plan.roles[WORD]]}"},
        column_titles=dict(sorted(seen.titles.items())),
        extras=tuple(sorted(seen.extras)),
    )


def column_names(file: InputFile) -> list[str]:
    keys = [key for key in _misc_keys(file, DEFAULT_OPTIONS) if has_misc_key(file.text, key)]
    return [*FIELDS, *keys]


def default_plan(file: InputFile) -> tuple[ColumnPlan, list[str]]:
    """How the file is read with no options, and the name of the column at each place."""
    keys = _misc_keys(file, DEFAULT_OPTIONS)
    return _plan(file, DEFAULT_OPTIONS, keys), _names(keys)


def _names(keys: Sequence[str]) -> list[str]:
    return [*FIELDS, "POS", *keys]


def _misc_keys(file: InputFile, options: ReadOptions) -> list[str]:
    """``Chunk``, the keys that are asked for, and those that have a label somewhere."""
    text = file.text
    asked = (each.column for each in (*declared_layers(file), *options.choices()))
    keys = [key for key in asked if has_misc_key(text, key)]
    if not options.no_further_layers:
        keys += sorted(file.derived(_keys_with_labels), key=lambda key: text.find(f"{key}="))
    taken = {name.lower() for name in _names([CHUNK_KEY])}
    return [CHUNK_KEY, *(key for key in dict.fromkeys(keys) if key.lower() not in taken)][
        :_MAX_KEYS
    ]


def _keys_with_labels(file: InputFile) -> set[str]:
    """Most MISC fields are alike, so each distinct one is searched once."""
    fields = {
        line.rpartition("\t")[2] for _, line in file.lines() if "=" in line and line[0] != "#"
    }
    return {key for each in fields for key in _KEY_WITH_LABEL.findall(f"|{each.strip()}")}


def _plan(file: InputFile, options: ReadOptions, keys: Sequence[str]) -> ColumnPlan:
    names, chosen = _names(keys), options.chosen_roles()
    rows: list[Sequence[str]] = []
    with suppress(InputError):  # Reading will come to it.
        if options.columns:
            rows += islice((x for _, x in _rows(file, keys, _Seen()) if x), _SAMPLE_ROWS)
    cells = [[cell for cell in column if cell != EMPTY] for column in zip(*rows, strict=True)]
    # One layer of either tag is what the first release had, and all that is left to have if a
    # field of tags is put to another use.
    taken = {each.place(names) for each in options.choices() if each.role in (WORD, CHUNK)}
    is_merged = options.no_further_layers or bool(taken & {UPOS, XPOS})
    further = dict.fromkeys(range(FIRST_KEY, len(names)), Kind.SPANS)
    if not is_merged and chosen.get(POS, "").lower() != "none":
        further |= {UPOS: Kind.TAGS, XPOS: Kind.TAGS}
    guessed = {WORD: FORM, POS: EITHER_TAG if is_merged else XPOS, CHUNK: FIRST_KEY}
    sample = ColumnSample(names, cells, guessed, declared=declared_layers(file), further=further)
    plan = sample.plan(options)
    return replace(plan, layers=[_as_named(layer, POS in chosen) for layer in plan.layers])


def _as_named(layer: LayerColumn, is_pos_chosen: bool) -> LayerColumn:
    if layer.evidence is Evidence.CHOICE:
        return layer
    if layer.place == XPOS and layer.alias == POS and not is_pos_chosen:
        return replace(layer, evidence=Evidence.CHOICE)
    return replace(layer, name=layer.name.lower())


def _filled_layers(grid: Grid, options: ReadOptions) -> dict[LayerColumn, Column]:
    """The layers that have any label, with their unlabelled sentences marked so."""
    filled = {x: labels for x, labels in grid.labels.items() if labels.vocabulary != (EMPTY,)}
    upos = next((x for x in filled if x.place == UPOS and x.kind is Kind.TAGS), None)
    is_default = POS not in options.chosen_roles()
    if upos and is_default and not any(layer.alias == POS for layer in filled):
        filled = {replace(x, alias=POS) if x is upos else x: filled[x] for x in filled}
    marked = {}
    for layer, labels in filled.items():
        empty = _empty_sentences(labels, grid.offsets)
        if layer.alias == CHUNK and (options.scheme or "").lower() == "io":
            empty[:] = False  # Told so, we take any text for a type.
        elif layer.place > FIRST_KEY and layer.kind is Kind.SPANS:
            if not layer.is_required and not _has_labels(labels):
                continue
            if _leaves_out_o(labels, empty, grid.offsets):
                empty[:] = False
            labels = labels.map(lambda label: OUTSIDE if label == EMPTY else label)
        tokens = np.repeat(empty, np.diff(grid.offsets))
        marked[layer] = labels.with_strings(tokens, [UNLABELLED]) if empty.any() else labels
    return marked


def _empty_sentences(labels: Column, offsets: Ints) -> Mask:
    return np.asarray(np.logical_and.reduceat(labels.where(EMPTY.__eq__), offsets[:-1]))


def _has_labels(values: Column) -> bool:
    """One word's gloss or spelling may look like a label."""
    return share(set(values.vocabulary) - {EMPTY}, lambda x: x == "B" or is_sure_label(x)) >= 0.5


def _leaves_out_o(labels: Column, empty: Mask, offsets: Ints) -> bool:
    """Whether only the tokens in spans have the key, so that a sentence without it has no span."""
    has_gaps = np.logical_or.reduceat(labels.where(EMPTY.__eq__), offsets[:-1])
    return OUTSIDE not in labels.vocabulary and bool((has_gaps & ~empty).any())


def _rows(
    file: InputFile, keys: Sequence[str], seen: _Seen, progress: Progress = SILENT
) -> Iterator[NumberedCells]:
    @lru_cache(maxsize=1_000)
    def values(misc: str) -> list[str]:
        entries = misc_entries(misc)
        found = [misc_value(entries, key) for key in keys]
        filled = [(at, key) for at, key in enumerate(keys) if found[at] != EMPTY]
        seen.titles |= {FIRST_KEY + at: f"the MISC entry {key}" for at, key in filled}
        if any(entry.partition("=")[0] not in keys for entry in entries):
            seen.titles[MISC] = "the MISC field"
        return found

    unseen = list(_FIELD_TITLES)
    last_id, gap = "", None
    for number, line in file.lines(progress):
        text = line.strip(BLANKS)
        if not text:
            gap = number
            yield number, ()
            continue
        if text[0] == "#":
            seen.extras.add("comments")
            seen.marks.comment(number, text)
            continue
        cells = row_cells(text)
        if len(cells) != len(FIELDS) or "" in cells or not ID_PATTERN.fullmatch(cells[ID]):
            raise _malformed(number, text, cells)
        if not cells[ID].isdigit():
            seen.extras.add(NODES)
            continue
        if cells[ID] == "1":
            yield number, ()  # A sentence starts here, even if the empty line is missing.
        elif gap and _follows(cells[ID], last_id):
            raise InputError(
                f"this empty line stands between words {last_id} and {cells[ID]} of a sentence. "
                "Remove it, or number the second sentence from 1.",
                line=gap,
            )
        last_id, gap = cells[ID], None
        for place in unseen:
            if cells[place] != EMPTY:
                seen.titles[place] = _FIELD_TITLES[place]
                unseen = [each for each in unseen if each != place]
        cells.append(cells[UPOS] if cells[XPOS] == EMPTY else cells[XPOS])
        yield number, cells + values(cells[MISC])


def _follows(word_id: str, last_id: str) -> bool:
    return 0 < len(last_id) < 10 and word_id == str(int(last_id) + 1)


def _malformed(number: int, line: str, cells: list[str]) -> InputError:
    if len(cells) != len(FIELDS):
        cause = f"{quoted(line)} does not have CoNLL-U's {len(FIELDS)} tab-separated fields."
    elif "" in cells:
        cause = f"the field {FIELDS[cells.index('')]} is empty. CoNLL-U writes {EMPTY} for that."
    else:
        cause = f"{quoted(cells[ID])} is not a word's number, a range or an empty node."
    return InputError(cause, line=number)
