"""Reads UPOS and XPOS as layers of tags, and labels in MISC or in further columns as layers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.layer import CHUNK, POS, Kind
from chunkstudio.formats.collecting import collect
from chunkstudio.formats.columns.ud import fields
from chunkstudio.formats.columns.ud.fields import (
    CHUNK_KEY,
    EITHER_TAG,
    EMPTY,
    FIELDS,
    FIRST_KEY,
    FORM,
    MISC,
    UPOS,
    XPOS,
    has_misc_key,
    misc_entries,
    misc_value,
)
from chunkstudio.formats.columns.ud.further_columns import further_columns, with_labels
from chunkstudio.formats.columns.ud.header import Header, declared_layers
from chunkstudio.formats.columns.ud.layers import filled_layers, with_main_spans
from chunkstudio.formats.columns.ud.rows import Seen, word_rows
from chunkstudio.formats.grid import Grid
from chunkstudio.formats.layer_columns import ColumnPlan, ColumnSample, Evidence, LayerColumn
from chunkstudio.formats.options import (
    DEFAULT_OPTIONS,
    WORD,
    ColumnChoice,
    ReadOptions,
    choices_text,
)
from chunkstudio.formats.sentence_breaks import Row
from chunkstudio.formats.text_files import InputFile

DEPENDENCIES = "dependencies"

_FIELD_TITLES = {
    fields.LEMMA: "lemmas",
    UPOS: "the UPOS field",
    XPOS: "the XPOS field",
    fields.FEATS: "features",
    fields.HEAD: DEPENDENCIES,
}
_KEY_WITH_LABEL = re.compile(r"[ |]([A-Za-z][\w.-]{0,39}+)=(?:[BISU]-[^\s|]|[BO](?![^|\t]))")
# These say only that there are spans, which their labels then name.
_VAGUE_NAMES = ("name", "entity")
_MAX_KEYS = 64
_SAMPLE_ROWS = 300


class Reading:
    """A file's rows as cells: the ten fields, either tag, keys of MISC, and further columns."""

    def __init__(
        self, file: InputFile, header: Header, options: ReadOptions = DEFAULT_OPTIONS
    ) -> None:
        self._file, self._header = file, header
        self._further = further_columns(file, header)
        self._declared = [self._by_name(each) for each in declared_layers(file)]
        choices = choices_text(map(self._by_name, options.choices()))
        self._options = replace(options, columns=choices)
        self._keys = self._misc_keys()
        self._by_place = dict(enumerate(self._further, FIRST_KEY + len(self._keys)))
        self.names = [*FIELDS, "POS", *self._keys, *(each.name for each in self._further)]

    def grid(self, progress: Progress) -> Grid:
        seen, plan = Seen(), self.plan()
        if plan.roles[WORD] == FORM and not self._header.has(FORM):
            cause = "there is no column FORM. If another has the words, name it."
            raise InputError(cause, line=1, option="--columns word=NAME")
        grid = collect(self._rows(seen, progress), plan)
        labels = filled_layers(grid, self._options, self._by_place)
        if CHUNK not in self._options.chosen_roles():
            stated = {each.place(self.names) for each in self._declared}
            labels = with_main_spans(labels, self._by_place, stated)
        seen.titles |= {at: f"the column {each.title}" for at, each in self._by_place.items()}
        # An entry of MISC with too many values is no layer gone wrong, but a gloss or the like.
        keys = range(FIRST_KEY, FIRST_KEY + len(self._keys))
        gapped = dict.fromkeys(each.title for each in self._further if each.has_gaps)
        return replace(
            grid.with_documents_at(seen.marks.documents()),
            facts=seen.marks.facts,
            labels=labels,
            faults={layer: x for layer, x in grid.faults.items() if layer.place not in keys},
            notices=[f"In {x}, each part of an expression with a gap is a span." for x in gapped],
            options={"columns": f"{WORD}={self.names[plan.roles[WORD]]}"},
            column_titles=dict(sorted(seen.titles.items())),
            extras=(*sorted(seen.extras), *(f"the links across gaps in {x}" for x in gapped)),
        )

    def column_names(self) -> list[str]:
        """Those among which the user may choose."""
        renamed = {each.title: each.name for each in self._further if not each.depth}
        keys = [key for key in self._keys if has_misc_key(self._file.text, key)]
        deeper = [each.name for each in self._further if each.depth]
        return [*(renamed.get(name, name) for name in self._header.names), *keys, *deeper]

    def plan(self) -> ColumnPlan:
        options, names = self._options, self.names
        chosen = options.chosen_roles()
        sound = (x for _, x in self._rows(Seen()) if x and not isinstance(x, InputError))
        rows = islice(sound, _SAMPLE_ROWS if options.columns else 0)
        cells = [[cell for cell in column if cell != EMPTY] for column in zip(*rows, strict=True)]
        # One layer of either tag is what the first release had, and all that is left to have if a
        # field of tags is put to another use.
        taken = {each.place(names) for each in options.choices() if each.role in (WORD, CHUNK)}
        is_merged = options.no_further_layers or bool(taken & {UPOS, XPOS})
        further = dict.fromkeys(range(FIRST_KEY, FIRST_KEY + len(self._keys)), Kind.SPANS)
        further |= {at: each.kind for at, each in self._by_place.items() if each.kind}
        if not is_merged and chosen.get(POS, "").lower() != "none":
            further |= {UPOS: Kind.TAGS, XPOS: Kind.TAGS}
        guessed = {WORD: FORM, POS: EITHER_TAG if is_merged else XPOS, CHUNK: FIRST_KEY}
        sample = ColumnSample(names, cells, guessed, declared=self._declared, further=further)
        plan = sample.plan(options)
        return replace(plan, layers=[self._as_named(x, POS in chosen) for x in plan.layers])

    def _as_named(self, layer: LayerColumn, is_pos_chosen: bool) -> LayerColumn:
        if layer.evidence is Evidence.CHOICE:
            return layer
        if layer.place == XPOS and layer.alias == POS and not is_pos_chosen:
            return replace(layer, evidence=Evidence.CHOICE)
        column = self._by_place.get(layer.place)
        name = column.layer_name if column else layer.name.lower()
        return replace(layer, name="" if name in _VAGUE_NAMES else name)

    def _by_name(self, choice: ColumnChoice) -> ColumnChoice:
        """A number counts the file's own columns, and a full stop may stand for a colon."""
        names = {each.title: each.name for each in self._further if not each.depth}
        known = {each.name.replace(":", "."): each.name for each in self._further}
        if self._header.is_stated:
            known |= {str(at): names.get(x, x) for at, x in enumerate(self._header.names, 1)}
        return replace(choice, column=known.get(choice.column, choice.column))

    def _misc_keys(self) -> list[str]:
        """``Chunk``, the keys that are asked for, and those that have a label somewhere."""
        text = self._file.text
        asked = (each.column for each in (*self._declared, *self._options.choices()))
        keys = [key for key in asked if has_misc_key(text, key)]
        if self._header.has(MISC) and not self._options.no_further_layers:
            keys += sorted(self._keys_with_labels(), key=lambda key: text.find(f"{key}="))
        others = [*FIELDS, "POS", CHUNK_KEY, *(each.name for each in self._further)]
        taken = {name.lower() for name in others}
        free = (key for key in dict.fromkeys(keys) if key.lower() not in taken)
        return [CHUNK_KEY, *free][:_MAX_KEYS]

    def _keys_with_labels(self) -> set[str]:
        """Most MISC fields are alike, so each distinct one is searched once."""
        after = self._header.names[::-1].index(FIELDS[MISC])
        lines = (line for _, line in self._file.lines() if "=" in line and line[0] != "#")
        miscs = {line.rstrip().rsplit("\t", after + 1)[-after - 1 :][0] for line in lines}
        return {key for each in miscs for key in _KEY_WITH_LABEL.findall(f"|{each.strip()}")}

    def _rows(self, seen: Seen, progress: Progress = SILENT) -> Iterator[Row]:
        values = lru_cache(maxsize=1_000)(lambda misc: _values(misc, self._keys, seen))
        rows = word_rows(self._file, self._header, seen, progress)
        unseen, width = list(_FIELD_TITLES), len(FIELDS) + len(self._header.further)
        for number, cells in with_labels(rows, self._further) if self._further else rows:
            if cells and not isinstance(cells, InputError):
                for place in unseen:
                    if cells[place] != EMPTY:
                        seen.titles[place] = _FIELD_TITLES[place]
                        unseen = [each for each in unseen if each != place]
                either = cells[UPOS] if cells[XPOS] == EMPTY else cells[XPOS]
                cells[EITHER_TAG:width] = [either, *values(cells[MISC])]
            yield number, cells


def _values(misc: str, keys: Sequence[str], seen: Seen) -> list[str]:
    entries = misc_entries(misc)
    found = [misc_value(entries, key) for key in keys]
    filled = [(at, key) for at, key in enumerate(keys) if found[at] != EMPTY]
    seen.titles |= {FIRST_KEY + at: f"the MISC entry {key}" for at, key in filled}
    if any(entry.partition("=")[0] not in keys for entry in entries):
        seen.titles[MISC] = "the MISC field"
    return found
