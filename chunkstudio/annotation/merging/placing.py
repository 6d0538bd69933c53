"""Where a corpus lies among the sentences of a pool, and its labels on the pool's tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.merging.letters import Letters
from chunkstudio.annotation.merging.matching import Link, Pool
from chunkstudio.base.arrays import Ints, Longs, Mask, run_members
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.corpus.spans import Spans, find_spans, labels_from_spans, repaired


class Projection(NamedTuple):
    """A layer's labels for the sentences of a text that it covers."""

    sentences: Ints
    labels: Column
    # The layer's own spans that do not fit the text's words and sentences.
    moved: Sequence[range] = ()


@dataclass(frozen=True, eq=False)
class Placing:
    corpus: Corpus
    # (tokens, 2): the letters of the pool at which each starts and stops.
    extents: Longs
    # (links, 2): the first sentence of each, and the one after its last.
    own: Longs
    pooled: Longs
    # Its sentences whose text is not quite the pool's, and those that it brought into the pool.
    retyped: list[int]
    new: list[int]

    @classmethod
    def of(cls, corpus: Corpus, ids: Sequence[str], pool: Pool) -> "Placing":
        letters = Letters.of(corpus)
        links, new = pool.take_in(letters.texts, ids)
        sides = zip(*links, strict=True)
        own, pooled = (np.array([(each.start, each.stop) for each in side]) for side in sides)
        firsts, afters = corpus.offsets[own].T
        shifts = [pool.edges[link.pooled.start] for link in links] - letters.edges[firsts]
        extents = np.column_stack([letters.edges[:-1], letters.edges[1:]])
        extents += np.repeat(shifts, afters - firsts)[:, None]
        retyped = [link for link in links if _is_retyped(link, letters, pool)]
        for (sentence,), (at,) in retyped:
            tokens, start = slice(*corpus.bounds(sentence)), pool.edges[at]
            moved = _across(extents[tokens] - start, letters.texts[sentence], pool.texts[at])
            extents[tokens] = moved + start
        return cls(corpus, extents, own, pooled, [link.own.start for link in retyped], new)

    def covered(self, layer: Layer | None = None) -> Longs:
        """The pool's sentences that the corpus has, or that are wholly labelled in a layer."""
        ranges = self.pooled if layer is None else self.pooled[self._whole_links(layer)]
        return np.sort(run_members(ranges[:, 0], ranges[:, 1] - ranges[:, 0]))

    def heard(self, layer: Layer) -> Mask:
        """The corpus's sentences that make those."""
        return np.repeat(self._whole_links(layer), self.own[:, 1] - self.own[:, 0])

    def spans(self, layer: Layer) -> tuple[Spans, Longs]:
        """Those that are heard, in the order of the pool, and their (spans, 2) letters there."""
        spans = find_spans(layer.column, self.corpus.offsets)
        extents = np.column_stack([self.extents[spans.starts, 0], self.extents[spans.stops - 1, 1]])
        order = extents[:, 0].argsort(kind="stable")
        order = order[self.heard(layer)[self.corpus.sentences_of(spans.starts[order])]]
        heard = Spans(spans.starts[order], spans.stops[order], spans.types.take(order))
        return heard, extents[order]

    def project(self, layer: Layer, text: Corpus, edges: Longs) -> Projection:
        """`text` is the start of the pool, or all of it, and `edges` are its `Letters.edges`."""
        sentences = self.covered(layer).astype(np.int32)
        sentences = sentences[sentences < len(text)]
        tokens = text.tokens_of(sentences)
        starts, stops = edges[tokens], edges[tokens + 1]
        if layer.kind is Kind.TAGS:
            own = self.corpus.tokens_of(np.flatnonzero(self.heard(layer)))
            own = own[self.extents[own, 0].argsort(kind="stable")]
            if not np.array_equal(self.extents[own, 0], starts):
                own = own[self.extents[own, 0].searchsorted(starts, side="right") - 1]
            return Projection(sentences, layer.column.take(own))
        spans, extents = self.spans(layer)
        firsts = stops.searchsorted(extents[:, 0], side="right")
        afters = starts.searchsorted(extents[:, 1])
        # Of two spans that share a word, the first keeps it.
        firsts[1:] = np.maximum(firsts[1:], afters[:-1])
        fits = firsts < afters
        firsts, afters = firsts[fits], afters[fits]
        kept = Spans(firsts.astype(np.int32), afters.astype(np.int32), spans.types.take(fits))
        labels = labels_from_spans(kept, len(tokens))
        is_exact = fits.copy()
        is_exact[fits] = (
            (starts[firsts] == extents[fits, 0])
            & (stops[afters - 1] == extents[fits, 1])
            & (text.sentences_of(tokens[firsts]) == text.sentences_of(tokens[afters - 1]))
        )
        moved = list(map(range, spans.starts[~is_exact], spans.stops[~is_exact]))
        offsets = offsets_from_lengths(text.lengths[sentences])
        return Projection(sentences, repaired(labels, offsets), moved)

    def _whole_links(self, layer: Layer) -> Mask:
        return np.asarray(np.logical_and.reduceat(layer.labelled, self.own[:, 0]))


def projected(
    corpus: Corpus, layers: Sequence[Layer], text: Corpus, *, is_revision: bool = False
) -> tuple[list[Projection], list[int]]:
    """Layers of a corpus on another text, and the corpus's sentences that the text lacks.

    If one `is_revision` of the other, a sentence is the same while its id is, whatever its words.
    """

    def ids(each: Corpus) -> list[str]:
        return [str(number) * is_revision for number in each.info.ids.tolist()]

    pool, letters = Pool(are_ids_sure=is_revision), Letters.of(text)
    pool.take_in(letters.texts, ids(text))
    placing = Placing.of(corpus, ids(corpus), pool)
    return [placing.project(layer, text, letters.edges) for layer in layers], placing.new


def _is_retyped(link: Link, letters: Letters, pool: Pool) -> bool:
    own, pooled = link
    return len(own) == len(pooled) == 1 and letters.texts[own.start] != pool.texts[pooled.start]


def _across(places: Longs, own: str, other: str) -> Longs:
    """The places in another text that answer to these in one's own."""
    anchors, likeness = {0: 0}, SequenceMatcher(None, own, other, autojunk=False)
    for ours, theirs, size in likeness.get_matching_blocks():
        anchors |= {ours: anchors.get(ours, theirs), ours + size: theirs + size}
    return np.rint(np.interp(places, list(anchors), list(anchors.values()))).astype(np.int64)
