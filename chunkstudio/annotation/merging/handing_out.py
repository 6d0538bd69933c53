"""A corpus shared out among people, with some of it given to several to compare them by."""

from dataclasses import replace

import numpy as np

from chunkstudio.annotation.merging.work_ids import WORK_ID, work_id
from chunkstudio.base.arrays import Ints
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import Document

# With fewer documents than this for each person, shares of whole ones would be too uneven.
_DOCUMENTS_EACH = 5


def hand_out(corpus: Corpus, people: int, overlap: float, copies: int, seed: int) -> list[Corpus]:
    """Each person's part, in the corpus's order, with about as many tokens as the others'.

    `overlap`, from 0 to 1, is the share of the tokens that go to `copies` people and not to one.
    """
    corpus = _in_pieces(corpus, people)
    pieces = corpus.info.documents
    sizes = np.bincount(pieces, corpus.lengths)
    order = generator("handing out", seed).permutation(len(sizes))
    is_shared = np.cumsum(sizes[order]) - sizes[order] / 2 < overlap * corpus.token_count
    is_shared[0] |= overlap > 0
    loads, together = np.zeros(people), np.zeros((people, people))
    has_piece = np.zeros((people, len(sizes)), dtype=bool)
    for piece, count in zip(order.tolist(), np.where(is_shared, copies, 1).tolist(), strict=True):
        chosen = [int(loads.argmin())]
        while len(chosen) < count:
            # Those who have met least, so that every pair can be compared.
            meetings = together[chosen].sum(axis=0)
            meetings[chosen] = np.inf
            chosen.append(int(np.lexsort((loads, meetings))[0]))
        together[np.ix_(chosen, chosen)] += 1
        loads[chosen] += sizes[piece]
        has_piece[chosen, piece] = True
    return [corpus.select(np.flatnonzero(own[pieces])) for own in has_piece]


def _in_pieces(corpus: Corpus, people: int) -> Corpus:
    """The corpus with each piece of work as a document: one of its own, or else a sentence."""
    is_first = np.diff(corpus.info.documents, prepend=-2) != 0
    are_whole = int(is_first.sum()) >= _DOCUMENTS_EACH * people
    firsts = np.flatnonzero(is_first) if are_whole else np.arange(len(corpus))
    extents = None if corpus.extents is None else corpus.extents.copy()
    edges, documents = [*corpus.offsets[firsts].tolist(), corpus.token_count], []
    for number, sentence in enumerate(firsts.tolist()):
        old = corpus.document_of(sentence) or Document("")
        name, text = work_id(corpus, number + 1, old.id * are_whole), old.text
        if extents is not None and text and not are_whole:
            text = _cut_out(text, extents[edges[number] : edges[number + 1]])
        documents.append(Document(name, {**old.metadata, WORK_ID: name}, text))
    homes = firsts.searchsorted(np.arange(len(corpus)), side="right").astype(np.int32) - 1
    info = replace(corpus.info, documents=homes)
    return replace(
        corpus, info=info, documents=tuple(documents), extents=extents, source=None, origins=None
    )


def _cut_out(text: str, extents: Ints) -> str:
    """The stretch that the tokens cover, to which their extents are moved in place."""
    start, stop = int(extents.min()), int(extents.max())
    extents -= start
    return text[start:stop]
