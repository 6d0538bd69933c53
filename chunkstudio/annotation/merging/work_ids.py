"""The ids that work is handed out under, which no tool's own numbers can be mistaken for."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import NO_DOCUMENT, Document

# In a document's metadata, for tools that replace the id itself.
WORK_ID = "work_id"
# In a folder, a path may stand before it.
WORK_ID_AT_END = re.compile(r"cs[0-9a-f]{6}-(\d{1,9})(?:-(.*))?$", re.DOTALL)


def work_id(corpus: Corpus, number: int, document_id: str = "") -> str:
    """Of a document, or with no id of a sentence. Ids sort as their numbers do."""
    digits = len(str(len(corpus)))
    return f"cs{corpus.fingerprint[:6]}-{number:0{digits}}{'-' * bool(document_id)}{document_id}"


def is_work_id(text: str) -> bool:
    return WORK_ID_AT_END.match(text) is not None


def missing_pieces(ids: Iterable[str]) -> int:
    """How many numbers these ids skip, of those that were handed out."""
    numbers = {int(found[1]) for found in filter(None, map(WORK_ID_AT_END.match, set(ids)))}
    return max(numbers, default=0) - len(numbers)


def id_of(document: Document) -> str:
    return str(document.metadata.get(WORK_ID, document.id))


def without_work_ids(corpus: Corpus) -> Corpus:
    """Documents get their own ids back. Those that only carried a sentence's id are dropped."""
    found = [WORK_ID_AT_END.search(id_of(each)) for each in corpus.documents]
    if not any(found):
        return corpus
    if corpus.extents is None and all(each and not each[2] for each in found):
        info = replace(corpus.info, documents=np.full_like(corpus.info.documents, NO_DOCUMENT))
        return replace(corpus, info=info, documents=(), source=None, origins=None)

    def restored(document: Document, parts: re.Match[str] | None) -> Document:
        metadata = {key: value for key, value in document.metadata.items() if key != WORK_ID}
        return Document(parts[2] or parts[1], metadata, document.text) if parts else document

    documents = tuple(map(restored, corpus.documents, found))
    return replace(corpus, documents=documents, source=None, origins=None)
