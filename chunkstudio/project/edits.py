"""An edit is a small value that turns one revision of a corpus into the next, or back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chunkstudio.base.arrays import Integers, Ints
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.limits import MAX_LABELS
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import LAYER_TITLES, Corpus, Layer, offsets_from_lengths
from chunkstudio.corpus.spans import OUTSIDE

# What a token has until someone labels it.
BLANKS: dict[Layer, str] = {"chunk": OUTSIDE, "pos": "_"}


@dataclass(frozen=True, eq=False)
class Relabelling:
    """Other labels for some tokens. `old` is None if the edit adds the layer."""

    description: str
    layer: Layer
    tokens: Ints
    old: Column | None
    new: Column | None

    @property
    def is_empty(self) -> bool:
        return not len(self.tokens) and self.old is not None

    def first_sentence(self, corpus: Corpus) -> int:
        return corpus.sentence_of(self.extent(corpus).start)

    def extent(self, _: Corpus) -> range:
        """The tokens outside which the edit changes nothing."""
        return range(self.tokens.min(), self.tokens.max() + 1) if len(self.tokens) else range(0)

    def fits(self, corpus: Corpus) -> bool:
        """Whether the corpus has what the edit expects to replace."""
        labels = corpus.layer(self.layer)
        if self.tokens.max(initial=-1) >= corpus.token_count:
            return False
        return self.old == (None if labels is None else labels.take(self.tokens))

    def apply(self, corpus: Corpus) -> Corpus:
        if self.new is None:
            return corpus.with_layer(self.layer, None)
        labels = labels_or_blanks(corpus, self.layer)
        vocabulary = labels.vocabulary.including(self.new.vocabulary)
        ids = labels.ids.copy()
        ids[self.tokens] = self.new.ids_in(vocabulary)
        return corpus.with_layer(self.layer, Column(ids, vocabulary))

    def inverse(self) -> "Relabelling":
        return replace(self, old=self.new, new=self.old)


@dataclass(frozen=True, eq=False)
class Splice:
    """The sentences `new` in place of `old`, which start at number `first`."""

    description: str
    first: int
    old: Corpus
    new: Corpus

    @property
    def is_empty(self) -> bool:
        return self.old == self.new

    def first_sentence(self, corpus: Corpus) -> int:
        return min(self.first, len(corpus) - 1)

    def extent(self, corpus: Corpus) -> range:
        """The tokens outside which the edit changes nothing."""
        start = int(corpus.offsets[self.first])
        return range(start, start + self.old.token_count)

    def fits(self, corpus: Corpus) -> bool:
        """Whether the corpus has what the edit expects to replace."""
        stop = self.first + len(self.old)
        return stop <= len(corpus) and list(self.old) == [
            corpus[sentence] for sentence in range(self.first, stop)
        ]

    def apply(self, corpus: Corpus) -> Corpus:
        extent = self.extent(corpus)
        start, stop = extent.start, extent.stop

        def spliced(whole: Ints, part: Ints) -> Ints:
            if np.array_equal(whole[start:stop], part):
                return whole
            return np.concatenate([whole[:start], part, whole[stop:]])

        def column(whole: Column, part: Column) -> Column:
            vocabulary = whole.vocabulary.including(part.vocabulary)
            return Column(spliced(whole.ids, part.ids_in(vocabulary)), vocabulary)

        def layer(whole: Column | None, part: Column | None) -> Column | None:
            return None if whole is None or part is None else column(whole, part)

        lengths, origins = corpus.lengths, corpus.origins
        before, after = lengths[: self.first], lengths[self.first + len(self.old) :]
        if origins is not None and self.new.origins is not None:
            origins = spliced(origins, self.new.origins)
        return replace(
            corpus,
            words=column(corpus.words, self.new.words),
            offsets=offsets_from_lengths(np.concatenate([before, self.new.lengths, after])),
            pos=layer(corpus.pos, self.new.pos),
            chunks=layer(corpus.chunks, self.new.chunks),
            origins=origins,
        )

    def inverse(self) -> "Splice":
        return replace(self, old=self.new, new=self.old)


Edit = Relabelling | Splice


def relabel(
    corpus: Corpus,
    layer: Layer,
    tokens: Integers | Sequence[int],
    labels: Column | Sequence[str],
    description: str,
) -> Relabelling:
    """The edit that gives each token its label, or all of them the only one given."""
    numbers = np.asarray(tokens, dtype=np.int32)
    new = labels if isinstance(labels, Column) else Column.from_strings(labels)
    if len(new) == 1:
        new = new.take(np.zeros_like(numbers))
    current = labels_or_blanks(corpus, layer)
    old = current.take(numbers)
    changed = ~old.matches(new)
    edit = Relabelling(
        description,
        layer,
        numbers[changed],
        None if corpus.layer(layer) is None else old.take(changed).compact(),
        new.take(changed).compact(),
    )
    may_exceed = len(current.vocabulary.including(new.vocabulary)) > MAX_LABELS
    if may_exceed and np.count_nonzero(edit.apply(corpus).labels(layer).counts()) > MAX_LABELS:
        raise ChunkStudioError(
            f"The {LAYER_TITLES[layer]} layer would pass the limit of {MAX_LABELS:,} labels."
        )
    return edit


def labels_or_blanks(corpus: Corpus, layer: Layer) -> Column:
    """The layer, or what it starts as when the first label is given."""
    labels = corpus.layer(layer)
    if labels is None:
        return Column(np.zeros(corpus.token_count, dtype=np.int32), Vocabulary([BLANKS[layer]]))
    return labels
