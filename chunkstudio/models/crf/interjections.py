"""Interjections, read across by a model of spans whose training text had too few to learn from.

News has next to none, so a model of news would put the ``uh`` of a dialogue in a noun phrase.
"""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Longs, Mask
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.interjections import INTERJECTION_SPAN, INTERJECTION_TAGS
from chunkstudio.corpus.layer import POS
from chunkstudio.corpus.spans import OUTSIDE, is_inside, join_label
from chunkstudio.models.checks import require
from chunkstudio.models.crf.disfluency import LEAST_COUNT, NO_NEIGHBOUR, fluent_neighbours
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Model, Training

# Fewer may all be one mistagged name, which must not make a name of every ``uh``.
_LEAST_VOTES = 5
# Spans that cover fewer of the words are entities, where the rule would only lose mistagged names.
_LEAST_COVERAGE = 1 / 3


@stored("crf.AcrossInterjections", "model label")
@dataclass(frozen=True)
class AcrossInterjections:
    """`model` labels the other words. A span that goes on past an interjection takes it in."""

    model: Model
    # For an interjection that is in no other span: O, or the ``B-`` of a span of its own.
    label: str

    def check(self) -> None:
        require(self.label in getattr(self.model, "labels", ()) and not is_inside(self.label))

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        skipped = _interjections(corpus)
        if not skipped.any():
            return self.model.predict(corpus, progress)
        fluent = self.model.predict(corpus.keep_tokens(~skipped), progress)
        labels = fluent.vocabulary.including([self.label])
        ids = np.full(corpus.token_count, labels.id_of(self.label), dtype=np.int32)
        ids[~skipped] = fluent.ids
        tokens, following = _between_words(corpus, skipped)
        goes_on = fluent.where(is_inside)[following]
        ids[tokens[goes_on]] = fluent.ids[following[goes_on]]
        return Column(ids, labels)

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        """An interjection is as likely to be inside a span as the next word is."""
        skipped = _interjections(corpus)
        if not skipped.any():
            return self.model.probabilities(corpus, progress)
        fluent = self.model.probabilities(corpus.keep_tokens(~skipped), progress)
        labels = fluent.labels
        shares = np.zeros((corpus.token_count, len(labels)), dtype=np.float32)
        shares[~skipped] = fluent.shares
        tokens, following = _between_words(corpus, skipped)
        shares[tokens] = fluent.shares[following] * np.array(list(map(is_inside, labels)))
        shares[skipped, labels.id_of(self.label)] = np.maximum(1 - shares[skipped].sum(axis=1), 0)
        return Probabilities(labels, shares)


def across_rare_interjections(model: Model, training: Training) -> Model:
    """The model as it is, unless it chunks by POS tags and met too few interjections."""
    if not training.uses_pos or training.labels.where(OUTSIDE.__ne__).mean() < _LEAST_COVERAGE:
        return model
    marked = _interjections(training.corpus)
    if marked.sum() >= LEAST_COUNT:
        return model
    label = _usual_label(training.labels, marked)
    # A layer that leaves no word outside may have nothing to give them.
    return AcrossInterjections(model, label) if label in training.labels.vocabulary else model


def _usual_label(labels: Column, marked: Mask) -> str:
    """One that is inside a longer span says nothing of what it would be alone, so has no vote."""
    votes = labels.take(marked & ~labels.where(is_inside)).counts()
    # However few, they decide a type that is mostly theirs.
    votes[(votes < _LEAST_VOTES) & (2 * votes <= labels.counts())] = 0
    if votes.any():
        return labels.vocabulary[int(votes.argmax())]
    named = join_label("B", INTERJECTION_SPAN)
    return named if named in labels.vocabulary else OUTSIDE


def _interjections(corpus: Corpus) -> Mask:
    return corpus.column(POS).where(INTERJECTION_TAGS.__contains__)


def _between_words(corpus: Corpus, skipped: Mask) -> tuple[Longs, Longs]:
    """The skipped tokens with a word on either side, and the later word's place among the rest."""
    before, after = fluent_neighbours(corpus, ~skipped)
    is_between = (before != NO_NEIGHBOUR) & (after != NO_NEIGHBOUR)
    return np.flatnonzero(skipped)[is_between], after[is_between]
