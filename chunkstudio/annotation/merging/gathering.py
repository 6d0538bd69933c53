"""Annotators' layers, of any corpora, brought onto one text.

The text has every sentence of theirs once, in the tokens of the first who has it.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.merging.annotators import Annotator, kindred_layers
from chunkstudio.annotation.merging.letters import Letters, cut_words
from chunkstudio.annotation.merging.matching import Pool
from chunkstudio.annotation.merging.placing import Placing, Projection
from chunkstudio.annotation.merging.team import Team
from chunkstudio.annotation.merging.work_ids import is_work_id, without_work_ids
from chunkstudio.base.arrays import Longs
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.corpus.sentence_info import SentenceInfo
from chunkstudio.formats.sources import GAP_MARK


class Trouble(StrEnum):
    ALONE = "Alone: sentences that no other file has, which are kept with their labels"
    RETYPED = "Retyped: sentences taken as another file's of the same id, though their text differs"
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


def gather(
    annotators: Sequence[Annotator], merged: Layer, progress: Progress = SILENT
) -> tuple[Team, list[Unmatched]]:
    """`merged` gives the new layer its name, alias, kind and labels."""
    pool, by_corpus = Pool(), dict[int, Placing]()
    for each in progress.part(0, 0.6).each(annotators):
        if id(each.corpus) not in by_corpus:
            by_corpus[id(each.corpus)] = Placing.of(each.corpus, each.ids, pool)
    placed = [(each, by_corpus[id(each.corpus)]) for each in annotators]
    text = _text(list(by_corpus.values()), annotators)
    letters = Letters.of(text)
    edges = letters.edges
    if merged.kind is Kind.SPANS and len(by_corpus) > 1:
        text, edges = cut_words(text, edges, _wanted_cuts(text, letters, placed))
    blank = Layer.unlabelled(merged.name, merged.kind, text.token_count, len(text))
    text = text.with_layer(replace(blank, label_set=merged.label_set, alias=merged.alias))

    projections, unmatched = [], list[Unmatched]()
    holders = np.bincount(np.concatenate([each.covered() for each in by_corpus.values()]))
    for each, placing in progress.part(0.6, 1).each(placed):
        projections.append(projection := placing.project(each.layer, text, edges))
        alone = placing.own[(holders[placing.pooled[:, 0]] == 1) & (len(by_corpus) > 1), 0]
        unmatched += _troubles(each, placing, projection, alone)

    team = Team.of(text, merged.name, [each.name for each in annotators], projections)
    order = _order(pool.ids, [each.ids for each in annotators])
    text = without_work_ids(text.select(order))
    info = replace(text.info, ids=SentenceInfo.plain(len(text)).ids, next_id=len(text) + 1)
    return team.on_sentences(replace(text, info=info), merged.name, order), unmatched


def _text(placings: Sequence[Placing], annotators: Sequence[Annotator]) -> Corpus:
    """The pool's sentences, with the first corpus's layers that are no annotator's.

    If one annotator's file has them all, the merged layer can be written into that.
    """
    parts: list[Corpus] = []
    for placing in filter(lambda each: each.new, placings):
        corpus = placing.corpus
        own = [each.layer for each in annotators if each.corpus is corpus]
        gone = {each.name for each in (*own, *kindred_layers(corpus, own[0]))}
        kept = tuple(layer for layer in corpus.all_layers if layer.name not in gone)
        if (source := corpus.source) is not None:
            how = {key: value for key, value in source.options.items() if key != GAP_MARK}
            content = source.content if len(gone) == 1 else b""
            source = replace(source, content=content, options=how, path="")
        part = replace(corpus, all_layers=kept, source=source).select(placing.new)
        for layer in parts[0].all_layers if parts else ():
            if not (part.find_layer(layer.name) or part.find_layer(layer.alias)):
                blank = Layer.unlabelled(layer.name, layer.kind, part.token_count, len(part))
                part = part.with_layer(replace(blank, alias=layer.alias))
        parts.append(part)
    return parts[0] if len(parts) == 1 else Corpus.concatenate(parts)


def _wanted_cuts(
    text: Corpus, letters: Letters, placed: Sequence[tuple[Annotator, Placing]]
) -> Longs:
    """The letters inside words at which most of a sentence's annotators start or stop a span.

    One of them is enough in a script such as Chinese, whose words only the spans may show.
    """
    turnout = np.zeros(len(text), dtype=np.int64)
    for each, placing in placed:
        turnout[placing.covered(each.layer)] += 1
    wanted = [np.unique(placing.spans(each.layer)[1]) for each, placing in placed]
    cuts, votes = np.unique(np.concatenate(wanted), return_counts=True)
    is_inside = letters.edges[letters.edges.searchsorted(cuts)] != cuts
    cuts, votes, whole = cuts[is_inside], votes[is_inside], "".join(letters.texts)
    is_caseless = np.array([unicodedata.category(whole[at]) == "Lo" for at in cuts], dtype=bool)
    sentences = text.sentences_of(letters.edges.searchsorted(cuts) - 1)
    return np.compress(is_caseless | (2 * votes > turnout[sentences]), cuts)


def _troubles(
    annotator: Annotator, placing: Placing, projection: Projection, alone: Longs
) -> Iterator[Unmatched]:
    name, corpus, labelled = annotator.name, annotator.corpus, annotator.layer.labelled

    def words(start: int, stop: int) -> str:
        return " ".join(corpus.words.strings(start, stop))

    sentences = {
        # Work that was handed out to one person is alone by design.
        Trouble.ALONE: [at for at in alone.tolist() if not is_work_id(annotator.ids[at])],
        Trouble.RETYPED: placing.retyped,
        Trouble.HALF_LABELLED: np.flatnonzero(labelled & ~placing.heard(annotator.layer)).tolist(),
    }
    for trouble, numbers in sentences.items():
        yield from (
            Unmatched(name, x, trouble, words(*corpus.bounds(x))) for x in numbers if labelled[x]
        )
    for span in projection.moved:
        sentence = corpus.sentence_of(span.start)
        yield Unmatched(name, sentence, Trouble.MOVED, words(span.start, span.stop))


def _order(ids: Sequence[str], each_ones: Sequence[Sequence[str]]) -> Longs:
    """The pool in the order of its ids if every file is in that order, and otherwise as it is."""

    def key(name: str) -> list[tuple[int, str]]:
        return [(len(x), x) if x.isdecimal() else (0, x) for x in re.split(r"(\d+)", name)]

    def is_in_order(own: Sequence[str]) -> bool:
        return all(own) and list(own) == sorted(own, key=key)

    if not all(map(is_in_order, {id(own): own for own in each_ones}.values())):
        return np.arange(len(ids))
    return np.array(sorted(range(len(ids)), key=lambda at: key(ids[at])))
