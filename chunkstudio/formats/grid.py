"""What every reader makes of a file: rows gathered into columns, checked against the limits."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_LABELS, MAX_SENTENCE_TOKENS
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.schemes import detect_scheme, is_label, to_iob2
from chunkstudio.formats.roles import is_sure_label, is_typed

# A line's number and a token's cells. A row with no cells ends a sentence.
Row = tuple[int, Sequence[str]]

_BATCH_ROWS = 500


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's tokens as it spells them, with a column for each role that it fills."""

    columns: Mapping[str, Column]
    offsets: Ints
    # For each token, the number of its line.
    lines: Ints
    # These two go into the corpus's `Source`.
    options: Mapping[str, str] = field(default_factory=dict)
    extras: tuple[str, ...] = ()

    def corpus(self, scheme: str | None = None) -> tuple[Corpus, str]:
        """The corpus, and the scheme that its chunks were read in."""
        chunks = self.columns.get("chunk")
        if chunks is not None:
            scheme = self.checked_scheme("chunk", scheme)
            chunks = to_iob2(chunks, self.offsets, scheme)
        corpus = Corpus.of(self.columns["word"], self.offsets)
        for layer, column in (("pos", self.columns.get("pos")), ("chunk", chunks)):
            corpus = corpus if column is None else corpus.with_column(layer, column)
        return corpus, scheme or "iob2"

    def checked_scheme(self, role: str, named: str | None = None) -> str:
        """The scheme of a column, once every label is seen to fit it."""
        labels = self.columns[role]
        scheme = named or detect_scheme(labels, self.offsets)
        self.refuse(role, lambda label: label == "0", "is a zero. The label for no chunk is O.")
        complaint = "is not a chunk label. Those are O, or a capital prefix and a type, as in B-NP."
        if scheme != "io":
            self.refuse(role, lambda label: not is_label(label), complaint)
        # The rest are labels if the user names the scheme, and far likelier slips if not.
        if named is None and scheme == "io":
            self.refuse(role, lambda label: label in ("o", "-", "_") or is_typed(label), complaint)
        elif named is None and labels.where(_lacks_type).sum() < labels.where(is_typed).sum():
            self.refuse(role, _lacks_type, "has no type after it, as the other labels have.")
        return scheme

    def refuse(self, role: str, is_wrong: Callable[[str], object], complaint: str) -> None:
        """Raise an error at the first of a column's strings that is wrong."""
        wrong = self.columns[role].where(is_wrong)
        if wrong.any():
            token = int(wrong.argmax())
            shown = quoted(self.columns[role][token])
            raise InputError(f"{shown} {complaint}", line=int(self.lines[token]))


def collect(rows: Iterable[Row], places: Mapping[str, int]) -> Grid:
    """Gather the cell at each role's place. Strings are interned as they come, to save memory."""
    builders = [_ColumnBuilder(role, place) for role, place in places.items()]
    lines, offsets = array("i"), array("i", [0])
    batch: list[Sequence[str]] = []

    def flush() -> None:
        if len(lines) - offsets[-1] > MAX_SENTENCE_TOKENS:
            raise sentence_too_long(lines[offsets[-1]])
        for builder in builders:
            builder.extend(batch, lines)
        batch.clear()

    for line, cells in rows:
        if cells:
            batch.append(cells)
            lines.append(line)
            if len(batch) == _BATCH_ROWS:
                flush()
        elif len(lines) > offsets[-1]:
            flush()
            offsets.append(len(lines))
    flush()
    if not lines:
        raise InputError("there are no sentences in the file.")
    if len(lines) > offsets[-1]:
        offsets.append(len(lines))
    columns = {builder.role: builder.column() for builder in builders}
    return Grid(columns, np.array(offsets, dtype=np.int32), np.array(lines, dtype=np.int32))


def sentence_rows(line: int, *columns: Sequence[str]) -> Iterator[Row]:
    """The rows of a sentence that stands on one line."""
    for cells in zip(*columns, strict=True):
        yield line, cells
    yield line, ()


def sentence_too_long(line: int) -> InputError:
    return InputError(
        f"the sentence that starts here is over the limit of {MAX_SENTENCE_TOKENS:,} tokens.",
        line=line,
    )


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def _lacks_type(label: str) -> bool:
    return not is_sure_label(label)


class _ColumnBuilder:
    def __init__(self, role: str, place: int) -> None:
        self.role = role
        self._place = place
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._ids = array("i")

    def extend(self, rows: Iterable[Sequence[str]], lines: Sequence[int]) -> None:
        numbers, place = self._numbers, self._place
        self._ids.fromlist([numbers[cells[place]] for cells in rows])
        if self.role != "word" and len(numbers) > MAX_LABELS:
            raise InputError(
                f"the {self.role} column passes the limit of {MAX_LABELS:,} different labels.",
                line=lines[self._ids.index(MAX_LABELS)],
            )

    def column(self) -> Column:
        column = Column(np.array(self._ids, dtype=np.int32), Vocabulary(self._numbers))
        # An unseen space would make a second label of the same name.
        if self.role != "word" and any(label != label.strip() for label in self._numbers):
            return column.map(lambda label: label.strip() or label)
        return column
