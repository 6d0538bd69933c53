"""The states of the lattice, which allow well-formed label sequences alone."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Ints, Mask
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import OUTSIDE, ill_formed, join_label, opening, split_label
from chunkstudio.models.checks import require, require_ids
from chunkstudio.models.encoding import stored

# Rows of weights are padded to a multiple of this, so that loops over them run on whole vectors.
_LANES = 8


@stored("crf.States", "labels label_ids opens closes")
@dataclass(frozen=True, eq=False)
class States:
    """A chunk label has two states: the chunk ends at this word, or it goes on.

    Words can then speak for the end of a chunk as well as for its start. Any other label, such
    as O or a POS tag, is one state that both opens and closes.
    """

    labels: Vocabulary
    # For each state: its label, and whether a chunk may start and end there.
    label_ids: Ints
    opens: Mask
    closes: Mask

    @classmethod
    def of(cls, labels: Vocabulary, kind: Kind) -> "States":
        """The states for these labels, and for the ``B-`` of any ``I-`` that lacks one."""
        if kind is Kind.SPANS:
            labels = labels.including(map(opening, labels))
        rows = []
        for number, label in enumerate(labels):
            prefix, span_type = split_label(label) if kind is Kind.SPANS else (OUTSIDE, "")
            rows.append((number, prefix != "I", True))
            if prefix != OUTSIDE and join_label("I", span_type) in labels:
                rows.append((number, prefix != "I", False))
        label_ids, opens, closes = zip(*rows, strict=True)
        return cls(labels, np.array(label_ids, dtype=np.int32), np.array(opens), np.array(closes))

    def check(self) -> None:
        require_ids(self.label_ids, len(self.labels))
        require(len(self) and self.opens.shape == self.closes.shape == self.label_ids.shape)

    def __len__(self) -> int:
        return len(self.label_ids)

    @property
    def width(self) -> int:
        """The length of a padded row."""
        return -(-len(self) // _LANES) * _LANES

    @property
    def long_type_count(self) -> int:
        """How many types have chunks of several words."""
        return int((self.opens & ~self.closes).sum())

    def in_blocks(self) -> "States":
        """These states in the order of the wide lattice: last words, only words, first, inner."""
        blocks = np.where(self.closes, self.opens, 3 - self.opens)
        order = np.lexsort((self._types(), blocks))
        return States(self.labels, self.label_ids[order], self.opens[order], self.closes[order])

    def allowed(self) -> Mask:
        """Which state (column) may follow which (row)."""
        types = self._types()
        continues = np.outer(~self.closes, ~self.opens) & (types[:, None] == types)
        return np.asarray(np.outer(self.closes, self.opens) | continues)

    def spelling(self) -> Mask:
        """Which label (column) each state (row) is written as."""
        return np.asarray(self.label_ids[:, None] == np.arange(len(self.labels)))

    def path_of(self, labels: Column, offsets: Ints) -> Ints:
        """Each token's state. A stray ``I-`` opens a chunk, as it does for scoring."""
        ids = labels.ids_in(self.labels)
        if not self.opens.all():
            opening_ids = labels.map(opening).ids_in(self.labels)
            ids = np.where(ill_formed(labels, offsets), opening_ids, ids)
        closing, going_on = numbers = np.zeros((2, len(self.labels)), dtype=np.int32)
        numbers[1 - self.closes, self.label_ids] = np.arange(len(self))
        is_followed = np.roll(~self.opens[closing[ids]], -1)
        return np.where(is_followed, going_on[ids], closing[ids])

    def labels_of(self, path: Ints) -> Column:
        return Column(self.label_ids[path], self.labels)

    def _types(self) -> Ints:
        return Column(self.label_ids, self.labels).map(lambda label: split_label(label)[1]).ids
