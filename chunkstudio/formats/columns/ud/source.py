"""The original file cut into its sentences' blocks of lines, and the gaps between those."""

import re
from collections.abc import Iterable

import numpy as np

from chunkstudio.base.arrays import Mask
from chunkstudio.corpus.document import NO_DOCUMENT, Document
from chunkstudio.formats.columns.original import Original
from chunkstudio.formats.columns.splicing import is_blank, whole_sentences
from chunkstudio.formats.columns.ud.blocks import Block
from chunkstudio.formats.columns.ud.fields import ID, ID_PATTERN
from chunkstudio.formats.columns.ud.header import Header
from chunkstudio.formats.columns.ud.reader import Reading
from chunkstudio.formats.export import Export
from chunkstudio.formats.line_ends import end_of, lines_with_ends, usual_line_end
from chunkstudio.formats.text_files import BLANKS, InputFile

_OF_FILE = re.compile(r"#\s*(global\.columns|layers)\s*=")
# An empty node such as 4.1 goes with the word above it.
_AFTER_WORD = re.compile(r"[1-9][0-9]*\.")


class Treebank(Original):
    def __init__(self, export: Export, *, is_plus: bool) -> None:
        def header_of(file: InputFile) -> Header:
            return Header.of(file) if is_plus else Header()

        super().__init__(export, lambda file, how, to: Reading(file, header_of(file), how).grid(to))
        self.header = header_of(self.file)
        self.word_column = self._grid.options["columns"].partition("=")[2]
        self._lines = lines_with_ends(self.file.raw_text)
        self.newline = usual_line_end(self._lines[0])
        self.ends_open = not end_of(self._lines[-1])
        self._lines[-1] += self.newline * self.ends_open
        # Reading may have cut the file's sentences, which then count as edited.
        starts = filter(self._opens_block, self._grid.offsets[1:-1].tolist())
        self.offsets = np.array([0, *starts, len(self._grid.lines)], dtype=np.int32)
        self._starts = [self._top(x) for x in self._grid.lines[self.offsets[:-1]].tolist()]
        self._stops = [self._bottom(x) for x in self._grid.lines[self.offsets[1:] - 1].tolist()]
        top = range(self._starts[0], self._grid.lines[0] - 1)
        self._starts[0] = max([top.start, *(x + 1 for x in top if _OF_FILE.match(self._lines[x]))])
        origins = export.corpus.origins
        assert origins is not None
        self.is_kept = np.isin(np.arange(len(self._grid.lines)), origins)
        self.is_whole = whole_sentences(export.corpus, self.offsets)

    def __len__(self) -> int:
        return len(self._starts)

    def unchanged(self) -> Mask:
        """Which of the corpus's sentences are the file's, words and labels."""
        if len(self.origins) == len(self.columns) == len(self._export.layers):
            return self._intact() & self.is_whole
        return np.zeros_like(self.is_whole)

    def home_of(self, token: int) -> int:
        return int(self.offsets.searchsorted(np.int32(token), side="right")) - 1

    def document_of(self, block: int) -> Document | None:
        return self._corpus.document_of(self._corpus.sentence_of(int(self.offsets[block])))

    def first_block_of(self, document: int) -> int:
        sentence = int(np.argmax(self._corpus.info.documents == document))
        return 0 if document == NO_DOCUMENT else self.home_of(self._corpus.offsets[sentence])

    def text(self, block: int) -> str:
        return "".join(self._lines[self._starts[block] : self._stops[block]])

    def heading(self, block: int) -> list[str]:
        above = self._lines[self._starts[block] : self._grid.lines[self.offsets[block]] - 1]
        return [line.rstrip("\r\n") for line in above if self._is_comment(line)]

    def gap_before(self, block: int) -> str:
        start = self._stops[block - 1] if block else 0
        return "".join(self._lines[start : self._starts[block] if block < len(self) else None])

    def with_line_ends(self, lines: Iterable[str], blocks: Iterable[int]) -> str:
        """A file may mix line ends, and a line that was not edited keeps its own."""
        own = (x for at in blocks for x in self._lines[self._starts[at] : self._stops[at]])
        ends = {line.rstrip("\r\n"): end_of(line) for line in own}
        return "".join(line + ends.get(line, self.newline) for line in lines)

    def block(self, number: int) -> Block:
        lines = (x.rstrip("\r\n") for x in self._lines[self._starts[number] : self._stops[number]])
        first, stop = self.offsets[number : number + 2].tolist()
        return Block(list(lines), self.header, self._grid.words.strings(first, stop), first)

    def _opens_block(self, token: int) -> bool:
        above, line = self._grid.lines[token - 1 : token + 1].tolist()
        between = range(above, line - 1)
        runs_on = all(self._is_comment(self._lines[at]) or self._is_node(at) for at in between)
        return not runs_on or self._id_at(line - 1) == "1"

    def _top(self, first_word: int) -> int:
        top = first_word - 1
        while top and self._is_node(top - 1) and not _AFTER_WORD.match(self._id_at(top - 1)):
            top -= 1
        while top and self._is_comment(self._lines[top - 1]):
            top -= 1
        return top

    def _bottom(self, last_word: int) -> int:
        bottom = last_word
        while bottom < len(self._lines) and _AFTER_WORD.match(self._id_at(bottom)):
            bottom += 1
        return bottom

    def _is_comment(self, line: str) -> bool:
        return not is_blank(line) and self.header.is_comment(line.strip(f"{BLANKS}\r\n"))

    def _is_node(self, at: int) -> bool:
        """Whether the line is a range or an empty node."""
        return bool(word_id := self._id_at(at)) and not word_id.isdigit()

    def _id_at(self, at: int) -> str:
        """The ID of a line, if it is a sound row and has one."""
        cells = self.header.split(self._lines[at].strip(f"{BLANKS}\r\n"))
        if len(cells) != len(self.header.names) or "" in cells or not self.header.has(ID):
            return ""
        word_id = self.header.ordered(cells, 0)[ID]
        return word_id if ID_PATTERN.fullmatch(word_id) else ""
