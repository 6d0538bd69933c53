"""How the lines of vertical text are cut into cells, and what ends its sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from chunkstudio.corpus.layer import POS
from chunkstudio.formats.columns.layout import MAX_COLUMNS
from chunkstudio.formats.columns.markup import tags_of
from chunkstudio.formats.columns.splicing import is_blank
from chunkstudio.formats.layer_columns import ColumnPlan, ColumnSample
from chunkstudio.formats.options import (
    DECLARATION_KEY,
    SENTENCE,
    WORD,
    ColumnChoice,
    ReadOptions,
    declared_choices,
)
from chunkstudio.formats.roles import (
    echoes,
    guess_roles,
    holds_spans,
    looks_like_tags,
    named_roles,
)
from chunkstudio.formats.sentence_breaks import is_full_stop
from chunkstudio.formats.text_files import BLANKS, InputFile, split_blanks

# What TreeTagger's models call the end of a sentence: most of them, then German and Dutch,
# Spanish, Portuguese and Galician, Bulgarian, Estonian, and Chinese.
END_TAGS = frozenset(
    {"SENT", "$.", "FS", "Fp", "Fit", "Fat", "PT_SENT", "Z.Fst", "Z.Int", "Z.Exc", "ew"}
)
# The lemmas that it gives to words which it does not know, and to numbers.
TAGGER_LEMMAS = frozenset({"<unknown>", "@card@"})
NAMES_COMMENT = re.compile(r"<!-- (?:#vrt positional-|Positional )attributes:(.*)-->")
LAYERS_COMMENT = re.compile(rf"<!-- {DECLARATION_KEY} = (.*) -->")

_SAMPLE_LINES = 2_000


@dataclass(frozen=True)
class VerticalLayout:
    """What the first lines show."""

    tabs: bool
    width: int
    # The first rows of that width, column by column.
    sample: Sequence[Sequence[str]]
    # The share of the first rows that have that width.
    regularity: float
    # The empty lines, or runs of them, that stand between two of those rows.
    gaps: int
    markup: Sequence[str]

    @classmethod
    def of(cls, file: InputFile) -> "VerticalLayout":
        return file.derived(cls._judged)

    @classmethod
    def _judged(cls, file: InputFile) -> "VerticalLayout":
        head = file.head[:_SAMPLE_LINES]
        markup = [line for line in head if tags_of(line)]
        others = [line for line in head if not tags_of(line)]
        runs = [list(run) for is_gap, run in groupby(others, is_blank) if not is_gap]
        lines = [line for run in runs for line in run] or [""]
        rows = [_cut(line, tabs=False) for line in lines]
        tabs = any("\t" in line for line in lines) or not _are_tagged(rows)
        if tabs:
            rows = [_cut(line, tabs) for line in lines]
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda each: (widths[each], each))
        sample = list(zip(*(row for row in rows if len(row) == width), strict=True))
        return cls(tabs, width, sample, widths[width] / len(rows), len(runs) - 1, markup)

    @cached_property
    def header(self) -> list[str]:
        """The names that a comment gives the columns. A slash after one says that it holds sets."""
        comment = next(filter(None, map(NAMES_COMMENT.search, self.markup)), None)
        names = [name.rstrip("/") for name in comment[1].split()] if comment else []
        return names if len(names) == self.width else []

    @cached_property
    def declared(self) -> list[ColumnChoice]:
        comment = next(filter(None, map(LAYERS_COMMENT.search, self.markup)), None)
        return declared_choices(comment and comment[1])

    @property
    def names(self) -> list[str]:
        return self.header or [str(place + 1) for place in range(self.width)]

    @cached_property
    def roles(self) -> dict[str, int]:
        """The places that seem to have the words, the main tags and the main spans."""
        roles = guess_roles(self.sample)
        tags = self.sample[roles.get(POS, roles[WORD])]
        if echoes(tags, self.sample[roles[WORD]]) and not looks_like_tags(tags):
            roles.pop(POS, None)
        named = named_roles(self.header, self.sample) if self.header else {}
        named.pop(SENTENCE, None)
        return {x: at for x, at in roles.items() if x == WORD or at not in named.values()} | named

    @cached_property
    def least_width(self) -> int:
        """A row may stop short of the last columns if those are often empty."""
        return 1 + max((at for at, cells in enumerate(self.sample) if all(cells)), default=0)

    @cached_property
    def has_end_tags(self) -> bool:
        return POS in self.roles and not END_TAGS.isdisjoint(self.sample[self.roles[POS]])

    @cached_property
    def is_tagger_output(self) -> bool:
        """Whether it is TreeTagger's, where few empty lines follow the ends of sentences."""
        if not self.has_end_tags and TAGGER_LEMMAS.isdisjoint(self.sample[-1]):
            return False
        return 2 * self.gaps < sum(map(is_full_stop, self.sample[self.roles[WORD]]))

    def is_stop(self, cells: Sequence[str]) -> bool:
        """Whether TreeTagger ends a sentence at this row."""
        if self.has_end_tags:
            return cells[self.roles[POS]] in END_TAGS
        return is_full_stop(cells[self.roles[WORD]])

    def plan(self, options: ReadOptions) -> ColumnPlan:
        guessed = {WORD: self.roles[WORD]} if self.declared else self.roles
        sample = ColumnSample(self.names, self.sample, guessed, bool(self.header), self.declared)
        return sample.plan(options)

    def cells(self, line: str) -> list[str]:
        """As many as there are columns, unless the row is faulty."""
        cells = _cut(line, self.tabs)
        if len(cells) < self.least_width or any(cells[self.width :]):
            return cells
        return cells[: self.width] + [""] * (self.width - len(cells))


def _cut(line: str, tabs: bool) -> list[str]:
    if not tabs:
        return split_blanks(line, MAX_COLUMNS)
    return [cell.strip(BLANKS) for cell in line.split("\t", MAX_COLUMNS)]


def _are_tagged(rows: Sequence[Sequence[str]]) -> bool:
    """Whether spaces separate columns, as they do once a file has been pasted."""
    alike = [row for row in rows if len(row) == len(rows[0])]
    if len(rows[0]) < 2 or len(alike) < 0.9 * len(rows):
        return False
    _, *columns = zip(*alike, strict=True)
    return not END_TAGS.isdisjoint(columns[0]) or any(map(holds_spans, columns))
