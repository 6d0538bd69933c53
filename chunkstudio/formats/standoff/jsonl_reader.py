"""Reads JSON records: tokens with lists of labels, or text with character spans."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import CHUNK, POS
from chunkstudio.formats.grid import (
    UNLABELLED,
    Grid,
    NumberedCells,
    collect,
    quoted,
    sentence_rows,
    sentence_too_long,
)
from chunkstudio.formats.layer_columns import ColumnPlan, ColumnSample, LayerColumn
from chunkstudio.formats.layer_names import is_label_header
from chunkstudio.formats.options import (
    DECLARATION_KEY,
    SENTENCE,
    WORD,
    ReadOptions,
    columns_text,
    declared_choices,
)
from chunkstudio.formats.roles import named_roles
from chunkstudio.formats.standoff.character_spans import SPAN_KEYS, TEXT_KEYS, read_spans
from chunkstudio.formats.standoff.json_records import (
    Record,
    RecordDocuments,
    document_key,
    has_lone_surrogate,
    located,
    records,
)
from chunkstudio.formats.text_files import InputFile

_SAMPLE_RECORDS = 200


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    rest = records(file, progress)
    first = list(islice(rest, _SAMPLE_RECORDS))
    if not first:
        raise InputError("there are no sentences in the file.")
    late = _late_layers(file, first)
    filled = _filled_keys([*first, *late])
    sample = column_sample(first, late)
    plan = sample.plan(options) if WORD in sample.guessed or options.columns else None
    has_spans = CHUNK not in options.chosen_roles() and any(map(_has_spans, first))
    if plan is None or (has_spans and CHUNK not in plan.roles):
        grid = _read_texts(chain(first, rest), document_key(filled), options, has_spans)
        lists = (k for k in SPAN_KEYS if any(isinstance(r.values.get(k), list) for r in first))
        used = {*TEXT_KEYS, "tokens", *lists}
    else:
        known = {*_filled_keys(first), *(key for key in filled if key in sample.names)}
        checked = chain(first, _without_new_layers(rest, known))
        grid = _read_tokens(checked, plan, sample.names, filled)
        has_text = bool(grid.documents) and all(each.text for _, each in grid.documents)
        used = {*sample.names, *["text"] * has_text, *[DECLARATION_KEY] * bool(sample.declared)}
    grid = grid.checked(has_lone_surrogate, "has half of a surrogate pair.")
    grid = grid.checked(lambda text: not text, "is an empty word or tag.")
    return replace(grid, extras=tuple(_title(key) for key in filled if key not in used))


def default_sample(file: InputFile) -> ColumnSample:
    first = list(islice(records(file), _SAMPLE_RECORDS))
    return column_sample(first, _late_layers(file, first))


def column_sample(first: Sequence[Record], late: Sequence[Record]) -> ColumnSample:
    """The keys under which there is a string or number for each token, and their values."""
    early = {key: cells for key in _filled_keys(first) if (cells := _flat_values(first, key))}
    later = {k: cells for k in _filled_keys(late) if (cells := _flat_values(late, k))}
    # Layers that start late get a role by their names alone, and come after those with one.
    known = early | {key: cells for key, cells in later.items() if _has_role(key)}
    guessed = named_roles(list(known), list(known.values()))
    if (sentence := guessed.pop(SENTENCE, None)) is not None:
        guessed.setdefault(WORD, sentence)
    every = known | later
    declared = declared_choices(first[0].values.get(DECLARATION_KEY)) if first else []
    return ColumnSample(list(every), list(every.values()), guessed, declared=declared)


def _title(key: str) -> str:
    return f"the key {quoted(key)}"


def _filled_keys(sample: Sequence[Record]) -> list[str]:
    filled = (key for each in sample for key, value in each.values.items() if value is not None)
    return list(dict.fromkeys(filled))


def _flat_values(sample: Sequence[Record], key: str) -> list[str]:
    lists = (items for each in sample if isinstance(items := each.values.get(key), list))
    return [str(item) for items in lists for item in items[:100] if isinstance(item, str | int)]


def _has_role(key: str) -> bool:
    return key in SPAN_KEYS or bool(named_roles([key], [[""]]))


def _has_spans(record: Record) -> bool:
    lists = [items for key in SPAN_KEYS if isinstance(items := record.values.get(key), list)]
    return any(not items or isinstance(items[0], list | dict) for items in lists)


def _late_layers(file: InputFile, first: Sequence[Record]) -> list[Record]:
    """Samples of the layers that are null in all the first records, and labelled further on."""
    if len(first) < _SAMPLE_RECORDS:
        return []
    spelled = {key for each in first for key in each.as_spelled if is_label_header(key)}
    filled = set(_filled_keys(first))
    found = []
    for key in sorted(key for key in spelled if key.lower() not in filled):
        if re.search(rf'{re.escape(json.dumps(key, ensure_ascii=False))}\s*:\s*\[\s*"', file.text):
            labelled = (each for each in records(file) if each.values.get(key.lower()))
            found += [
                each._replace(values={key.lower(): each.values[key.lower()]})
                for each in islice(labelled, _SAMPLE_RECORDS)
            ]
    return found


def _without_new_layers(rest: Iterator[Record], known: set[str]) -> Iterator[Record]:
    """The first records chose the keys, so labels that start later would be lost."""
    for record in rest:
        for key in record.values.keys() - known:
            if record.values[key] and _has_role(key):
                cause = f"the record has {quoted(key)}, as others do not."
                raise InputError(cause, line=record.line)
        yield record


def _read_tokens(
    every: Iterable[Record], plan: ColumnPlan, names: Sequence[str], filled: Sequence[str]
) -> Grid:
    word_key, id_key = names[plan.roles[WORD]], document_key(filled)
    has_text = "text" in filled and "text" not in names
    documents = RecordDocuments(id_key) if id_key or has_text else None
    faults: dict[LayerColumn, InputError] = {}

    def sentences() -> Iterator[Iterator[NumberedCells]]:
        for record in every:
            words = _strings(record, word_key)
            if len(words) > MAX_SENTENCE_TOKENS:
                raise sentence_too_long(record.line)
            # Keys that are no layer hold their places with the words.
            columns = [words] * len(names)
            for layer in plan.layers:
                try:
                    columns[layer.place] = _labels(record, layer, len(words))
                except InputError as fault:
                    if layer.is_required:
                        raise
                    faults.setdefault(layer, fault)
                    columns[layer.place] = [UNLABELLED] * len(words)
            if documents is not None:
                text = text if isinstance(text := record.values.get("text"), str) else ""
                documents.add(record, len(words), text, located(words, text))
            yield sentence_rows(record.line, *columns)

    grid = collect(chain.from_iterable(sentences()), plan).with_faults(faults)
    keys = {role: names[place] for role, place in plan.roles.items()}
    return replace(
        grid if documents is None else documents.put_in(grid),
        options={"columns": columns_text(keys, (WORD, POS, CHUNK))},
        column_titles=dict(enumerate(map(_title, names))),
    )


def _labels(record: Record, layer: LayerColumn, length: int) -> list[str]:
    """Null says that the sentence is unlabelled. So does a further layer's key by its absence."""
    key = layer.column
    if record.values.get(key) is None and (key in record.values or not layer.alias):
        return [UNLABELLED] * length
    labels = _strings(record, key)
    if len(labels) != length:
        cause = f"there are {length} tokens, but {len(labels)} in {quoted(key)}."
        raise InputError(cause, line=record.line)
    return labels


def _strings(record: Record, key: str) -> list[str]:
    values = record.values.get(key)
    if not isinstance(values, list):
        raise InputError(f"the record has no list {quoted(key)}, as others do.", line=record.line)
    if not set(map(type, values)) <= {str}:
        wrong = [value for value in values if not isinstance(value, str)]
        advice = " Save labels by their names, not their numbers." * isinstance(wrong[0], int)
        cause = f"{quoted(key)} holds {quoted(json.dumps(wrong[0]))}, which is not a string."
        raise InputError(cause + advice, line=record.line)
    return values


def _read_texts(
    every: Iterable[Record], id_key: str | None, options: ReadOptions, has_spans: bool
) -> Grid:
    documents = RecordDocuments(id_key)

    def rows() -> Iterator[NumberedCells]:
        for record in every:
            read = read_spans(record.line, record.values, options.tokenised)
            documents.add(record, len(read.extents), read.text, [x for x, _ in read.extents])
            yield from sentence_rows(record.line, read.words, read.labels)

    grid = documents.put_in(collect(rows(), ColumnPlan.of(WORD, CHUNK)))
    (spans,) = grid.labels.values()
    labels = spans.vocabulary
    # One alone may be a type, such as B-cell.
    if prefixed := [each for each in labels if each[:4] == "B-I-" and f"B-B-{each[4:]}" in labels]:
        raise InputError(
            f"the span's label {quoted(prefixed[0][2:])} is a token's. Give each span one label, "
            f"its type alone, as in {quoted(prefixed[0][4:])}.",
            line=int(grid.lines[spans.where(prefixed[0].__eq__).argmax()]),
        )
    if not has_spans and len(labels) == 1:
        grid = replace(grid, labels={})
    return replace(grid, options={"tokenised": "yes"} if options.tokenised else {})
