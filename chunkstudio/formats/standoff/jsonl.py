"""JSON Lines: a sentence a record, as tokens with tags or as text with character spans."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.formats.draft import Draft
from chunkstudio.formats.grid import Grid, Row, collect, quoted, sentence_rows, sentence_too_long
from chunkstudio.formats.options import NO_COLUMN, ReadOptions, columns_text
from chunkstudio.formats.roles import named_roles
from chunkstudio.formats.standoff.character_spans import SPAN_KEYS, TEXT_KEYS, read_spans
from chunkstudio.formats.text_files import Document

Record = Mapping[str, Any]

_WRITTEN_KEYS = {"word": "tokens", "pos": "pos_tags", "chunk": "chunk_tags"}
_SAMPLE_RECORDS = 200
# Records may also stand in one array, and spread over lines.
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
# JSON allows these in a string, but many readers take them for line ends.
_LINE_SEPARATOR = re.compile("[\x85\u2028\u2029]")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def read(document: Document, options: ReadOptions, progress: Progress) -> Grid:
    records = _records(document, progress)
    first = list(islice(records, _SAMPLE_RECORDS))
    if not first:
        raise InputError("there are no sentences in the file.")
    sample = [record for _, record in first]
    keys = _keys(sample, options)
    has_spans = "chunk" not in options.chosen_columns() and any(map(_has_spans, sample))
    filled = _filled_keys(sample)
    if "chunk" not in keys and (has_spans or "word" not in keys):
        grid = _read_texts(chain(first, records), options, has_spans)
        lists = (key for key in SPAN_KEYS if any(isinstance(r.get(key), list) for r in sample))
        used = {*TEXT_KEYS, "tokens", *lists}
    else:
        checked = chain(first, _without_new_layers(records, set(filled)))
        rows = (row for line, each in checked for row in _rows(line, each, keys))
        grid = collect(rows, {role: place for place, role in enumerate(keys)})
        grid = replace(grid, options={"columns": columns_text(keys, ("word", "pos", "chunk"))})
        used = set(keys.values())
    for role in grid.columns:
        grid.refuse(role, _LONE_SURROGATE.search, "has half of a surrogate pair.")
        grid.refuse(role, lambda text: not text, "is an empty word or tag.")
    unused = [name for name in filled if name not in used]
    return replace(grid, extras=tuple(f"the key {quoted(name)}" for name in unused))


def column_names(document: Document) -> list[str]:
    return _list_keys([record for _, record in islice(_records(document), _SAMPLE_RECORDS)])


def write(draft: Draft) -> str:
    corpus, keys = draft.spelled, _WRITTEN_KEYS.values()
    sentences = (corpus[number] for number in draft.progress.each(range(len(corpus))))
    lines = (json.dumps(dict(zip(keys, s, strict=True)), ensure_ascii=False) for s in sentences)
    return "".join(_LINE_SEPARATOR.sub(_escaped, line) + "\n" for line in lines)


def losses(draft: Draft) -> list[str]:
    """Records are written in one shape, which the program that made the file may not read."""
    source = draft.corpus.source
    if source is None or source.format != draft.file_format:
        return []
    if "columns" not in source.options:
        return ["the records' text and character offsets, which become tokens"]
    keys = ReadOptions(columns=source.options["columns"]).chosen_columns()
    return [
        f"the name {quoted(key)}, which becomes {quoted(_WRITTEN_KEYS[role])}"
        for role, key in keys.items()
        if key not in (NO_COLUMN, _WRITTEN_KEYS[role])
    ]


def _escaped(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _records(document: Document, progress: Progress = SILENT) -> Iterator[tuple[int, Record]]:
    text, decoder = document.text, json.JSONDecoder()
    counted, stop, line = 0, 0, 1
    while (gap := _BETWEEN_RECORDS.match(text, stop)) and (start := gap.end()) < len(text):
        progress.update(start / len(text))
        line, counted = line + text.count("\n", counted, start), start
        try:
            record, stop = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "It is nested too deeply, or has too long a number")
            raise InputError(f"the record is not valid JSON. {cause}.", line=line) from None
        if not isinstance(record, dict):
            raise InputError('a record must be an object, as in {"tokens": […]}.', line=line)
        yield line, {key.lower(): value for key, value in record.items()}


def _filled_keys(records: Sequence[Record]) -> list[str]:
    filled = (key for record in records for key, value in record.items() if value is not None)
    return list(dict.fromkeys(filled))


def _list_keys(records: Sequence[Record]) -> list[str]:
    """The keys under which there is a string or number for each token."""
    return [key for key in _filled_keys(records) if _flat_values(records, key)]


def _flat_values(records: Sequence[Record], key: str) -> list[str]:
    lists = (record[key] for record in records if isinstance(record.get(key), list))
    return [str(item) for items in lists for item in items[:100] if isinstance(item, str | int)]


def _keys(sample: Sequence[Record], options: ReadOptions) -> dict[str, str]:
    names = _list_keys(sample)
    guessed = named_roles(names, [_flat_values(sample, name) for name in names])
    if (sentence := guessed.pop("sentence", None)) is not None:
        guessed.setdefault("word", sentence)
    if "word" not in guessed and not options.columns:
        return {}
    return {role: names[at] for role, at in options.place_columns(guessed, names).items()}


def _has_spans(record: Record) -> bool:
    lists = [record[key] for key in SPAN_KEYS if isinstance(record.get(key), list)]
    return any(not items or isinstance(items[0], list | dict) for items in lists)


def _without_new_layers(
    records: Iterator[tuple[int, Record]], known: set[str]
) -> Iterator[tuple[int, Record]]:
    """The first records chose the keys, so labels that start later would be lost."""
    for line, record in records:
        for key in record.keys() - known:
            if record[key] and (key in SPAN_KEYS or named_roles([key], [[""]])):
                raise InputError(f"the record has {quoted(key)}, as others do not.", line=line)
        yield line, record


def _rows(line: int, record: Record, keys: Mapping[str, str]) -> Iterator[Row]:
    columns = {key: _strings(line, record, key) for key in keys.values()}
    words = columns[keys["word"]]
    if len(words) > MAX_SENTENCE_TOKENS:
        raise sentence_too_long(line)
    for key, column in columns.items():
        if len(column) != len(words):
            cause = f"there are {len(words)} tokens, but {len(column)} in {quoted(key)}."
            raise InputError(cause, line=line)
    return sentence_rows(line, *(columns[key] for key in keys.values()))


def _strings(line: int, record: Record, key: str) -> list[str]:
    values = record.get(key)
    if not isinstance(values, list):
        raise InputError(f"the record has no list {quoted(key)}, as others do.", line=line)
    if wrong := [value for value in values if not isinstance(value, str)]:
        advice = " Save labels by their names, not their numbers." * isinstance(wrong[0], int)
        cause = f"{quoted(key)} holds {quoted(json.dumps(wrong[0]))}, which is not a string."
        raise InputError(cause + advice, line=line)
    return values


def _read_texts(
    records: Iterator[tuple[int, Record]], options: ReadOptions, has_spans: bool
) -> Grid:
    def rows() -> Iterator[Row]:
        for line, record in records:
            yield from sentence_rows(line, *read_spans(line, record, options.tokenised))

    grid = collect(rows(), {"word": 0, "chunk": 1})
    labels = grid.columns["chunk"].vocabulary
    # One alone may be a type, such as B-cell.
    if prefixed := [each for each in labels if each[:4] == "B-I-" and f"B-B-{each[4:]}" in labels]:
        raise InputError(
            f"the span's label {quoted(prefixed[0][2:])} is a token's. Give each chunk one span, "
            f"with its type alone, as in {quoted(prefixed[0][4:])}.",
            line=int(grid.lines[grid.columns["chunk"].where(prefixed[0].__eq__).argmax()]),
        )
    if not has_spans and len(grid.columns["chunk"].vocabulary) == 1:
        grid = replace(grid, columns={"word": grid.columns["word"]})
    return replace(grid, options={"tokenised": "yes"} if options.tokenised else {})
