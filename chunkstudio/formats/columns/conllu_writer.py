"""Writes CoNLL-U, afresh or into the lines of the file that a corpus came from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import CHUNK, POS, Kind
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.formats.columns import conllu_reader
from chunkstudio.formats.columns.comments import with_declaration, without_declaration
from chunkstudio.formats.columns.conllu_fields import (
    CHUNK_KEY,
    DEPS,
    EITHER_TAG,
    EMPTY,
    FIELDS,
    FIRST_KEY,
    FORM,
    HEAD,
    ID,
    UPOS,
    XPOS,
    has_misc_key,
    put_label,
    row_cells,
)
from chunkstudio.formats.columns.original import Original
from chunkstudio.formats.columns.splicing import OldToken, is_blank, whole_sentences
from chunkstudio.formats.export import Export, WrittenLayer
from chunkstudio.formats.layer_columns import LayerColumn
from chunkstudio.formats.layer_names import NER, UNIVERSAL_TAGS, USUAL_KINDS
from chunkstudio.formats.sources import rereading_options
from chunkstudio.formats.text_files import InputFile

_UNWRITABLE = re.compile(r"[\t\f\v\r\n\0]|^ | $|^$")
_TAG_FIELDS = {"upos": UPOS, "xpos": XPOS}

# Where a layer goes: in a field, in `EITHER_TAG`, or in MISC under a key.
_Target = int | str


def write(export: Export) -> str:
    export.refuse(_UNWRITABLE.search, "it would be read as a break between fields or lines")
    original = Original(export, conllu_reader.read) if export.splices else None
    rows = _Rows(export, original)
    if in_misc := [x.labels for x, target in rows.targets.items() if isinstance(target, str)]:
        export.refuse(lambda label: "|" in label, "a bar ends an entry of MISC", in_misc)
    if original is None:
        return _declared(export, "".join(rows.fresh_sentences()), rows.targets)
    text = original.splice(is_blank, rows.sentence, rewrite_all=rows.has_moved)
    if original.needs_no_declaration:
        return text
    return _declared(export, without_declaration(text), rows.targets)


def losses(export: Export) -> list[str]:
    source = export.corpus.source
    fragile = {conllu_reader.DEPENDENCIES, conllu_reader.NODES}
    if source is None or not export.splices or not fragile.intersection(source.extras):
        return []
    options = rereading_options(source)
    grid = conllu_reader.read(InputFile(source.content, options.encoding), options, export.progress)
    if not (reshaped := int((~whole_sentences(export.corpus, grid.offsets)).sum())):
        return []
    return [
        "empty nodes, enhanced dependencies and heads that are gone, in sentences that "
        f"gained or lost words ({reshaped:,})"
    ]


def _declared(export: Export, text: str, targets: Mapping[WrittenLayer, _Target]) -> str:
    """The text, under a comment that names its layers if a reader could not tell them."""
    # The fields of tags have names of their own, which serve for pos.
    unnamed = {
        layer: FIELDS[XPOS if target == EITHER_TAG else target]
        if isinstance(target, int)
        else target
        for layer, target in targets.items()
        if not (target in (UPOS, XPOS, EITHER_TAG) and layer.name in USUAL_KINDS)
    }
    if all(layer.is_plain and layer.name in USUAL_KINDS for layer in unnamed):
        return text
    plan, names = conllu_reader.default_plan(InputFile(text.encode(errors="replace")))
    # An entry that was never a layer could take the name of one that is.
    if set(names[FIRST_KEY + 1 :]) <= set(unnamed.values()) <= set(names):
        written = {names.index(column): layer for layer, column in unnamed.items()}
        if not export.misread(plan, written):
            return text
    return with_declaration(text, (layer.choice(column) for layer, column in unnamed.items()))


class _Rows:
    """Puts each layer's labels in the field or entry that they were read from, or in a new one."""

    def __init__(self, export: Export, original: Original | None) -> None:
        self._export, self._original = export, original
        self._word = original.word_place if original else FORM
        origins = original.origins if original else {}
        self.targets: dict[WrittenLayer, _Target] = {}
        for layer in export.layers:
            if (origin := origins.get(layer.name)) and self._stays(layer, origin):
                self.targets[layer] = _target_of(origin)
        # Once UPOS is given out, pos has first claim on XPOS, from which it will be read back.
        for layer in sorted(export.layers, key=lambda layer: _TAG_FIELDS.get(layer.name) != UPOS):
            self.targets[layer] = self.targets.get(layer) or self._new_target(layer)
        self.targets = {layer: self.targets[layer] for layer in export.layers}
        old = {_target_of(column) for column in original.columns} if original else set()
        self._cleared = old - {*self.targets.values(), self._word}
        if EITHER_TAG in (*old, *self.targets.values()):
            self._cleared -= {UPOS, XPOS, EITHER_TAG}
        self._labels = [self._written(layer, target) for layer, target in self.targets.items()]
        self.has_moved = old != set(self.targets.values()) or not all(
            layer.labelled.all() for layer in self.targets if self._had_no_o(layer)
        )
        tags = export.corpus.pos
        self._is_universal = tags is not None and tags.where(UNIVERSAL_TAGS.__contains__).all()

    def fresh_sentences(self) -> Iterator[str]:
        @lru_cache(maxsize=10_000)
        def after_form(labels: tuple[str, ...]) -> str:
            cells = [EMPTY] * len(FIELDS)
            self._fill(cells, labels)
            return "\t".join(cells[FORM + 1 :])

        sentences = self._export.sentences([self._export.corpus.words, *self._labels])
        for number, tokens in enumerate(map(list, sentences), start=1):
            yield f"# sent_id = {number}\n# text = {' '.join(each[0] for each in tokens)}\n"
            yield from (f"{at}\t{x[0]}\t{after_form(x[1:])}\n" for at, x in enumerate(tokens, 1))
            yield "\n"

    def sentence(self, first_token: int, old: list[OldToken | None]) -> list[str]:
        rows = [row_cells(token.line) if token else [EMPTY] * len(FIELDS) for token in old]
        # Each of the file's words, by its sentence and ID there, has this ID now.
        ids = {(t.sentence, rows[at][ID]): str(at + 1) for at, t in enumerate(old) if t}
        same_words = all(
            token and token.sentence_length == len(old) and rows[at][ID] == str(at + 1)
            for at, token in enumerate(old)
        )
        lines = []
        for position, (token, cells) in enumerate(zip(old, rows, strict=True)):
            before = list(cells)
            at = first_token + position
            cells[ID], cells[self._word] = str(position + 1), self._export.corpus.words[at]
            self._fill(cells, [labels[at] for labels in self._labels])
            if token is None:
                lines.append("\t".join(cells))
            elif same_words:
                lines += [*token.above, token.line if cells == before else "\t".join(cells)]
                lines += token.below
            else:
                if cells[HEAD] != "0":
                    cells[HEAD] = ids.get((token.sentence, cells[HEAD]), EMPTY)
                cells[DEPS] = EMPTY
                lines += [*_renumbered_ranges(token, ids), "\t".join(cells)]
        return lines

    def _fill(self, cells: list[str], labels: Sequence[str]) -> None:
        for target in self._cleared:
            put_label(cells, target, EMPTY)
        for target, label in zip(self.targets.values(), labels, strict=True):
            if target == EITHER_TAG:
                in_upos = cells[XPOS] == EMPTY and (self._is_universal or cells[UPOS] == label)
                target = UPOS if in_upos else XPOS
            put_label(cells, target, label)

    def _stays(self, layer: WrittenLayer, origin: LayerColumn) -> bool:
        if origin.place >= FIRST_KEY:
            if layer.role == CHUNK:
                return origin.alias == CHUNK and layer.name != self._export.sole_layer
            # Chunk is wanted for a layer that has become the main one.
            is_wanted = origin.column == CHUNK_KEY and self._has_new_main_spans()
            return origin.name == layer.name and not origin.alias and not is_wanted
        if origin.place == EITHER_TAG:
            return not any(each.name in _TAG_FIELDS for each in self._export.layers)
        if origin.place == UPOS and self._original and layer.kind is Kind.TAGS:
            # A tagger may have filled the layer from another tagset, which must not pass for UPOS.
            was_universal = _is_mostly_universal(self._original.layer_in(origin).column)
            is_replaced = was_universal and not _is_mostly_universal(layer.labels)
            return not is_replaced or (origin.name == layer.name and not layer.role)
        return True

    def _has_new_main_spans(self) -> bool:
        main = (layer for layer in self._export.layers if layer.role == CHUNK)
        return any(layer not in self.targets for layer in main)

    def _new_target(self, layer: WrittenLayer) -> _Target:
        taken = set(self.targets.values())
        if layer.role == CHUNK:
            return CHUNK_KEY
        origin = self._original and self._original.origins.get(layer.name)
        own_field = None if origin and origin.place == UPOS else _TAG_FIELDS.get(layer.name)
        if layer.kind is Kind.TAGS and own_field and own_field not in taken:
            return own_field
        if layer.role == POS and XPOS not in taken:
            is_usual = layer.name in USUAL_KINDS and UPOS not in taken
            return EITHER_TAG if is_usual else XPOS
        key = "NER" if layer.name == NER else layer.name[0].upper() + layer.name[1:]
        while self._is_in_use(key):
            key += "Tags"
        return key

    def _is_in_use(self, key: str) -> bool:
        names = (*FIELDS, "POS", CHUNK_KEY, *map(str, self.targets.values()))
        in_source = self._original is not None and has_misc_key(self._original.file.text, key)
        return in_source or key.lower() in map(str.lower, names)

    def _written(self, layer: WrittenLayer, target: _Target) -> Column:
        corpus, labels = self._export.corpus, layer.labels
        if layer.kind is Kind.TAGS:
            return labels
        if not layer.labelled.all():
            return labels.with_strings(np.repeat(~layer.labelled, corpus.lengths), [EMPTY])
        if isinstance(target, str) and self._had_no_o(layer):
            return labels.map(lambda label: EMPTY if label == OUTSIDE else label)
        return labels

    def _had_no_o(self, layer: WrittenLayer) -> bool:
        """Whether the file gave the layer's key to the tokens in spans alone."""
        origin = self._original and self._original.origins.get(layer.name)
        if not (self._original and origin and self.targets[layer] == origin.column != CHUNK_KEY):
            return False
        entry = re.compile(rf"{re.escape(origin.column)}=O(?![^|\n])")
        has_outside = self._original.layer_in(origin).column.where(OUTSIDE.__eq__).any()
        return bool(has_outside) and entry.search(self._original.file.text) is None


def _target_of(column: LayerColumn) -> _Target:
    return column.place if column.place < FIRST_KEY else column.column


def _is_mostly_universal(tags: Column) -> bool:
    filled = tags.where(EMPTY.__ne__).sum()
    return bool(2 * tags.where(UNIVERSAL_TAGS.__contains__).sum() >= filled)


def _renumbered_ranges(token: OldToken, ids: Mapping[tuple[int, str], str]) -> Iterator[str]:
    """The multiword tokens that start at this word, if their words are all still there."""
    for line in token.above:
        if span := re.match(r"([0-9]{1,9})-([0-9]{1,9})\b", line):
            first, last = (ids.get((token.sentence, end)) for end in span.groups())
            if first and last and int(last) - int(first) == int(span[2]) - int(span[1]):
                yield f"{first}-{last}{line[span.end() :]}"
