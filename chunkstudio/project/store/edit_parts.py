"""An edit as a ZIP archive of named parts, which brings checksums of its own."""

import io
import json
import zipfile
from typing import Any

from chunkstudio.base.arrays import Ints
from chunkstudio.project.edits import (
    Author,
    Edit,
    LayerChange,
    LayerPart,
    Marking,
    Marks,
    Relabelling,
    Splice,
)
from chunkstudio.project.store.database import DamageError
from chunkstudio.project.store.parts import (
    Parts,
    column_from_parts,
    column_parts,
    corpus_parts,
    encode_part,
    flags_from,
    integers,
    label_set_from,
    layer_from_parts,
    layer_parts,
    passage_from_parts,
    statuses_from,
    under,
    within,
)
from chunkstudio.project.store.records import RecordChange


def encode_edit(edit: Edit | None, record: RecordChange | None) -> bytes:
    parts = {}
    if edit is not None:
        common, (old, new) = _edit_parts(edit)
        parts = common | within("old.", old) | within("new.", new)
    if record is not None:
        kind, key, before, after, start = record
        place = {} if start is None else {"start": start}
        parts["record"] = {"kind": kind, "key": key, "old": before, "new": after, **place}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, value in parts.items():
            archive.writestr(zipfile.ZipInfo(name), encode_part(value).data)
    return buffer.getvalue()


def decode_edit(content: bytes, description: str) -> tuple[Edit, RecordChange | None]:
    parts = unzipped(content)
    return _edit(parts, description), record_in(parts)


def record_in(parts: Parts) -> RecordChange | None:
    if "record" not in parts:
        return None
    change = json.loads(parts["record"])
    kind, key, old, new = (change[name] for name in ("kind", "key", "old", "new"))
    return RecordChange(kind, key, old, new, change.get("start"))


def unzipped(content: bytes) -> Parts:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
                raise DamageError
            return {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, EOFError, RuntimeError) as error:
        raise DamageError from error


def _edit_parts(edit: Edit) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What the edit's two sides have in common, and the parts of each."""
    match edit:
        case Relabelling():
            places = {"tokens": edit.tokens, "sentences": edit.sentences}
            about = {"edit": "relabelling", "layer": edit.layer, "author": edit.author.value}
            return {"about": about, **places}, [
                column_parts("labels", side.labels)
                | {"statuses": side.statuses}
                | ({} if side.label_set is None else {"label_set": side.label_set})
                for side in (edit.old, edit.new)
            ]
        case Splice():
            passages = [corpus_parts(edit.old), corpus_parts(edit.new)]
            return {"about": {"edit": "splice", "first": edit.first}}, passages
        case Marking():
            return {"about": {"edit": "marking"}, "sentences": edit.sentences}, [
                {"flags": side.flags, **column_parts("notes", side.notes)}
                for side in (edit.old, edit.new)
            ]
        case LayerChange():
            sides = [{} if side is None else layer_parts(side) for side in (edit.old, edit.new)]
            return {"about": {"edit": "layer change", "place": edit.place}}, sides


def _edit(parts: Parts, description: str) -> Edit:
    sides = under("old.", parts), under("new.", parts)
    match json.loads(parts["about"]):
        case {"edit": "relabelling", "layer": str(layer), **more}:
            tokens, sentences = _places(parts["tokens"]), _places(parts["sentences"])
            old, new = (_layer_part(side, tokens, sentences) for side in sides)
            author = next((each for each in Author if each == more.get("author")), Author.USER)
            return Relabelling(description, layer, tokens, sentences, old, new, author)
        case {"edit": "splice", "first": int(first)}:
            return Splice(description, first, *map(passage_from_parts, sides))
        case {"edit": "marking"}:
            marks = (Marks(flags_from(x["flags"]), column_from_parts(x, "notes")) for x in sides)
            return Marking(description, _places(parts["sentences"]), *marks)
        case {"edit": "layer change", "place": int(place)}:
            return LayerChange(
                description, place, *(layer_from_parts(x) if x else None for x in sides)
            )
    raise DamageError


def _layer_part(parts: Parts, tokens: Ints, sentences: Ints) -> LayerPart:
    labels, statuses = column_from_parts(parts, "labels"), statuses_from(parts["statuses"])
    if (len(labels), len(statuses)) != (len(tokens), len(sentences)):
        raise DamageError
    label_set = label_set_from(parts["label_set"]) if "label_set" in parts else None
    return LayerPart(labels, statuses, label_set)


def _places(content: bytes) -> Ints:
    places = integers(content)
    if places.min(initial=0) < 0:
        raise DamageError
    return places
