"""Puts a corpus's sentences in the documents that its file marks, and names those."""

from dataclasses import replace

import numpy as np

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import Document
from chunkstudio.formats.grid import Grid

# Headers and keys that say which document a row or record is in, as `plain_name` gives them.
DOCUMENT_NAMES = ("docid", "documentid", "doc", "document")


def with_documents(corpus: Corpus, grid: Grid) -> Corpus:
    """Sentences before the first mark are a document too. One with no sentence is left out."""
    if not grid.documents:
        return corpus
    starts = np.array([0, *(start for start, _ in grid.documents)], dtype=np.int32)
    documents = [Document(""), *(document for _, document in grid.documents)]
    homes = starts.searchsorted(corpus.offsets[:-1], side="right") - 1
    used, places = np.unique(homes, return_inverse=True)
    return replace(
        corpus,
        info=replace(corpus.info, documents=places.astype(np.int32)),
        documents=tuple(documents[number] for number in used.tolist()),
        extents=grid.extents,
    )


def with_document_ids(corpus: Corpus, file_name: str, *, in_folder: bool = False) -> Corpus:
    """A document with no id gets its number, or the file's name if it is the whole file."""
    if in_folder and not corpus.documents:
        info = replace(corpus.info, documents=np.zeros(len(corpus), dtype=np.int32))
        return replace(corpus, info=info, documents=(Document(file_name),))

    def named(number: int, document: Document) -> Document:
        if document.id:
            metadata = {"file": file_name, **document.metadata} if in_folder else document.metadata
            return Document(document.id, metadata, document.text)
        numbered = f"{file_name}#{number}" if in_folder else str(number)
        name = file_name if len(corpus.documents) == 1 else numbered
        return Document(name, document.metadata, document.text)

    return replace(corpus, documents=tuple(named(*x) for x in enumerate(corpus.documents, 1)))
