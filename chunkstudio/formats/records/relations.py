"""What else a record says of its spans, kept true as they move or go."""

from collections.abc import Sequence
from typing import Any

from chunkstudio.formats.records.given_tokens import cut_tokens, has_token_objects, number_tokens
from chunkstudio.formats.records.record import Values, items_in, objects_in
from chunkstudio.formats.records.span_items import ItemChanges, extent_of
from chunkstudio.formats.standoff.annotated_text import Mark

_ENDS = ("head", "child")


def without_relations_of(items: Sequence[Any], changes: ItemChanges) -> list[Any]:
    """doccano's and Label Studio's relations name their spans by id."""
    objects = [old for old, new in changes.replaced if new is None and isinstance(old, dict)]
    gone = [old["id"] for old in objects if "id" in old]
    return [
        each
        for each in items
        if not isinstance(each, dict) or all(each.get(x) not in gone for x in ("from_id", "to_id"))
    ]


def follow_spans(
    values: Values, changes: ItemChanges, new: Sequence[Mark], old: Sequence[Mark]
) -> int:
    """Bring a record's tokens and relations into line. Gives the number of relations removed."""
    before = items_in(values.get("relations"))
    kept = [each for each in without_relations_of(before, changes) if _follows(each, changes)]
    if before:
        values["relations"] = kept
    if has_token_objects(values):
        cut_tokens(values, sorted({end for mark in new if mark not in old for end in mark[:2]}))
        relations = objects_in(kept)
        ends = [each.get(f"{end}_span") for each in relations for end in _ENDS]
        number_tokens(values, [*changes.items, *ends])
        for each in relations:
            for end in _ENDS:
                _keep_within_span(each, end)
    return len(before) - len(kept)


def _follows(relation: object, changes: ItemChanges) -> bool:
    """Prodigy's relations hold a copy of each span. Says whether both are still there."""
    for key in (f"{end}_span" for end in _ENDS):
        if not (isinstance(relation, dict) and isinstance(copy := relation.get(key), dict)):
            continue
        for old, new in changes.replaced:
            if isinstance(old, dict) and extent_of(old) == extent_of(copy):
                if new is None:
                    return False
                relation[key] = {field: new.get(field, value) for field, value in copy.items()}
    return True


def _keep_within_span(relation: Values, end: str) -> None:
    match relation.get(f"{end}_span"):
        case {"token_start": int(first), "token_end": int(last)} if end in relation:
            relation[end] = relation[end] if relation[end] in range(first, last + 1) else last
