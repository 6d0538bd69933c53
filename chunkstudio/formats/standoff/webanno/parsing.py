"""The text of a WebAnno TSV 3 file, parsed. A sentence that cannot be read has its fault."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_OVERLAPPING_SPANS, MAX_STANDOFF_LAYERS
from chunkstudio.base.progress import Progress
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.line_ends import ended_lines
from chunkstudio.formats.options import UTF16
from chunkstudio.formats.standoff.offsets import Offsets
from chunkstudio.formats.standoff.webanno.model import (
    FIXED_CELLS,
    ID_PREFIX,
    NO_VALUE,
    NOTHING,
    SPAN,
    TEXT_PREFIX,
    Annotation,
    TsvFile,
    TsvLayer,
    TsvRow,
    TsvSentence,
    split_at,
    unescaped,
    unescaped_text,
    without_number,
)
from chunkstudio.formats.text.tokenising import Extent

OPENING = "#FORMAT=WebAnno TSV"

_DECLARATION = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ROW = re.compile(r"([0-9]+-[0-9]+)(\.[0-9]+)?\t([0-9]{1,10})-([0-9]{1,10})\t")
_FIRST_TOKEN = re.compile(r"[0-9]+-1\t")
# How versions before 3.2 wrote whatever is not ASCII.
_JAVA_ESCAPES = re.compile(r"(?:\\u[0-9A-Fa-f]{4})+")


def parse(text: str, progress: Progress) -> TsvFile:
    lines = ended_lines(text)
    contents = [line for line, _ in lines]
    starts = list(_sentence_starts(contents))
    file = TsvFile(lines, _layers(contents[: starts[0] - 1] if starts else contents), [])
    stacker = _Stacker()
    for first, stop in progress.each(list(pairwise([*starts, len(lines) + 1]))):
        try:
            sentence = _sentence(range(first, stop), contents, file.layers)
            stacker.add(sentence)
        except InputError as fault:
            sentence = TsvSentence(range(first, stop), fault=fault)
        file.sentences.append(sentence)
    return file


def _sentence_starts(lines: Sequence[str]) -> Iterator[int]:
    """The numbers of the first lines of sentences. Other comments stay with what is above."""
    is_begun = has_rows = False
    for number, line in enumerate(lines, start=1):
        if line.startswith(OPENING) and is_begun:
            raise InputError("a second file starts here. Keep each in a file apart.", line=number)
        is_row = bool(line.strip()) and not line.startswith("#")
        if is_row or line.startswith((TEXT_PREFIX, ID_PREFIX)):
            # An empty line decides nothing, as the rows say which of them is a first token.
            if not is_begun or (has_rows and (not is_row or _FIRST_TOKEN.match(line))):
                yield number
            is_begun, has_rows = True, is_row


def _layers(header: Sequence[str]) -> list[TsvLayer]:
    if not next(filter(str.strip, header), "").startswith(f"{OPENING} 3"):
        raise InputError(f"a file of WebAnno TSV 3 starts with {OPENING} 3.", line=1)
    layers: dict[str, TsvLayer] = {}
    for number, line in enumerate(header, start=1):
        if match := _DECLARATION.fullmatch(line.rstrip()):
            name, *features = match[2].rstrip("|").split("|")
            if name in layers or not name.rpartition(".")[2].strip():
                raise InputError("the layer has no name, or that of another.", line=number)
            layers[name] = TsvLayer(match[1], name, features or [""])
    if len(layers) > MAX_STANDOFF_LAYERS:
        raise InputError(f"it has over {MAX_STANDOFF_LAYERS} layers, the limit.", line=1)
    return list(layers.values())


def _sentence(numbers: range, lines: Sequence[str], layers: Sequence[TsvLayer]) -> TsvSentence:
    sentence, texts = TsvSentence(numbers), []
    for number in numbers:
        if (line := lines[number - 1]).startswith(TEXT_PREFIX):
            texts.append(line.removeprefix(TEXT_PREFIX))
        elif line.strip() and not line.startswith("#"):
            row, token_id = _row(number, line, layers)
            if row.id == token_id:
                sentence.tokens.append(row)
            elif sentence.tokens and sentence.tokens[-1].id == token_id:
                sentence.tokens[-1].parts.append(row)
            else:
                raise InputError(f"the token {token_id} is not above this part of it.", line=number)
    if not sentence.tokens:
        raise InputError("the sentence has no tokens.", line=numbers[0])
    _locate(sentence, "\n".join(texts) or " ".join(token.word for token in sentence.tokens))
    return sentence


def _row(number: int, line: str, layers: Sequence[TsvLayer]) -> tuple[TsvRow, str]:
    """The row, and the id of the token that it is or is a part of."""
    if not (match := _ROW.match(line)):
        cause = f"{quoted(line)} does not start as a token does: 1-2, a tab, 7-12, a tab."
        raise InputError(cause, line=number)
    name, _, word, *cells = line.split("\t")
    while cells and not cells[-1].strip():
        cells.pop()
    if len(cells) != (width := sum(len(layer.features) for layer in layers)):
        counts = f"{len(cells) + FIXED_CELLS} cells, and the header calls for {width + FIXED_CELLS}"
        raise InputError(f"the row has {counts}.", line=number)
    row, start = TsvRow(number, name, (int(match[3]), int(match[4])), word), 0
    for layer in layers:
        row.cells[layer] = cells[start : (start := start + len(layer.features))]
    return row, match[1]


def _locate(sentence: TsvSentence, written: str) -> None:
    """Find each row in the text. Scripts miscount offsets, so the words have the last say."""
    tokens = sentence.tokens
    texts = dict.fromkeys([unescaped_text(written), unescaped(written), written])
    texts[unescaped_text(_JAVA_ESCAPES.sub(_java_characters, written)).replace('\\"', '"')] = None
    readings = ((x, list(find(tokens, x))) for find in (_by_offsets, _by_words) for x in texts)
    located = 0
    for text, extents in readings:
        if (located := max(located, len(extents))) == len(tokens):
            end = extents[-1][1]
            sentence.text = text if text[end:].strip() else text[:end]
            break
    else:
        lost = tokens[located]
        raise InputError(f"the token {quoted(lost.word)} is not in the #Text.", line=lost.line)
    for token, (start, stop) in zip(tokens, extents, strict=True):
        token.extent = start, stop
        for part in token.parts:
            offsets = Offsets(sentence.text[start:stop], UTF16)
            first, last = (offsets.to_characters(x - token.offsets[0]) for x in part.offsets)
            if not 0 <= first <= last <= stop - start:
                raise InputError(f"this part lies outside the token {token.id}.", line=part.line)
            part.extent = start + first, start + last


def _by_offsets(tokens: Sequence[TsvRow], text: str) -> Iterator[Extent]:
    offsets, shift, last = Offsets(text, UTF16), tokens[0].offsets[0], 0
    for token in tokens:
        start, stop = (offsets.to_characters(each - shift) for each in token.offsets)
        is_in_order = last <= start <= stop <= len(text)
        if not is_in_order or token.word != (word := text[start:stop]) != unescaped(token.word):
            return
        yield start, (last := start + len(word))


def _by_words(tokens: Sequence[TsvRow], text: str) -> Iterator[Extent]:
    stop = 0
    for token in tokens:
        spellings = dict.fromkeys([token.word, unescaped(token.word)])
        if not (found := [(at, len(x)) for x in spellings if (at := text.find(x, stop)) >= 0]):
            return
        start, length = min(found)
        yield start, (stop := start + length)


def _java_characters(escapes: re.Match[str]) -> str:
    return bytes.fromhex(escapes[0].replace("\\u", "")).decode("utf-16-be", errors="replace")


class _Stacker:
    """Makes annotations of the cells of span layers. One runs on while the next token has it."""

    def __init__(self) -> None:
        # Those of the token before, and of the one in hand, by their layers, numbers and values.
        self._before: dict[object, Annotation] = {}
        self._now: dict[object, Annotation] = {}

    def add(self, sentence: TsvSentence) -> None:
        # Faults come first, so that no annotation has a row of a sentence that is left out.
        stacks = {row: list(_stacked_values(row)) for row in sentence.rows}
        for token in sentence.tokens:
            self._before, self._now = self._now, {}
            for row in (token, *token.parts):
                for annotation in stacks[row]:
                    self._place(annotation, row)

    def _place(self, annotation: Annotation, row: TsvRow) -> None:
        layer = annotation.layer
        if annotation.number:
            key = layer, annotation.number, *(annotation.values[n] for n in layer.plain_columns)
            annotation = self._now.setdefault(key, self._before.get(key, annotation))
        if annotation.rows[-1:] != [row]:
            annotation.rows.append(row)
            row.stacks.setdefault(layer, []).append(annotation)


def _stacked_values(row: TsvRow) -> Iterator[Annotation]:
    for layer, cells in row.cells.items():
        if layer.kind != SPAN or cells.count(NOTHING) == len(cells):
            continue
        columns = [split_at("|", x) if x.strip() not in (NOTHING, "") else [] for x in cells]
        if (depth := max(map(len, columns))) > MAX_OVERLAPPING_SPANS:
            cause = f"spans overlap more than {MAX_OVERLAPPING_SPANS} deep, the limit."
            raise InputError(cause, line=row.line)
        if any(0 < len(column) < depth for column in columns):
            columns = _padded(columns, layer, row)
        for level in range(depth):
            annotation = Annotation(layer, 0, [])
            for place, column in enumerate(columns):
                value = column[level] if column else NOTHING if place in layer.slots else NO_VALUE
                # The number after what fills a slot is the filler's own.
                value, number = (value, 0) if place - 1 in layer.slots else without_number(value)
                annotation.values.append(value)
                annotation.number = annotation.number or number
            yield annotation


def _padded(columns: Sequence[list[str]], layer: TsvLayer, row: TsvRow) -> list[list[str]]:
    """Some writers leave out a stacked span's empty features. Numbers say whose the rest are."""
    full = max(columns, key=len)
    numbers = [without_number(value)[1] for value in full]
    padded = list(columns)
    for place, column in enumerate(columns):
        if 0 < len(column) < len(full):
            values = {without_number(value)[1]: value for value in column}
            is_numbered = 0 not in values and len(values) == len(column)
            if not (is_numbered and values.keys() <= {*numbers} and place in layer.plain_columns):
                cause = f"the features of {layer.short_name} do not have as many values each."
                raise InputError(cause, line=row.line)
            padded[place] = [values.get(number, NO_VALUE) for number in numbers]
    return padded
