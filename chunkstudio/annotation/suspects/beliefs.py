"""What each token's true label is likely to be, from opinions that fail in different ways."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.suspects.consistency import Precedents, find_precedents, word_means
from chunkstudio.annotation.suspects.surroundings import carelessness
from chunkstudio.base.arrays import Doubles, Floats, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.channel import Channel
from chunkstudio.models.cross_validation import held_out
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ENCODER_ALONE, ModelSpec
from chunkstudio.models.sequences import Grammar

FOLDS = 5

# All are trained briefly and gently: the longer a model learns, the more errors it takes for rules.
_HELD_OUT = ModelSpec("crf", "epochs=4,dropout=0.4,margin=0,damping=1")
# This one sees every sentence, so it knows rare names, but too faintly to recite their labels.
_DAMPED = ModelSpec("crf", "epochs=3,dropout=0.4,margin=0,damping=10")
_ENCODER_SETTINGS = {"epochs": 1, "rate": 0.0015, "dropout": 0.35, "smoothing": 0.0}
# The encoder's folds are runs of sentences, since a labeller repeats a slip within a document.
_LONGEST_RUN = 20
# More rounds fit random slips better, and start to explain systematic errors away.
_CHANNEL_ROUNDS = 4
_CHANNEL_FLOOR = 1e-4
_UNSEEN_VOTES = 0.5
_LEAST_PROBABILITY = 1e-6
_LEAST_MEAN = 1e-3


class _Powers(NamedTuple):
    """Each opinion's power in the product. docs/methods/review.md says what each is for."""

    channel: float
    damped: float
    precedents: float
    same_word: float
    sentence: float
    passage: float


_WITHOUT_ENCODER = _Powers(0.45, 0.5, 0.16, 0.08, 0.45, 0.08)
_WITH_ENCODER = _Powers(0.13, 0.3, 0.15, 0.15, 0.38, 0.2)
_ENCODER, _ENCODER_CHANNEL = 0.4, 0.13


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Probabilities are (tokens, labels), for the labels of `grammar`."""

    grammar: Grammar
    combined: Floats
    # From models that never saw the token's sentence, and do not see its given label.
    held_out: Floats
    precedents: Precedents


def form_beliefs(corpus: Corpus, layer: str, encoder: str, progress: Progress) -> Beliefs:
    training, offsets = Training(corpus, layer), corpus.offsets
    grammar = Grammar.of(training.labels.vocabulary, training.kind)
    channel = Channel(grammar.labels, training.labels, offsets)
    powers = _WITH_ENCODER if encoder else _WITHOUT_ENCODER
    product = np.ones((corpus.token_count, len(grammar.labels)), dtype=np.float32)

    def hear(opinion: Floats, power: float, least: float = _LEAST_PROBABILITY) -> None:
        raised = opinion + np.float32(least)
        np.multiply(product, np.power(raised, power, out=raised), out=product)

    # First, since a wrong name or a failed download should not wait for the rest.
    if encoder:
        known = _encoder_opinion(training, encoder, progress.part(0, 0.8)).over(grammar.labels)
        hear(known, _ENCODER)
        hear(_through(channel, known, grammar, offsets, progress.quiet()), _ENCODER_CHANNEL)
        hear(word_means(corpus.words, known), powers.same_word, _LEAST_MEAN)
        progress = progress.part(0.8, 1)

    progress.update(0, "Training on the corpus")
    folds = np.arange(len(corpus), dtype=np.int32) % FOLDS
    unseen = held_out(
        _HELD_OUT.kind, _HELD_OUT.settings, training, folds, progress.part(0, 0.7)
    ).over(grammar.labels)
    damped = _DAMPED.fit(training, progress.part(0.7, 0.85))
    hear(damped.probabilities(corpus, progress.quiet()).over(grammar.labels), powers.damped)

    progress.update(0.85, "Weighing the labels")
    informed = _through(channel, unseen, grammar, offsets, progress.part(0.85, 1))
    hear(informed, powers.channel)
    if not encoder:
        hear(word_means(corpus.words, informed), powers.same_word, _LEAST_MEAN)
    precedents = find_precedents(corpus, layer, grammar.labels, progress)
    hear(precedents.votes, powers.precedents, _UNSEEN_VOTES)

    given = training.labels.ids_in(grammar.labels)
    product /= product.sum(axis=1, keepdims=True)
    in_sentence, in_passage = carelessness(doubts(product, given), product.argmax(axis=1), corpus)
    product[np.arange(len(given)), given] /= (
        in_sentence**powers.sentence * in_passage**powers.passage
    )
    product /= product.sum(axis=1, keepdims=True)
    return Beliefs(grammar, product, known if encoder else unseen, precedents)


def doubts(shares: Floats, given: Ints) -> Doubles:
    """The share of the labels that were not given. Taking that from 1 would lose the small ones."""
    others = np.arange(shares.shape[1]) != given[:, None]
    return np.asarray(shares.sum(axis=1, where=others, dtype=np.float64).clip(max=1))


def _encoder_opinion(training: Training, encoder: str, progress: Progress) -> Probabilities:
    count = len(training.corpus)
    run = min(max(count // (10 * FOLDS), 1), _LONGEST_RUN)
    folds = np.arange(count, dtype=np.int32) // run % FOLDS
    settings = ENCODER_ALONE.settings(encoder=encoder, **_ENCODER_SETTINGS)
    return held_out(ENCODER_ALONE, settings, training, folds, progress)


def _through(
    channel: Channel, prior: Floats, grammar: Grammar, offsets: Ints, progress: Progress
) -> Floats:
    """P(true label | words, given labels), with the channel fitted to the `prior` by EM."""
    weights, posterior = grammar.weights_of(prior, offsets, _CHANNEL_FLOOR), prior
    for _ in progress.each(range(_CHANNEL_ROUNDS)):
        posterior = channel.estimate(channel.count_marginals(posterior))[channel.observations]
        posterior *= weights
        grammar.normalise(posterior, offsets, progress.quiet())
    return posterior
