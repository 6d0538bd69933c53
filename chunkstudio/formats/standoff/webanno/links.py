"""What points at the annotations of a WebAnno file: relations, and the slots of other spans."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from chunkstudio.formats.standoff.webanno.model import (
    NO_VALUE,
    NOTHING,
    RELATION,
    Annotation,
    TsvFile,
    TsvLayer,
    TsvRow,
    split_at,
    without_number,
)

_SOURCE = re.compile(r"([^\[]*)(?:\[([0-9]{1,9})_([0-9]{1,9})\])?")
# Dependencies claim to join parts of speech, and in truth join tokens.
_BETWEEN_TOKENS = "Dependency"


@dataclass
class _End:
    """What a link points at, as far as that can be found."""

    id: str
    number: int
    row: TsvRow | None
    annotation: Annotation | None

    @property
    def current_number(self) -> int:
        return self.annotation.number if self.annotation else self.number

    def current_id(self) -> str:
        return self.row.id if self.row else self.id


@dataclass
class _Relation:
    layer: TsvLayer
    values: list[str]
    source: _End
    # It stands in the row of this.
    target: _End


class Links:
    """Links are resolved before any edit, so that they follow what they point at."""

    def __init__(self, file: TsvFile) -> None:
        self._rows = {row.id: row for row in file.rows}
        self._numbered: dict[int, Annotation] = {}
        self._slots: dict[tuple[Annotation, int], list[tuple[str, _End]]] = {}
        self._relations: dict[tuple[TsvRow | None, TsvLayer], list[_Relation]] = {}
        annotations = [each for layer in file.layers for each in file.annotations(layer)]
        for annotation in annotations:
            self._numbered.setdefault(annotation.number, annotation)
        for annotation in annotations:
            for place in annotation.layer.slots:
                self._slots[annotation, place] = list(self._filled_slots(annotation, place))
        for layer in (each for each in file.layers if each.kind == RELATION):
            for row in file.rows:
                if row.cells[layer][-1] != NOTHING:
                    self._relations[row, layer] = list(self._relations_in(row, layer))

    def follow(
        self, moved: Collection[Annotation], gone_rows: Collection[TsvRow | None]
    ) -> Counter[str]:
        """Point at where the annotations now start. Drop and count the links to what has gone."""

        def is_there(end: _End) -> bool:
            if end.annotation and end.annotation in moved:
                end.row = next(iter(end.annotation.rows), None)
                return end.row is not None
            return end.row not in gone_rows

        dropped: Counter[str] = Counter()
        every = [relation for each in self._relations.values() for relation in each]
        self._relations = {}
        for relation in every:
            if is_there(relation.source) and is_there(relation.target):
                home = relation.target.row, relation.layer
                self._relations.setdefault(home, []).append(relation)
            else:
                dropped["relations"] += 1
        for key, slots in self._slots.items():
            self._slots[key] = [slot for slot in slots if key[0].rows and is_there(slot[1])]
            dropped["slots"] += len(slots) - len(self._slots[key])
        return +dropped

    def slot_values(self, annotation: Annotation, place: int) -> tuple[str, str]:
        """The roles of its slots in this column, and what fills them."""
        slots = self._slots.get((annotation, place), ())
        fillers = (numbered(end.current_id(), end.current_number) for _, end in slots)
        return ";".join(role for role, _ in slots) or NOTHING, ";".join(fillers) or NO_VALUE

    def relation_cells(self, row: TsvRow, layer: TsvLayer) -> list[str]:
        stack = [[*x.values, _reference(x)] for x in self._relations.get((row, layer), ())]
        return stacked_cells(stack, layer)

    def _filled_slots(self, annotation: Annotation, place: int) -> Iterator[tuple[str, _End]]:
        roles, fillers = (split_at(";", each) for each in annotation.values[place : place + 2])
        wanted = annotation.layer.features[place + 1]
        for role, filler in zip(roles, fillers, strict=False):
            if filler not in (NOTHING, NO_VALUE):
                yield role, self._end(*without_number(filler), wanted)

    def _relations_in(self, row: TsvRow, layer: TsvLayer) -> Iterator[_Relation]:
        *columns, sources = (split_at("|", cell) for cell in row.cells[layer])
        wanted = layer.features[-1].removeprefix("BT_") * (layer.short_name != _BETWEEN_TOKENS)
        for level, source in enumerate(sources):
            values = [x[level] if level < len(x) and x != [NOTHING] else NO_VALUE for x in columns]
            match = _SOURCE.fullmatch(source)
            name, from_number, to_number = match.groups("0") if match else (source, "0", "0")
            ends = (
                self._end(name, int(from_number), wanted),
                self._end("", int(to_number), wanted, row),
            )
            yield _Relation(layer, values, *ends)

    def _end(self, name: str, number: int, wanted: str, row: TsvRow | None = None) -> _End:
        row = row or self._rows.get(name)
        here = [each for stack in row.stacks.values() for each in stack] if row else []
        if number:
            found = next((x for x in here if x.number == number), self._numbered.get(number))
        else:
            found = next((x for x in here if x.layer.type == wanted), None)
        return _End(name, number, row, found)


def numbered(value: str, number: int) -> str:
    return f"{value}[{number}]" if number else value


def stacked_cells(stack: list[list[str]], layer: TsvLayer) -> list[str]:
    """A layer's cells, from the values of each of its annotations in a row."""
    return list(map("|".join, zip(*stack, strict=True))) or [NOTHING] * len(layer.features)


def _reference(relation: _Relation) -> str:
    numbers = relation.source.current_number, relation.target.current_number
    return relation.source.current_id() + "[{}_{}]".format(*numbers) * any(numbers)
