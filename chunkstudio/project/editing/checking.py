"""The edits of the checking loop: one sentence checked, or many fixed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Integers
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import NO_TAG, Kind, Status
from chunkstudio.project.editing.relabelling import layer_edit
from chunkstudio.project.edits import Author, Relabelling


def check_sentence(
    corpus: Corpus, layer: str, sentence: int, labels: Sequence[str], description: str = ""
) -> Relabelling:
    """A sentence in which a word has no tag yet gets the labels, and keeps its status."""
    target, numbers = corpus.layer(layer), np.array([sentence])
    is_whole = target.kind is Kind.SPANS or NO_TAG not in labels
    statuses = Status.CHECKED.for_each(1) if is_whole else None
    tokens, column = corpus.tokens_of(numbers), Column.from_strings(labels)
    description = description or f"Check sentence {sentence + 1:,}"
    return layer_edit(target, description, tokens, column, numbers, statuses)


def apply_fixes(
    corpus: Corpus, before: Corpus, layer: str, labels: Column, sentences: Integers
) -> Relabelling:
    """Give these sentences the `labels` that were planned for the revision `before`.

    One that was edited or checked since then is left alone.
    """
    if corpus.words != before.words or not np.array_equal(corpus.offsets, before.offsets):
        raise ChunkStudioError(f"The words of {corpus.name} have changed. Look at the fixes again.")
    target = corpus.layer(layer)
    edited = corpus.sentences_with(~target.column.matches(before.layer(layer).column))
    sentences = np.setdiff1d(sentences, edited)
    sentences = sentences[target.statuses[sentences] != Status.CHECKED]
    tokens, statuses = corpus.tokens_of(sentences), Status.PREDICTED.for_each(len(sentences))
    description = f"Apply fixes to {counted(len(sentences), 'sentence')}"
    edit = layer_edit(target, description, tokens, labels.take(tokens), sentences, statuses)
    return replace(edit, author=Author.LOOP)
