"""What a corpus knows of each sentence, apart from its tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chunkstudio.base.arrays import Integers, Ints, Mask
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.document import NO_DOCUMENT


@dataclass(frozen=True, eq=False)
class SentenceInfo:
    """Arrays with a place for each sentence. Never write to them: revisions share them."""

    # A sentence's number changes with every split and join before it, and its id never does.
    ids: Ints
    flags: Mask
    # Empty for a sentence with no note.
    notes: Column
    # Places in `Corpus.documents`, or NO_DOCUMENT.
    documents: Ints
    # For the next new sentence, so that none takes the id of one that is gone.
    next_id: int

    @classmethod
    def plain(cls, sentences: int) -> "SentenceInfo":
        """Ids from 1, and no flag, note or document."""
        return cls(
            ids=np.arange(1, sentences + 1, dtype=np.int32),
            flags=np.zeros(sentences, dtype=bool),
            notes=Column(np.zeros(sentences, dtype=np.int32), Vocabulary([""])),
            documents=np.full(sentences, NO_DOCUMENT, dtype=np.int32),
            next_id=sentences + 1,
        )

    @classmethod
    def concatenate(cls, parts: Sequence["SentenceInfo"]) -> "SentenceInfo":
        return cls(
            ids=np.concatenate([part.ids for part in parts]),
            flags=np.concatenate([part.flags for part in parts]),
            notes=Column.concatenate([part.notes for part in parts]),
            documents=np.concatenate([part.documents for part in parts]),
            next_id=max(part.next_id for part in parts),
        )

    def take(self, sentences: Integers | slice) -> "SentenceInfo":
        return replace(
            self,
            ids=self.ids[sentences],
            flags=self.flags[sentences],
            notes=self.notes.take(sentences),
            documents=self.documents[sentences],
        )

    def with_distinct_ids(self) -> "SentenceInfo":
        """The first sentence with an id keeps it, and the others get new ones."""
        if (np.diff(self.ids) > 0).all():
            return self
        repeated = np.ones(len(self.ids), dtype=bool)
        repeated[np.unique(self.ids, return_index=True)[1]] = False
        next_id, ids = self.next_id + int(repeated.sum()), self.ids.copy()
        ids[repeated] = np.arange(self.next_id, next_id)
        return replace(self, ids=ids, next_id=next_id)

    def number_of(self, sentence_id: int) -> int | None:
        """Where the sentence with this id now is, unless it is gone."""
        numbers = np.flatnonzero(self.ids == sentence_id)
        return int(numbers[0]) if len(numbers) else None
