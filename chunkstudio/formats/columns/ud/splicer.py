"""Writes an edited corpus into the lines of its file, which stays as valid as it was."""

from collections.abc import Sequence
from functools import cached_property

from chunkstudio.formats.columns.ud.blocks import Block
from chunkstudio.formats.columns.ud.headings import Headings, joined, with_text
from chunkstudio.formats.columns.ud.sentence import EditedSentence
from chunkstudio.formats.columns.ud.source import Treebank
from chunkstudio.formats.columns.ud.targets import Targets
from chunkstudio.formats.columns.ud.words import Word, tied_words
from chunkstudio.formats.export import Export


class Splicer:
    def __init__(self, export: Export, treebank: Treebank, targets: Targets) -> None:
        assert export.corpus.origins is not None
        self._corpus, self._origins = export.corpus, export.corpus.origins
        self._progress = export.progress.part(0.6, 1)
        self._treebank, self._targets = treebank, targets
        self._headings = Headings(treebank, self._homes)
        # The blocks whose comments have been written, and the first gap that has not.
        self._headed: set[int] = set()
        self._next_gap = 1

    def text(self) -> str:
        treebank = self._treebank
        unchanged = treebank.unchanged() & (not self._targets.has_moved)
        pieces = [treebank.gap_before(0)]
        for number in self._progress.each(range(len(self._corpus))):
            pieces.append(self._gap_before(number))
            pieces.append(self._sentence(number, is_unchanged=unchanged[number]))
        text = "".join([*pieces, self._gaps_up_to(len(treebank))])
        return text.removesuffix(treebank.newline) if treebank.ends_open else text

    @cached_property
    def _homes(self) -> list[list[int]]:
        """The blocks that each sentence's words come from. New words keep to their document."""
        blocks = self._treebank.offsets.searchsorted(self._origins, side="right") - 1
        homes: list[list[int]] = []
        documents = self._corpus.info.documents.tolist()
        for number, document in enumerate(documents):
            own = dict.fromkeys(blocks[slice(*self._corpus.bounds(number))].tolist())
            if own.keys() != {-1}:
                homes.append([home for home in own if home >= 0])
            elif number and documents[number - 1] == document:
                homes.append(homes[-1][-1:])
            else:
                homes.append([self._treebank.first_block_of(document)])
        return homes

    def _gap_before(self, number: int) -> str:
        home = self._homes[number][0]
        if number == 0:
            return self._gaps_up_to(home).lstrip()
        return self._gaps_up_to(home) if home >= self._next_gap else self._treebank.newline

    def _gaps_up_to(self, block: int) -> str:
        """Every gap that holds anything is written once, or else the one above the block."""
        gaps = [self._treebank.gap_before(at) for at in range(self._next_gap, block + 1)]
        self._next_gap = block + 1
        kept = [gap for gap in gaps if gap.strip()] or gaps[-1:]
        return "".join([*kept[:1], *(gap.lstrip() for gap in kept[1:])])

    def _sentence(self, number: int, *, is_unchanged: bool) -> str:
        treebank, homes = self._treebank, self._homes[number]
        heading, next_token = self._heading(homes), self._next_token(number)
        if is_unchanged and next_token is not None and heading == treebank.heading(homes[0]):
            return treebank.text(homes[0])
        blocks = [treebank.block(home) for home in homes]
        words = self._words(number, blocks)
        sentence = EditedSentence(words, blocks, self._targets, is_whole=treebank.is_whole[number])
        if not is_unchanged:
            sentence.label(int(self._corpus.offsets[number]))
        for home, block in zip(homes[1:], blocks[1:], strict=True):
            if self._headings.opens_paragraph(home):
                sentence.open_paragraph_at(block)
        if (text := sentence.mend(next_token, treebank.is_kept)) is not None:
            heading = with_text(heading, text)
        return treebank.with_line_ends([*heading, *sentence.lines()], homes)

    def _heading(self, homes: Sequence[int]) -> list[str]:
        first, *others = homes
        headings = self._headings
        lines = headings.further(first) if first in self._headed else headings.own(first)
        for home in others:
            lines = lines if home in self._headed else joined(lines, headings.own(home))
        self._headed.update(homes)
        return headings.renumbered(lines)

    def _next_token(self, number: int) -> int | None:
        """The file's word that follows the sentence's last, unless a paragraph now ends there."""
        home, following = self._homes[number][-1], number + 1
        after_home = int(self._treebank.offsets[home + 1])
        if following == len(self._corpus):
            return after_home
        next_home = self._homes[following][0]
        if next_home == home:
            return int(self._origins[self._corpus.offsets[following]])
        is_new_neighbour = next_home != home + 1 and next_home not in self._headed
        return (
            None if is_new_neighbour and self._headings.opens_paragraph(next_home) else after_home
        )

    def _words(self, number: int, blocks: Sequence[Block]) -> list[Word]:
        start, stop = self._corpus.bounds(number)
        old = {word.token: word for block in blocks for word in block.words}
        forms, origins = self._corpus.words.strings(start, stop), self._origins[start:stop].tolist()
        return tied_words(forms, origins, old, self._treebank.is_kept)
