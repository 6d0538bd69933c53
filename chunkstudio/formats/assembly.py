"""A corpus from a reader's grid: labels checked and put into IOB2, and layers named."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, NO_TAG, POS, UPOS, XPOS, Kind, Layer, Status
from chunkstudio.corpus.schemes import LIST_SIGN, detect_scheme, is_label, joins_labels, to_iob2
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.formats.annotator_columns import GAP, GAPS
from chunkstudio.formats.documents import with_documents
from chunkstudio.formats.grid import UNLABELLED, Grid
from chunkstudio.formats.layer_columns import Evidence, LayerColumn
from chunkstudio.formats.layer_names import NER, free_name, is_universal, span_name
from chunkstudio.formats.roles import is_sure_label, is_typed

_Layers = dict[LayerColumn, Layer]


@dataclass(frozen=True)
class Assembled:
    corpus: Corpus
    # For each of its layers, with the name and scheme that it turned out to have.
    columns: list[LayerColumn]
    # Why columns that look like labels are no layers.
    faults: Mapping[LayerColumn, InputError]
    # The places of the columns that the corpus holds.
    used: frozenset[int]
    # What stands in a sentence that an annotator did not label, if there is any such.
    gap: str = ""


def assemble(grid: Grid, scheme: str | None = None, *, keep_strays: bool = False) -> Assembled:
    """`scheme` is that of the layer which ``chunk`` means, if it is known.

    With `keep_strays`, labels with so many stray ``I-`` that they seem IOB1 stay as they are.
    """
    layers: _Layers = {}
    faults = dict(grid.faults)
    marks: set[str] = set()
    for column, labels in grid.labels.items():
        try:
            labels, gaps = _with_gaps_unlabelled(grid, column, labels)
            column, layer = _layer(grid, column, labels, scheme, keep_strays)
        except InputError as fault:
            if column.is_required:
                raise
            faults[column] = fault
        else:
            if layer.labelled.any() and _is_annotation(grid, column, layer, layers):
                layers[column] = layer
                marks.update(gaps)
    named = {c: x for c, x in _named(layers).items() if c.name.lower() not in grid.plan.unwanted}
    kept = _without_repeated_tags(grid, named)
    corpus = with_documents(Corpus.of(grid.words, grid.offsets, kept.values()), grid)
    # A column of lemmas has too many "tags" too, which is not worth a word.
    telling = {c: f for c, f in faults.items() if c.kind is Kind.SPANS or c.evidence}
    gap = NO_TAG if marks == {NO_TAG} else GAP * bool(marks)
    return Assembled(corpus, list(kept), telling, frozenset(x.place for x in named), gap)


def checked_scheme(
    grid: Grid, labels: Column, named: str | None = None, noun: str = "chunk"
) -> str:
    """The scheme of a column, once every label is seen to fit it."""
    _refuse_blanks(grid, labels)
    scheme = named or detect_scheme(labels, grid.offsets)
    grid.refuse(labels, "0".__eq__, f"is a zero. The label for no {noun} is O.")
    if named is None:
        several = "joins several labels, and a token has one in a layer. Give each a column."
        grid.refuse(labels, lambda label: _is_list(label, labels), several)
    complaint = f"is not a {noun} label. Those are O, or a capital prefix and a type, as in B-NP."
    if scheme != "io":
        grid.refuse(labels, lambda label: not is_label(label), complaint)
    # The rest are labels if the user names the scheme, and far likelier slips if not.
    if named is None and scheme == "io":
        grid.refuse(labels, lambda label: label in ("o", "-", "_") or is_typed(label), complaint)
    elif named is None and labels.where(_lacks_type).sum() < labels.where(is_typed).sum():
        grid.refuse(labels, _lacks_type, "has no type after it, as the other labels have.")
    return scheme


def _refuse_blanks(grid: Grid, labels: Column) -> None:
    grid.refuse(labels, lambda label: not label.strip() or "\n" in label, "is no label.")


def _is_list(label: str, labels: Column) -> bool:
    """Types with no prefix, as in PER,LOC, are known by each being a label too."""
    parts = [part.strip() for part in re.split(LIST_SIGN, label)]
    return joins_labels(label) or (len(parts) > 1 and all(x in labels.vocabulary for x in parts))


def _lacks_type(label: str) -> bool:
    return not is_sure_label(label)


def _with_gaps_unlabelled(
    grid: Grid, column: LayerColumn, labels: Column
) -> tuple[Column, Sequence[str]]:
    """The labels with the sentences that are all gaps marked, and how those were spelled."""
    is_spans = column.kind is Kind.SPANS
    marks = GAPS if column.place in grid.plan.annotators else (GAP,) * is_spans
    if not any(mark in labels.vocabulary for mark in marks):
        return labels, ()
    whole = np.logical_and.reduceat(labels.where(marks.__contains__), grid.offsets[:-1])
    gaps = np.repeat(whole, np.diff(grid.offsets))
    marked = labels.with_strings(gaps, [UNLABELLED]).compact()
    refused = marks if is_spans else ("",)
    complaint = "is for a sentence that was not labelled, but other words of this one have labels."
    grid.refuse(marked, refused.__contains__, complaint)
    return marked, labels.take(gaps).compact().vocabulary


def _layer(
    grid: Grid, column: LayerColumn, labels: Column, scheme: str | None, keep_strays: bool
) -> tuple[LayerColumn, Layer]:
    statuses = Status.GIVEN.for_each(len(grid.offsets) - 1)
    if UNLABELLED in labels.vocabulary:
        statuses[labels.take(grid.offsets[:-1]).where(UNLABELLED.__eq__)] = Status.UNLABELLED
        labels = labels.map(lambda label: column.kind.blank if label == UNLABELLED else label)
    if not column.alias:
        _refuse_blanks(grid, labels)
    if column.kind is Kind.SPANS:
        if column.alias:
            scheme = checked_scheme(grid, labels, column.scheme or scheme)
        else:
            scheme = checked_scheme(grid, labels, column.scheme or None, "span")
        scheme = "iob2" if keep_strays and scheme == "iob1" else scheme
        column, labels = replace(column, scheme=scheme), to_iob2(labels, grid.offsets, scheme)
    return column, Layer.of("", column.kind, labels, statuses)


def _is_annotation(grid: Grid, column: LayerColumn, layer: Layer, earlier: _Layers) -> bool:
    """A column that nothing names may be filler, or say something of whole sentences."""
    if column.alias or column.evidence is not Evidence.CONTENT:
        return True
    if column.place in grid.plan.annotators and len(grid.plan.annotators) > 2:
        return True
    if column.kind is Kind.TAGS or not _is_blank(layer):
        changes = np.diff(layer.column.ids) != 0
        changes[grid.offsets[1:-1] - 1] = False
        is_plainly_spans = column.scheme not in ("", "io") and bool(layer.label_set)
        return is_plainly_spans or bool(changes.any())
    # A few sentences of CoNLL-2003 may have no entity in the column after the chunks.
    spans = [each for each in earlier.values() if each.kind is Kind.SPANS]
    return bool(column.name) or (len(spans) == 1 and span_name(spans[0].column) == CHUNK)


def _is_blank(layer: Layer) -> bool:
    return bool(layer.column.where(OUTSIDE.__eq__).all())


def _named(layers: _Layers) -> _Layers:
    """Names that were chosen are given out first, then those of headers, then guesses."""
    stated = {column.name.lower() for column in layers}
    names: dict[LayerColumn, str] = {}
    for column in sorted(layers, key=lambda c: (not c.name, -c.evidence, not c.alias)):
        name = _wanted_name(column, layers, stated)
        names[column] = free_name(name, column.alias, {each.lower() for each in names.values()})
    for column, name in names.items():
        # Only in CoNLL-U, or by choice, does a missing XPOS stand for the UPOS. See `Corpus.pos`.
        is_guess = name == XPOS and column.alias and column.evidence is not Evidence.CHOICE
        if is_guess and UPOS in names.values() and NO_TAG in layers[column].column.vocabulary:
            names[column] = POS
    return {
        replace(column, name=names[column]): replace(
            layer, name=names[column], alias="" if names[column] == column.alias else column.alias
        )
        for column, layer in layers.items()
    }


def _wanted_name(column: LayerColumn, layers: _Layers, stated: set[str]) -> str:
    layer = layers[column]
    # The first release wrote any spans under the name chunk, as we still do with the main ones.
    is_loose = column.name == CHUNK and column.evidence is Evidence.HEADER and NER not in stated
    if column.name and not is_loose:
        return column.name
    if column.kind is Kind.SPANS:
        return NER if _is_blank(layer) and not column.alias else span_name(layer.column)
    tags = [each for each in layers.values() if each.kind is Kind.TAGS]
    if sum(is_universal(each.column) for each in tags) == 1 < len(tags):
        if is_universal(layer.column):
            return UPOS
        if column.alias or len(tags) == 2:
            return XPOS
    return POS


def _without_repeated_tags(grid: Grid, layers: _Layers) -> _Layers:
    """Beside UPOS and XPOS we write ``pos`` for older programs, which is no layer of its own."""
    by_name = {column.name: column for column in layers}
    if not {POS, UPOS, XPOS} <= by_name.keys() or by_name[POS].evidence is Evidence.CHOICE:
        return layers
    pos, upos, xpos = by_name[POS], by_name[UPOS], by_name[XPOS]
    tags = {upos: layers[upos], replace(xpos, alias=POS): replace(layers[xpos], alias=POS)}
    if Corpus.of(grid.words, grid.offsets, tags.values()).pos != layers[pos].column:
        return layers
    return tags | {c: layer for c, layer in layers.items() if c not in (pos, upos, xpos)}
