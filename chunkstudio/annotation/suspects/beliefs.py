"""What each token's true label is likely to be, from opinions that fail in different ways."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.suspects import opinions
from chunkstudio.annotation.suspects.consistency import Precedents, find_precedents, word_means
from chunkstudio.annotation.suspects.surroundings import carelessness, neighbours_news
from chunkstudio.base.arrays import Doubles, Floats, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.models.protocol import Training
from chunkstudio.models.sequences import Grammar

_CHANNEL_FOR_TAGS = 0.6
_GOOD_ENCODER = 0.9
_UNSEEN_VOTES = 0.5
_LEAST_PROBABILITY = 1e-6
_LEAST_MEAN = 1e-3
_TOKENS_AT_ONCE = 16_384


class _Powers(NamedTuple):
    """Each opinion's power in the product. docs/methods/review.md says what each is for."""

    encoder: float
    channel: float
    held_out: float
    damped: float
    precedents: float
    same_word: float
    sentence: float
    passage: float


_WITHOUT_ENCODER = _Powers(0, 0.5, 0.15, 0.42, 0.17, 0.1, 0.65, 0.1)
_WITH_ENCODER = _Powers(0.55, 0.28, 0, 0.33, 0.25, 0.2, 0.35, 0.2)


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Probabilities are (tokens, labels), for the labels of `grammar`."""

    grammar: Grammar
    combined: Floats
    # From models that never saw the token's sentence, and do not see its given label.
    held_out: Floats
    precedents: Precedents


def form_beliefs(corpus: Corpus, layer: str, encoder: str, progress: Progress) -> Beliefs:
    training = Training(corpus, layer)
    grammar = Grammar.of(training.labels.vocabulary, training.kind)
    if not encoder:
        found = _corpus_alone(training, grammar, _WITHOUT_ENCODER, progress)
        return replace(
            found, combined=_settled(found.combined, training, grammar, _WITHOUT_ENCODER)
        )

    # First, so that a wrong name or a failed download does not wait for the rest.
    known = opinions.encoder_opinion(training, encoder, progress.part(0, 0.7)).over(grammar.labels)
    found = _corpus_alone(training, grammar, _WITH_ENCODER, progress.part(0.7, 0.85))
    # An encoder that does not know this language must not drown the rest.
    given = training.labels.ids_in(grammar.labels)
    trust = opinions.worth(known, found.held_out, given, _GOOD_ENCODER)
    found = replace(found, held_out=known)

    # It learns again, from labels that have fewer errors to learn.
    corrected = grammar.likeliest(_with_encoder(found, training, trust), corpus.offsets)
    again = Training(corpus.with_column(layer, corrected), layer)
    known[:] = opinions.encoder_opinion(again, encoder, progress.part(0.85, 1)).over(grammar.labels)
    return replace(found, combined=_with_encoder(found, training, trust))


def doubts(shares: Floats, given: Ints) -> Doubles:
    """The share of the labels that were not given. Taking that from 1 would lose the small ones."""
    others = np.arange(shares.shape[1]) != given[:, None]
    return np.asarray(shares.sum(axis=1, where=others, dtype=np.float64).clip(max=1))


def _corpus_alone(
    training: Training, grammar: Grammar, powers: _Powers, progress: Progress
) -> Beliefs:
    """The opinions that need no encoder, as a product that is not yet settled."""
    corpus, labels = training.corpus, grammar.labels
    progress.update(0, "Training on the corpus")
    unseen = opinions.unseen_opinion(training, progress.part(0, 0.6)).over(labels)
    damped = opinions.damped_opinion(training, progress.part(0.6, 0.75)).over(labels)
    product = np.ones_like(damped)
    _hear(product, damped, powers.damped)
    del damped
    _hear(product, unseen, powers.held_out)

    progress.update(0.75, "Weighing the labels")
    informed = opinions.informed_opinion(unseen, training, grammar, progress.part(0.75, 1))
    if training.kind is Kind.TAGS:
        # For spans, the grammar has already carried the evidence from word to word.
        news = neighbours_news(informed, unseen, training.labels.ids_in(labels), corpus.offsets)
        _hear(product, news, powers.channel)
    _hear(
        product, informed, powers.channel * (_CHANNEL_FOR_TAGS if training.kind is Kind.TAGS else 1)
    )
    if not powers.encoder:
        _hear(product, word_means(corpus.words, informed), powers.same_word, _LEAST_MEAN)
    precedents = find_precedents(corpus, training.layer, labels, progress)
    _hear(product, precedents.votes, powers.precedents, _UNSEEN_VOTES)
    return Beliefs(grammar, product, unseen, precedents)


def _with_encoder(found: Beliefs, training: Training, trust: float) -> Floats:
    """Settled beliefs from the corpus's own product, and the encoder's opinion as `held_out`."""
    product, known, powers = found.combined.copy(), found.held_out, _WITH_ENCODER
    _hear(product, known, trust * powers.encoder)
    _hear(product, word_means(training.corpus.words, known), trust * powers.same_word, _LEAST_MEAN)
    return _settled(product, training, found.grammar, powers)


def _settled(product: Floats, training: Training, grammar: Grammar, powers: _Powers) -> Floats:
    """The product as probabilities, in place, with less trust in labels that are near errors."""
    given = training.labels.ids_in(grammar.labels)
    product /= product.sum(axis=1, keepdims=True)
    near, around = carelessness(doubts(product, given), product.argmax(axis=1), training.corpus)
    product[np.arange(len(given)), given] /= near**powers.sentence * around**powers.passage
    product /= product.sum(axis=1, keepdims=True)
    return product


def _hear(
    product: Floats, opinion: Floats, power: float, least: float = _LEAST_PROBABILITY
) -> None:
    for start in range(0, len(product), _TOKENS_AT_ONCE):
        tokens = slice(start, start + _TOKENS_AT_ONCE)
        product[tokens] *= (opinion[tokens] + least) ** power
