"""A record's list of spans, as triples or as objects: read as marks, and revised in its shape."""

import json
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from chunkstudio.base.errors import InputError
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.records.record import as_number
from chunkstudio.formats.standoff.annotated_text import Mark

# The keys under which tools keep their spans.
SPAN_KEYS = ("spans", "label", "labels", "entities", "ents", "ner", "annotations")

STARTS, _ENDS = ("start", "start_offset", "start_char"), ("end", "end_offset", "end_char")
_LABELS = ("label", "labels", "type", "entity_group")
_QUOTATIONS = ("text",)


class ItemKey(NamedTuple):
    """Finds a mark's item again."""

    # Says which list, in the words of whoever reads it.
    holder: Hashable
    place: int


class ItemChanges(NamedTuple):
    items: list[Any]
    # Each item that is no longer as it was, with what it became or None.
    replaced: list[tuple[Any, Any]]


def is_span(item: object) -> bool:
    return _parsed(item) is not None


def item_marks(item: object, key: ItemKey) -> Iterator[Mark]:
    """A mark for each of an item's labels."""
    if (parsed := _parsed(item)) is None:
        shown = quoted(json.dumps(item, ensure_ascii=False, default=str))
        raise InputError(f"{shown} is not a span with a start, an end and a label.")
    start, stop, labels = parsed
    said = _fields(item).get("text") if isinstance(item, dict) else None
    return (Mark(start, stop, x, key, said if isinstance(said, str) else None) for x in labels)


def revised_items(
    items: Sequence[Any],
    holder: Hashable,
    old: Sequence[Mark],
    new: Sequence[Mark],
    blank: Callable[[Mark], Any] | None,
) -> ItemChanges:
    """The list with the `new` marks for the `old`. `blank` gives items for those with no key."""
    was, now = _by_place(old, holder), _by_place(new, holder)
    revised, replaced, further = [], [], list[Mark]()
    for place, item in enumerate(items):
        if was.get(place) == now.get(place):
            revised.append(item)
            continue
        # Of an item's several labels, those that moved elsewhere need an item of their own.
        marks = now.get(place, [])
        staying = [mark for mark in marks if mark[:2] == marks[0][:2]]
        further += (mark for mark in marks if mark not in staying)
        heir = placed(deepcopy(item), staying) if staying else None
        replaced.append((item, heir))
        revised += [heir] if staying else []
    if blank is not None:
        further += (mark for mark in new if mark.key is None)
        revised += (placed(blank(mark), [mark]) for mark in further)
    return ItemChanges(revised, replaced)


def placed(item: Any, marks: Sequence[Mark], *, relabel: bool = True) -> Any:
    """The item, changed to say what these marks do, which cover one stretch."""
    mark = marks[0]
    if isinstance(item, list):
        return [mark.start, mark.stop, mark.label, *item[3:]]
    fields = _fields(item)
    fields[_first_key(fields, STARTS)], fields[_first_key(fields, _ENDS)] = mark[:2]
    if relabel:
        key = _first_key(fields, _LABELS)
        label = as_number(mark.label) if isinstance(fields.get(key), int) else mark.label
        fields[key] = [x.label for x in marks] if isinstance(fields.get(key), list) else label
    if isinstance(fields.get("text"), str) and mark.quotation is not None:
        fields["text"] = mark.quotation
    return item


def emptied(item: Any) -> Any:
    """An item of the same shape, without what is this one's own, such as its score."""
    if isinstance(item, list):
        return []
    kept = (*STARTS, *_ENDS, *_LABELS, *_QUOTATIONS, "id", "token_start", "token_end", "user")
    return {key: deepcopy(value) for key, value in item.items() if key in kept}


def extent_of(item: object) -> tuple[int, int] | None:
    return parsed[:2] if (parsed := _parsed(item)) else None


def _parsed(item: object) -> tuple[int, int, list[str]] | None:
    values = item
    if isinstance(item, dict):
        fields = _fields(item)
        values = [fields.get(_first_key(fields, names)) for names in (STARTS, _ENDS, _LABELS)]
    if not isinstance(values, list) or len(values) < 3:
        return None
    match _whole(values[0]), _whole(values[1]), values[2]:
        case int(start), int(stop), str(label) if label.strip():
            return start, stop, [label]
        # doccano's early exports have the number of a label in place of its name.
        case int(start), int(stop), int(number) if isinstance(item, dict):
            return start, stop, [str(number)]
        case int(start), int(stop), [*labels] if labels and all(isinstance(x, str) for x in labels):
            return start, stop, labels
    return None


def _fields(item: Any) -> dict[str, Any]:
    """Label Studio keeps them one level down."""
    fields: dict[str, Any] = item["value"] if isinstance(item.get("value"), dict) else item
    return fields


def _first_key(fields: dict[str, Any], names: Sequence[str]) -> str:
    for name in names:
        if name in fields:
            return name
    return names[0]


def _whole(offset: object) -> object:
    """pandas writes 15 as 15.0, and what came from a table may have it as text."""
    if type(offset) is int:
        return offset
    match = re.fullmatch(r"([0-9]{1,10})(\.0)?", str(offset))
    return int(match[1]) if match else None


def _by_place(marks: Sequence[Mark], holder: Hashable) -> dict[int, list[Mark]]:
    places: dict[int, list[Mark]] = {}
    for mark in marks:
        if isinstance(mark.key, ItemKey) and mark.key.holder == holder:
            places.setdefault(mark.key.place, []).append(mark)
    return places
