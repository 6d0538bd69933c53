"""The lines of a brat ``.ann`` file: spans, and the annotations that point at them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chunkstudio.base.errors import InputError
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.line_ends import ended_lines
from chunkstudio.formats.standoff.annotated_text import Mark
from chunkstudio.formats.text.tokenising import Extent

SPAN, EVENT, EQUIVALENCE = "T", "E", "*"
# What the other annotations are called, by the first character of their ids.
KINDS = {
    "R": "relations",
    EVENT: "events",
    "A": "attributes",
    "M": "attributes",
    "N": "normalisations",
    "#": "notes",
    EQUIVALENCE: "equivalences",
}

_LONGEST_QUOTATION = 10_000
_NUMBER = "[0-9]{1,10}"
_OFFSETS = rf"{_NUMBER} {_NUMBER}(?:; ?{_NUMBER} {_NUMBER})*"
_SPAN = re.compile(rf"(T\S+)\t([^\t]+?) ({_OFFSETS}) *(?:\t(.*))?")
# Editors and scripts put spaces for tabs, and tabs for spaces.
_LOOSE_OFFSETS = _OFFSETS.replace(" ", r"\s")
_LOOSE_SPAN = re.compile(rf"(T[0-9]+)\s+(\S+)\s+({_LOOSE_OFFSETS})(?:\s+(.*))?")
_POINTER = re.compile(r"([REAMN#][A-Za-z]*[0-9]\S*|\*)[ \t]+(\S+(?: +\S+)*)")


@dataclass(frozen=True)
class Line:
    number: int
    content: str
    ending: str
    # An empty line has none.
    id: str = ""
    # Of a span, its label. Of the rest, their type and their arguments.
    fields: Sequence[str] = ()
    fragments: Sequence[Extent] = ()
    quotation: str | None = None
    # What follows the quotation or the arguments.
    tail: str = ""

    @property
    def kind(self) -> str:
        return self.id[:1]

    @property
    def targets(self) -> dict[int, str]:
        """The ids that it points at, by their places among the fields."""
        # What follows the first argument of the others is a value, such as Wikipedia:T1.
        stop = len(self.fields) if self.kind in ("R", EVENT, EQUIVALENCE) else 2
        places = range(self.kind != EVENT, min(stop, len(self.fields)))
        return {place: self.fields[place].rpartition(":")[2] for place in places}

    @property
    def length(self) -> int:
        """That of a quotation, in which a space stands between fragments."""
        return sum(stop - start + 1 for start, stop in self.fragments) - 1

    def marks(self) -> Iterator[Mark]:
        """One for each fragment that covers something."""
        said, position = self.quotation, 0
        # Before version 1.3, nothing stood between the fragments.
        gap = said is None or len(said) != self.length - len(self.fragments) + 1
        for number, (start, stop) in enumerate(self.fragments, start=1):
            end = None if number == len(self.fragments) else position + stop - start
            part = said and said[position:end]
            position += stop - start + gap
            if start != stop and not (part and part.isspace() and len(part) == stop - start):
                yield Mark(start, stop, self.fields[0], self.id, part or None, self.number)


def is_span_line(content: str) -> bool:
    return _span_match(content) is not None


def is_brat_line(content: str) -> bool:
    return is_span_line(content) or _POINTER.match(content) is not None


def parse_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    # How much of the last span's quotation is still to come, as some tools keep its line ends.
    owed = 0
    for number, (content, ending) in enumerate(ended_lines(text), start=1):
        if match := _span_match(content):
            lines.append(line := _span(Line(number, content, ending), match))
            owed = line.length - len(line.quotation) if line.quotation else 0
        elif len(content) < owed <= _LONGEST_QUOTATION and not is_brat_line(content):
            last, owed = lines[-1], owed - len(content) - 1
            whole, said = last.content + last.ending + content, f"{last.quotation}\n{content}"
            lines[-1] = replace(last, content=whole, ending=ending, quotation=said)
        else:
            lines.append(_other(Line(number, content, ending)))
            owed = 0
    return lines


def span_line(name: str, label: str, fragments: Sequence[Extent], quotation: str) -> str:
    offsets = ";".join(f"{start} {stop}" for start, stop in fragments)
    return f"{name}\t{label} {offsets}\t{quotation}"


def _span_match(content: str) -> re.Match[str] | None:
    return _SPAN.fullmatch(content) or _LOOSE_SPAN.fullmatch(content)


def _span(line: Line, match: re.Match[str]) -> Line:
    name, label, offsets, said = match.groups("")
    ends = [int(number) for number in re.findall(_NUMBER, offsets)]
    fragments = list(zip(ends[::2], ends[1::2], strict=True))
    line = replace(line, id=name, fields=[label.strip()], fragments=fragments)
    cut = line.length if said[line.length :].startswith("\t") else len(said)
    return replace(line, quotation=said[:cut] or None, tail=said[cut:])


def _other(line: Line) -> Line:
    if match := _POINTER.match(line.content):
        return replace(line, id=match[1], fields=match[2].split(), tail=line.content[match.end() :])
    if line.content.strip() and not line.content.startswith("#"):
        raise InputError(
            f"{quoted(line.content)} is no annotation of brat's. A span has an id, a tab, its "
            "label, start and end, a tab and its words.",
            line=line.number,
        )
    return line
