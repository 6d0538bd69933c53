"""What the Penn Treebank's POS tags and CoNLL-2000's chunk types stand for."""

from collections.abc import Mapping
from functools import cache

from chunkstudio.base.resources import resource_path
from chunkstudio.formats.tables.records import read_records


@cache
def tag_descriptions(layer: str) -> Mapping[str, str]:
    path = resource_path("tags", "chunks.csv" if layer == "chunk" else "penn.csv")
    records = read_records(path, ("tag", "description"))
    return {record["tag"]: record["description"] for _, record in records}
