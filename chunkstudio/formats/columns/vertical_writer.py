"""Writes vertical text, afresh or into the lines of the file that a corpus came from."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.layer import NO_TAG, POS
from chunkstudio.formats.columns.layout import CELL_BREAK
from chunkstudio.formats.columns.markup import (
    GLUE,
    ID,
    SENTENCE,
    TEXT,
    Structure,
    escaped,
    opening_tag,
    tags_of,
    unescaped,
)
from chunkstudio.formats.columns.original import Original
from chunkstudio.formats.columns.token_lines import (
    TokenLine,
    TokenLines,
    document_openings,
    fits_source,
    fresh_losses,
    plain_pairs,
)
from chunkstudio.formats.columns.vertical_layout import (
    LAYERS_COMMENT,
    NAMES_COMMENT,
    VerticalLayout,
)
from chunkstudio.formats.export import Export, Reader, WrittenLayer
from chunkstudio.formats.options import (
    DECLARATION_KEY,
    DEFAULT_OPTIONS,
    WORD,
    ColumnChoice,
    choices_text,
)
from chunkstudio.formats.text_files import InputFile

_UNWRITABLE = re.compile(CELL_BREAK)

# What a written column has: a layer, or the cells at this place in the source.
_Content = WrittenLayer | int


def write(export: Export, read: Reader) -> str:
    export.refuse(_UNWRITABLE.search, "it would be read as a break between columns or lines")
    if not fits_source(export):
        return "".join(f"{line}\n" for line in _fresh_lines(export))
    edits = _Edits(export, Original(export, read))
    text = edits.text(adds_sentences=False)
    # TreeTagger's tags may not say where the sentences end now.
    if not edits.has_sentences and not _gives_sentences(export, text, read):
        return edits.text(adds_sentences=True)
    return text


def losses(export: Export) -> list[str]:
    return fresh_losses(export, ID)


def _fresh_lines(export: Export) -> Iterator[str]:
    corpus, openings = export.corpus, document_openings(export.corpus)
    yield _names_comment([WORD, *(layer.name for layer in export.layers)])
    if export.layers:
        yield _layers_comment(0, [0, *export.layers])
    # A program that takes the second column must find a tag where XPOS has none.
    labels = (corpus.column(POS) if x.role == POS else x.labels for x in export.layers)
    columns = [column.map(escaped) for column in (corpus.words, *labels)]
    closing: list[str] = []
    for sentence, rows in enumerate(export.sentences(columns)):
        if document := openings.get(sentence):
            own = {key: value for key, value in document.metadata.items() if key != ID}
            yield from [*closing, opening_tag(TEXT, plain_pairs({ID: document.id, **own}))]
            closing = [f"</{TEXT}>"]
        yield from [f"<{SENTENCE}>", *map("\t".join, rows), f"</{SENTENCE}>"]
    yield from closing


def _names_comment(names: Sequence[str]) -> str:
    return f"<!-- #vrt positional-attributes: {' '.join(names)} -->"


def _layers_comment(word: int, contents: Sequence[_Content]) -> str:
    layers = (x.choice(str(at)) for at, x in enumerate(contents, 1) if isinstance(x, WrittenLayer))
    choices = choices_text([ColumnChoice(str(word + 1), WORD), *layers])
    return f"<!-- {DECLARATION_KEY} = {choices} -->"


def _gives_sentences(export: Export, text: str, read: Reader) -> bool:
    try:
        grid = read(InputFile(text.encode()), DEFAULT_OPTIONS, export.progress.part(1, 1))
    except InputError:
        return False
    return np.array_equal(grid.offsets, export.corpus.offsets)


class _Edits:
    """The source's lines, with the corpus's tokens and sentences."""

    def __init__(self, export: Export, original: Original) -> None:
        self._export, self._original = export, original
        self._layout = VerticalLayout.of(original.file)
        self._structure = Structure.of(original.file)
        self.has_sentences = bool(self._structure.sentence_element)
        by_place = {
            original.origins[x.name].place: x for x in export.layers if x.name in original.origins
        }
        gone = {each.place for each in original.columns} - {original.word_place, *by_place}
        kept = (place for place in range(self._layout.width) if place not in gone)
        self._contents: list[_Content] = [by_place.get(place, place) for place in kept]
        self._contents += (layer for layer in export.layers if layer.name not in original.origins)
        self._edited = {layer.name: original.edited(layer) for layer in by_place.values()}
        has_spaces = any(column.where(lambda x: " " in x).any() for column in export.columns)
        self._separator = "\t" if self._layout.tabs or has_spaces else " "

    def text(self, *, adds_sentences: bool) -> str:
        source = TokenLines(self._export, self._original)
        lines: list[str] = []
        for number, (first, *others) in enumerate(source.sentences()):
            above = _without_emptied(first)
            lines += self._parted(above) if number and not adds_sentences else above
            lines += [f"<{SENTENCE}>"] * adds_sentences
            lines.append(self._line(first))
            for token in others:
                lines += (x for x in _without_emptied(token) if not self._structure.is_break(x))
                lines.append(self._line(token))
            lines += [f"</{SENTENCE}>"] * adds_sentences
        lines += _without_emptied(source.rest())
        return source.text(lines if self._original.has_same_layers else self._declared(lines))

    def _parted(self, between: list[str]) -> list[str]:
        """What stands between two sentences."""
        if any(map(self._structure.is_break, between)):
            return between
        if not (name := self._structure.sentence_element):
            return between if self._layout.is_tagger_output else ["", *between]
        closing = list(takewhile(lambda line: line.lstrip().startswith("</"), between))
        return [*closing, f"</{name}>", f"<{name}>", *between[len(closing) :]]

    def _line(self, token: TokenLine) -> str:
        before = (
            [NO_TAG] * self._layout.width if token.line is None else self._layout.cells(token.line)
        )
        cells = [self._cell(content, token, before) for content in self._contents]
        is_same = cells == before and (self._layout.tabs or self._separator == " ")
        return token.line if token.line and is_same else self._separator.join(cells)

    def _cell(self, content: _Content, token: TokenLine, before: Sequence[str]) -> str:
        if isinstance(content, WrittenLayer):
            edited = self._edited.get(content.name)
            if token.line and edited is not None and not edited[token.token]:
                return before[self._original.origins[content.name].place]
            return self._escaped(content.labels[token.token])
        if content != self._original.word_place:
            return before[content]
        word = self._export.corpus.words[token.token]
        return before[content] if word == unescaped(before[content]) else self._escaped(word)

    def _escaped(self, text: str) -> str:
        """A file with no markup has AT&T as it is."""
        is_safe = not self._layout.markup and unescaped(text) == text and not tags_of(text)
        return text if is_safe else escaped(text)

    def _declared(self, lines: list[str]) -> list[str]:
        """The lines, under comments that say what the columns are now."""
        names = self._layout.header
        comments = [
            _layers_comment(self._contents.index(self._original.word_place), self._contents)
        ]
        if names:
            titles = [names[x] if isinstance(x, int) else x.name for x in self._contents]
            comments.insert(0, _names_comment(titles))
        kept = [x for x in lines if not (NAMES_COMMENT.match(x) or LAYERS_COMMENT.match(x))]
        start = int(kept[0].startswith("<?xml"))
        return [*kept[:start], *comments, *kept[start:]]


def _without_emptied(token: TokenLine) -> list[str]:
    """The lines above a token, without the glue and the elements of deleted tokens."""
    if not token.follows_deletion:
        return token.above
    kept: list[str] = []
    for line in token.above:
        tags, last = tags_of(line), tags_of(kept[-1]) if kept else ()
        if len(tags) == len(last) == 1 and tags[0].closes(last[0]):
            kept.pop()
        elif [tag.name for tag in tags] != [GLUE]:
            kept.append(line)
    return kept
