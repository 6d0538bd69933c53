"""Where a layer's labels came from, which is read off the project's history and stored nowhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.checking.checks import as_given
from chunkstudio.base.arrays import Codes, Integers, Ints, Longs, Mask, run_members
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.layer import Layer, Status
from chunkstudio.project.edits import Author, Edit, LayerChange, Relabelling, Splice

_GONE = -1
NOBODY = 0


class Retyping(NamedTuple):
    """Words that were edited, near a token of the corpus as it now is."""

    token: int
    old: str
    new: str


@dataclass(frozen=True, eq=False)
class Provenance:
    """Its layers fit the corpus as it now is. A word that was typed in has its present label."""

    # As the file had it. A layer that was added later is unlabelled.
    original: Layer
    # As the file, Pre-label or a word list left it, before the user and the loop had their say.
    given: Layer
    # For each token, the `Author` who changed it last, or NOBODY.
    authors: Codes
    # The tokens whose labels the user has decided on, which no tool may change.
    settled: Mask
    retypings: list[Retyping]


def trace(corpus: Corpus, layer: str, edits: Sequence[Edit]) -> Provenance:
    """`edits` are all that made the corpus, oldest first."""
    tracer = _Tracer(corpus, corpus.layer(layer))
    for edit in reversed(edits):
        tracer.take_back(edit)
    return tracer.provenance()


def settled_tokens(corpus: Corpus, layer: str, edits: Sequence[Edit]) -> Mask | None:
    found = corpus.find_layer(layer)
    return None if found is None else trace(corpus, found.name, edits).settled


def settled_after(settled: Mask, layer: str, edit: Edit) -> Mask:
    """What `trace` would find after one more edit, of which `resets_given` is false."""
    if isinstance(edit, Relabelling) and edit.layer == layer:
        settled = settled.copy()
        settled[edit.tokens] = edit.author is Author.USER
    return settled


def layer_identity(layer: str, edits: Sequence[Edit]) -> str:
    """The same for a layer after renaming, and another for a new layer of an old name."""
    changes = [edit for edit in edits if isinstance(edit, LayerChange)]
    for number, change in reversed(list(enumerate(changes))):
        if change.new is not None and change.new.name == layer:
            if change.old is None:
                return f"{layer} {number}"
            layer = change.old.name
    return layer


def resets_given(edit: Edit) -> bool:
    """Whether the edit may change some layer's `Provenance.given`."""
    if isinstance(edit, Relabelling):
        return edit.author is Author.LABELLER or _renames(edit) or _clears(edit)
    return isinstance(edit, Splice | LayerChange)


def _renames(edit: Relabelling) -> bool:
    """Renaming, merging or deleting a label changes the scheme, and corrects no error."""
    old, new = edit.old.label_set, edit.new.label_set
    return old is not None and new is not None and not all(map(new.named, old.names))


def _clears(edit: Relabelling) -> bool:
    return Status.UNLABELLED.value in edit.new.statuses


def _same_at_start(old: list[str], new: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))


class _Version:
    """A label and a status for each of today's tokens."""

    def __init__(self, corpus: Corpus, layer: Layer) -> None:
        self._corpus, self._layer = corpus, layer
        self._vocabulary, self._ids = layer.column.vocabulary, layer.column.ids.copy()
        self.statuses = np.repeat(layer.statuses, corpus.lengths)

    def put(self, tokens: Integers, labels: Column) -> None:
        self._vocabulary = self._vocabulary.including(labels.vocabulary)
        self._ids[tokens] = labels.ids_in(self._vocabulary)

    def clear(self, tokens: Integers) -> None:
        self.put(tokens, Column.from_strings([self._layer.kind.blank]))
        self.statuses[tokens] = Status.UNLABELLED

    def layer(self) -> Layer:
        """A sentence that was joined from two has the lower status."""
        statuses = np.minimum.reduceat(self.statuses, self._corpus.offsets[:-1])
        return replace(self._layer, column=Column(self._ids, self._vocabulary), statuses=statuses)


class _Tracer:
    """Goes back through the edits, and keeps track of where each token of the past is today."""

    def __init__(self, corpus: Corpus, layer: Layer) -> None:
        self._corpus = corpus
        # None once it is past the layer's addition.
        self._name: str | None = layer.name
        self._offsets, self._places = corpus.offsets, np.arange(corpus.token_count, dtype=np.int32)
        self._original, self._given = _Version(corpus, layer), _Version(corpus, layer)
        self._authors = np.full(corpus.token_count, NOBODY, dtype=np.uint8)
        # The last two mark the tokens whose given label, and status, are found.
        self._settled, self._has_label, self._has_status = np.zeros((3, len(self._places)), bool)
        self._retypings: list[Retyping] = []

    def take_back(self, edit: Edit) -> None:
        if isinstance(edit, Splice):
            self._splice(edit)
        elif isinstance(edit, Relabelling) and edit.layer == self._name:
            self._relabelling(edit)
        elif isinstance(edit, LayerChange) and edit.new and edit.new.name == self._name:
            self._name = None if edit.old is None else edit.old.name
            if edit.old is None:
                self._addition(edit.new)

    def provenance(self) -> Provenance:
        given = as_given(self._given.layer(), self._corpus)
        original, retypings = self._original.layer(), self._retypings[::-1]
        return Provenance(original, given, self._authors, self._settled, retypings)

    def _relabelling(self, edit: Relabelling) -> None:
        tokens = self._places[edit.tokens]
        tokens, labels = tokens[tokens != _GONE], edit.old.labels.take(tokens != _GONE)
        members, sentences = self._members(edit.sentences)
        statuses = edit.old.statuses[sentences]
        self._original.put(tokens, labels)
        self._original.statuses[members] = statuses
        is_last = self._authors[tokens] == NOBODY
        self._authors[tokens[is_last]] = edit.author
        if _clears(edit):
            self._has_label[members] = self._has_status[members] = True
        elif edit.author is Author.LABELLER:
            self._has_label[tokens] = self._has_status[members] = True
        elif _renames(edit):
            self._has_label[tokens] = True
        else:
            is_open, has_no_status = ~self._has_label[tokens], ~self._has_status[members]
            self._settled[tokens[is_last & is_open]] = edit.author is Author.USER
            self._given.put(tokens[is_open], labels.take(is_open))
            self._given.statuses[members[has_no_status]] = statuses[has_no_status]

    def _addition(self, layer: Layer) -> None:
        tokens, sentences = self._members(np.arange(len(layer.statuses)))
        # A first tag leaves its sentence unlabelled.
        is_begun = ~layer.column.where(layer.kind.blank.__eq__)[self._places != _GONE]
        is_begun &= ~layer.labelled[sentences]
        by_hand = (layer.statuses == Status.CHECKED)[sentences] | is_begun
        self._original.clear(np.arange(len(self._authors)))
        self._given.clear(tokens[by_hand & ~self._has_status[tokens]])
        is_last = self._authors[tokens] == NOBODY
        self._authors[tokens[is_last]] = np.where(by_hand, Author.USER, Author.LABELLER)[is_last]
        self._settled[tokens[is_last & is_begun]] = True

    def _splice(self, edit: Splice) -> None:
        old, new = edit.old.words.strings(), edit.new.words.strings()
        head = _same_at_start(old, new)
        tail = _same_at_start(old[head:][::-1], new[head:][::-1])
        start = int(self._offsets[edit.first])
        part, later = np.split(self._places[start:], [len(new)])
        # Words that took the place of as many others are the same tokens.
        between = part[head : len(new) - tail]
        if len(old) != len(new):
            between = np.full(len(old) - head - tail, _GONE, dtype=np.int32)
        if old != new:
            near = self._places[: start + head + 1].max(initial=0)
            texts = (" ".join(side[head : len(side) - tail]) for side in (old, new))
            self._retypings.append(Retyping(int(near), *texts))
        kept = self._places[:start], part[:head], between, part[len(new) - tail :], later
        self._places = np.concatenate(kept)
        before, _, after = np.split(
            np.diff(self._offsets), [edit.first, edit.first + len(edit.new)]
        )
        self._offsets = offsets_from_lengths(np.concatenate([before, edit.old.lengths, after]))

    def _members(self, sentences: Integers) -> tuple[Ints, Longs]:
        """Today's tokens of these past sentences, and for each its place in `sentences`."""
        starts = self._offsets[sentences]
        lengths = self._offsets[sentences + 1] - starts
        owners = np.repeat(np.arange(len(sentences)), lengths)
        tokens = self._places[run_members(starts, lengths)]
        return tokens[tokens != _GONE], owners[tokens != _GONE]
