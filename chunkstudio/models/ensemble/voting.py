"""The vote: TnT, maxent, the SVM and any encoder's tagger, then a reviser that has read theirs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Floats, Halves, Integers, Ints, Longs
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import UNKNOWN, Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.encoder.model import Head
from chunkstudio.models.ensemble.advice import Advice
from chunkstudio.models.ensemble.members import ENCODER, LINEAR_NAMES, Taggers
from chunkstudio.models.linear.features import TokenKeys
from chunkstudio.models.probabilities import softmax
from chunkstudio.models.tnt.candidates import MOST_CANDIDATES, Candidates

ENSEMBLE = "ensemble"
# Turns each one's scores into log probabilities: an SVM's margins are too narrow as they are.
SHARPNESS = (1.0, 3.0, 1.0)
REVISER = 2
_VOTES = (1.0, 1.0, 2.0)
_ENCODER_VOTES = 12.0
_LEAST_SHARE = 1e-7
# A vote has arrays of tokens by labels, so a long text is voted on in parts.
_CELLS_AT_ONCE = 1_000_000
_VECTORS_AT_ONCE = 8192


@dataclass(frozen=True, eq=False)
class Vote:
    """The vote on some sentences."""

    # Their tokens' places in the text.
    tokens: Longs
    # The tags of each member and of the ensemble, and those that the reviser read.
    tags: dict[str, Column]
    guesses: Column
    # Log probabilities (tokens, labels), up to a constant for each token, as `Advice` orders them.
    scores: list[Floats]
    # Each label's share of the vote, as (tokens, labels), with the advice's new labels.
    shares: Floats


class Reading:
    """A text with all that advice cannot change, so that retagging is quick."""

    def __init__(self, taggers: Taggers, corpus: Corpus, progress: Progress = SILENT) -> None:
        progress.check()
        self.taggers = taggers
        self.corpus = corpus
        keys = TokenKeys(corpus)
        self.words = keys.words
        # The words as advice names them.
        self.lowered = self.words.map(str.lower)
        self._candidates = taggers.tnt.candidates(self.words.vocabulary)
        # Members that were trained on one corpus have the same classes.
        self._classes = self.words.map(taggers.linear[0].classes.of)
        self._features = [
            tagger.features(keys, self._classes, progress.quiet()) for tagger in taggers.linear
        ]
        # The head's log probabilities and each token's unit vector. With no head, they are empty.
        self.head_scores, self.vectors = _encoded(taggers.head, corpus, progress)

    def votes(self, advice: Advice, sentences: Integers, progress: Progress) -> Iterator[Vote]:
        """The vote on these sentences, a part at a time."""
        lowered = self.lowered.vocabulary
        rows = advice.rows_of(lowered)[lowered.ids_of(map(str.lower, self.words.vocabulary))]
        candidates = self._advised_candidates(advice, rows)
        part_tokens = _CELLS_AT_ONCE // len(self.taggers.labels)
        for part in progress.each(self.corpus.batches(sentences, part_tokens)):
            yield self._vote(part, candidates, advice, rows, progress.quiet())

    def all_features(self, tags: dict[str, Column], guesses: Column) -> list[list[Ints]]:
        """For each linear member, the groups of features behind its `tags` for the whole text."""
        groups = [[features] for features in self._features]
        reviser, keys = self.taggers.linear[REVISER], TokenKeys(self.corpus)
        groups[REVISER].append(reviser.features(keys, self._classes, guesses=guesses))
        for group, tagger, name in zip(groups, self.taggers.linear, LINEAR_NAMES, strict=True):
            group.append(tagger.history(tags[name].ids, self.corpus))
        return groups

    def _vote(
        self,
        sentences: Integers,
        candidates: Candidates,
        advice: Advice,
        word_rows: Ints,
        quiet: Progress,
    ) -> Vote:
        """`word_rows` has each word's row of the advice."""
        tnt, part = self.taggers.tnt, self.corpus.select(sentences)
        tokens = self.corpus.tokens_of(sentences)
        words = self.words.ids[tokens]
        rows = word_rows[words]
        advised = np.flatnonzero(rows != UNKNOWN)
        biases = advice.biases[rows[advised]]
        tags = {"tnt": tnt.decode(words, part.offsets, candidates, quiet).ids}
        total = tnt.posteriors(words, part.offsets, candidates, quiet)
        linear_scores, head_scores = [], []
        if self.taggers.head is not None:
            scores = self.head_scores[tokens].astype(np.float32)
            scores[advised] += biases[:, -1]
            tags[ENCODER] = scores.argmax(axis=1).astype(np.int32)
            total += _ENCODER_VOTES * softmax(scores)
            head_scores.append(scores)
        for member, tagger in enumerate(quiet.each(self.taggers.linear)):
            scores = tagger.scores(self._features[member][tokens])
            if member == REVISER:
                guesses = Column(total.argmax(axis=1).astype(np.int32), tagger.labels)
                classes = self._classes.take(tokens)
                scores += tagger.scores(tagger.features(TokenKeys(part), classes, quiet, guesses))
            scores[advised] += biases[:, member] / SHARPNESS[member]
            tags[LINEAR_NAMES[member]] = tagger.decode(scores, part.offsets)
            scores *= SHARPNESS[member]
            total += _VOTES[member] * softmax(scores)
            linear_scores.append(scores)
        shares = _with_new_labels(total / total.sum(axis=1, keepdims=True), tags, advice, rows)
        tags[ENSEMBLE] = shares.argmax(axis=1).astype(np.int32)
        labels = advice.labels(self.taggers)
        columns = {name: Column(ids, labels) for name, ids in tags.items()}
        return Vote(tokens, columns, guesses, [*linear_scores, *head_scores], shares)

    def _advised_candidates(self, advice: Advice, rows: Ints) -> Candidates:
        advised = np.flatnonzero(rows != UNKNOWN)
        shares = advice.shares[rows[advised]]
        words, labels = np.nonzero(shares)
        told = Candidates.tally(words, labels, shares[words, labels], len(advised))
        return self._candidates.replacing(advised, told.heaviest(MOST_CANDIDATES))


def _with_new_labels(shares: Floats, tags: dict[str, Ints], advice: Advice, rows: Ints) -> Floats:
    """The shares with a column for each new label, which takes what its stand-ins got.

    It does so in `tags` too, in place. `rows` has each token's row of the advice.
    """
    if advice.new_labels:
        shares = np.pad(shares, ((0, 0), (0, len(advice.new_labels))))
    for stand_in in advice.stand_ins:
        told = rows == stand_in.row
        shares[told, stand_in.new_label] = shares[told, stand_in.label]
        shares[told, stand_in.label] = 0
        for ids in tags.values():
            ids[told & (ids == stand_in.label)] = stand_in.new_label
    return shares


def _encoded(head: Head | None, corpus: Corpus, progress: Progress) -> tuple[Halves, Halves]:
    if head is None or not len(corpus):
        widths = (0, 0) if head is None else (len(head.labels), head.direction_width)
        scores, vectors = (np.empty((corpus.token_count, n), dtype=np.float16) for n in widths)
        return scores, vectors
    all_scores, directions = [], []
    with head.reading(corpus, progress) as (found, rest):
        for sentences in rest.each(corpus.batches(np.arange(len(corpus)), _VECTORS_AT_ONCE)):
            shares = head.weights(found, sentences, rest.quiet())
            all_scores.append(np.log(shares + _LEAST_SHARE).astype(np.float16))
            directions.append(head.directions(found.of(sentences)))
    return np.concatenate(all_scores), np.concatenate(directions)
