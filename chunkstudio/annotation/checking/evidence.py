"""What the corrector goes by. None of it depends on the checks, so it is gathered once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.checking.checks import Checks
from chunkstudio.annotation.checking.likeness import Likeness, elsewhere
from chunkstudio.annotation.suspects import opinions
from chunkstudio.base.arrays import Floats, Halves, Integers, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Kind
from chunkstudio.corpus.spans import repaired
from chunkstudio.models.embedding import context_embedding, encoder_embedding
from chunkstudio.models.probabilities import Probabilities, totals_by
from chunkstudio.models.sequences import Grammar

_CONTEXT_WIDTH, _ENCODER_WIDTH, _WORD_WIDTH = 48, 128, 64
# The encoder reads one sentence at a time, and the topic of those around tells a club from a town.
_TOPIC_WIDTH, _PASSAGE_SENTENCES = 48, 2
_SHAPES, _POS_TAGS = 12, 24
# More labels than this are squeezed, so that the network's input does not grow with them.
_LABEL_WIDTH = 32
_ENCODER_SIZE = 0.5
_HERE, _AROUND = (0,), (-1, 0, 1)


class Clue(NamedTuple):
    """Numbers that the network reads of a token, and of the words at these `distances` from it."""

    table: Floats | Halves
    # Each token's row of the table, unless that has one for each token.
    rows: Ints | None = None
    distances: tuple[int, ...] = _AROUND


class Opinion(NamedTuple):
    """How a model, or the rest of the corpus, would share each token among the labels."""

    labels: Vocabulary
    shares: Halves

    def of(self, tokens: Integers, labels: Vocabulary) -> Floats:
        return Probabilities(self.labels, self.shares[tokens].astype(np.float32)).over(labels)


class Knowledge(NamedTuple):
    """What one source adds to the evidence."""

    clues: tuple[Clue, ...] = ()
    opinions: tuple[Opinion, ...] = ()


@dataclass(frozen=True, eq=False)
class Evidence:
    """It holds for any checks that start like its `basis`."""

    basis: Checks
    # Well-formed.
    given: Column
    given_clue: Clue
    likeness: Likeness
    # How the same word is labelled in other sentences.
    usage: Opinion
    sources: tuple[Knowledge, ...]

    @property
    def clues(self) -> list[Clue]:
        return [clue for source in self.sources for clue in source.clues]

    @property
    def opinions(self) -> list[Opinion]:
        return [opinion for source in self.sources for opinion in source.opinions]

    def knowing(self, *sources: Knowledge) -> "Evidence":
        return replace(self, sources=(*self.sources, *sources))


def gather_evidence(checks: Checks, progress: Progress) -> Evidence:
    """All that needs no encoder."""
    progress.update(0, "Studying the corpus")
    corpus, given = checks.corpus, checks.given
    column, has_label = given.column, checks.given_tokens
    column = (repaired(column, corpus.offsets) if given.kind is Kind.SPANS else column).compact()
    labels = Grammar.of(column.take(has_label).compact().vocabulary, given.kind).labels
    label_ids = column.ids_in(labels)
    label_ids[~has_label] = len(labels)
    one_hot = np.eye(len(labels) + 1, len(labels), dtype=np.float32)

    likeness = Likeness.of(corpus, label_ids)
    usage = elsewhere(likeness.words, corpus.sentence_numbers(), label_ids, len(labels), np.float16)
    embedding = context_embedding(likeness.words, likeness.contexts, _CONTEXT_WIDTH)
    clues = [
        Clue(2 * embedding, likeness.words, _HERE),
        Clue(embedding, likeness.words, (-1, 1)),
        Clue(_squeezed(usage), None, _HERE),
        _commonest(likeness.shapes, _SHAPES),
    ]
    if (pos := corpus.find_layer(POS)) is not None and pos is not checks.layer:
        clues.append(_commonest(pos.column.compact().ids, _POS_TAGS))
    sources = Knowledge(tuple(clues)), _of_a_model(checks, "", progress.part(0.2, 1))
    given_clue = Clue(_squeezed(one_hot), label_ids)
    return Evidence(checks, column, given_clue, likeness, Opinion(labels, usage), sources)


def encoder_knowledge(checks: Checks, encoder: str, progress: Progress) -> Knowledge:
    corpus = checks.corpus
    vectors = encoder_embedding(encoder, corpus, _ENCODER_WIDTH, progress.part(0, 0.7))
    vectors *= _ENCODER_SIZE
    words, main = corpus.words, vectors[:, -_WORD_WIDTH:].astype(np.float32)
    means = totals_by(words.ids, main, len(words.vocabulary)) / words.counts().clip(1)[:, None]
    topics = _passage_means(main[:, -_TOPIC_WIDTH:], corpus)
    del main
    own = (
        Clue(vectors, None, _HERE),
        Clue(means.astype(np.float32), words.ids, _HERE),
        Clue(2 * topics, corpus.sentence_numbers(), _HERE),
    )
    model = _of_a_model(checks, encoder, progress.part(0.7, 1))
    return Knowledge((*own, *model.clues), model.opinions)


def model_knowledge(probabilities: Probabilities) -> Knowledge:
    shares = probabilities.shares.astype(np.float16)
    return Knowledge((Clue(_squeezed(shares)),), (Opinion(probabilities.labels, shares),))


def read_clues(clues: Sequence[Clue], corpus: Corpus, tokens: Integers) -> Floats:
    """(tokens, numbers), with zeros for the words beyond a sentence's ends."""
    sentences = corpus.sentences_of(tokens)
    starts, stops = corpus.offsets[sentences], corpus.offsets[sentences + 1]
    width = sum(clue.table.shape[1] * len(clue.distances) for clue in clues)
    numbers, column = np.empty((len(tokens), width), dtype=np.float32), 0
    for table, rows, distances in clues:
        for distance in distances:
            places = (tokens + distance).clip(starts, stops - 1)
            block = numbers[:, column : column + table.shape[1]]
            block[:] = table.take(places if rows is None else rows[places], axis=0)
            block[places != tokens + distance] = 0
            column += table.shape[1]
    return numbers


def _of_a_model(checks: Checks, encoder: str, progress: Progress) -> Knowledge:
    given = checks.given
    found = opinions.opinion_of_all(checks.corpus.with_layer(given), given.name, encoder, progress)
    return Knowledge() if found is None else model_knowledge(found)


def _passage_means(vectors: Floats, corpus: Corpus) -> Floats:
    """For each sentence, the mean over the tokens around, with less weight on farther sentences."""
    from scipy.ndimage import convolve1d

    reach = 4 * _PASSAGE_SENTENCES
    nearness = np.exp(-np.abs(np.arange(-reach, reach + 1)) / _PASSAGE_SENTENCES)
    sums, tokens = (
        convolve1d(each.astype(np.float32), nearness, axis=0, mode="constant")
        for each in (np.add.reduceat(vectors, corpus.offsets[:-1]), corpus.lengths[:, None])
    )
    return np.asarray(sums / tokens, dtype=np.float32)


def _commonest(ids: Ints, count: int) -> Clue:
    """Says which of the commonest values a token has, if any."""
    counts = np.bincount(ids)
    common = np.argsort(-counts, kind="stable")[:count]
    return Clue((np.arange(len(counts))[:, None] == common).astype(np.float32), ids)


def _squeezed(shares: Floats | Halves) -> Floats | Halves:
    if shares.shape[1] <= _LABEL_WIDTH:
        return shares
    directions = generator("labels").normal(0, _LABEL_WIDTH**-0.5, (shares.shape[1], _LABEL_WIDTH))
    return np.asarray(shares @ directions.astype(np.float32), dtype=np.float16)
