"""What the Penn Treebank's POS tags and CoNLL-2000's chunk types stand for."""

from collections.abc import Mapping
from functools import cache

from chunkstudio.base.resources import resource_path
from chunkstudio.corpus.layer import Kind
from chunkstudio.formats.tables.records import read_records

_FILES = {Kind.TAGS: "penn.csv", Kind.SPANS: "chunks.csv"}


@cache
def standard_descriptions(kind: Kind) -> Mapping[str, str]:
    """By tag, or by a span's type, whatever its layer is called."""
    records = read_records(resource_path("tags", _FILES[kind]), ("tag", "description"))
    return {record["tag"]: record["description"] for _, record in records}
