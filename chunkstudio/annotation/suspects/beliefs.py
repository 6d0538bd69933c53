"""What each token's true label is likely to be, from opinions that fail in different ways."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.suspects.consistency import Precedents, find_precedents, word_means
from chunkstudio.annotation.suspects.surroundings import carelessness, neighbours_news
from chunkstudio.base.arrays import Doubles, Floats, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.models.channel import Channel
from chunkstudio.models.cross_validation import held_out
from chunkstudio.models.features import word_shape
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ENCODER_ALONE, ModelSpec
from chunkstudio.models.sequences import Grammar

FOLDS = 5

# All are trained briefly and gently: the longer a model learns, the more errors it takes for rules.
_HELD_OUT = ModelSpec("crf", "epochs=4,dropout=0.4,margin=0,damping=1")
# This one sees every sentence, so it knows rare names, but too faintly to recite their labels.
_DAMPED = ModelSpec("crf", "epochs=3,dropout=0.4,margin=0,damping=10,rate=0.07")
# This one sees only the words' shapes, so the channel learns of names that are always missed.
_SHAPES = ModelSpec("crf", "epochs=2,dropout=0.4,margin=0,damping=10,rate=0.05")
_ENCODER_SETTINGS = {"epochs": 1, "rate": 0.0015, "dropout": 0.35, "smoothing": 0.0}
# The encoder's folds are runs of sentences, since a labeller repeats a slip within a document.
_LONGEST_RUN = 20
# More rounds fit random slips better, and start to explain systematic errors away.
_CHANNEL_ROUNDS = 3
# The share of each token that the channel takes to be spread over all labels.
_CHANNEL_FLOOR = 0.03
_CHANNEL_FOR_TAGS = 0.6
_SHAPES_IN_PRIOR = 0.4
_UNSEEN_VOTES = 0.5
_LEAST_PROBABILITY = 1e-6
_LEAST_MEAN = 1e-3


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
    labels, powers = grammar.labels, _WITH_ENCODER if encoder else _WITHOUT_ENCODER
    product = np.ones((corpus.token_count, len(labels)), dtype=np.float32)

    def hear(opinion: Floats, power: float, least: float = _LEAST_PROBABILITY) -> None:
        raised = opinion + np.float32(least)
        np.multiply(product, np.power(raised, power, out=raised), out=product)

    # First, so that a wrong name or a failed download does not wait for the rest.
    if encoder:
        known = _encoder_opinion(training, encoder, progress.part(0, 0.8)).over(labels)
        hear(known, powers.encoder)
        progress = progress.part(0.8, 1)

    progress.update(0, "Training on the corpus")
    folds = np.arange(len(corpus), dtype=np.int32) % FOLDS
    found = held_out(_HELD_OUT.kind, _HELD_OUT.settings, training, folds, progress.part(0, 0.6))
    hear(unseen := found.over(labels), powers.held_out)
    hear(_own_opinion(_DAMPED, training, progress.part(0.6, 0.75)).over(labels), powers.damped)
    shapes = Training(replace(corpus, words=corpus.words.map(word_shape)), layer)
    prior = _own_opinion(_SHAPES, shapes, progress.part(0.75, 0.85)).over(labels)

    progress.update(0.85, "Weighing the labels")
    given = training.labels.ids_in(labels)
    worth = _worth(prior, unseen, given)
    prior *= worth * _SHAPES_IN_PRIOR
    prior += (1 - worth * _SHAPES_IN_PRIOR) * unseen
    informed = _through_channel(prior, training, grammar, progress.part(0.85, 1))
    if training.kind is Kind.TAGS:
        # For spans, the grammar has already carried the evidence from word to word.
        hear(neighbours_news(informed, unseen, given, corpus.offsets), powers.channel)
    hear(informed, powers.channel * (_CHANNEL_FOR_TAGS if training.kind is Kind.TAGS else 1))
    hear(word_means(corpus.words, known if encoder else informed), powers.same_word, _LEAST_MEAN)
    precedents = find_precedents(corpus, layer, labels, progress)
    hear(precedents.votes, powers.precedents, _UNSEEN_VOTES)

    product /= product.sum(axis=1, keepdims=True)
    near, around = carelessness(doubts(product, given), product.argmax(axis=1), corpus)
    product[np.arange(len(given)), given] /= near**powers.sentence * around**powers.passage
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


def _own_opinion(spec: ModelSpec, training: Training, progress: Progress) -> Probabilities:
    return spec.fit(training, progress).probabilities(training.corpus, progress.quiet())


def _worth(weak: Floats, strong: Floats, given: Ints) -> float:
    """From 0 to 1, by how much of what `strong` knows of the given labels `weak` knows too.

    Shapes say much of names in English, and next to nothing in a script with no capitals.
    """
    tokens, by_chance = np.arange(len(given)), np.bincount(given)[given] / len(given)
    little, much = (
        np.log((each[tokens, given] + _LEAST_MEAN) / by_chance).mean() for each in (weak, strong)
    )
    return float(np.clip(little / max(much, _LEAST_MEAN), 0, 1)) ** 4


def _through_channel(
    prior: Floats, training: Training, grammar: Grammar, progress: Progress
) -> Floats:
    """P(true label | words, given labels), with the channel fitted to the `prior` by EM."""
    offsets = training.corpus.offsets
    channel = Channel(grammar.labels, training.labels, offsets)
    weights = grammar.weights_of(prior, offsets, _CHANNEL_FLOOR / len(grammar.labels))
    posterior = prior
    for _ in progress.each(range(_CHANNEL_ROUNDS)):
        posterior = channel.estimate(channel.count_marginals(posterior))[channel.observations]
        posterior *= weights
        grammar.normalise(posterior, offsets, progress.quiet())
    return posterior
