"""Several annotators' labels for one text, held so that size follows the labels that were given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chunkstudio.annotation.merging.placing import Projection, projected
from chunkstudio.base.arrays import Integers, Ints, Longs, Mask, run_members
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

    @classmethod
    def of(
        cls, corpus: Corpus, layer: str, names: Sequence[str], ballots: Sequence[Projection]
    ) -> "Team":
        counts = [len(each.sentences) for each in ballots]
        annotators = np.repeat(np.arange(len(names), dtype=np.int32), counts)
        sentences = np.concatenate([each.sentences for each in ballots])
        labels = Column.concatenate([each.labels for each in ballots]).compact()
        return cls(corpus, layer, names, annotators, sentences, labels)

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
    def firsts(self) -> list[int]:
        """Where each annotator's ballots start, and the last one's stop."""
        return list(map(int, self.annotators.searchsorted(np.arange(len(self.names) + 1))))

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
        places = run_members(self.offsets[:-1][ballots], np.diff(self.offsets)[ballots])
        annotators, sentences = self.annotators[ballots], self.sentences[ballots]
        return replace(
            self, annotators=annotators, sentences=sentences, labels=self.labels.take(places)
        )

    def on_sentences(self, corpus: Corpus, layer: str, rows: Integers) -> "Team":
        """The ballots on another corpus. `rows` has its sentences' numbers here, or ABSENT."""
        numbers = np.full(len(self.corpus), ABSENT, dtype=np.int32)
        numbers[rows[rows != ABSENT]] = np.flatnonzero(rows != ABSENT)
        moved = numbers[self.sentences]
        order = np.lexsort((moved, self.annotators))
        order = order[moved[order] != ABSENT]
        return replace(self.take(order), corpus=corpus, layer=layer, sentences=moved[order])

    def on_revision(self, corpus: Corpus, layer: str) -> "Team":
        """The ballots on a later revision of the corpus, whose words and breaks may be edited."""
        rows = counterparts(corpus, self.corpus)
        same, edited = self.on_sentences(corpus, layer, rows), np.flatnonzero(rows == ABSENT)
        left = np.setdiff1d(np.arange(len(self.corpus)), rows)
        if not (len(edited) and len(left)):
            return same
        old = self.on_sentences(self.corpus.select(left), self.layer, left)
        layers = list(map(old.layer_of, range(len(self.names))))
        found, _ = projected(old.corpus, layers, corpus.select(edited), is_revision=True)
        new = Team.of(corpus, layer, self.names, found)
        both = replace(
            same,
            annotators=np.append(same.annotators, new.annotators),
            sentences=np.append(same.sentences, edited[new.sentences]).astype(np.int32),
            labels=Column.concatenate([same.labels, new.labels]),
        )
        return both.take(np.lexsort((both.sentences, both.annotators)))

    def layer_of(self, annotator: int) -> Layer:
        own = self.take(np.flatnonzero(self.annotators == annotator))
        blank = Layer.unlabelled(self.layer, self.kind, self.corpus.token_count, len(self.corpus))
        return self._labelled(blank, Projection(own.sentences, own.labels), Status.GIVEN)

    def settled_as(self, corpus: Corpus, layer: Layer, sentences: Mask) -> tuple["Team", list[int]]:
        """These sentences of another corpus are checked here too, as its layer has them.

        Also gives those of them that are not here.
        """
        statuses = np.where(sentences, layer.statuses, np.uint8(Status.UNLABELLED))
        (found,), lacking = projected(corpus, [replace(layer, statuses=statuses)], self.corpus)
        merged = self._labelled(self.merged, found, Status.CHECKED)
        lacking = [each for each in lacking if sentences[each]]
        return replace(self, corpus=self.corpus.with_layer(merged)), lacking

    def _labelled(self, layer: Layer, found: Projection, status: Status) -> Layer:
        tokens, statuses = self.corpus.tokens_of(found.sentences), layer.statuses.copy()
        statuses[found.sentences] = status
        column = layer.column.with_strings(tokens, found.labels.strings())
        return replace(layer.with_column(column), statuses=statuses)
