"""What each token's true label is likely to be, from opinions that fail in different ways."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.suspects import opinions
from chunkstudio.annotation.suspects.consistency import Precedents, find_precedents, word_means
from chunkstudio.annotation.suspects.surroundings import carelessness, neighbours_news
from chunkstudio.base.arrays import Doubles, Floats, Ints, Longs
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Training
from chunkstudio.models.sequences import Grammar

_CHANNEL_FOR_TAGS = 0.6
_GOOD_ENCODER = 0.9
_UNSEEN_VOTES = 0.5
_LEAST_PROBABILITY = 1e-6
_LEAST_MEAN = 1e-3
_OTHER_MODEL, _LEAST_OF_OTHER_MODEL = 0.75, 0.01
_MOST_OF_CHECKS, _CHECKS_FOR_HALF = 0.9, 30
_TOKENS_AT_ONCE = 16_384


class _Powers(NamedTuple):
    """Each opinion's power in the product. docs/methods/suspects.md says what each is for."""

    channel: float
    # Of the opinion that never saw the sentence: the encoder's if there is one, or else a CRF's.
    held_out: float
    damped: float
    precedents: float
    same_word: float
    sentence: float
    passage: float


_WITHOUT_ENCODER = _Powers(0.5, 0.15, 0.42, 0.17, 0.1, 0.65, 0.1)
_WITH_ENCODER = _Powers(0.28, 0.55, 0.33, 0.25, 0.2, 0.35, 0.2)


class _CorpusAlone(NamedTuple):
    """What needs no encoder. `product` has the opinions that count with one and without."""

    product: Floats
    unseen: Floats
    informed: Floats
    precedents: Precedents


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Probabilities are (tokens, labels), for the labels of `grammar`."""

    grammar: Grammar
    combined: Floats
    # From models that never saw the token's sentence, and do not see its given label.
    held_out: Floats
    precedents: Precedents
    # Who has given advice, with their likeliest label for each token.
    advisers: tuple[tuple[str, Longs], ...] = ()


class Advice(NamedTuple):
    """An opinion from outside, its power, the power left to the beliefs, and its floor."""

    probabilities: Probabilities
    kind: Kind
    power: float
    own_power: float
    least: float
    adviser: str

    @classmethod
    def of_a_model(cls, probabilities: Probabilities, kind: Kind) -> "Advice":
        return cls(probabilities, kind, _OTHER_MODEL, 1, _LEAST_OF_OTHER_MODEL, "the other model")

    @classmethod
    def of_checks(cls, probabilities: Probabilities, kind: Kind, checked: int) -> "Advice":
        """From the checking loop, which takes over as more sentences are checked."""
        power = _MOST_OF_CHECKS * checked / (checked + _CHECKS_FOR_HALF)
        return cls(probabilities, kind, power, 1 - power, _LEAST_PROBABILITY, "your checks")

    def of_tokens(self, tokens: Longs) -> "Advice":
        shares = self.probabilities.shares[tokens]
        return self._replace(probabilities=replace(self.probabilities, shares=shares))


def form_beliefs(corpus: Corpus, layer: str, encoder: str, progress: Progress) -> Beliefs:
    training = Training(corpus, layer)
    grammar = Grammar.of(training.labels.vocabulary, training.kind)
    if encoder:
        return _with_encoder(training, grammar, encoder, progress)
    powers = _WITHOUT_ENCODER
    product, unseen, informed, precedents = _corpus_alone(training, grammar, powers, progress)
    _hear(product, unseen, powers.held_out)
    _hear(product, word_means(corpus.words, informed), powers.same_word, _LEAST_MEAN)
    return Beliefs(grammar, _settled(product, training, grammar, powers), unseen, precedents)


def advised(beliefs: Beliefs, advice: Advice) -> Beliefs:
    """The beliefs with one more opinion, whose labels join theirs."""
    old, theirs = beliefs.grammar.labels, advice.probabilities
    grammar = Grammar.of(old.including(theirs.labels), advice.kind)

    def widened(shares: Floats) -> Floats:
        return Probabilities(old, shares).over(grammar.labels)

    product = (widened(beliefs.combined) + _LEAST_PROBABILITY) ** advice.own_power
    product[:, len(old) :] = _LEAST_MEAN**advice.own_power
    opinion = theirs.over(grammar.labels)
    advisers = (*beliefs.advisers, (advice.adviser, opinion.argmax(axis=1)))
    _hear(product, opinion, advice.power, advice.least)
    product /= product.sum(axis=1, keepdims=True)
    precedents = replace(beliefs.precedents, votes=widened(beliefs.precedents.votes))
    return Beliefs(grammar, product, widened(beliefs.held_out), precedents, advisers)


def doubts(shares: Floats, given: Ints) -> Doubles:
    """The share of the labels that were not given. Taking that from 1 would lose the small ones."""
    others = np.arange(shares.shape[1]) != given[:, None]
    return np.asarray(shares.sum(axis=1, where=others, dtype=np.float64).clip(max=1))


def _with_encoder(training: Training, grammar: Grammar, name: str, progress: Progress) -> Beliefs:
    corpus, labels, powers = training.corpus, grammar.labels, _WITH_ENCODER
    # First, so that a wrong name or a failed download does not wait for the rest.
    known = opinions.encoder_opinion(training, name, progress.part(0, 0.7)).over(labels)
    product, unseen, informed, precedents = _corpus_alone(
        training, grammar, powers, progress.part(0.7, 0.85)
    )
    # An encoder that does not know this language must not drown the rest.
    trust = opinions.worth(known, unseen, training.labels.ids_in(labels), _GOOD_ENCODER)
    del unseen, informed

    def combined(known: Floats) -> Floats:
        heard = product.copy()
        _hear(heard, known, trust * powers.held_out)
        _hear(heard, word_means(corpus.words, known), trust * powers.same_word, _LEAST_MEAN)
        return _settled(heard, training, grammar, powers)

    # It learns again, from labels that have fewer errors to learn.
    corrected = grammar.likeliest(combined(known), corpus.offsets)
    del known
    again = Training(corpus.with_column(training.layer, corrected), training.layer)
    known = opinions.encoder_opinion(again, name, progress.part(0.85, 1)).over(labels)
    return Beliefs(grammar, combined(known), known, precedents)


def _corpus_alone(
    training: Training, grammar: Grammar, powers: _Powers, progress: Progress
) -> _CorpusAlone:
    corpus, labels = training.corpus, grammar.labels
    progress.update(0, "Training on the corpus")
    unseen = opinions.unseen_opinion(training, progress.part(0, 0.6)).over(labels)
    damped = opinions.damped_opinion(training, progress.part(0.6, 0.75)).over(labels)
    product = np.ones_like(damped)
    _hear(product, damped, powers.damped)
    del damped

    progress.update(0.75, "Weighing the labels")
    informed = opinions.informed_opinion(unseen, training, grammar, progress.part(0.75, 1))
    if training.kind is Kind.TAGS:
        # For spans, the grammar has already carried the evidence from word to word.
        news = neighbours_news(informed, unseen, training.labels.ids_in(labels), corpus.offsets)
        _hear(product, news, powers.channel)
    _hear(
        product, informed, powers.channel * (_CHANNEL_FOR_TAGS if training.kind is Kind.TAGS else 1)
    )
    precedents = find_precedents(corpus, training.layer, labels, progress)
    _hear(product, precedents.votes, powers.precedents, _UNSEEN_VOTES)
    return _CorpusAlone(product, unseen, informed, precedents)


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
