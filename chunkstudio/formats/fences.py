"""Markdown's fences, between which language models put the data that they were asked for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from chunkstudio.base.errors import InputError
from chunkstudio.formats.charsets import encode
from chunkstudio.formats.text_files import LINE_END, InputFile

_DATA_LANGUAGES = ("csv", "tsv", "json", "jsonl", "ndjson", "conll", "conllu", "iob", "iob2", "bio")

_LANGUAGE = rf"(?=(?:{'|'.join(_DATA_LANGUAGES)})\b)"
# A space may come before or after a language of data alone, since "``` O" is a token and its label.
_MARK = re.compile(
    rf"(?:^|(?<=\r)) *(`{{3,}}|~{{3,}})(?: *{_LANGUAGE}([\w-]+)[^`\t\r\n]*|([\w+-]*) *)"
    rf"(?:{LINE_END}|\Z)",
    re.MULTILINE | re.IGNORECASE,
)
# An answer has a few, and a book about programs has thousands.
_MOST_FENCES = 20


@dataclass(frozen=True)
class Fence:
    file: InputFile
    opening: re.Match[str]
    closing: re.Match[str] | None

    @property
    def language(self) -> str:
        """Empty unless it is one of data."""
        return (self.opening[2] or "").lower().replace("-", "")

    @cached_property
    def line(self) -> int:
        return len(re.findall(LINE_END, self.file.raw_text[: self.opening.start()])) + 1

    @property
    def text(self) -> str:
        return self.file.raw_text[self.opening.end() : self.closing and self.closing.start()]

    @cached_property
    def inside(self) -> InputFile:
        return self._file_of(self.text)

    @property
    def in_place(self) -> InputFile:
        """What is inside, below empty lines that keep each line's number."""
        return self._file_of("\n" * self.line + self.text)

    @property
    def outside(self) -> InputFile:
        text = self.file.raw_text
        below = text[self.closing.end() :] if self.closing else ""
        return self._file_of(text[: self.opening.start()] + below)

    def _file_of(self, text: str) -> InputFile:
        content = encode(text, self.file.encoding, mark=self.file.has_mark)
        return InputFile(content, self.file.fallback_encoding, self.file.path)


def find_fences(file: InputFile) -> list[Fence]:
    """The first few. A file that is no text has none."""
    try:
        text = file.raw_text
    except InputError:
        return []
    return list(islice(_fences(file), _MOST_FENCES)) if "```" in text or "~~~" in text else []


def sole_fence(fences: Sequence[Fence]) -> Fence:
    """Of fences that hold data, the one to read. Nothing says how several belong together."""
    if len(fences) > 1:
        raise InputError(
            f"a Markdown fence ({fences[1].opening[1]:.9}) opens here, after the one on line "
            f"{fences[0].line}. Keep the data in one fence, or remove the fences and the words "
            "around them.",
            line=fences[1].line,
        )
    if fences[0].closing is None:
        raise unpaired(fences[0])
    return fences[0]


def unpaired(fence: Fence) -> InputError:
    return InputError(
        f"this Markdown fence ({fence.opening[1]:.9}) has no other to match it, so the data may "
        "have been cut short. If it is whole, remove the fence and the words around the data.",
        line=fence.line,
    )


def _fences(file: InputFile) -> Iterator[Fence]:
    marks = _MARK.finditer(file.raw_text)
    for opening in marks:
        closings = (each for each in marks if each[1].startswith(opening[1]))
        closing = next(closings, None)
        # A mark with a language closes nothing: it opens a fence, in one that was left open.
        yield Fence(file, opening, None if closing and (closing[2] or closing[3]) else closing)
