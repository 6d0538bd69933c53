"""Setting the status, flag and note of sentences."""

from collections.abc import Sequence

import numpy as np

from chunkstudio.base.arrays import Integers, Ints
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Status
from chunkstudio.project.editing.relabelling import NOWHERE, layer_edit
from chunkstudio.project.edits import Marking, Marks, Relabelling


def set_status(
    corpus: Corpus, layer: str, sentences: Integers | Sequence[int], status: Status
) -> Relabelling:
    """Sentences that become unlabelled lose their labels in the layer."""
    target, numbers = corpus.layer(layer), np.unique(np.asarray(sentences, dtype=np.int32))
    tokens: Integers = NOWHERE
    if status is Status.UNLABELLED:
        tokens = np.flatnonzero(np.repeat(np.isin(np.arange(len(corpus)), numbers), corpus.lengths))
    blanks = Column.from_strings([target.kind.blank]).take(np.zeros_like(tokens))
    description = f"Mark {_named(numbers)} as {status.word}"
    return layer_edit(target, description, tokens, blanks, numbers, status.for_each(len(numbers)))


def set_flag(corpus: Corpus, sentences: Integers | Sequence[int], flagged: bool) -> Marking:
    numbers = np.unique(np.asarray(sentences, dtype=np.int32))
    numbers = numbers[corpus.info.flags[numbers] != flagged]
    old = _marks(corpus, numbers)
    description = f"{'Flag' if flagged else 'Unflag'} {_named(numbers)}"
    return Marking(description, numbers, old, old._replace(flags=~old.flags))


def set_note(corpus: Corpus, sentence: int, text: str) -> Marking:
    """An empty note is none."""
    note = text.strip()
    numbers = np.array([sentence] if note != corpus.info.notes[sentence] else [], dtype=np.int32)
    old = _marks(corpus, numbers)
    new = old._replace(notes=Column.from_strings([note] * len(numbers)))
    description = f"{'Write a' if note else 'Delete the'} note on sentence {sentence + 1:,}"
    return Marking(description, numbers, old, new)


def _marks(corpus: Corpus, sentences: Ints) -> Marks:
    return Marks(corpus.info.flags[sentences], corpus.info.notes.take(sentences).compact())


def _named(sentences: Ints) -> str:
    if len(sentences) == 1:
        return f"sentence {sentences[0] + 1:,}"
    return f"{len(sentences):,} sentences"
