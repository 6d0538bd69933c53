"""What a corpus holds, as counts that can stand beside those of another."""

from dataclasses import dataclass, field

import numpy as np

from chunkstudio.base.arrays import pair_counts
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import NO_DOCUMENT
from chunkstudio.corpus.layer import CHUNK, POS, Kind, Status, span_noun
from chunkstudio.corpus.spans import find_spans, ill_formed

# Spans of this many words or more are counted together.
LONG_SPAN = 10

Tally = dict[str, int]


@dataclass(frozen=True)
class Statistics:
    """Of one layer's labelled sentences. Tallies are commonest first, except lengths and statuses.

    Those that do not apply to the layer, or to a corpus without it, are empty.
    """

    sizes: dict[str, float]
    statuses: Tally = field(default_factory=dict)
    # The types of spans, counted once for each span, or the tags.
    types: Tally = field(default_factory=dict)
    # The IOB2 labels of a layer of spans.
    labels: Tally = field(default_factory=dict)
    span_lengths: Tally = field(default_factory=dict)
    pos_tags: Tally = field(default_factory=dict)
    # For each POS tag, its tokens' labels in the layer: the counts behind P(label | POS).
    labels_by_pos: dict[str, Tally] = field(default_factory=dict)


def corpus_statistics(corpus: Corpus, layer: str = CHUNK) -> Statistics:
    sizes: dict[str, float] = {
        "Sentences": len(corpus),
        "Tokens": corpus.token_count,
        "Distinct words": int(np.count_nonzero(corpus.words.counts())),
        "Mean sentence length": corpus.token_count / max(len(corpus), 1),
        "Longest sentence": int(corpus.lengths.max(initial=0)),
    }
    if documents := len(set(np.unique(corpus.info.documents).tolist()) - {NO_DOCUMENT}):
        sizes = {"Documents": documents, **sizes}
    pos_tags = {} if corpus.pos is None else _tally(corpus.pos)
    if (found := corpus.find_layer(layer)) is None:
        return Statistics(sizes, pos_tags=pos_tags)
    by_status = np.bincount(found.statuses, minlength=len(Status)).tolist()
    statuses = {status.word: by_status[status] for status in Status}
    is_pos, corpus = found is corpus.find_layer(POS), corpus.labelled(layer)
    column = corpus.column(layer)
    by_pos = {} if corpus.pos is None or is_pos else cross_tally(corpus.pos, column)
    if found.kind is Kind.TAGS:
        return Statistics(sizes, statuses, _tally(column), pos_tags=pos_tags, labels_by_pos=by_pos)
    spans = find_spans(column, corpus.offsets)
    lengths = spans.stops - spans.starts
    noun = span_noun(found.name)
    sizes[f"{noun.capitalize()}s"] = len(spans)
    sizes[f"Mean {noun} length"] = int(lengths.sum()) / max(len(spans), 1)
    sizes["Ill-formed labels"] = int(ill_formed(column, corpus.offsets).sum())
    by_length = np.bincount(np.minimum(lengths, LONG_SPAN)).tolist()
    span_lengths = {
        f"{length}+" if length == LONG_SPAN else str(length): by_length[length]
        for length in range(1, len(by_length))
    }
    types, labels = _tally(spans.types), _tally(column)
    return Statistics(sizes, statuses, types, labels, span_lengths, pos_tags, by_pos)


def _tally(column: Column) -> Tally:
    return _commonest_first(column.tally())


def cross_tally(given: Column, counted: Column) -> dict[str, Tally]:
    """For each string of `given`, the tally of what its tokens have in `counted`."""
    table = pair_counts(given.ids, counted.ids, (len(given.vocabulary), len(counted.vocabulary)))
    tallies: dict[str, Tally] = {string: {} for string in _tally(given)}
    for row, column in np.argwhere(table).tolist():
        tallies[given.vocabulary[row]][counted.vocabulary[column]] = int(table[row, column])
    return {string: _commonest_first(counts) for string, counts in tallies.items()}


def percentages(counts: Tally) -> dict[str, float]:
    total = sum(counts.values())
    return {name: 100 * count / total for name, count in counts.items()}


def _commonest_first(counts: Tally) -> Tally:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
