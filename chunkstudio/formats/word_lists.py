"""Word lists as people keep them: lines of text, a table, or spaCy's and Prodigy's patterns.

Each becomes lines of a phrase or a ``/pattern/``, a tab and a label, which the user may edit.
"""

import json
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from chunkstudio.base.errors import ChunkStudioError, InputError, at_line
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.records.json_file import records
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.standoff.record_documents import has_lone_surrogate
from chunkstudio.formats.suffixes import plain_suffix
from chunkstudio.formats.tables.delimited import FaultyRow
from chunkstudio.formats.tables.records import find_table
from chunkstudio.formats.text_files import InputFile, load_file, naming

_PHRASES = ("phrase", "pattern", "term", "word", "words", "text", "name", "entity")
_LABELS = ("label", "type", "tag", "category", "class")
_TABLES = (".csv", ".tsv", ".xlsx")
# spaCy's attributes of a token, as terms of a search by regular expression.
_FIELDS = {"ORTH": "word:{}", "TEXT": "word:{}", "LOWER": "word:(?i){}", "TAG": "pos:{}"}
_FLAGS = {
    "IS_TITLE": r"word:\p{Lu}\P{Lu}*",
    "IS_UPPER": r"word:\P{Ll}*\p{Lu}\P{Ll}*",
    "IS_LOWER": r"word:\P{Lu}*\p{Ll}\P{Lu}*",
    "IS_DIGIT": r"word:\d+",
    "IS_ALPHA": r"word:\p{L}+",
    "IS_PUNCT": r"word:\p{P}+",
}
# A search has a fixed length, so a token that repeats is written out up to this many times.
_REPEATS = {"?": range(2), "+": range(1, 5), "*": range(5), "1": range(1, 2)}
_MOST_VARIANTS = 200


def read_word_list(path: Path | str, encoding: str = "utf-8") -> str:
    """A line with no label of its own has no tab."""
    with naming(path):
        file, suffix = load_file(path, encoding), plain_suffix(path)
        if suffix in (".json", ".jsonl"):
            lines = list(_of_patterns(file))
        elif (table := _of_table(file, must=suffix in _TABLES)) is not None:
            lines = table
        else:
            lines = [line.strip() for _, line in file.lines()]
        if not any(lines):
            raise InputError("the file has no phrases.")
    return "".join(f"{line}\n" for line in lines if line)


def _of_table(file: InputFile, *, must: bool) -> list[str] | None:
    def columns(row: Any) -> list[int]:
        names = list(map(plain_name, row))
        found = (
            next((names.index(x) for x in each if x in names), -1) for each in (_PHRASES, _LABELS)
        )
        return [place for place in found if place >= 0]

    if (sheet := find_table(file, lambda row: len(columns(row)) == 2)) is None:
        if must:
            raise InputError("a table of phrases needs a header with the columns phrase and label.")
        return None
    lines, (phrase, label) = [], columns(sheet.header)
    for line, cells in sheet.rows:
        if isinstance(cells, FaultyRow):
            raise cells.fault
        if cells and not (cells[phrase].strip() and cells[label].strip()):
            raise InputError("the row needs both a phrase and a label.", line=line)
        lines += (
            [f"{' '.join(cells[phrase].split())}\t{' '.join(cells[label].split())}"]
            if cells
            else []
        )
    return lines


def _of_patterns(file: InputFile) -> Iterator[str]:
    for record in records(file):
        if isinstance(record, InputError):
            raise record
        label, pattern = record.values.get("label"), record.values.get("pattern")
        with at_line(file.path or "", record.line):
            if not isinstance(label, str) or not pattern or not isinstance(pattern, str | list):
                raise ChunkStudioError("a record needs a label and a pattern.")
            if has_lone_surrogate(json.dumps([label, pattern], ensure_ascii=False)):
                raise ChunkStudioError("the record has half of a surrogate pair.")
            label = " ".join(label.split())
            if isinstance(pattern, str):
                yield f"{' '.join(pattern.split())}\t{label}"
            else:
                yield from (f"/{terms}/\t{label}" for terms in _searches(pattern))


def _searches(tokens: list[Any]) -> Iterator[str]:
    choices, variants = [], 1
    for token in tokens:
        if not isinstance(token, dict):
            raise ChunkStudioError('a token of a pattern is written as {"LOWER": "york"}.')
        wanted = {key.upper(): value for key, value in token.items()}
        if (operator := str(wanted.pop("OP", "1"))) not in _REPEATS:
            raise ChunkStudioError(
                f"the operator {quoted(operator)[1:-1]} is not supported. ?, + and * are."
            )
        term = "&".join(_condition(*each) for each in wanted.items()) or "*"
        choices.append([[term] * times for times in _REPEATS[operator]])
        variants *= len(choices[-1])
    if variants > _MOST_VARIANTS:
        raise ChunkStudioError("the pattern has too many tokens that may repeat.")
    return filter(None, (" ".join(x for part in each for x in part) for each in product(*choices)))


def _condition(key: str, value: object) -> str:
    if key in _FLAGS and value is True:
        return _FLAGS[key]
    match value:
        case str(text) if key in _FIELDS:
            return _FIELDS[key].format(_literal(text))
        case {"IN": list(texts), **rest} if key in _FIELDS and not rest:
            return _FIELDS[key].format("|".join(_literal(str(each)) for each in texts))
        case {"REGEX": str(pattern), **rest} if key in _FIELDS and not rest:
            return _FIELDS[key].format(f".*?(?:{_unspaced(pattern)}).*")
    supported = ", ".join([*_FIELDS, *_FLAGS])
    shown = quoted(f"{key}: {value}")[1:-1]
    raise ChunkStudioError(f"{shown} is not supported in a pattern. These are: {supported}.")


def _literal(text: str) -> str:
    return _unspaced(re.escape(text).replace("\\ ", " "))


def _unspaced(pattern: str) -> str:
    """White space would part two terms of a search."""
    return re.sub(r"\s", r"\\s", pattern)
