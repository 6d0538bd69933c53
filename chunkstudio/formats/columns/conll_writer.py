"""Writes columns, afresh or into the lines of the file that a corpus came from."""

import re
from collections.abc import Iterable, Sequence

from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import POS, Kind
from chunkstudio.formats.columns.comments import with_declaration, without_declaration
from chunkstudio.formats.columns.layout import CELL_BREAK, DOCUMENT_MARK, Layout
from chunkstudio.formats.columns.numbering import Numbering
from chunkstudio.formats.columns.original import Original
from chunkstudio.formats.columns.splicing import OldToken, is_blank
from chunkstudio.formats.columns.token_lines import document_openings
from chunkstudio.formats.export import Export, Reader, WrittenLayer
from chunkstudio.formats.layer_names import lost_names
from chunkstudio.formats.options import DEFAULT_OPTIONS, WORD, ColumnChoice
from chunkstudio.formats.roles import describes_sentences, is_header, is_number
from chunkstudio.formats.text_files import BLANKS, InputFile

_UNWRITABLE = re.compile(CELL_BREAK)
_BLANK = re.compile(f"[{BLANKS}]")

# What a written column has: a layer, or the cells at this place in the source.
_Content = WrittenLayer | int


def write(export: Export, read: Reader) -> str:
    export.refuse(_UNWRITABLE.search, "it would be read as a break between columns or lines")
    if not export.splices:
        # A program that takes the second column must find a tag where XPOS has none.
        labels = (export.corpus.column(POS) if x.role == POS else x.labels for x in export.layers)
        _refuse_marks(export, export.corpus.words)
        text = columns_as_text(export, [export.corpus.words, *labels])
        return _declared(export, text, 0, [0, *export.layers])
    original = Original(export, read)
    rows = _Rows(export, original)
    if isinstance(first := rows.contents[0], WrittenLayer):
        _refuse_marks(export, first.labels)
    elif first == original.word_place:
        _refuse_marks(export, export.corpus.words)
    text = original.splice(
        _is_break, rows.sentence, rewrite_all=rows.needs_tabs, other_line=rows.other_line
    )
    if original.needs_no_declaration:
        return text
    word = rows.contents.index(original.word_place)
    return _declared(export, without_declaration(text), word, rows.contents)


def losses(export: Export) -> list[str]:
    if export.splices or not export.is_plain:
        return []
    return lost_names(x.name for x in export.layers if x.name != export.sole_layer)


def columns_as_text(export: Export, columns: Sequence[Column]) -> str:
    separator = "\t" if _has_spaces(columns) else " "
    if len(columns) == 1 and separator == "\t":
        # A lone column has no tab to show that its spaces belong to words.
        columns = [columns[0], columns[0].map(lambda _: "_")]
    sentences = ["\n".join(map(separator.join, x)) + "\n\n" for x in export.sentences(columns)]
    if export.options.document_ids:
        for first, document in document_openings(export.corpus).items():
            name = " ".join(document.id.split())
            sentences[first] = f"# newdoc id = {name}\n{sentences[first]}"
    return "".join(sentences)


def _refuse_marks(export: Export, first_column: Column) -> None:
    reason = "it would be read as a break between documents"
    export.refuse(lambda cell: cell.startswith(DOCUMENT_MARK), reason, [first_column])


def _declared(export: Export, text: str, word: int, contents: Sequence[_Content]) -> str:
    """The text, under a comment that names its layers if a reader could not tell them."""
    if export.is_plain:
        return text
    layers = {at: each for at, each in enumerate(contents) if isinstance(each, WrittenLayer)}
    plan = Layout.of(InputFile.starting(text)).plan(DEFAULT_OPTIONS)
    # A column that was never a layer could take the name or the role of one that is.
    has_no_rivals = plan.roles[WORD] == word and all(each.place in layers for each in plan.layers)
    if has_no_rivals and not export.misread(plan, layers):
        return text
    choices = [layer.choice(str(place + 1)) for place, layer in layers.items()]
    return with_declaration(text, [ColumnChoice(str(word + 1), WORD), *choices])


def _has_spaces(columns: Iterable[Column]) -> bool:
    return any(column.where(_BLANK.search).any() for column in columns)


def _is_break(line: str) -> bool:
    return is_blank(line) or line.lstrip(BLANKS).startswith(DOCUMENT_MARK)


def _is_whole(tokens: Sequence[OldToken | None]) -> bool:
    """Whether they are all the tokens of one of the file's sentences."""
    homes = {token and (token.sentence, token.sentence_length) for token in tokens}
    return tokens[0] is not None and homes == {(tokens[0].sentence, len(tokens))}


class _Rows:
    """The source's rows, less the layers that went and plus those that came."""

    def __init__(self, export: Export, original: Original) -> None:
        self._export, self._original = export, original
        self._layout = Layout.of(original.file)
        slots: list[list[_Content]] = [[place] for place in range(self._layout.width)]
        for column in original.columns:
            if column.place != original.word_place:
                slots[column.place] = []
        for layer in export.layers:
            if (origin := original.origins.get(layer.name)) and not slots[origin.place]:
                slots[origin.place] = [layer]
        for layer in export.layers:
            if not any(layer in slot for slot in slots):
                slots[original.word_place if layer.role == POS else -1].append(layer)
        self.contents = [content for slot in slots for content in slot]
        self.needs_tabs = not self._layout.tabs and _has_spaces(self._spaceless_columns())
        self._separator = "\t" if self._layout.tabs or self.needs_tabs else " "
        others = [x for x in self.contents if isinstance(x, int) and x != original.word_place]
        self._numbering = Numbering.of(self._layout, others)
        self._shared = [place for place in others if self._is_shared(place)]

    def sentence(self, first_token: int, old_tokens: list[OldToken | None]) -> list[str]:
        words = self._export.corpus.words
        before = [self._layout.cells(old.line) if old else [] for old in old_tokens]
        neighbour = next(filter(None, before), None)
        rows = []
        for cells in before:
            neighbour = cells or neighbour
            rows.append(list(cells) or self._new_row(neighbour))
        if self._numbering and not _is_whole(old_tokens):
            self._numbering.renumber(rows, old_tokens)
        lines = []
        for at, (old, row) in enumerate(zip(old_tokens, rows, strict=True)):
            token = first_token + at
            row[self._original.word_place] = words[token]
            cells = [row[x] if isinstance(x, int) else x.labels[token] for x in self.contents]
            if old is None:
                lines.append(self._joined(cells))
            else:
                lines += [*old.above, self._line(old.line, before[at], cells), *old.below]
        return lines

    def other_line(self, line: str) -> str:
        """A header or a document mark has a cell for each column, and follows them."""
        if is_blank(line):
            return line
        before = self._layout.cells(line)
        if before == self._layout.header:
            cells = [
                before[x] if isinstance(x, int) else self._title(x, before) for x in self.contents
            ]
            if not is_header(cells):
                return ""  # It would be read as a token.
        elif before[0] == DOCUMENT_MARK and len(before) == self._layout.width:
            # The first release left these alone, when it added or removed one of its two layers.
            if self._export.is_plain and all(each.alias for each in self._original.columns):
                return line
            cells = [
                before[x] if isinstance(x, int) else self._mark(x, before) for x in self.contents
            ]
        else:
            return line
        return self._line(line, before, cells)

    def _spaceless_columns(self) -> list[Column]:
        """Those in which a space would be read as a break between cells."""
        *others, last = self.contents
        is_open = self._layout.is_open_ended and others == list(range(self._layout.width - 1))
        layers = (layer for layer in self._export.layers if not (is_open and layer is last))
        return [self._export.corpus.words, *(layer.labels for layer in layers)]

    def _is_shared(self, place: int) -> bool:
        """Whether a new word takes its neighbour's cell: filler, an intent or a running number."""
        cells = self._layout.sample[place]
        is_counter = place < self._original.word_place and all(map(is_number, cells))
        is_filler = len(cells) > 1 and len(set(cells)) == 1
        is_steady = is_filler or is_counter or describes_sentences(cells, self._layout.sentences)
        return is_steady and place not in self._layout.label_places

    def _new_row(self, neighbour: Sequence[str] | None) -> list[str]:
        layout = self._layout
        row = ["O" if place in layout.label_places else "_" for place in range(layout.width)]
        for place in self._shared:
            row[place] = neighbour[place] if neighbour else layout.sample[place][0]
        return row

    def _title(self, layer: WrittenLayer, header: Sequence[str]) -> str:
        origin = self._original.origins.get(layer.name)
        return header[origin.place] if origin and origin.name == layer.name else layer.name

    def _mark(self, layer: WrittenLayer, before: Sequence[str]) -> str:
        origin = self._original.origins.get(layer.name)
        return before[origin.place] if origin else "O" if layer.kind is Kind.SPANS else "-X-"

    def _line(self, line: str, before: Sequence[str], cells: Sequence[str]) -> str:
        if len(cells) != len(before) or self.needs_tabs:
            return self._joined(cells)
        spelled, quoting = self._layout.spelled_cells(line), self._layout.quoting
        changes = zip(spelled, before, cells, strict=True)
        after = [kept if old == new else quoting.spelled(new) for kept, old, new in changes]
        return _respaced(line, spelled, after)

    def _joined(self, cells: Sequence[str]) -> str:
        return self._separator.join(map(self._layout.quoting.spelled, cells))


def _respaced(line: str, before: Sequence[str], after: Sequence[str]) -> str:
    """The line with its cells replaced and the blanks between them kept."""
    pieces = []
    for old, new in zip(before, after, strict=True):
        blanks, _, line = line.partition(old)
        pieces += [blanks, new]
    return "".join(pieces) + line
