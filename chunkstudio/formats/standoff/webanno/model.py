"""A WebAnno TSV 3 file as its parts: layers, sentences, rows, and the annotations on those."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from chunkstudio.base.errors import InputError
from chunkstudio.formats.text.tokenising import Extent

SPAN, CHAIN, RELATION = "SP", "CH", "RL"
# A cell with no annotation, and a feature with no value.
NOTHING, NO_VALUE = "_", "*"
# The id, the offsets and the word.
FIXED_CELLS = 3
TEXT_PREFIX, ID_PREFIX = "#Text=", "#Sentence.id="

_RESERVED = re.compile(r"[\\\[\]|_;*\t\n]|->")
_RESERVED_IN_TEXT = re.compile(r"[\\\x00-\x09\x0c-\x1f]")
_LETTERS = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b"}
_CONTROLS = {letter: control for control, letter in _LETTERS.items()}
_ESCAPE = re.compile(r"\\([\\\[\]|_;*tn]|->)")
_ESCAPE_IN_TEXT = re.compile(r"\\([\\tnrfb\x00-\x1f])")


@dataclass(eq=False)
class TsvLayer:
    kind: str
    # Such as webanno.custom.Role.
    type: str
    # One for each of its columns. A layer with no features has one that is empty.
    features: list[str]

    @property
    def short_name(self) -> str:
        return self.type.rpartition(".")[2]

    @cached_property
    def slots(self) -> list[int]:
        """The columns of the roles of slots. What fills them is in the column after each."""
        return [n for n, name in enumerate(self.features[:-1]) if name.startswith("ROLE_")]

    @property
    def plain_columns(self) -> list[int]:
        columns = range(len(self.features))
        return [n for n in columns if n not in self.slots and n - 1 not in self.slots]

    @property
    def declaration(self) -> str:
        return f"#T_{self.kind}={self.type}|{'|'.join(self.features)}"


@dataclass(eq=False, slots=True)
class TsvRow:
    """A token, or a part of one at which some annotation starts or ends."""

    line: int
    # Such as 4-2, and 4-2.1 for a part.
    id: str
    # In UTF-16 units, from the start of the document.
    offsets: Extent
    word: str
    cells: dict[TsvLayer, list[str]] = field(default_factory=dict)
    # In characters, from the start of its sentence's text.
    extent: Extent = (0, 0)
    parts: list["TsvRow"] = field(default_factory=list)
    stacks: dict[TsvLayer, list["Annotation"]] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Annotation:
    """One of a layer of spans."""

    layer: TsvLayer
    # What tells it from others, in brackets after its values. Zero is none.
    number: int
    # For each column, still escaped.
    values: list[str]
    rows: list[TsvRow] = field(default_factory=list)


@dataclass(eq=False)
class TsvSentence:
    # Its lines and the empty ones after it, counted from 1.
    lines: range
    text: str = ""
    tokens: list[TsvRow] = field(default_factory=list)
    fault: InputError | None = None

    @property
    def rows(self) -> Iterator[TsvRow]:
        for token in self.tokens:
            yield token
            yield from token.parts


@dataclass(eq=False)
class TsvFile:
    # Each with its line end.
    lines: list[tuple[str, str]]
    layers: list[TsvLayer]
    sentences: list[TsvSentence]

    @property
    def rows(self) -> Iterator[TsvRow]:
        return (row for sentence in self.sentences for row in sentence.rows)

    def annotations(self, layer: TsvLayer) -> list[Annotation]:
        return list(dict.fromkeys(each for row in self.rows for each in row.stacks.get(layer, ())))


def escaped(value: str) -> str:
    return _RESERVED.sub(_with_backslash, value)


def unescaped(value: str) -> str:
    return _ESCAPE.sub(_without_backslash, value)


def escaped_text(line: str) -> str:
    return _RESERVED_IN_TEXT.sub(_with_backslash, line)


def unescaped_text(line: str) -> str:
    return _ESCAPE_IN_TEXT.sub(_without_backslash, line)


def split_at(separator: str, cell: str) -> list[str]:
    """The cell cut at each ``|`` or ``;`` that is not escaped."""
    if "\\" not in cell:
        return cell.split(separator)
    pieces, start = [], 0
    for match in re.finditer(rf"\\.|[{separator}]", cell):
        if match[0] == separator:
            pieces.append(cell[start : match.start()])
            start = match.end()
    return [*pieces, cell[start:]]


def without_number(value: str) -> tuple[str, int]:
    """``PER[4]`` gives ``("PER", 4)``."""
    match = re.search(r"\[([0-9]{1,9})\]$", value) if value[-1:] == "]" else None
    return (value[: match.start()], int(match[1])) if match else (value, 0)


def _with_backslash(match: re.Match[str]) -> str:
    return "\\" + _LETTERS.get(match[0], match[0])


def _without_backslash(match: re.Match[str]) -> str:
    return _CONTROLS.get(match[1], match[1])
