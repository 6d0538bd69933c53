"""How the lines of a file of columns are cut into cells, and which of them are tokens."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.schemes import is_label, joins_labels
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.formats.annotator_columns import GAPS, annotator_columns
from chunkstudio.formats.columns.comments import DocumentMarks, declared_layers
from chunkstudio.formats.columns.quoting import Quoting
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.layer_columns import ColumnPlan, ColumnSample
from chunkstudio.formats.options import SENTENCE, ColumnChoice, ReadOptions
from chunkstudio.formats.roles import (
    guess_roles,
    holds_spans,
    is_header,
    is_sure_label,
    is_typed,
    looks_like_tags,
    named_roles,
    names_words,
    share,
    word_place,
)
from chunkstudio.formats.sentence_breaks import Row
from chunkstudio.formats.text_files import BLANKS, InputFile, split_blanks

DOCUMENT_MARK = "-DOCSTART-"

MAX_COLUMNS = 1_000
# What no cell between tabs can hold.
CELL_BREAK = rf"[\t\r\n\0]|^[{BLANKS}]|[{BLANKS}]$|^$"
_METADATA = re.compile(r"#+ ?[\w.:-]+( id)? = ")
_HASHTAG = re.compile(r"#(?!end$)\w")
# In Label Studio's export, all that follows these two cells is the label.
_FILLERS = " -X- _ "
_SAMPLE_ROWS = 2_000


@dataclass(frozen=True)
class Layout:
    """How a file's lines are cut into cells, as most of its first lines show."""

    tabs: bool
    width: int
    # The first rows of that width, column by column.
    sample: Sequence[Sequence[str]]
    # For each of those rows, a number that the others of its sentence have too.
    sentences: Sequence[int]
    # The share of the first rows that have that width.
    regularity: float
    header: Sequence[str]
    declared: Sequence[ColumnChoice]
    # Whether the last cell may hold spaces, though spaces separate the others.
    is_open_ended: bool
    quoting: Quoting

    @classmethod
    def of(cls, file: InputFile) -> "Layout":
        return file.derived(cls._judged)

    @classmethod
    def _judged(cls, file: InputFile) -> "Layout":
        numbered = _sample_lines(file.head[:_SAMPLE_ROWS])
        sentences, lines = zip(*numbered, strict=True)
        tabs = share(lines, _is_cut_by_tabs) >= 0.5
        if is_open_ended := not tabs and _is_open_ended(lines):
            sentences, lines = zip(*(x for x in numbered if _FILLERS in x[1]), strict=True)
        rows = [_cut(line, tabs, is_open_ended) for line in lines]
        quoting = Quoting.of(file.text, lines) if tabs else Quoting.NONE
        if quoting is not Quoting.NONE:
            rows = [list(map(quoting.read, row)) for row in rows]
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda each: (widths[each], each))
        homes = [home for home, row in zip(sentences, rows, strict=True) if len(row) == width]
        rows = [row for row in rows if len(row) == width]
        header = rows.pop(0) if len(rows) > 1 and _starts_with_header(rows) else []
        sample = list(zip(*rows, strict=True))
        return cls(
            tabs=tabs,
            width=width,
            sample=sample,
            sentences=homes[-len(rows) :],
            regularity=widths[width] / len(lines),
            header=header,
            declared=declared_layers(file),
            is_open_ended=is_open_ended,
            quoting=quoting,
        )

    @cached_property
    def label_places(self) -> tuple[int, ...]:
        word = word_place(self.sample)
        places = {at for at, cells in enumerate(self.sample) if at != word and holds_spans(cells)}
        team = annotator_columns(self.sample, word)
        return tuple(sorted(places.union(team.filled if team.kind is Kind.SPANS else ())))

    @cached_property
    def roles(self) -> dict[str, int]:
        """The places that seem to have the words, the main tags and the main spans."""
        if self.header:
            return named_roles(self.header, self.sample)
        return guess_roles(self.sample, self.sentences)

    @property
    def names(self) -> Sequence[str]:
        return self.header or [str(place + 1) for place in range(self.width)]

    def plan(self, options: ReadOptions) -> ColumnPlan:
        sample = ColumnSample(self.names, self.sample, self.roles, bool(self.header), self.declared)
        plan = sample.plan(options)
        return replace(plan, roles={x: at for x, at in plan.roles.items() if x != SENTENCE})

    def is_labelled(self, places: Mapping[str, int]) -> bool:
        has_tags = "pos" in places and looks_like_tags(self.sample[places["pos"]])
        return has_tags or "chunk" in places or "pos" not in places or bool(self.header)

    def cells(self, line: str) -> list[str]:
        cells = self.spelled_cells(line)
        return cells if self.quoting is Quoting.NONE else list(map(self.quoting.read, cells))

    def spelled_cells(self, line: str) -> list[str]:
        """The cells with whatever quotes the line has round them."""
        cells = _cut(line, self.tabs, self.is_open_ended)
        if self.tabs and len(cells) != self.width and self.label_places:
            # A line typed with spaces into a file of tabs. Its labels show that it is whole.
            spaced = _cut(line, tabs=False)
            is_whole = len(spaced) == self.width and is_sure_label(spaced[self.label_places[0]])
            if is_whole and (len(cells) == 1 or " " not in cells[0]):
                return spaced
        return cells

    def rows(
        self, file: InputFile, progress: Progress, notes: set[str], marks: DocumentMarks
    ) -> Iterator[Row]:
        """The file's rows, document marks included. Adds to `notes` what else it has."""
        width, header = self.width, self.header
        separator, other = "\t " if self.tabs else " \t"
        if self.quoting is not Quoting.NONE or "\f" in file.text or "\v" in file.text:
            other = ""  # Every line has this, and so is cut with care.
        cells: list[str] = []
        for number, line in file.lines(progress):
            above, cells = cells, line.split(separator, width)
            if len(cells) != width or other in line or "" in cells or line[0] in "#-":
                cells = self.cells(line) if line else []
                if cells and cells[0][0] == "#" and self._is_comment(line, cells, above):
                    if number > 1 or not self.declared:
                        notes.add("comments")
                    marks.comment(number, line.strip())
                    cells = []
                    continue
                if cells and cells[0].startswith(DOCUMENT_MARK):
                    cells = [DOCUMENT_MARK, *cells[1:], *["O"] * width][:width]
                if cells and len(cells) != width:
                    yield number, self._misfit(line, len(cells))
                    continue
            if header and cells == header:
                notes.add("the header line")
                continue
            yield number, cells

    def _is_comment(self, line: str, cells: Sequence[str], above: Sequence[str]) -> bool:
        is_full = len(cells) == self.width
        if _METADATA.match(line.lstrip()) and not (self.tabs and is_full):
            return True
        if is_full and all(_is_label_or_gap(cells[place]) for place in self.label_places[:1]):
            return False
        # A faulty row of a word such as # or #harvest must be refused, not skipped.
        if len(cells) > self.width + 1 or cells[0].startswith("# "):
            return True
        in_sentence = above and above[0] != DOCUMENT_MARK
        if (is_full and self.tabs) or (in_sentence and _HASHTAG.match(cells[0])):
            return False
        tagged = all(cell.isupper() or cell in ("#", "0", "o") for cell in cells[1:])
        return len(cells) == 1 or not (tagged or (is_typed(cells[-1]) and cells[-1][0].isupper()))

    def _misfit(self, line: str, found: int) -> InputError:
        hint = ""
        if found > self.width and not self.tabs:
            hint = " A word may hold a space only if tabs separate the columns."
        elif self.tabs and "\t" not in line:
            hint = " They separate theirs by tabs."
        return misfit(line, found, f"other lines have {self.width}.{hint}")


def misfit(line: str, found: int, expected: str) -> InputError:
    """The fault of a row that has too few cells or too many."""
    return InputError(f"{quoted(line)} has {found} column{'s' * (found != 1)}, where {expected}")


def opens_with(cells: Sequence[str] | InputError, word: str) -> bool:
    return not isinstance(cells, InputError) and bool(cells) and cells[0] == word


def without_document_marks(rows: Iterator[Row], marks: DocumentMarks) -> Iterator[Row]:
    for line, cells in rows:
        if opens_with(cells, DOCUMENT_MARK):
            marks.mark(line)
            yield line, ()
        else:
            yield line, cells


def _sample_lines(head: Sequence[str]) -> list[tuple[int, str]]:
    """The lines that may be tokens, each with the number of empty lines above it."""
    filled = [(at, line) for at, line in enumerate(head) if line.strip(BLANKS)]
    lines = [(at - count, line) for count, (at, line) in enumerate(filled)]
    plain = [each for each in lines if not each[1].lstrip().startswith(("#", DOCUMENT_MARK))]
    return plain or [each for each in lines if not _METADATA.match(each[1])] or [(0, "#")]


def _starts_with_header(rows: Sequence[Sequence[str]]) -> bool:
    """Annotators' names are known by standing over columns of spans."""
    first = rows[0]
    if is_header(first):
        return True
    if not names_words(first[:1]) or any(map(_is_label_or_gap, first)):
        return False
    below = list(zip(*rows[1:], strict=True))
    team = annotator_columns(below, 0)
    is_named = [first[at] not in below[at] and not is_typed(first[at]) for at in team.places]
    return team.kind is Kind.SPANS and len(is_named) > 1 and all(is_named)


def _is_label_or_gap(cell: str) -> bool:
    return is_label(cell) or cell in GAPS


def _is_open_ended(lines: Sequence[str]) -> bool:
    """Not so if other columns follow Label Studio's four, as the rows that are O show."""
    labels = [line.partition(_FILLERS)[2].strip() for line in lines if _FILLERS in line]
    if 2 * len(labels) <= len(lines):
        return False
    return OUTSIDE in labels or not any(x.startswith("O ") or joins_labels(x) for x in labels)


def _cut(line: str, tabs: bool, is_open_ended: bool = False) -> list[str]:
    if is_open_ended and _FILLERS in line.rstrip(BLANKS) and "\t" not in line:
        start, fillers, label = line.rstrip(BLANKS).partition(_FILLERS)
        return [*split_blanks(start + fillers, MAX_COLUMNS), label.lstrip(BLANKS)]
    return tabbed_cells(line) if tabs else split_blanks(line, MAX_COLUMNS)


def tabbed_cells(line: str) -> list[str]:
    """Several tabs in a row are one break."""
    return [cell for piece in line.split("\t", MAX_COLUMNS) if (cell := piece.strip(BLANKS))]


def _is_cut_by_tabs(line: str) -> bool:
    """Not so for ``word<TAB>NN B-NP``, where tabs and spaces are used alike."""
    if "\t" not in line:
        return False
    cells = tabbed_cells(line)
    last = cells[-1].split(" ")
    return len(cells) > 1 and not (len(last) > 1 and is_sure_label(last[-1]))
