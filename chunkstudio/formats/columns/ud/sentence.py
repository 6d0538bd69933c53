"""The rows of one edited sentence."""

from collections.abc import Iterator, Sequence

from chunkstudio.base.arrays import Mask
from chunkstudio.formats.columns.ud.blocks import Block, Line
from chunkstudio.formats.columns.ud.fields import (
    EMPTY,
    FEATS,
    HEAD,
    ID,
    LEMMA,
    UPOS,
    Cells,
    put_label,
)
from chunkstudio.formats.columns.ud.graph import Graph
from chunkstudio.formats.columns.ud.surface import Token, spaced_text, tokens_of
from chunkstudio.formats.columns.ud.targets import Targets
from chunkstudio.formats.columns.ud.tree import Tree
from chunkstudio.formats.columns.ud.words import Word


class EditedSentence:
    def __init__(
        self, words: Sequence[Word], blocks: Sequence[Block], targets: Targets, *, is_whole: bool
    ) -> None:
        """It `is_whole` if it has a word for each of one block's, in their order."""
        self._words, self._blocks, self._targets = words, blocks, targets
        self._is_whole = is_whole and [word.old for word in words] == blocks[0].words
        for at, word in enumerate(words):
            word.cells = list(word.old.cells) if word.old else targets.header.blank_cells()
            if not (word.old and word.old.form == word.form):
                targets.put_word(word.cells, word.form)
            if not self._is_whole:
                word.cells[ID] = str(at + 1)
        # Each row with the line that it was, or a comment that stood among them.
        self._rows: list[tuple[Line | None, Cells] | str] = []

    def label(self, first_token: int) -> None:
        self._targets.fill(self._words, first_token, self._blocks, is_whole=self._is_whole)
        for word in self._words:
            if word.is_shifted and word.old and word.old.cells[UPOS] != word.cells[UPOS]:
                word.cells[LEMMA] = word.cells[FEATS] = EMPTY

    def open_paragraph_at(self, block: Block) -> None:
        """Within a sentence, MISC says so."""
        for word in self._words:
            if word.old and word.old.block is block:
                put_label(word.cells, "NewPar", "Yes")
                return

    def mend(self, next_token: int | None, is_kept: Mask) -> str | None:
        """Put the rows in order. Gives the sentence's text, unless only labels have changed."""
        block = self._blocks[0]
        is_as_worded = self._is_whole and all(x.old and x.old.form == x.form for x in self._words)
        if is_as_worded and (next_token is not None or block.words[-1].spacing.text):
            self._keep_rows(block, [])
            return None
        tokens = tokens_of(self._words)
        text = spaced_text(tokens, next_token)
        if self._is_whole:
            self._keep_rows(block, tokens)
        else:
            self._rebuild_rows(tokens, is_kept)
        return text

    def lines(self) -> Iterator[str]:
        header = self._targets.header
        for row in self._rows:
            if isinstance(row, str):
                yield row
                continue
            old, cells = row
            is_same = old and old.cells == cells and not self._targets.added_fields
            yield old.text if old and is_same else header.line(cells)

    def _keep_rows(self, block: Block, tokens: Sequence[Token]) -> None:
        new: dict[Line | None, Cells] = {word.old: word.cells for word in self._words}
        new |= {token.multiword: token.cells for token in tokens if token.multiword}
        dissolved = {x.multiword for x in block.words} - new.keys() if tokens else set()
        for line in block.body:
            if line not in dissolved:
                self._rows.append(
                    line if isinstance(line, str) else (line, new.get(line, line.cells))
                )

    def _rebuild_rows(self, tokens: Sequence[Token], is_kept: Mask) -> None:
        tree = Tree(self._words) if any(block.has_tree for block in self._blocks) else None
        if tree:
            tree.put()
        else:
            self._renumber_heads()
        graph = Graph(self._words, self._blocks, is_kept)
        if any(block.has_graph for block in self._blocks):
            graph.mend(tree)
        firsts = {word.old for word in self._words}
        for block in self._blocks:
            self._rows += (x for x in block.body if isinstance(x, str) and block.words[0] in firsts)
        self._rows += graph.empty_nodes.get(0, ())
        for token in tokens:
            if token.multiword:
                self._rows.append((token.multiword, token.cells))
            for word in token.words:
                self._rows.append((word.old, word.cells))
                self._rows += graph.empty_nodes.get(int(word.cells[ID]), ())

    def _renumber_heads(self) -> None:
        """In a sentence that was parsed in part, a head that is gone is not replaced."""
        ids: dict[Line | None, str] = {x.old: x.cells[ID] for x in self._words if x.old}
        for word in self._words:
            if word.old and word.cells[HEAD] != "0":
                word.cells[HEAD] = ids.get(word.old.block.by_id.get(word.cells[HEAD]), EMPTY)
