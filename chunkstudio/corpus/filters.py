"""Narrowing a corpus to the sentences of interest."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from chunkstudio.base.arrays import Integers, Mask
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import Document
from chunkstudio.corpus.layer import Kind, Layer, Status
from chunkstudio.corpus.spans import ill_formed

# In a query for documents, the key that stands for the id.
DOCUMENT_KEY = "document"
_SENTENCES_AT_ONCE = 5000


@dataclass(frozen=True)
class Filters:
    """A sentence must pass all that are set. Those on labels go by the layer in hand."""

    # Any one of these will do. With none, any status does.
    statuses: frozenset[Status] = frozenset()
    flagged: bool = False
    noted: bool = False
    # No token has a label, whatever the sentence's status.
    blank: bool = False
    ill_formed: bool = False
    # It holds a match of the search, if there is a search.
    matching: bool = False
    # Another layer's name. A sentence that is unlabelled in either does not differ.
    differs_from: str = ""
    # A query for `matching_documents`.
    documents: str = ""


NO_FILTERS = Filters()


def passing(corpus: Corpus, layer: Layer | None, filters: Filters, found: Mask | None) -> Mask:
    """Which sentences pass. `found` marks the tokens of a search's matches."""
    passes = np.ones(len(corpus), dtype=bool)
    layer = layer or Layer.unlabelled("", Kind.SPANS, corpus.token_count, len(corpus))

    def having(tokens: Mask) -> Mask:
        return np.asarray(np.logical_or.reduceat(tokens, corpus.offsets[:-1]))

    if filters.statuses:
        passes &= np.isin(layer.statuses, list(filters.statuses))
    if filters.flagged:
        passes &= corpus.info.flags
    if filters.noted:
        passes &= corpus.info.notes.where(bool)
    if filters.blank:
        passes &= ~having(layer.column.where(layer.kind.blank.__ne__))
    if filters.ill_formed:
        passes &= having(stray_labels(corpus, layer))
    if filters.matching and found is not None:
        passes &= having(found)
    if (other := corpus.find_layer(filters.differs_from)) is not None:
        passes &= having(~layer.column.matches(other.column)) & layer.labelled & other.labelled
    if filters.documents.strip():
        # NO_DOCUMENT is -1, and so picks the False.
        passes &= np.append(matching_documents(corpus, filters.documents), False)[
            corpus.info.documents
        ]
    return passes


def stray_labels(corpus: Corpus, layer: Layer | None) -> Mask:
    """Which tokens are ill-formed. No tag is, whatever it looks like."""
    strays = np.zeros(corpus.token_count, dtype=bool)
    if layer is not None and layer.kind is Kind.SPANS:
        # All at once, the working arrays would be several times the size of the layer.
        for first in range(0, len(corpus), _SENTENCES_AT_ONCE):
            offsets = corpus.offsets[first : first + _SENTENCES_AT_ONCE + 1]
            tokens = slice(offsets[0], offsets[-1])
            strays[tokens] = ill_formed(layer.column.take(tokens), offsets - offsets[0])
    return strays


def carried_over(shown: Integers, before: Corpus, after: Corpus) -> Mask:
    """The sentences of an edited corpus that were shown before it, or were cut from such ones."""
    hidden = np.delete(before.info.ids, shown)
    kept = ~np.isin(after.info.ids, hidden)
    # A join keeps the id of its first half, which may have been hidden.
    joined = shown[~np.isin(before.info.ids[shown], after.info.ids)]
    kept |= np.isin(after.info.ids, before.info.ids[joined[joined > 0] - 1])
    return np.asarray(kept)


def matching_documents(corpus: Corpus, query: str) -> Mask:
    """Which documents have exactly ``KEY=VALUE``, or else hold the text in an id or a value.

    ``document=`` asks for an id. Letter case counts only where the query is exact.
    """
    key, equals, value = (part.strip() for part in query.partition("="))
    listed = [[(DOCUMENT_KEY, each.id), *metadata_of(each)] for each in corpus.documents]
    if equals and any(key == own for pairs in listed for own, _ in pairs):
        found = [
            any((own.strip(), x.strip()) == (key, value) for own, x in pairs) for pairs in listed
        ]
    else:
        text = query.strip().casefold()
        found = [any(text in each.casefold() for _, each in pairs) for pairs in listed]
    return np.array(found, dtype=bool)


def metadata_of(document: Document) -> list[tuple[str, str]]:
    """Keys and values as text. A nested key is ``meta.source``, and a list gives a pair an item."""
    return [pair for key, value in document.metadata.items() for pair in _flattened(key, value)]


def _flattened(key: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for inner, each in value.items():
            yield from _flattened(f"{key}.{inner}", each)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _flattened(key, each)
    else:
        yield key, value if isinstance(value, str) else json.dumps(value)
