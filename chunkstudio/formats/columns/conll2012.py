"""CoNLL-2012, in which OntoNotes comes: documents in parts, and entities in brackets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.document import Document
from chunkstudio.corpus.layer import CHUNK, POS
from chunkstudio.corpus.spans import OUTSIDE, join_label
from chunkstudio.formats.columns.layout import Layout
from chunkstudio.formats.columns.ragged import (
    Block,
    blocks,
    collect_named,
    first_rows,
    opening_rows,
    without_filler,
)
from chunkstudio.formats.format import Claim, Format, Head, Sureness
from chunkstudio.formats.grid import UNLABELLED, Grid, quoted
from chunkstudio.formats.options import WORD, ReadOptions
from chunkstudio.formats.sentence_breaks import Row
from chunkstudio.formats.text_files import InputFile

# The arguments of each predicate follow these, and coreference comes last.
_NAMES = (
    *("document", "part", "number", "word", "pos", "parse"),
    *("lemma", "frameset", "sense", "speaker", "entities"),
)
_WORD, _POS, _ENTITIES = map(_NAMES.index, ("word", "pos", "entities"))
_BEGINNING = re.compile(r"\s*# ?begin document\s*\(?(.*?)\)?;?(?: ?part (\w+))?\s*$")
_BRACKETS = re.compile(r"(?:\(([^\s()*|]+))?\*?(\))?")
_NOTHING = ("-", "_")
# Transcripts of speech put a slash before the marks that end an utterance.
_MARKS = {"/.": ".", "/?": "?", "/-": "-"}

# A line's number, a document's name, and its part.
_Part = tuple[int, str, str]


def recognise(head: Head) -> Claim | None:
    if not any(map(_is_row, opening_rows(head.lines))):
        return None
    rows = first_rows(head.lines)
    if any(map(_beginning, head.lines[:20])):
        is_sure = 2 * sum(map(_is_row, rows)) > len(rows)
    else:
        is_sure = 2 * sum(_is_row(x) and "*" in "".join(x[_ENTITIES:]) for x in rows) > len(rows)
    # Files that were given a column of labels such as B-PER are read for those.
    if not is_sure or Layout.of(head.file).label_places:
        return None
    return Claim(Sureness.SYNTAX, "its rows start with a document, its part and a word's number")


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    names = column_names(file)
    begun: list[_Part] = []
    named: list[_Part] = []

    def lines() -> Iterator[tuple[int, str]]:
        for number, line in file.lines(progress):
            if beginning := _beginning(line):
                begun.append((number, beginning[1], beginning[2] or ""))
            yield number, "" if beginning else line

    def rows() -> Iterator[Row]:
        for block in blocks(lines(), len(names)):
            line, cells = block[0]
            if isinstance(cells, list) and (not named or named[-1][1:] != (cells[0], cells[1])):
                named.append((line, cells[0], cells[1]))
            yield from _sentence(block, has_entities=len(names) > _ENTITIES)
            yield block[-1][0], ()

    places = {WORD: _WORD, POS: _POS, CHUNK: _ENTITIES}
    roles = {role: place for role, place in places.items() if place < len(names)}
    grid = without_filler(collect_named(rows(), names, roles, options), [*_NOTHING, "*", OUTSIDE])
    return replace(
        grid.with_documents_at(_documents(begun or named)),
        options={**grid.options, "scheme": "iob2"},
        extras=("the parses, senses, arguments and coreference",),
    )


def column_names(file: InputFile) -> list[str]:
    """Corpora of coreference alone may have only the first few before their last."""
    widths = Counter(min(len(row) - 1, len(_NAMES)) for row in first_rows(file.head))
    width = max(widths, key=widths.__getitem__, default=0)
    return list(_NAMES[: max(width, _WORD + 1)])


def _beginning(line: str) -> re.Match[str] | None:
    return _BEGINNING.match(line[:1_000])


def _is_row(cells: Sequence[str]) -> bool:
    return len(cells) > _WORD + 1 and cells[1].isdigit() and cells[2].isdigit()


def _sentence(block: Block, has_entities: bool) -> Block:
    """The rows with their words as they were said, and their entities as IOB2."""
    rows = [(line, cells) for line, cells in block if isinstance(cells, list)]
    for _, cells in rows:
        cells[_WORD] = _MARKS.get(cells[_WORD], cells[_WORD])
    if not has_entities or len(rows) < len(block):
        return block
    try:
        labels = _labels([(line, cells[_ENTITIES]) for line, cells in rows])
    except InputError as fault:
        return [(block[0][0], fault)]
    for (_, cells), label in zip(rows, labels, strict=True):
        cells[_ENTITIES] = label
    return block


def _labels(cells: Sequence[tuple[int, str]]) -> list[str]:
    if all(cell in _NOTHING for _, cell in cells):
        return [UNLABELLED] * len(cells)
    labels, entity, opened_at = [], "", 0
    for line, cell in cells:
        brackets = _BRACKETS.fullmatch("*" if cell in _NOTHING else cell)
        if brackets is None:
            cause = "is not one entity's bracket, such as (PERSON*, *) or (GPE)."
            raise InputError(f"{quoted(cell)} {cause}", line=line)
        opening, closing = brackets.groups()
        if opening and entity:
            raise InputError(f"{quoted(cell)} opens an entity inside another.", line=line)
        if closing and not (opening or entity):
            raise InputError(f"{quoted(cell)} closes an entity, and none is open.", line=line)
        if opening:
            entity, opened_at = opening, line
        labels.append(join_label("B" if opening else "I", entity) if entity else OUTSIDE)
        entity = "" if closing else entity
    if entity:
        raise InputError("the entity that opens here is never closed.", line=opened_at)
    return labels


def _documents(parts: Sequence[_Part]) -> list[tuple[int, Document]]:
    """Each part is a document, as coreference does not cross parts."""
    uses = Counter(name for _, name, _ in parts)
    return [
        (
            line,
            Document(f"{name}#{part}" if uses[name] > 1 else name, {"part": part} if part else {}),
        )
        for line, name, part in parts
    ]


FORMAT = Format(
    "conll2012",
    "CoNLL-2012 (OntoNotes)",
    (".gold_conll", ".v4_gold_conll", ".auto_conll", ".v4_auto_conll"),
    recognise,
    read,
    surest=Sureness.SYNTAX,
    suffix_sureness=None,
    column_names=column_names,
    has_optional_layers=True,
)
