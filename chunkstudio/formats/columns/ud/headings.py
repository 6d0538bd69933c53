"""The comments above sentences that were split, joined, retyped, or left by a neighbour."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from chunkstudio.formats.columns.ud.source import Treebank

_KEY = re.compile(r"#++\s*+(newdoc|newpar|[^=]*+(?==))")
_SENTENCE_ID = re.compile(r"^[ \t]*#[ \t]*sent_id[ \t]*=[ \t]*(\S+)", re.MULTILINE)
_NUMBERED_PARALLEL = re.compile(r"(#\s*parallel_id\s*=\s*\S+/(?:alt|part))[0-9]+")
_OF_DOCUMENT = ("newdoc", "meta::", "global.")
_IDS = ("sent_id", "source_sent_id", "parallel_id")
_NEW_PARAGRAPH = "newpar"


class Headings:
    def __init__(self, treebank: Treebank, homes: Sequence[Sequence[int]]) -> None:
        """`homes` are the blocks that each sentence comes from."""
        self._treebank = treebank
        self._inherited = dict(self._inheritances({home for own in homes for home in own}))
        self._is_in_order = [own[0] for own in homes] == list(range(len(treebank)))
        self._ids: set[str] | None = None
        self._parallels: Counter[str] = Counter()

    def own(self, block: int) -> list[str]:
        """Its comments, after those that opened its document or paragraph above a deleted one."""
        return [*self._inherited.get(block, ()), *self._treebank.heading(block)]

    def opens_paragraph(self, block: int) -> bool:
        return any(_key(line) in ("newdoc", _NEW_PARAGRAPH) for line in self.own(block))

    def further(self, block: int) -> list[str]:
        """For a second sentence from one block: a new id, and what holds for any part of it."""
        lines = []
        for line in self._treebank.heading(block):
            key = _key(line)
            if found := _SENTENCE_ID.match(line):
                lines.append(f"# sent_id = {self._free_id(found[1])}")
            elif key and key not in (_NEW_PARAGRAPH, "parallel_id") and not _is_rendering(key):
                lines += [] if self._is_of_document(key, block) else [line]
        return lines

    def renumbered(self, lines: Sequence[str]) -> list[str]:
        """The parts and alternatives of a parallel sentence count from 1, with no gap."""
        return list(lines if self._is_in_order else map(self._renumbered, lines))

    def _renumbered(self, line: str) -> str:
        if not (found := _NUMBERED_PARALLEL.fullmatch(line)):
            return line
        self._parallels[found[1]] += 1
        return f"{found[1]}{self._parallels[found[1]]}"

    def _free_id(self, old: str) -> str:
        if self._ids is None:
            self._ids = set(_SENTENCE_ID.findall(self._treebank.file.text))
        new = next(each for number in count(2) if (each := f"{old}-{number}") not in self._ids)
        self._ids.add(new)
        return new

    def _inheritances(self, homes: set[int]) -> Iterator[tuple[int, list[str]]]:
        of_document: list[str] = []
        of_paragraph: list[str] = []
        for block in range(len(self._treebank)):
            if block in homes and not (of_document or of_paragraph):
                continue
            heading = self._treebank.heading(block)
            keys = set(map(_key, heading))
            if "newdoc" in keys:
                # What the file says of itself once must outlive its first document.
                lasting = (x for x in of_document if _key(x).startswith("global."))
                of_document, of_paragraph = [x for x in lasting if _key(x) not in keys], []
            if block in homes:
                yield block, of_document + ([] if _NEW_PARAGRAPH in keys else of_paragraph)
                of_document, of_paragraph = [], []
            else:
                of_document += (x for x in heading if self._is_of_document(_key(x), block))
                of_paragraph = [x for x in heading if _key(x) == _NEW_PARAGRAPH] or of_paragraph

    def _is_of_document(self, key: str, block: int) -> bool:
        document = self._treebank.document_of(block)
        return key.startswith(_OF_DOCUMENT) or bool(document and key in document.metadata)


def joined(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """One heading for two sentences. It has the first's ids, and their translations in a row."""
    lines = list(first)
    for line in second:
        key, keys = _key(line), [_key(each) for each in lines]
        if _is_rendering(key) and key in keys:
            lines[keys.index(key)] += f" {line.partition('=')[2].strip()}"
        elif key not in (*_IDS, "text", "newdoc", _NEW_PARAGRAPH) and line not in lines:
            lines.append(line)
    return lines


def with_text(lines: Sequence[str], text: str) -> list[str]:
    def is_stale(line: str) -> bool:
        return _key(line) == "text" and line.partition("=")[2].strip() != text

    return [f"# text = {text}" if is_stale(line) else line for line in lines]


def _key(line: str) -> str:
    found = _KEY.match(line.strip())
    return found[1].rstrip() if found else ""


def _is_rendering(key: str) -> bool:
    """Whether the comment is the sentence in other words or letters."""
    return key.startswith(("text_", "text[", "translit", "english_text"))
