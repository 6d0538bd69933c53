"""Counts as the window words them."""

from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Layer, Status, span_noun
from chunkstudio.tasks.editing.labelling import status_counts


def size_of(corpus: Corpus) -> str:
    return f"{counted(len(corpus), 'sentence')}, {counted(corpus.token_count, 'token')}"


def checked_of(layer: Layer) -> str:
    return f"{status_counts(layer)[Status.CHECKED]:,} of {len(layer.statuses):,} checked"


def noun_of(layer: Layer | None) -> str:
    """What one of the layer's labels marks. Only the layer called chunk has chunks."""
    if layer is not None and layer.kind is Kind.TAGS:
        return "tag"
    return span_noun("" if layer is None else layer.name)
