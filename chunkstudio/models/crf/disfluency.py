"""Fillers and repeated words: found in the training text, skipped, and labelled afterwards.

A filler pushes real neighbours out of a model's window, so a model trained on hesitant text
does badly on fluent text. Skipping them on both sides makes the two alike.
"""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Doubles, Ints, Longs, Mask, pair_counts
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Kind
from chunkstudio.corpus.spans import ill_formed
from chunkstudio.models.encoding import stored
from chunkstudio.models.protocol import Training

FLUENT = -1
NO_NEIGHBOUR = -1

# Less evidence than this proves nothing, and so few tokens do no harm.
LEAST_COUNT = 30
_LEAST_SHARE = 0.005
# Neighbours are judged by POS tag, or else by word, with all but the commonest as one class.
_CLASSES = 100


@stored("crf.Disfluencies", "fillers skips_repeats keeps_last")
@dataclass(frozen=True)
class Disfluencies:
    """Which tokens to skip."""

    fillers: Vocabulary
    skips_repeats: bool = False
    # Of a run of equal words, whether the last is the one that carries the label.
    keeps_last: bool = False

    def kinds(self, corpus: Corpus) -> Ints:
        """For each token: its number in `fillers`, the next number for a repeat, or `FLUENT`."""
        kinds = corpus.words.map(str.lower).ids_in(self.fillers)
        if self.skips_repeats:
            kept = kinds == UNKNOWN
            repeats = _repeats(corpus.keep_tokens(kept))
            skipped = np.roll(repeats, -1) if self.keeps_last else repeats
            kinds[np.flatnonzero(kept)[skipped]] = len(self.fillers)
        return kinds


@stored("crf.SkippedLabels", "contexts label_ids")
@dataclass(frozen=True)
class SkippedLabels:
    """The commonest label of each kind of skipped token, given the labels on either side."""

    # Sorted numbers of contexts, from `_contexts`, and the label for each.
    contexts: Longs
    label_ids: Ints

    @classmethod
    def count(cls, corpus: Corpus, kinds: Ints, fluent: Column, given: Column) -> "SkippedLabels":
        """Learn from the `given` labels of all tokens, and the `fluent` ones that a model gave."""
        label_count = len(fluent.vocabulary)
        skipped_ids = given.ids_in(fluent.vocabulary)[kinds != FLUENT]
        events = _contexts(corpus, kinds, fluent) * label_count + skipped_ids
        distinct, counts = np.unique(events, return_counts=True)
        contexts, label_ids = np.divmod(distinct[np.argsort(-counts, kind="stable")], label_count)
        contexts, commonest = np.unique(contexts, return_index=True)
        return cls(contexts, label_ids[commonest].astype(np.int32))

    def fill(self, corpus: Corpus, kinds: Ints, fluent: Column) -> Column:
        """Labels for all tokens, from those of the fluent ones."""
        ids = np.zeros(corpus.token_count, dtype=np.int32)
        ids[kinds == FLUENT] = fluent.ids
        skipped = np.flatnonzero(kinds != FLUENT)
        for contexts in _contexts(corpus, kinds, fluent):
            seen = np.isin(contexts, self.contexts)
            ids[skipped[seen]] = self.label_ids[np.searchsorted(self.contexts, contexts[seen])]
        return Column(ids, fluent.vocabulary)


def find_disfluencies(training: Training, progress: Progress) -> Disfluencies:
    """Fillers are words that the text reads across. Repeats count if chance cannot explain them."""
    corpus = training.corpus
    words = corpus.words.map(str.lower).compact()
    tags = corpus.column(POS) if training.uses_pos else words
    if training.kind is Kind.TAGS:
        tags = training.labels
    classes = _commonest_classes(tags.compact())
    candidates = np.flatnonzero(words.counts() >= max(LEAST_COUNT, _LEAST_SHARE * len(words)))
    fillers = Vocabulary(
        words.vocabulary[word]
        for word in progress.each(candidates.tolist())
        if _gain_from_skipping(words.ids == word, classes, corpus) > 0
    )
    rest = corpus.keep_tokens(words.ids_in(fillers) == UNKNOWN)
    if not len(rest):
        return Disfluencies(Vocabulary())
    repeats = _repeats(rest)
    by_chance = np.square(rest.words.counts().astype(float)).sum() / rest.token_count
    if repeats.sum() < max(LEAST_COUNT, 2 * by_chance):
        return Disfluencies(fillers)
    without_last, without_first = (
        _stray_labels(rest.keep_tokens(~skipped), training.layer)
        for skipped in (repeats, np.roll(repeats, -1))
    )
    return Disfluencies(fillers, skips_repeats=True, keeps_last=without_first < without_last)


def fluent_neighbours(corpus: Corpus, is_fluent: Mask) -> Longs:
    """(2, skipped tokens): the places, among the fluent tokens, of the one before and after each.

    Where its own sentence has none, that is `NO_NEIGHBOUR`.
    """
    kept, skipped = np.flatnonzero(is_fluent), np.flatnonzero(~is_fluent)
    sentences = corpus.sentence_numbers()
    following = np.searchsorted(kept, skipped)
    places = np.stack([following - 1, following])
    # The extra last place answers for the neighbours of the corpus's two ends.
    is_near = np.append(sentences[kept], -1)[places] == sentences[skipped]
    return np.where(is_near, places, NO_NEIGHBOUR)


def _repeats(corpus: Corpus) -> Mask:
    """Which tokens are the same word as the one before them."""
    repeats: Mask = corpus.words.ids == np.roll(corpus.words.ids, 1)
    repeats[corpus.offsets[:-1]] = False
    return repeats


def _stray_labels(corpus: Corpus, layer: str) -> int:
    return int(ill_formed(corpus.column(layer), corpus.offsets).sum())


def _commonest_classes(column: Column) -> Longs:
    ranks = np.argsort(np.argsort(-column.counts(), kind="stable"))
    return np.minimum(ranks, _CLASSES - 1)[column.ids]


def _gain_from_skipping(marked: Mask, classes: Longs, corpus: Corpus) -> float:
    """The log-likelihood ratio of two bigram models of the text.

    In one, the marked word is dropped at random into the other words. In the other it is a class
    like any other, which depends on the word before it and predicts the word after.
    """
    edge, own_class = _CLASSES, _CLASSES + 1
    symbols = np.insert(np.where(marked, own_class, classes), corpus.offsets, edge)
    others = symbols[symbols != own_class]
    # A run of the word counts as one, so that each gap is either filled or not.
    with_word = symbols[(symbols != own_class) | (np.roll(symbols, 1) != own_class)]
    filled = len(with_word) - len(others)
    inserted = _log_likelihood(np.array([[filled, len(others) - 1 - filled]], dtype=float))
    skipping = _log_likelihood(_bigrams(others)) + inserted
    return skipping - _log_likelihood(_bigrams(with_word))


def _bigrams(classes: Longs) -> Doubles:
    size = _CLASSES + 2
    return pair_counts(classes[:-1], classes[1:], (size, size)).astype(float)


def _log_likelihood(counts: Doubles) -> float:
    """Of each row's events, under that row's relative frequencies."""
    rows, columns = np.nonzero(counts)
    seen = counts[rows, columns]
    return float(seen @ np.log(seen / counts.sum(axis=1)[rows]))


def _contexts(corpus: Corpus, kinds: Ints, fluent: Column) -> Longs:
    """(3, skipped tokens): each one's kind alone, with the label before, and with both labels."""
    edge, ignored = len(fluent.vocabulary), len(fluent.vocabulary) + 1
    # The extra last place answers for `NO_NEIGHBOUR`.
    before, after = np.append(fluent.ids, edge)[fluent_neighbours(corpus, kinds == FLUENT)]
    base, kind = ignored + 1, kinds[kinds != FLUENT].astype(np.int64)
    sides = ((ignored, ignored), (before, ignored), (before, after))
    return np.stack([(kind * base + left) * base + right for left, right in sides])
