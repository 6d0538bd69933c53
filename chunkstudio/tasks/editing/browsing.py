"""Finding one's way in a corpus: among its documents, through filters, and after an undo."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Integers, Mask
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import NO_DOCUMENT, Document
from chunkstudio.corpus.filters import Filters, passing
from chunkstudio.corpus.layer import Layer, Status
from chunkstudio.corpus.search import Matches


@dataclass(frozen=True, eq=False)
class DocumentList:
    """Arrays with a row for each document listed, in the order in which they are shown."""

    documents: tuple[Document, ...]
    # In `documents`.
    places: Integers
    # The first of its sentences that is shown.
    firsts: Integers
    # Of all its sentences, whether shown or not.
    sentences: Integers
    checked: Integers


def list_documents(corpus: Corpus, layer: Layer | None, shown: Integers) -> DocumentList:
    """The documents that have one of the sentences `shown`."""
    owners = corpus.info.documents
    shown = shown[owners[shown] != NO_DOCUMENT]
    firsts = shown[np.sort(np.unique(owners[shown], return_index=True)[1])]
    places = owners[firsts]

    def count(among: Integers) -> Integers:
        counts = np.bincount(among[among != NO_DOCUMENT], minlength=len(corpus.documents))
        return np.asarray(counts[places])

    checked = owners[:0] if layer is None else owners[layer.statuses == Status.CHECKED]
    return DocumentList(corpus.documents, places, firsts, count(owners), count(checked))


class Sifted(NamedTuple):
    sentences: Integers
    # Those in these sentences.
    matches: Matches
    # How many of the sentences are there only because they were kept.
    lingering: int


def sift(
    corpus: Corpus,
    layer: Layer | None,
    filters: Filters,
    matches: Matches,
    found: Mask | None,
    kept: Integers,
) -> Sifted:
    """What passes the filters, and the `kept` sentences. `found` is None with no search."""
    shown = passing(corpus, layer, filters, found)
    lingering = len(np.unique(kept[~shown[kept]]))
    shown[kept] = True
    in_sight = matches.starts[shown[corpus.sentences_of(matches.starts)]]
    return Sifted(np.flatnonzero(shown), Matches(in_sight, matches.length), lingering)


def relabelled_layer(before: Corpus, after: Corpus) -> str | None:
    """The layer in which alone two revisions differ, if there is one."""
    changed = [layer.name for layer in after.all_layers if layer not in before.all_layers]
    return changed[0] if len(changed) == 1 and before.info is after.info else None


def has_changed(before: Corpus, after: Corpus, sentence: int) -> bool:
    """Whether a sentence's words or labels differ, in revisions with the same sentences."""

    def content(corpus: Corpus) -> list[list[str]]:
        columns = (corpus.words, *(layer.column for layer in corpus.all_layers))
        return [column.strings(*corpus.bounds(sentence)) for column in columns]

    return len(before) == len(after) and content(before) != content(after)


def sentences_by_label(corpus: Corpus, layer: str, among: Integers) -> dict[str, Integers]:
    """For each label that some of these sentences have, those sentences."""
    own, tokens = corpus.layer(layer), corpus.tokens_of(among)
    names = own.column.take(tokens).map(own.kind.label_name)
    found = {x: tokens[names.where(x.__eq__)] for x in own.label_set.names}
    return {x: np.unique(corpus.sentences_of(each)) for x, each in found.items() if len(each)}


def text_around(
    corpus: Corpus, sentence: int, before: int, after: int
) -> tuple[list[str], list[str]]:
    """Up to so many sentences before this one and after it. Other documents are named."""

    def text(number: int, known: int) -> str:
        document = corpus.document_of(number)
        is_known = document is corpus.document_of(known)
        name = "" if document is None or is_known else f"[{document_title(document)}]  "
        return name + _as_written(corpus, number)

    earlier = range(max(sentence - before, 0), sentence)
    following = range(sentence + 1, min(sentence + 1 + after, len(corpus)))
    # The first lines may be out of sight, so each earlier one names its document.
    return [text(x, sentence) for x in earlier], [text(x, x - 1) for x in following]


def document_title(document: Document) -> str:
    return "document " * document.id.isdigit() + document.id


def _as_written(corpus: Corpus, sentence: int) -> str:
    """With the spacing and quotes of its document's text, if it has one."""
    (start, stop), document = corpus.bounds(sentence), corpus.document_of(sentence)
    if corpus.extents is None or document is None or not document.text:
        return " ".join(corpus.words.strings(start, stop))
    return " ".join(document.text[corpus.extents[start, 0] : corpus.extents[stop - 1, 1]].split())
