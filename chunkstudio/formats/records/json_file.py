"""The records of JSON Lines or of a JSON array, and the same file with some of them replaced."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.formats.line_ends import usual_line_end
from chunkstudio.formats.records.record import MAX_NESTING, Record, Values, is_too_deep
from chunkstudio.formats.text_files import InputFile

# Records may also stand in an array, and spread over lines. A bracket before a text opens a pair.
_BETWEEN_RECORDS = re.compile(r'(?:[\s,\]]++|\[(?!\s*")|null\b)*')
_BEFORE_KEY = re.compile(r'\s*[{,]\s*(?=")')
_BEFORE_VALUE = re.compile(r"\s*:\s*")
# An object may hold the records under one of these, beside such things as the labels' names.
_WRAPPER_KEYS = ("data", "annotations", "examples", "records", "documents", "sentences", "tasks")
_PAIR_OPENING = r'\[\s*"(?>([^"\\]++|\\.)*)"\s*,\s*\{'
_WRAPPED = re.compile(rf'"({"|".join(_WRAPPER_KEYS)})"\s*:\s*\[\s*(\{{|{_PAIR_OPENING})')
# JSON allows the first three in a string, but many readers take them for line ends.
_ESCAPED = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_DECODER = json.JSONDecoder()


class _Placed(NamedTuple):
    record: Record | InputError
    start: int
    stop: int


def records(file: InputFile, progress: Progress = SILENT) -> Iterator[Record | InputError]:
    """An error stands for a record that is not valid."""
    return (each.record for each in _placed(file.text, progress))


def is_array(file: InputFile) -> bool:
    """Whether the whole file is one JSON value that holds the records."""
    return re.match(r'\s*\[(?!\s*")', file.text) is not None or _wrapped(file.text) is not None


def json_text(value: object, **style: Any) -> str:
    text = json.dumps(value, **{"ensure_ascii": False, **style})
    return _ESCAPED.sub(lambda character: f"\\u{ord(character[0]):04x}", text)


def json_lines(values: Iterable[object]) -> str:
    return "".join(f"{json_text(each)}\n" for each in values)


def json_array(values: Iterable[object]) -> str:
    return "[\n" + ",\n".join(map(json_text, values)) + "\n]\n"


def rewritten(
    file: InputFile, replacements: Mapping[int, Sequence[Values]], *, as_lines: bool
) -> str:
    """The file with any number of records in the place of some, each spelled like the old one."""
    text, array = file.text, is_array(file)
    as_they_are = not (array and as_lines)
    if as_they_are and not replacements:
        return file.raw_text  # Its line ends may be of several kinds.
    placed = list(_placed(text, SILENT))
    # Each record's text, after what stood before it.
    pieces: list[tuple[str, str]] = []
    gaps = [text[a.stop : b.start] for a, b in pairwise(placed)]
    usual_gap = gaps[0] if gaps else ",\n" if array else "\n"
    for number, (record, start, stop) in enumerate(placed):
        old, gap = text[start:stop], gaps[number - 1] if number else usual_gap
        if isinstance(record, InputError) or (as_they_are and number not in replacements):
            pieces += [(gap, old)] * (number not in replacements)
            continue
        for values in replacements.get(number, [dict(record.as_spelled)]):
            value = _pair(values) if record.is_pair else values
            pieces.append((gap, _spelled_like(old, value) if as_they_are else json_text(value)))
    if not as_they_are:
        return "".join(f"{each}\n" for _, each in pieces)
    body = "".join(gap * bool(number) + each for number, (gap, each) in enumerate(pieces))
    whole = text[: placed[0].start] + body + text[placed[-1].stop :]
    return whole.replace("\n", usual_line_end(file.raw_text))


def _placed(text: str, progress: Progress) -> Iterator[_Placed]:
    stop, end = _wrapped(text) or (0, len(text))
    counted, line = 0, 1
    while (gap := _BETWEEN_RECORDS.match(text, stop, end)) and (start := gap.end()) < end:
        progress.update(start / len(text))
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, stop = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "It is nested too deeply, or has too long a number")
            cause = re.sub(r"( starting)? at$", "", cause)
            fault = InputError(f"the record is not valid JSON. {cause}.", line=line)
            stop = _end_of_damage(text, start, fault)
            yield _Placed(fault, start, stop)
        else:
            yield _Placed(_record(line, value, text[start:stop]), start, stop)


def _record(line: int, value: object, spelled: str) -> Record | InputError:
    if is_too_deep(value, spelled):
        return InputError(f"the record is over the limit of {MAX_NESTING} levels.", line=line)
    match value:
        case dict():
            return Record.of(line, value)
        case [str(text), dict(values)] if "text" not in values:
            return Record.of(line, {"text": text, **values}, is_pair=True)
    return InputError('a record must be an object, as in {"tokens": […]}.', line=line)


def _pair(values: Values) -> list[object]:
    return [values["text"], {key: value for key, value in values.items() if key != "text"}]


def _end_of_damage(text: str, start: int, fault: InputError) -> int:
    """The next record opens a line as this one does. In one long line there is no telling."""
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    if indent.strip():
        raise fault
    following = re.compile(rf"(,?\n){indent}[{{\[]|\n\]\s*+\Z|(?<!\s)\s*+\Z").search(
        text, start + 1
    )
    return following.start() if following else len(text)


def _wrapped(text: str) -> tuple[int, int] | None:
    """Where the records are, in a file that is one object with no text or tokens of its own."""
    if not re.match(r"\s*\{", text) or not _WRAPPED.search(text, 0, 100_000):
        return None
    found, stop, keys = None, 0, set()
    try:
        while before := _BEFORE_KEY.match(text, stop):
            key, stop = _DECODER.raw_decode(text, before.end())
            if (colon := _BEFORE_VALUE.match(text, stop)) is None:
                return None
            value, stop = _DECODER.raw_decode(text, colon.end())
            keys.add(
                key.lower() if isinstance(value, str | dict) or key.lower() == "tokens" else ""
            )
            if found is None and _WRAPPED.match(text, before.end()):
                found = (colon.end() + 1, stop - 1)
    except (ValueError, RecursionError):
        return None
    is_wrapper = text[stop:].strip() == "}" and keys.isdisjoint(("text", "tokens", "data"))
    return found if is_wrapper else None


def _spelled_like(old: str, value: object) -> str:
    """So that a diff shows the edit alone."""
    style: dict[str, Any] = {"ensure_ascii": old.isascii() and "\\u" in old}
    if '":' in old and '": ' not in old[: old.index('":') + 3]:
        style["separators"] = (",", ":")
    if (inner := re.match(r"[{\[]\n([ \t]+)", old)) is None:
        return json_text(value, **style)
    outer = old[old.rfind("\n") + 1 : -1]
    outer = "" if outer.strip() else outer
    indent = inner[1].removeprefix(outer) or inner[1]
    return json_text(value, indent=indent, **style).replace("\n", f"\n{outer}")
