"""What a corpus holds, as counts that can stand beside those of another."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, Layer
from chunkstudio.corpus.spans import find_spans, ill_formed, split_label

# Chunks of this many words or more are counted together.
LONG_CHUNK = 10

Tally = dict[str, int]


@dataclass(frozen=True)
class Statistics:
    """Tallies are commonest first, except lengths, and are empty where a layer is absent."""

    sizes: dict[str, float]
    chunk_types: Tally
    labels: Tally
    pos_tags: Tally
    chunk_lengths: Tally
    # For each POS tag, its tokens' chunk labels: the counts behind P(label | POS).
    labels_by_pos: dict[str, Tally]


def corpus_statistics(corpus: Corpus) -> Statistics:
    pos, chunks = corpus.pos, corpus.chunks
    sizes: dict[str, float] = {
        "Sentences": len(corpus),
        "Tokens": corpus.token_count,
        "Distinct words": int(np.count_nonzero(corpus.words.counts())),
        "Mean sentence length": corpus.token_count / max(len(corpus), 1),
        "Longest sentence": int(corpus.lengths.max(initial=0)),
    }
    pos_tags = {} if pos is None else tally(pos)
    if chunks is None:
        return Statistics(sizes, {}, {}, pos_tags, {}, {})
    spans = find_spans(chunks, corpus.offsets)
    lengths = spans.stops - spans.starts
    sizes["Chunks"] = len(spans)
    sizes["Mean chunk length"] = int(lengths.sum()) / max(len(spans), 1)
    sizes["Ill-formed labels"] = int(ill_formed(chunks, corpus.offsets).sum())
    by_length = np.bincount(np.minimum(lengths, LONG_CHUNK)).tolist()
    chunk_lengths = {
        f"{length}+" if length == LONG_CHUNK else str(length): by_length[length]
        for length in range(1, len(by_length))
    }
    by_pos = {} if pos is None else cross_tally(pos, chunks)
    return Statistics(sizes, tally(spans.types), tally(chunks), pos_tags, chunk_lengths, by_pos)


def tally(column: Column) -> Tally:
    """How many tokens have each string in use, commonest first."""
    counted = zip(column.vocabulary, column.counts().tolist(), strict=True)
    return _commonest_first({string: count for string, count in counted if count})


def cross_tally(given: Column, counted: Column) -> dict[str, Tally]:
    """For each string of `given`, the tally of what its tokens have in `counted`."""
    width = len(counted.vocabulary)
    table = np.bincount(given.ids.astype(np.int64) * width + counted.ids)
    tallies: dict[str, Tally] = {string: {} for string in tally(given)}
    for cell in np.flatnonzero(table).tolist():
        row, column = divmod(cell, width)
        tallies[given.vocabulary[row]][counted.vocabulary[column]] = int(table[cell])
    return {string: _commonest_first(counts) for string, counts in tallies.items()}


def percentages(counts: Tally) -> dict[str, float]:
    total = sum(counts.values())
    return {name: 100 * count / total for name, count in counts.items()}


def commonest_labels(corpus: Corpus, layer: Layer) -> list[str]:
    """The chunk types or POS tags in use, by how many tokens have them."""
    labels = corpus.layer(layer)
    counts: Tally = {}
    for label, count in ({} if labels is None else tally(labels)).items():
        if name := split_label(label)[1] if layer == "chunk" else label:
            counts[name] = counts.get(name, 0) + count
    return list(_commonest_first(counts))


def _commonest_first(counts: Tally) -> Tally:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
