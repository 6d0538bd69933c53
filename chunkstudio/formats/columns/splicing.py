"""Writes an edited corpus into the lines of the file it came from, so that a diff shows the edits.

The file is read again to learn each token's line, and `Corpus.origins` ties the corpus's tokens to
those. Sentences that did not change are copied. A format says how to write one that did.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from chunkstudio.base.arrays import Ints, Mask
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.source import NEW_TOKEN
from chunkstudio.formats.grid import Grid
from chunkstudio.formats.line_ends import end_of, lines_with_ends, usual_line_end
from chunkstudio.formats.text_files import BLANKS, InputFile


@dataclass(frozen=True)
class OldToken:
    """A token of the file. Its lines have no line ends."""

    line: str
    # What stands between it and the token before it, in its sentence.
    above: list[str]
    # What follows it in its sentence, if it is the last token.
    below: list[str]
    sentence: int
    sentence_length: int


# Gives the lines of a changed sentence, from the number of its first token and what its tokens
# were in the file. Those that the file did not have are None.
SentenceWriter = Callable[[int, list[OldToken | None]], list[str]]


class SourceLines:
    """A file cut into sentences, each with its comments, and the breaks between them."""

    def __init__(self, file: InputFile, grid: Grid, is_break: Callable[[str], bool]) -> None:
        self._lines = lines_with_ends(file.raw_text)
        self._newline = usual_line_end(self._lines[0])
        self._ends_open = not end_of(self._lines[-1])
        self._lines[-1] += self._newline * self._ends_open
        self._grid = grid = self._uncut(grid, is_break) if grid.plan.splits else grid
        # Sentence s has the lines from starts[s] up to stops[s].
        self._starts = (grid.lines[grid.offsets[:-1]] - 1).tolist()
        self._stops = grid.lines[grid.offsets[1:] - 1].tolist()
        self._take_in_surroundings(is_break)

    def change_surroundings(self, change: Callable[[str], str]) -> None:
        """Change the lines that are no token's, such as a header."""
        is_token = np.zeros(len(self._lines), dtype=bool)
        is_token[self._grid.lines - 1] = True
        for number in np.flatnonzero(~is_token).tolist():
            line = self._lines[number]
            self._lines[number] = change(line.rstrip("\r\n")) + end_of(line)

    def splice(
        self, corpus: Corpus, intact: Mask, write_sentence: SentenceWriter, progress: Progress
    ) -> str:
        """The file's text for `corpus`, whose `intact` sentences are the file's own."""
        assert corpus.origins is not None
        homes = np.searchsorted(self._grid.offsets, corpus.origins, side="right") - 1
        intact = intact & whole_sentences(corpus, self._grid.offsets)
        pieces, last = [self._break_before(0)], -1
        for number in progress.each(range(len(corpus))):
            tokens = homes[slice(*corpus.bounds(number))].tolist()
            sources = [home for home in dict.fromkeys(tokens) if home >= 0] or [last]
            pieces.append(self._break_between(last, sources[0], opening=not number))
            if intact[number]:
                own = self._lines[self._starts[sources[0]] : self._stops[sources[0]]]
                pieces.append("".join(own))
            else:
                # The second half of a split sentence leaves the comments to the first.
                pieces += (line for home in sources if home != last for line in self._heading(home))
                pieces += self._rewritten(corpus, number, write_sentence)
            last = sources[-1]
        text = "".join([*pieces, self._break_before(len(self._starts))])
        return text.removesuffix(self._newline) if self._ends_open else text

    def _uncut(self, grid: Grid, is_break: Callable[[str], bool]) -> Grid:
        """The file's own sentences. The cuts that reading made are then written as edits are."""

        def is_the_files(token: int) -> bool:
            return any(map(is_break, self._lines[grid.lines[token - 1] : grid.lines[token] - 1]))

        starts = filter(is_the_files, grid.offsets[1:-1].tolist())
        return replace(grid, offsets=np.array([0, *starts, len(grid.lines)], dtype=np.int32))

    def _take_in_surroundings(self, is_break: Callable[[str], bool]) -> None:
        """Widen each sentence up to a break or, where the file lacks one, up to its neighbour."""
        lines, starts, stops = self._lines, self._starts, self._stops
        for sentence, top in enumerate([0, *stops[:-1]]):
            while starts[sentence] > top and not is_break(lines[starts[sentence] - 1]):
                starts[sentence] -= 1
        for sentence, bottom in enumerate([*starts[1:], len(lines)]):
            while stops[sentence] < bottom and not is_break(lines[stops[sentence]]):
                stops[sentence] += 1

    def _rewritten(self, corpus: Corpus, number: int, write: SentenceWriter) -> Iterator[str]:
        assert corpus.origins is not None
        origins = corpus.origins[slice(*corpus.bounds(number))].tolist()
        # Of several copies of a token, the first takes the lines around it.
        old = [
            None if origin == NEW_TOKEN else self._token(origin, origin != before)
            for before, origin in pairwise([NEW_TOKEN, *origins])
        ]
        # A file may mix line ends, and a line that was not edited keeps its own.
        own = (self._lines[self._grid.lines[origin] - 1] for origin in origins if origin >= 0)
        ends = {line.rstrip("\r\n"): end_of(line) for line in own}
        lines = write(int(corpus.offsets[number]), old)
        return (line + ends.get(line, self._newline) for line in lines)

    def _heading(self, sentence: int) -> list[str]:
        """What stands above a sentence."""
        first_line = self._grid.lines[self._grid.offsets[sentence]] - 1
        return self._lines[self._starts[sentence] : first_line]

    def _token(self, token: int, with_surroundings: bool) -> OldToken:
        lines, offsets = self._grid.lines, self._grid.offsets
        sentence = int(offsets.searchsorted(np.int32(token), side="right")) - 1
        first, stop, line = offsets[sentence], offsets[sentence + 1], lines[token] - 1
        heading_stop = self._starts[sentence] + len(self._heading(sentence))
        top = heading_stop if token == first else lines[token - 1]
        bottom = self._stops[sentence] if token == stop - 1 else line + 1
        if not with_surroundings:
            top, bottom = line, line + 1
        texts = [text.rstrip("\r\n") for text in self._lines[top:bottom]]
        at = line - top
        return OldToken(texts[at], texts[:at], texts[at + 1 :], sentence, int(stop - first))

    def _break_before(self, sentence: int) -> str:
        start = self._stops[sentence - 1] if sentence else 0
        stop = self._starts[sentence] if sentence < len(self._starts) else len(self._lines)
        return "".join(self._lines[start:stop])

    def _break_between(self, last: int, sentence: int, opening: bool) -> str:
        """The break before a sentence, or the document mark of one that was dropped before it."""
        breaks = [self._break_before(each) for each in range(max(last, 0) + 1, sentence + 1)]
        marked = [text for text in breaks if text.strip()]
        if opening:
            return marked[-1].lstrip() if marked and not self._break_before(0).strip() else ""
        return (marked or breaks or [self._newline])[-1]


def whole_sentences(corpus: Corpus, original_offsets: Ints) -> Mask:
    """Which sentences have just the tokens of a sentence of the original, in their order."""
    origins, starts = corpus.origins, corpus.offsets[:-1]
    assert origins is not None
    home = np.searchsorted(original_offsets[:-1], origins[starts], side="right") - 1
    shifts = np.repeat(original_offsets[:-1][home] - starts, corpus.lengths)
    in_place = np.logical_and.reduceat(origins == np.arange(len(origins)) + shifts, starts)
    return np.asarray(in_place & (corpus.lengths == np.diff(original_offsets)[home]))


def is_blank(line: str) -> bool:
    return not line.strip(f"{BLANKS}\r\n")
