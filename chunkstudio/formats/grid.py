"""What every reader makes of a file: its words and labels as columns, and what was wrong in it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from chunkstudio.base.arrays import Integers, Ints, Mask
from chunkstudio.base.errors import InputError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import offsets_from_lengths
from chunkstudio.corpus.document import Document
from chunkstudio.formats.layer_columns import ColumnPlan, LayerColumn
from chunkstudio.formats.sentence_facts import Fact

# A reader's cell for each token of a sentence that the file says is not labelled.
UNLABELLED = "\0unlabelled"


class BadSentencesError(InputError):
    """The first fault of each of some sentences, by the sentence's number. It names the first."""

    def __init__(self, faults: Mapping[int, InputError]) -> None:
        first = next(iter(faults.values()))
        super().__init__(first.cause, line=first.line)
        self.faults = faults


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's tokens and labels as it spells them."""

    plan: ColumnPlan
    words: Column
    labels: Mapping[LayerColumn, Column]
    offsets: Ints
    # For each token, the number of its line.
    lines: Ints
    # Why columns that were planned as layers cannot be.
    faults: Mapping[LayerColumn, InputError] = field(default_factory=dict)
    # Each document with its first token, in order. One with no id gets the file's name or a number.
    documents: Sequence[tuple[int, Document]] = ()
    extents: Ints | None = None
    # In a file of records, for each token: its record's number, and where the record's text starts
    # in its document's.
    records: Ints | None = None
    facts: Sequence[Fact] = ()
    # Why each sentence or record that is not here could not be read.
    bad: Sequence[InputError] = ()
    # The lines of their rows.
    bad_lines: Sequence[int] = ()
    # What the user should know of how the file was read.
    notices: Sequence[str] = ()
    # The rest go into the corpus's `Source`. Of the columns, those that are no layer are extras.
    options: Mapping[str, str] = field(default_factory=dict)
    column_titles: Mapping[int, str] = field(default_factory=dict)
    extras: tuple[str, ...] = ()

    def refuse(self, column: Column, is_wrong: Callable[[str], object], complaint: str) -> None:
        """Raise an error about the sentences in which a string of the column is wrong."""
        if any(map(is_wrong, column.vocabulary)) and (wrong := column.where(is_wrong)).any():
            tokens = np.flatnonzero(wrong)
            sentences, firsts = np.unique(self._sentences_of(tokens), return_index=True)
            raise BadSentencesError(
                {
                    sentence: InputError(
                        f"{quoted(column[at])} {complaint}", line=int(self.lines[at])
                    )
                    for sentence, at in zip(
                        sentences.tolist(), tokens[firsts].tolist(), strict=True
                    )
                }
            )

    def checked(self, is_wrong: Callable[[str], object], complaint: str) -> "Grid":
        """The grid without the sentences that fail a test, or the guessed layers that do."""
        faults = {}
        for layer, column in [(None, self.words), *self.labels.items()]:
            try:
                self.refuse(column, is_wrong, complaint)
            except BadSentencesError as fault:
                if layer is None or layer.is_required:
                    return self.without(fault.faults).checked(is_wrong, complaint)
                faults[layer] = fault
        return self.with_faults(faults)

    def without(self, faults: Mapping[int, InputError]) -> "Grid":
        """The grid with these sentences among the bad. If none is left, it is no such file."""
        bad = sorted([*self.bad, *faults.values()], key=lambda fault: fault.line or 0)
        gone = np.isin(np.arange(len(self.offsets) - 1), list(faults))
        if self.records is not None:
            homes = self.records[self.offsets[:-1], 0]
            gone = np.isin(homes, homes[gone])
        if gone.all():
            raise bad[0]
        return replace(self._keeping(~gone), bad=bad)

    def without_lines(self, lines: Sequence[int]) -> "Grid":
        """The grid without the sentences that have a token on one of these lines."""
        if not lines:
            return self
        return self._keeping(~np.logical_or.reduceat(np.isin(self.lines, lines), self.offsets[:-1]))

    def with_faults(self, faults: Mapping[LayerColumn, InputError]) -> "Grid":
        for layer, fault in faults.items():
            if layer.is_required:
                raise fault
        labels = {layer: column for layer, column in self.labels.items() if layer not in faults}
        return replace(self, labels=labels, faults={**self.faults, **faults})

    def with_documents_at(self, marks: Sequence[tuple[int, Document]]) -> "Grid":
        """The grid with documents that start at these lines."""
        starts = self.lines.searchsorted(np.array([line for line, _ in marks], dtype=np.int32))
        documents = zip(starts.tolist(), (document for _, document in marks), strict=True)
        return replace(self, documents=list(documents))

    def _sentences_of(self, tokens: Integers) -> Integers:
        return self.offsets.searchsorted(tokens, side="right") - 1

    def _keeping(self, sentences: Mask) -> "Grid":
        lengths = np.diff(self.offsets)
        tokens = np.flatnonzero(np.repeat(sentences, lengths))
        starts = tokens.searchsorted([start for start, _ in self.documents]).tolist()
        return replace(
            self,
            words=self.words.take(tokens).compact(),
            labels={layer: each.take(tokens).compact() for layer, each in self.labels.items()},
            offsets=offsets_from_lengths(lengths[sentences]),
            lines=self.lines[tokens],
            bad_lines=[*self.bad_lines, *np.delete(self.lines, tokens).tolist()],
            documents=[(at, each) for at, (_, each) in zip(starts, self.documents, strict=True)],
            extents=None if self.extents is None else self.extents[tokens],
            records=None if self.records is None else self.records[tokens],
        )


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= 40 else f"{text[:40]}…")
