"""Corpora as named runs of bytes: little-endian integers and JSON, never pickle.

Whatever is stored is named here, so a new field of a class changes no file.
"""

import json
import re
from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chunkstudio.base.arrays import Codes, Ints, Mask
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.document import NO_DOCUMENT, Document
from chunkstudio.corpus.label_set import Label, LabelSet
from chunkstudio.corpus.layer import Kind, Layer, Status
from chunkstudio.corpus.sentence_info import SentenceInfo
from chunkstudio.corpus.source import Source
from chunkstudio.project.store.database import DamageError

Bytes = NDArray[np.uint8]
Parts = Mapping[str, bytes]

_TOKEN_PART = re.compile(r"words|origins|layer\.\d+\.labels")


def token_bytes(part: str) -> int:
    """How many bytes the part has for each token, or 0 if it does not go by tokens."""
    return 8 if part == "extents" else 4 if _TOKEN_PART.fullmatch(part) else 0


def corpus_parts(corpus: Corpus) -> dict[str, Any]:
    """Values for `encode_part`, which are the corpus's own objects wherever it has them."""
    info = corpus.info
    parts = {
        "lengths": corpus.lengths,
        **column_parts("words", corpus.words),
        "ids": info.ids,
        "ids.next": info.next_id,
        "flags": info.flags,
        **column_parts("notes", info.notes),
        "document_places": info.documents,
        "documents": corpus.documents,
        "layers": len(corpus.all_layers),
        "extents": corpus.extents,
        "origins": corpus.origins,
        "source": corpus.source,
        "source.content": corpus.source and corpus.source.content,
    }
    for place, layer in enumerate(corpus.all_layers):
        parts |= within(f"layer.{place}.", layer_parts(layer))
    return {name: value for name, value in parts.items() if value is not None}


def layer_parts(layer: Layer) -> dict[str, Any]:
    return {
        "about": {"name": layer.name, "kind": layer.kind.value, "alias": layer.alias},
        **column_parts("labels", layer.column),
        "statuses": layer.statuses,
        "label_set": layer.label_set,
    }


def column_parts(name: str, column: Column) -> dict[str, Any]:
    return {name: column.ids, f"{name}.vocabulary": column.vocabulary}


def within(prefix: str, parts: Mapping[str, Any]) -> dict[str, Any]:
    return {prefix + name: value for name, value in parts.items()}


def under(prefix: str, parts: Parts) -> Parts:
    """The reverse of `within`."""
    return {name[len(prefix) :]: part for name, part in parts.items() if name.startswith(prefix)}


def encode_part(value: Any) -> Bytes:
    """Flags and statuses take a byte each, and other integers four."""
    if isinstance(value, np.ndarray):
        stored = np.ascontiguousarray(value, dtype="u1" if value.itemsize == 1 else "<i4")
        return stored.reshape(-1).view(np.uint8)
    content = value if isinstance(value, bytes) else json.dumps(value, default=_as_json).encode()
    return np.frombuffer(content, dtype=np.uint8)


def _as_json(value: object) -> dict[str, Any]:
    match value:
        case Label(name=name, colour=colour, key=key, description=description):
            return {"name": name, "colour": colour, "key": key, "description": description}
        case Document(id=document_id, metadata=metadata, text=text):
            return {"id": document_id, "metadata": dict(metadata), "text": text}
        case Source(format=name, options=options, extras=extras, path=path):
            return {"format": name, "options": dict(options), "extras": extras, "path": path}
    raise TypeError(f"A project cannot store {value!r}.")


def corpus_from_parts(parts: Parts, name: str) -> Corpus:
    corpus = passage_from_parts(parts).renamed(name)
    places = corpus.info.documents
    if not ((places >= NO_DOCUMENT) & (places < len(corpus.documents))).all():
        raise DamageError
    return corpus


def passage_from_parts(parts: Parts) -> Corpus:
    """Sentences that may be in the documents of another corpus."""
    lengths = integers(parts["lengths"])
    layers = range(int(parts["layers"]))
    corpus = Corpus(
        words=column_from_parts(parts, "words"),
        offsets=offsets_from_lengths(lengths),
        info=SentenceInfo(
            integers(parts["ids"]),
            flags_from(parts["flags"]),
            column_from_parts(parts, "notes"),
            integers(parts["document_places"]),
            int(parts["ids.next"]),
        ),
        all_layers=tuple(layer_from_parts(under(f"layer.{place}.", parts)) for place in layers),
        documents=tuple(
            Document(each["id"], each["metadata"], each["text"])
            for each in json.loads(parts["documents"])
        ),
        extents=integers(parts["extents"]).reshape(-1, 2) if "extents" in parts else None,
        source=_source(parts) if "source" in parts else None,
        origins=integers(parts["origins"]) if "origins" in parts else None,
    )
    _check(corpus, lengths)
    return corpus


def layer_from_parts(parts: Parts) -> Layer:
    about = json.loads(parts["about"])
    return Layer(
        str(about["name"]),
        Kind(about["kind"]),
        column_from_parts(parts, "labels"),
        statuses_from(parts["statuses"]),
        label_set_from(parts["label_set"]),
        str(about["alias"]),
    )


def column_from_parts(parts: Parts, name: str) -> Column:
    ids = integers(parts[name])
    vocabulary = Vocabulary(json.loads(parts[f"{name}.vocabulary"]))
    if len(ids) and not 0 <= ids.min() <= ids.max() < len(vocabulary):
        raise DamageError
    return Column(ids, vocabulary)


def label_set_from(content: bytes) -> LabelSet:
    return LabelSet(
        Label(each["name"], each["colour"], each["key"], each["description"])
        for each in json.loads(content)
    )


def statuses_from(content: bytes) -> Codes:
    statuses = np.frombuffer(content, dtype=np.uint8).copy()
    if statuses.max(initial=0) > max(Status):
        raise DamageError
    return statuses


def flags_from(content: bytes) -> Mask:
    return np.frombuffer(content, dtype=np.uint8).astype(bool)


def integers(content: bytes) -> Ints:
    # A copy, since numba would compile every kernel again for a read-only array.
    return np.frombuffer(content, dtype="<i4").astype(np.int32)


def _source(parts: Parts) -> Source:
    about = json.loads(parts["source"])
    content, extras = parts["source.content"], tuple(about["extras"])
    return Source(about["format"], content, about["options"], extras, about["path"])


def _check(corpus: Corpus, lengths: Ints) -> None:
    """Compiled code trusts these, whoever wrote the file."""
    info, layers = corpus.info, corpus.all_layers
    by_token: list[Sized | None] = [corpus.words, corpus.extents, corpus.origins]
    by_token += (each.column for each in layers)
    by_sentence: list[Sized] = [info.ids, info.flags, info.notes, info.documents]
    by_sentence += (each.statuses for each in layers)
    if (
        {len(each) for each in by_token if each is not None} != {lengths.sum()}
        or {len(each) for each in by_sentence} != {len(lengths)}
        or lengths.min(initial=1) < 1
    ):
        raise DamageError
