"""Annotators' layers, of any corpora, brought onto one text.

The text has every sentence of theirs once, in the tokens of the first who has it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.merging.annotators import Annotator, kindred_layers
from chunkstudio.annotation.merging.letters import Letters, cut_words
from chunkstudio.annotation.merging.matching import Link, Pool
from chunkstudio.annotation.merging.team import Team
from chunkstudio.annotation.merging.work_ids import without_work_ids
from chunkstudio.base.arrays import Integers, Longs, Mask
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.corpus.sentence_info import SentenceInfo
from chunkstudio.corpus.spans import Spans, find_spans, labels_from_spans, repaired
from chunkstudio.formats.sources import GAP_MARK


class Trouble(StrEnum):
    ALONE = "Alone: sentences that no other file has, which are kept with their labels"
    RETYPED = (
        "Retyped: sentences taken as another file's of the same id, whose text differs a little"
    )
    HALF_LABELLED = (
        "Half labelled: sentences not heard, as another file joins them to unlabelled ones"
    )
    MOVED = "Moved: spans that were fitted to the words and sentences of the merged text"


class Unmatched(NamedTuple):
    annotator: str
    # From 0, in the annotator's own corpus.
    sentence: int
    trouble: Trouble
    text: str


class Gathered(NamedTuple):
    team: Team
    unmatched: list[Unmatched]


@dataclass(frozen=True, eq=False)
class _Placed:
    """Where a corpus lies in the pool."""

    corpus: Corpus
    # (tokens, 2): the letters of the pool at which each starts and stops.
    extents: Longs
    # (links, 2): the first sentence of each, and the one after its last.
    own: Longs
    pooled: Longs
    retyped: list[int]
    # The sentences that it brought into the pool.
    new: list[int]

    @classmethod
    def of(cls, annotator: Annotator, pool: Pool) -> "_Placed":
        corpus, letters = annotator.corpus, Letters.of(annotator.corpus)
        links, new = pool.take_in(letters.texts, annotator.ids)
        own, pooled = (
            np.array([(x.start, x.stop) for x in side]) for side in zip(*links, strict=True)
        )
        firsts = corpus.offsets[own]
        shifts = [pool.edges[link.pooled.start] for link in links] - letters.edges[firsts[:, 0]]
        extents = np.column_stack([letters.edges[:-1], letters.edges[1:]])
        extents += np.repeat(shifts, firsts[:, 1] - firsts[:, 0])[:, None]
        retyped = [link for link in links if _is_retyped(link, letters, pool)]
        for (sentence,), (at,) in retyped:
            tokens, start = slice(*corpus.bounds(sentence)), pool.edges[at]
            moved = _across(extents[tokens] - start, letters.texts[sentence], pool.texts[at])
            extents[tokens] = moved + start
        return cls(corpus, extents, own, pooled, [link.own.start for link in retyped], new)

    def labelled(self, layer: Layer) -> tuple[Mask, Longs]:
        """The sentences whose labels count, and the pool's sentences that those cover."""
        is_whole = np.logical_and.reduceat(layer.labelled, self.own[:, 0])
        counted = np.repeat(is_whole, self.own[:, 1] - self.own[:, 0])
        return counted, np.sort(_members(self.pooled[is_whole]))


def gather(annotators: Sequence[Annotator], merged: Layer, progress: Progress = SILENT) -> Gathered:
    """`merged` gives the new layer its name, alias, kind and labels."""
    pool, places = Pool(), dict[int, _Placed]()
    for each in progress.part(0, 0.6).each(annotators):
        if id(each.corpus) not in places:
            places[id(each.corpus)] = _Placed.of(each, pool)
    placings = [places[id(each.corpus)] for each in annotators]
    text = _text(list(places.values()), annotators)
    if merged.kind is Kind.SPANS and len(places) > 1:
        text = cut_words(text, _wanted_cuts(text, annotators, placings))
    edges = Letters.of(text).edges
    uses = np.bincount(np.concatenate([_members(each.pooled) for each in places.values()]))

    sentences, labels, unmatched = [], [], list[Unmatched]()
    for each, placed in progress.part(0.6, 1).each(list(zip(annotators, placings, strict=True))):
        counted, covered = placed.labelled(each.layer)
        column, moved = _projected(each, counted, placed, text, covered, edges)
        alone = placed.own[uses[placed.pooled[:, 0]] == 1, 0] if len(places) > 1 else []
        unmatched += _listed(each, Trouble.ALONE, alone)
        unmatched += _listed(each, Trouble.RETYPED, placed.retyped)
        unmatched += _listed(each, Trouble.HALF_LABELLED, np.flatnonzero(~counted))
        unmatched += moved
        sentences.append(covered.astype(np.int32))
        labels.append(column)

    blank = Layer.unlabelled(merged.name, merged.kind, text.token_count, len(text))
    text = text.with_layer(replace(blank, label_set=merged.label_set, alias=merged.alias))
    voters = np.repeat(np.arange(len(annotators), dtype=np.int32), list(map(len, sentences)))
    names = [each.name for each in annotators]
    ballots = voters, np.concatenate(sentences), Column.concatenate(labels).compact()
    team = Team(text, merged.name, names, *ballots)
    order = _order(pool.ids, [each.ids for each in annotators])
    text = without_work_ids(text.select(order))
    info = replace(text.info, ids=SentenceInfo.plain(len(text)).ids, next_id=len(text) + 1)
    return Gathered(team.moved_to(replace(text, info=info), merged.name, order), unmatched)


def _text(placings: Sequence[_Placed], annotators: Sequence[Annotator]) -> Corpus:
    """The pool's sentences, with the layers that are no annotator's.

    If one annotator's file has them all, the merged layer can be written into that.
    """
    parts = []
    for placed in filter(lambda each: each.new, placings):
        corpus = placed.corpus
        own = [each.layer for each in annotators if each.corpus is corpus]
        gone = {each.name for each in (*own, *kindred_layers(corpus, own[0]))}
        kept = tuple(layer for layer in corpus.all_layers if layer.name not in gone)
        if (source := corpus.source) is not None:
            how = {key: value for key, value in source.options.items() if key != GAP_MARK}
            content = source.content if len(gone) == 1 else b""
            source = replace(source, content=content, options=how, path="")
        parts.append(replace(corpus, all_layers=kept, source=source).select(placed.new))
    return parts[0] if len(parts) == 1 else Corpus.concatenate(parts)


def _wanted_cuts(
    text: Corpus, annotators: Sequence[Annotator], placings: Sequence[_Placed]
) -> Longs:
    """The letters inside words at which most of a sentence's annotators start or stop a span."""
    edges, turnout, wanted = Letters.of(text).edges, np.zeros(len(text), dtype=np.int64), []
    for each, placed in zip(annotators, placings, strict=True):
        counted, covered = placed.labelled(each.layer)
        turnout[covered] += 1
        wanted.append(np.unique(_span_extents(each, counted, placed)[1]))
    cuts, votes = np.unique(np.concatenate(wanted), return_counts=True)
    is_inside = edges[edges.searchsorted(cuts)] != cuts
    cuts, votes = cuts[is_inside], votes[is_inside]
    return np.compress(2 * votes > turnout[text.sentences_of(edges.searchsorted(cuts) - 1)], cuts)


def _span_extents(annotator: Annotator, counted: Mask, placed: _Placed) -> tuple[Spans, Longs]:
    """The annotator's spans in the order of the pool, and their (spans, 2) letters there."""
    corpus = annotator.corpus
    spans = find_spans(annotator.layer.column, corpus.offsets)
    extents = np.column_stack([placed.extents[spans.starts, 0], placed.extents[spans.stops - 1, 1]])
    order = extents[:, 0].argsort(kind="stable")
    order = order[counted[corpus.sentences_of(spans.starts[order])]]
    return Spans(spans.starts[order], spans.stops[order], spans.types.take(order)), extents[order]


def _projected(
    annotator: Annotator, counted: Mask, placed: _Placed, text: Corpus, covered: Longs, edges: Longs
) -> tuple[Column, list[Unmatched]]:
    """The annotator's labels for the tokens of the text's `covered` sentences."""
    corpus, tokens = annotator.corpus, text.tokens_of(covered)
    starts, stops = edges[tokens], edges[tokens + 1]
    if annotator.layer.kind is Kind.TAGS:
        own = corpus.tokens_of(np.flatnonzero(counted))
        own = own[placed.extents[own, 0].argsort(kind="stable")]
        if not np.array_equal(placed.extents[own, 0], starts):
            own = own[placed.extents[own, 0].searchsorted(starts, side="right") - 1]
        return annotator.layer.column.take(own), []
    spans, extents = _span_extents(annotator, counted, placed)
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
    moved = [
        Unmatched(
            annotator.name, corpus.sentence_of(start), Trouble.MOVED, _words(corpus, start, stop)
        )
        for start, stop in zip(spans.starts[~is_exact], spans.stops[~is_exact], strict=True)
    ]
    return repaired(labels, offsets_from_lengths(text.lengths[covered])), moved


def _listed(
    annotator: Annotator, trouble: Trouble, sentences: Integers | Sequence[int]
) -> Iterator[Unmatched]:
    corpus, labelled = annotator.corpus, annotator.layer.labelled
    numbers = np.asarray(sentences, dtype=np.int64)
    for each in numbers[labelled[numbers]].tolist():
        yield Unmatched(annotator.name, each, trouble, _words(corpus, *corpus.bounds(each)))


def _words(corpus: Corpus, start: int, stop: int) -> str:
    return " ".join(corpus.words.strings(start, stop))


def _members(ranges: Longs) -> Longs:
    """All the numbers in these (ranges, 2)."""
    lengths = ranges[:, 1] - ranges[:, 0]
    return np.arange(lengths.sum()) + np.repeat(ranges[:, 1] - np.cumsum(lengths), lengths)


def _is_retyped(link: Link, letters: Letters, pool: Pool) -> bool:
    own, pooled = link
    return len(own) == len(pooled) == 1 and letters.texts[own.start] != pool.texts[pooled.start]


def _across(places: Longs, own: str, other: str) -> Longs:
    """The places in another text that answer to these in one's own."""
    anchors = {0: 0}
    for ours, theirs, size in SequenceMatcher(
        None, own, other, autojunk=False
    ).get_matching_blocks():
        anchors |= {ours: anchors.get(ours, theirs), ours + size: theirs + size}
    return np.rint(np.interp(places, list(anchors), list(anchors.values()))).astype(np.int64)


def _order(ids: Sequence[str], each_ones: Sequence[Sequence[str]]) -> Longs:
    """The pool in the order of its ids if every file is in that order, and otherwise as it is."""

    def key(name: str) -> list[tuple[int, str]]:
        return [(len(x), x) if x.isdecimal() else (0, x) for x in re.split(r"(\d+)", name)]

    def is_in_order(own: Sequence[str]) -> bool:
        return all(own) and list(own) == sorted(own, key=key)

    if not all(map(is_in_order, {id(own): own for own in each_ones}.values())):
        return np.arange(len(ids))
    return np.array(sorted(range(len(ids)), key=lambda at: key(ids[at])))
