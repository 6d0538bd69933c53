"""The parts of the pool on which taggers agree, as sentences, trigrams or longest n-grams."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from chunkstudio.base.arrays import Longs, Mask
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Status
from chunkstudio.models.sentences import sentence_trigrams

PAIRS = ("maxent+svm", "maxent+tnt", "svm+tnt")
AGREEMENTS = ("all", *PAIRS, "union")


@dataclass(frozen=True, eq=False)
class Selection:
    """The pool with the agreed tags, which of its tokens were taken, and their tag trigrams."""

    tagged: Corpus
    taken: Mask
    trigrams: Longs

    @property
    def corpus(self) -> Corpus:
        return self.tagged.keep_tokens(self.taken)


def with_tags(pool: Corpus, tags: Column) -> Corpus:
    """The pool's words with a tagger's tags, and with no labels or statuses of its own."""
    return replace(pool, all_layers=()).with_column(POS, tags, status=Status.PREDICTED)


def select(pool: Corpus, tags: Mapping[str, Column], agreement: str, unit: str) -> Selection:
    """`tags` has each tagger's tags over one vocabulary. A union is of whole sentences."""
    if agreement == "union":
        return _union([select(pool, tags, pair, "sentences") for pair in PAIRS])
    names = ("tnt", "maxent", "svm") if agreement == "all" else agreement.split("+")
    chosen = tags[names[0]]
    agreed = np.all([tags[name].ids == chosen.ids for name in names], axis=0)
    tagged = with_tags(pool, chosen)
    if unit == "trigrams":
        return _trigrams(tagged, agreed)
    if unit == "ngrams":
        # Each longest agreed stretch counts as a sentence of its own.
        edges = np.union1d(pool.offsets, np.flatnonzero(np.diff(agreed)) + 1).astype(np.int32)
        stretches = tagged.cut_at(edges)
        return replace(_whole(stretches, agreed), tagged=tagged)
    whole = np.logical_and.reduceat(agreed, pool.offsets[:-1])
    return _whole(tagged, np.repeat(whole, pool.lengths))


def _whole(tagged: Corpus, taken: Mask) -> Selection:
    trigrams = _tag_trigrams(tagged.keep_tokens(taken)) if taken.any() else np.empty((0, 3), int)
    return Selection(tagged, taken, trigrams)


def _trigrams(tagged: Corpus, agreed: Mask) -> Selection:
    """Taggers always agree on a sentence's marks, which are the token after the last."""
    mark = len(agreed)
    windows = sentence_trigrams(np.arange(mark), tagged.offsets, mark)
    kept = np.append(agreed, True)[windows].all(axis=1)
    taken = np.zeros(mark + 1, dtype=bool)
    taken[windows[kept]] = True
    return Selection(tagged, taken[:-1], _tag_trigrams(tagged)[kept])


def _union(selections: list[Selection]) -> Selection:
    """Two pairs share a tagger, so they cannot give one sentence different tags."""
    first = selections[0].tagged
    masks = [each.taken for each in selections]
    ids = np.select(masks, [each.tagged.column(POS).ids for each in selections], 0)
    taken = np.any(masks, axis=0)
    tags = first.column(POS)
    merged = Column(np.where(taken, ids, tags.ids).astype(np.int32), tags.vocabulary)
    return _whole(with_tags(first, merged), taken)


def _tag_trigrams(tagged: Corpus) -> Longs:
    tags = tagged.column(POS)
    return sentence_trigrams(tags.ids, tagged.offsets, len(tags.vocabulary))
