"""Changes to a parsed WebAnno file, and its lines after them. No cell changes needlessly."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from chunkstudio.corpus.layer import NO_TAG
from chunkstudio.formats.line_ends import usual_line_end
from chunkstudio.formats.options import UTF16
from chunkstudio.formats.standoff.offsets import Offsets
from chunkstudio.formats.standoff.webanno.layers import Feature
from chunkstudio.formats.standoff.webanno.links import Links, numbered, stacked_cells
from chunkstudio.formats.standoff.webanno.model import (
    CHAIN,
    FIXED_CELLS,
    NO_VALUE,
    RELATION,
    SPAN,
    Annotation,
    TsvFile,
    TsvLayer,
    TsvRow,
    TsvSentence,
    escaped,
)

# For the labels of a layer that had no feature for them.
_NEW_FEATURE = "value"


class Editor:
    def __init__(self, file: TsvFile) -> None:
        self._file, self._links = file, Links(file)
        self._declared = [layer.declaration for layer in file.layers]
        self._before = {row: {x: self._cells(row, x) for x in file.layers} for row in file.rows}
        # In order, so that numbers are given out in the same way each time.
        self._moved: dict[Annotation, None] = {}
        self._gone: set[TsvSentence] = set()
        self._labelled: set[TsvLayer] = set()

    def layer(self, feature: Feature) -> TsvLayer:
        """The feature's layer, which is declared if it is new. The feature comes with a value."""
        layers = self._file.layers
        if not (found := [layer for layer in layers if layer.type == feature.type]):
            found = [TsvLayer(SPAN, feature.type, [feature.name])]
            layers.insert(sum(layer.kind == SPAN for layer in layers), found[0])
        return found[0]

    def add(
        self, layer: TsvLayer, rows: Sequence[TsvRow], like: Annotation | None = None
    ) -> Annotation:
        values = like.values.copy() if like else [NO_VALUE] * len(layer.features)
        self.move(annotation := Annotation(layer, 0, values), rows)
        return annotation

    def move(self, annotation: Annotation, rows: Sequence[TsvRow]) -> None:
        """With no rows, it is deleted."""
        if list(rows) == annotation.rows:
            return
        old, new = set(annotation.rows), set(rows)
        for row in old - new:
            row.stacks[annotation.layer].remove(annotation)
        for row in new - old:
            row.stacks.setdefault(annotation.layer, []).append(annotation)
        annotation.rows, self._moved[annotation] = list(rows), None

    def label(self, annotation: Annotation, feature: Feature, label: str | None) -> None:
        layer = annotation.layer
        name = feature.name if feature.name in layer.features else feature.name or _NEW_FEATURE
        if name not in layer.features:
            if label is None:
                return
            layer.features.append(name)
            for each in self._file.annotations(layer):
                each.values.append(NO_VALUE)
        if label:
            self._labelled.add(layer)
        annotation.values[layer.features.index(name)] = escaped(label) if label else NO_VALUE

    def tag(self, token: TsvRow, feature: Feature, tag: str) -> None:
        """An annotation goes with the last of its values."""
        layer = self.layer(feature)
        annotation = next(iter(token.stacks.get(layer, ())), None) or self.add(layer, [token])
        self.label(annotation, feature, None if tag == NO_TAG else tag)
        if set(annotation.values) == {NO_VALUE}:
            self.move(annotation, [])

    def delete(self, sentences: Sequence[TsvSentence]) -> None:
        self._gone.update(sentences)
        rows = dict.fromkeys(row for sentence in sentences for row in sentence.rows)
        for each in dict.fromkeys(
            x for row in rows for stack in row.stacks.values() for x in stack
        ):
            self.move(each, [row for row in each.rows if row not in rows])

    def finish(self) -> Counter[str]:
        """Give out ids and numbers. Returns how many links of each kind went with their ends."""
        for layer in self._labelled:
            layer.features = [name or _NEW_FEATURE for name in layer.features]
        if self._gone:
            kept = (each for each in self._file.sentences if each not in self._gone)
            # Readers find a row by counting sentences.
            for number, sentence in enumerate(kept, start=1):
                for row in sentence.rows:
                    row.id = f"{number}-{row.id.partition('-')[2]}"
        used = (int(n) for line, _ in self._file.lines for n in re.findall(r"\[(\d{1,9})\]", line))
        free = count(max(used, default=0) + 1)
        for moved in self._moved:
            stacks = (row.stacks[moved.layer] for row in moved.rows)
            stacked = [each for stack in stacks if len(stack) > 1 for each in stack]
            for annotation in [moved] * (len(moved.rows) > 1) + stacked:
                annotation.number = annotation.number or next(free)
        # A link into a sentence that could not be read has no row.
        gone_rows = {row for sentence in self._gone for row in (*sentence.rows, None)}
        return self._links.follow(self._moved, gone_rows)

    def lines(self) -> Iterator[str]:
        """Each with its line end."""
        file = self._file
        usual = usual_line_end("".join(file.lines[0]))
        for line, ending in self._header():
            yield line + (ending or usual)
        kept = [sentence for sentence in file.sentences if sentence not in self._gone]
        for sentence in kept:
            # A new part of a token stands after the line of the row before it.
            rows: dict[int, list[TsvRow]] = {}
            for row in sentence.rows:
                rows.setdefault(row.line, []).append(row)
            numbers = list(sentence.lines)
            if sentence is kept[-1] and sentence is not file.sentences[-1]:
                numbers = [number for number in numbers if number <= max(rows)]
            for number in numbers:
                line, ending = file.lines[number - 1]
                for each in [self._row_line(row, line) for row in rows.get(number, ())] or [line]:
                    yield each + (ending or usual)

    def _header(self) -> list[tuple[str, str]]:
        header = self._file.lines[: self._file.sentences[0].lines[0] - 1]
        declared = [layer.declaration for layer in self._file.layers]
        if declared == self._declared:
            return header
        others = [each for each in header if not each[0].startswith("#T_")]
        after = next(n for n, (line, _) in enumerate(others, start=1) if line.strip())
        return [*others[:after], *((line, "") for line in declared), *others[after:]]

    def _row_line(self, row: TsvRow, original: str) -> str:
        before, cells = self._before.get(row, {}), []
        for layer in self._file.layers:
            now = self._cells(row, layer)
            cells += row.cells[layer] if now == before.get(layer) else now
        own = original.split("\t")
        offsets = own[1] if row in self._before else "{}-{}".format(*row.offsets)
        width = FIXED_CELLS + sum(map(len, before.values())) if row in self._before else None
        tail = own[width:] if width else [""] * original.endswith("\t")
        return "\t".join([row.id, offsets, row.word, *cells, *tail])

    def _cells(self, row: TsvRow, layer: TsvLayer) -> list[str]:
        if layer.kind == RELATION:
            return self._links.relation_cells(row, layer)
        if layer.kind == CHAIN:
            return stacked_cells([], layer)
        return stacked_cells(list(map(self._values, row.stacks.get(layer, ()))), layer)

    def _values(self, annotation: Annotation) -> list[str]:
        values = [numbered(value, annotation.number) for value in annotation.values]
        for place in annotation.layer.slots:
            roles, fillers = self._links.slot_values(annotation, place)
            values[place : place + 2] = numbered(roles, annotation.number), fillers
        return values


def rows_under(sentence: TsvSentence, start: int, stop: int) -> list[TsvRow]:
    """The tokens between these characters. One that is cut there gives a part, made if need be."""
    tokens = sentence.tokens
    first = bisect_right(tokens, start, key=lambda token: token.extent[1])
    after = bisect_left(tokens, stop, key=lambda token: token.extent[0])
    return [_part(sentence, token, start, stop) for token in tokens[first:after]]


def _part(sentence: TsvSentence, token: TsvRow, start: int, stop: int) -> TsvRow:
    first, last = token.extent
    extent = start, stop = max(start, first), min(stop, last)
    if not (sentence.text[first:start] + sentence.text[stop:last]).strip():
        return token
    if known := [part for part in token.parts if part.extent == extent]:
        return known[0]
    units = Offsets(sentence.text[first:last], UTF16)
    begin, end = (token.offsets[0] + units.from_characters(each - first) for each in extent)
    line, name = [token, *token.parts][-1].line, f"{token.id}.{len(token.parts) + 1}"
    token.parts.append(
        part := TsvRow(line, name, (begin, end), sentence.text[start:stop], {}, extent)
    )
    return part
