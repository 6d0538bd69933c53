"""A run's predicted labels as a few kilobytes, to be stored beside its row."""

import json
import zlib

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column, Vocabulary

_FORMAT = 1
_LABEL_ID = "<u2"


def pack_labels(labels: Column) -> bytes:
    """A line of JSON that lists the labels, then each token's number in that list, deflated."""
    labels = labels.compact()
    header = json.dumps({"format": _FORMAT, "labels": labels.vocabulary}).encode()
    return zlib.compress(header + b"\n" + labels.ids.astype(_LABEL_ID).tobytes())


def unpack_labels(packed: bytes) -> Column:
    try:
        line, _, body = zlib.decompress(packed).partition(b"\n")
        header = json.loads(line)
        if header["format"] > _FORMAT:
            raise ChunkStudioError("These predictions were stored by a newer ChunkStudio.")
        ids = np.frombuffer(body, dtype=_LABEL_ID).astype(np.int32)
        return Column(ids, Vocabulary(header["labels"]))
    except (zlib.error, ValueError, KeyError) as error:
        raise ChunkStudioError("The stored predictions are damaged.") from error
