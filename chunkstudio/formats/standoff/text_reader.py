"""Annotated texts as a grid: tokens, a layer for each level of each group, and documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_STANDOFF_LAYERS
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import ALIAS_KINDS, CHUNK, POS, XPOS, Kind
from chunkstudio.corpus.spans import OUTSIDE, join_label, sentence_labels
from chunkstudio.formats.collecting import bad_record, collect, sentence_rows
from chunkstudio.formats.grid import UNLABELLED, Grid, quoted
from chunkstudio.formats.layer_columns import ColumnPlan, Evidence, LayerColumn
from chunkstudio.formats.layer_names import free_name, header_name, span_name
from chunkstudio.formats.options import CHARACTERS, NO_COLUMN, UTF16, WORD, ReadOptions
from chunkstudio.formats.sentence_breaks import Row
from chunkstudio.formats.sources import ADVICE, OFFSETS, UNREAD
from chunkstudio.formats.standoff.aligning import Alignment, align
from chunkstudio.formats.standoff.annotated_text import AnnotatedText
from chunkstudio.formats.standoff.offsets import (
    Verdict,
    check_unit,
    in_characters,
    judge_unit,
    unit_fault,
)
from chunkstudio.formats.standoff.record_documents import RecordDocuments, has_lone_surrogate
from chunkstudio.formats.standoff.span_groups import overflow_name


class _Aligned(NamedTuple):
    number: int
    text: AnnotatedText
    alignment: Alignment


class _Slot(NamedTuple):
    """Where a layer's labels are in an alignment. Tags have no level."""

    key: str
    level: int | None


_Layers = dict[LayerColumn, _Slot]


def read_texts(
    texts: Iterable[AnnotatedText | InputError],
    options: ReadOptions,
    progress: Progress,
    *,
    split: bool,
    unit: str | None = None,
    likelier_unit: str = CHARACTERS,
    names: Mapping[str, str] | None = None,
) -> Grid:
    """An error stands for a record that cannot be read. `split` cuts texts into sentences.

    The offsets of spans count `unit`, if the format leaves no doubt. A group's layer is called by
    `names`, or else by its key or its labels. The first group is what ``chunk`` means.
    """
    every = list(texts)
    sound = [(n, each) for n, each in enumerate(every) if isinstance(each, AnnotatedText)]
    known = unit or (options.offsets and check_unit(options.offsets))
    verdict = Verdict(known) if known else judge_unit(sound, likelier_unit)
    aligned, faults = [], [each for each in every if isinstance(each, InputError)]
    for number, text in progress.each(sound):
        try:
            if number in verdict.misfits:
                raise unit_fault(text, verdict.unit)
            text = in_characters(text, verdict.unit or CHARACTERS)
            alignment = align(text, tokenised=options.tokenised, split=split, progress=progress)
        except InputError as fault:
            faults.append(fault.at(text.path, fault.line or text.line))
        else:
            aligned.append(_Aligned(number, text, alignment))
    layers, unread = _wanted(_layers(aligned, options, names or {}), options)
    faults.sort(key=lambda fault: (str(fault.path or ""), fault.line or 0))
    documents = RecordDocuments()
    bad = (bad_record(fault, fault.line or 1) for fault in faults)
    rows = chain(*bad, _rows(aligned, list(layers.values()), documents))
    grid = documents.put_in(collect(rows, ColumnPlan({WORD: 0}, list(layers))))
    _check_types(grid)
    how = {
        OFFSETS: None if unit else verdict.unit,
        UNREAD: ", ".join(unread),
        "tokenised": "yes" * options.tokenised,
    }
    if verdict.notice:
        how[ADVICE] = f"--offsets {UTF16 if verdict.unit == CHARACTERS else CHARACTERS}"
    return replace(
        grid.checked(has_lone_surrogate, "has half of a surrogate pair."),
        options={key: value for key, value in how.items() if value},
        notices=list(filter(None, [_cut_words_notice(aligned), verdict.notice])),
    )


def _layers(aligned: Sequence[_Aligned], options: ReadOptions, names: Mapping[str, str]) -> _Layers:
    depths: dict[str, int] = {}
    for each in aligned:
        for group, levels in each.alignment.spans.items():
            depths[group] = max(depths.get(group, 0), len(levels))
    tags = list(dict.fromkeys(name for each in aligned for name in each.alignment.tags))
    if len(tags) + sum(depths.values()) > MAX_STANDOFF_LAYERS:
        raise InputError(f"it would make over {MAX_STANDOFF_LAYERS} layers, the limit.")
    main = {POS: next((x for x in (POS, XPOS, *tags) if x in tags), None)}
    main[CHUNK] = next(iter(depths), None)
    choices = options.choices()
    for choice in choices:
        if choice.role in main:
            keys = tags if choice.role == POS else depths
            known = {name.lower(): key for key in keys for name in (names.get(key, key), key)}
            main[choice.role] = known.get(choice.column.lower(), main[choice.role])
    refused = {ALIAS_KINDS.get(each.role) for each in choices if each.column.lower() == NO_COLUMN}
    layers: _Layers = {}
    for role, keys in ((POS, tags), (CHUNK, depths)):
        kind = ALIAS_KINDS[role]
        for key in () if kind in refused else keys:
            alias = role * (key == main[role])
            wanted = header_name(names.get(key, key), kind) or _guessed_name(aligned, key, kind)
            base = free_name(wanted[:36], alias, {each.name.lower() for each in layers})
            for level in range(depths[key]) if role == CHUNK else [None]:
                column = LayerColumn(
                    len(layers) + 1,
                    key,
                    kind,
                    overflow_name(base, (level or 0) + 1),
                    "" if level else alias,
                    Evidence.CHOICE,
                    "iob2" if role == CHUNK else "",
                )
                layers[column] = _Slot(key, level)
    return layers


def _wanted(layers: _Layers, options: ReadOptions) -> tuple[_Layers, list[str]]:
    """Without those that the user leaves out, and the names of any whose group is read in part."""
    unwanted = {each.name.lower() for each in options.choices() if not each.has_column}
    kept = [(x, slot) for x, slot in layers.items() if x.name.lower() not in unwanted]
    groups = {x.column for x, _ in kept if x.kind is Kind.SPANS}
    unread = [x.name for x in layers if x.name.lower() in unwanted and x.column in groups]
    return {replace(x, place=place): slot for place, (x, slot) in enumerate(kept, 1)}, unread


def _guessed_name(aligned: Sequence[_Aligned], group: str, kind: Kind) -> str:
    if kind is Kind.TAGS:
        return POS
    spans = (span for each in aligned for span in each.alignment.spans.get(group, [[]])[0])
    labels = [join_label("B", x.type) for x in spans for _ in range(x.stop - x.start)]
    return span_name(Column.from_strings(labels))


def _rows(
    aligned: Sequence[_Aligned], slots: Sequence[_Slot], documents: RecordDocuments
) -> Iterator[Row]:
    for number, text, alignment in aligned:
        starts = [start for start, _ in alignment.tokens]
        documents.add(number, len(starts), text.id, text.metadata, text.text, starts)
        words = [text.text[start:stop] for start, stop in alignment.tokens]
        columns = [words, *(_labels(alignment, slot) for slot in slots)]
        for start, stop in pairwise(alignment.sentences):
            yield from sentence_rows(text.line, *(column[start:stop] for column in columns))


def _labels(alignment: Alignment, slot: _Slot) -> Sequence[str]:
    length = len(alignment.tokens)
    if slot.level is None:
        return alignment.tags.get(slot.key) or [UNLABELLED] * length
    if (levels := alignment.spans.get(slot.key)) is None:
        return [UNLABELLED] * length
    is_used = slot.level < len(levels)
    return sentence_labels(levels[slot.level], length) if is_used else [OUTSIDE] * length


def _check_types(grid: Grid) -> None:
    """A type such as B-cell may stand alone, but B-LOC beside I-LOC is a token's label."""
    for spans in grid.labels.values():
        labels = spans.vocabulary
        if prefixed := [x for x in labels if x[:4] == "B-I-" and f"B-B-{x[4:]}" in labels]:
            raise InputError(
                f"the span's label {quoted(prefixed[0][2:])} is a token's. Give each span one "
                f"label, its type alone, as in {quoted(prefixed[0][4:])}.",
                line=int(grid.lines[spans.where(prefixed[0].__eq__).argmax()]),
            )


def _cut_words_notice(aligned: Sequence[_Aligned]) -> str:
    """Many such cuts mean that the offsets count something else, or include their last letter."""
    cuts = [(each.text, word) for each in aligned for word in each.alignment.cut_words]
    if not cuts:
        return ""
    (text, word), others = cuts[0], len(cuts) - 1
    place = f"in {text.path}" if text.path else f"at line {text.line}"
    also = f", as {'is' if others == 1 else 'are'} {others:,} more" if others else ""
    return (
        f"A span starts or ends inside the word {quoted(word)} {place}, which is split there{also}."
    )
