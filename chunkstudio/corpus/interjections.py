"""How corpora mark interjections, and a corpus without them."""

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import opening, repaired, split_label

# Penn's tag and the Universal one.
INTERJECTION_TAGS = ("UH", "INTJ")
INTERJECTION_SPAN = "INTJ"


def without_interjections(corpus: Corpus, layer: str) -> Corpus:
    """The corpus without the words that the layer, or their POS tags, mark as interjections."""
    labels, kind = corpus.column(layer), corpus.layer(layer).kind
    marks = (INTERJECTION_SPAN,) if kind is Kind.SPANS else INTERJECTION_TAGS
    dropped = labels.where(lambda label: kind.label_name(label) in marks)
    if corpus.pos is not None:
        dropped |= corpus.pos.where(INTERJECTION_TAGS.__contains__)
    if dropped.all():
        raise ChunkStudioError(f"{corpus.name} has nothing but interjections.")
    if kind is Kind.TAGS:
        return corpus.keep_tokens(~dropped)
    # A span that loses its first word opens at its next one, and does not join the span before.
    labels = repaired(labels, corpus.offsets)
    opens = labels.where(lambda label: split_label(label)[0] == "B")
    span_numbers = np.cumsum(opens)[~dropped]
    kept = corpus.with_column(layer, labels).keep_tokens(~dropped)
    labels = kept.column(layer)
    firsts = np.flatnonzero(np.diff(span_numbers, prepend=0))
    opened = labels.take(firsts).map(opening)
    return kept.with_column(layer, labels.with_strings(firsts, opened.strings()))
