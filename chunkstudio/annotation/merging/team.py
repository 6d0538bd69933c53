"""Several annotators' labels for one text, held so that size follows the labels that were given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chunkstudio.base.arrays import Integers, Ints, Longs, Mask
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.layer import Kind, Layer, Status
from chunkstudio.noise.pairing import ABSENT, counterparts


@dataclass(frozen=True, eq=False)
class Team:
    """A ballot is one annotator's labels for one sentence. Ballots are in order of annotator."""

    # Its layer called `layer` is the merged one, of which only checked sentences count.
    corpus: Corpus
    layer: str
    names: Sequence[str]
    # For each ballot: a place in `names`, and a sentence of the corpus.
    annotators: Ints
    sentences: Ints
    # One ballot's after another. Spans are well-formed.
    labels: Column

    @property
    def merged(self) -> Layer:
        return self.corpus.layer(self.layer)

    @property
    def kind(self) -> Kind:
        return self.merged.kind

    @cached_property
    def checked(self) -> Mask:
        return np.asarray(self.merged.statuses == Status.CHECKED)

    @cached_property
    def offsets(self) -> Ints:
        """Where each ballot starts in `labels`."""
        return offsets_from_lengths(self.corpus.lengths[self.sentences])

    @cached_property
    def tokens(self) -> Longs:
        """For each of `labels`, its token of the corpus."""
        return self.corpus.tokens_of(self.sentences)

    @cached_property
    def voters(self) -> Ints:
        """For each of `labels`, its annotator."""
        return np.repeat(self.annotators, np.diff(self.offsets))

    @cached_property
    def turnout(self) -> Longs:
        """For each sentence, how many annotators labelled it."""
        return np.bincount(self.sentences, minlength=len(self.corpus))

    @cached_property
    def disputed_tokens(self) -> Mask:
        """Those to which two annotators gave different labels."""
        some_label = np.zeros(self.corpus.token_count, dtype=np.int32)
        some_label[self.tokens] = self.labels.ids
        disputed = np.zeros(len(some_label), dtype=bool)
        disputed[self.tokens[some_label[self.tokens] != self.labels.ids]] = True
        return disputed

    @cached_property
    def disputed(self) -> Mask:
        """The sentences that have such a token."""
        return np.asarray(np.logical_or.reduceat(self.disputed_tokens, self.corpus.offsets[:-1]))

    def ballots_on(self, sentence: int) -> dict[int, list[str]]:
        """The labels of each annotator who has the sentence."""
        return {
            int(self.annotators[at]): self.labels.strings(self.offsets[at], self.offsets[at + 1])
            for at in np.flatnonzero(self.sentences == sentence)
        }

    def take(self, ballots: Integers) -> "Team":
        places = Corpus.of(self.labels, self.offsets).tokens_of(ballots)
        annotators, sentences = self.annotators[ballots], self.sentences[ballots]
        return replace(
            self, annotators=annotators, sentences=sentences, labels=self.labels.take(places)
        )

    def moved_to(self, corpus: Corpus, layer: str, rows: Integers | None = None) -> "Team":
        """The ballots on those of the sentences that another corpus has too.

        `rows` has, for each of its sentences, the number here or ABSENT. By default words decide.
        """
        rows = self._rows_of(corpus) if rows is None else rows
        numbers = np.full(len(self.corpus), ABSENT, dtype=np.int32)
        numbers[rows[rows != ABSENT]] = np.flatnonzero(rows != ABSENT)
        moved = numbers[self.sentences]
        order = np.lexsort((moved, self.annotators))
        order = order[moved[order] != ABSENT]
        return replace(self.take(order), corpus=corpus, layer=layer, sentences=moved[order])

    def settled_as(self, corpus: Corpus, layer: Layer, sentences: Mask) -> "Team":
        """These sentences of another corpus are checked here too, as its layer has them."""
        rows, own = counterparts(corpus, self.corpus), self.merged
        taken = np.flatnonzero(sentences & (rows != ABSENT))
        labels = layer.column.take(corpus.tokens_of(taken)).strings()
        column = own.column.with_strings(self.corpus.tokens_of(rows[taken]), labels)
        statuses = own.statuses.copy()
        statuses[rows[taken]] = Status.CHECKED
        merged = replace(own.with_column(column), statuses=statuses)
        return replace(self, corpus=self.corpus.with_layer(merged))

    def _rows_of(self, corpus: Corpus) -> Ints:
        """A sentence in which a word was retyped is known by its id and its length."""
        rows, taken = counterparts(corpus, self.corpus), np.zeros(len(self.corpus), dtype=bool)
        taken[rows[rows != ABSENT]] = True
        for sentence in np.flatnonzero(rows == ABSENT).tolist():
            row = self.corpus.info.number_of(corpus.info.ids[sentence])
            if (
                row is not None
                and not taken[row]
                and self.corpus.lengths[row] == corpus.lengths[sentence]
            ):
                rows[sentence] = row
        return rows
