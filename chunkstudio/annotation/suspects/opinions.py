"""What models think of each token's label. docs/methods/suspects.md says what each is good for."""

from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Floats, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.channel import Channel
from chunkstudio.models.cross_validation import held_out
from chunkstudio.models.features import word_shape
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ENCODER_ALONE, ModelSpec
from chunkstudio.models.sequences import Grammar

FOLDS = 5

# A rule is no opinion: it would be certain against any rare interjection's given label.
_NO_RULE = "skip_interjections=no"
# All are trained briefly and gently: the longer a model learns, the more errors it takes for rules.
_HELD_OUT = ModelSpec("crf", f"epochs=4,dropout=0.4,margin=0,damping=1,{_NO_RULE}")
_DAMPED = ModelSpec("crf", f"epochs=3,dropout=0.4,margin=0,damping=10,rate=0.07,{_NO_RULE}")
_SHAPES = ModelSpec("crf", f"epochs=2,dropout=0.4,margin=0,damping=10,rate=0.05,{_NO_RULE}")
_ENCODER_SETTINGS = {"epochs": 1, "rate": 0.0015, "dropout": 0.35, "smoothing": 0.0}
_LONGEST_RUN = 20
# Models learn from a sample of a larger corpus, so that their opinion comes soon.
_MOST_TAUGHT_TOKENS = 200_000
# More rounds fit random slips better, and start to explain systematic errors away.
_CHANNEL_ROUNDS = 3
# The share of each token that the channel takes to be spread over all labels.
_CHANNEL_FLOOR = 0.03
_MOST_FROM_SHAPES = 0.4
_LEAST_SHARE = 1e-3


def unseen_opinion(training: Training, progress: Progress, folds: int = FOLDS) -> Probabilities:
    """From CRFs that never saw the token's sentence."""
    homes = np.arange(len(training.corpus), dtype=np.int32) % folds
    return held_out(_HELD_OUT.kind, _HELD_OUT.settings, training, homes, progress)


def encoder_opinion(training: Training, encoder: str, progress: Progress) -> Probabilities:
    """Its folds are runs of sentences, since a labeller repeats a slip within a document."""
    count = len(training.corpus)
    run = min(max(count // (10 * FOLDS), 1), _LONGEST_RUN)
    folds = np.arange(count, dtype=np.int32) // run % FOLDS
    settings = ENCODER_ALONE.settings(encoder=encoder, **_ENCODER_SETTINGS)
    return held_out(ENCODER_ALONE, settings, training, folds, progress)


def opinion_of(text: Corpus, training: Training, encoder: str, progress: Progress) -> Probabilities:
    """Of other sentences, by a model like those of `unseen_opinion` or `encoder_opinion`."""
    if encoder:
        settings = ENCODER_ALONE.settings(encoder=encoder, **_ENCODER_SETTINGS)
        model = ENCODER_ALONE.fit(training, settings, progress.part(0, 0.5))
    else:
        model = _HELD_OUT.fit(training, progress.part(0, 0.5))
    return model.probabilities(text, progress.part(0.5, 1))


def opinion_of_all(
    corpus: Corpus, layer: str, encoder: str, progress: Progress, folds: int = FOLDS
) -> Probabilities | None:
    """Of every sentence, by a model that never saw it. None if too few are labelled."""
    shuffled = generator("teachers").permutation(np.flatnonzero(corpus.layer(layer).labelled))
    is_taught = np.isin(np.arange(len(corpus)), corpus.batches(shuffled, _MOST_TAUGHT_TOKENS)[0])
    if is_taught.sum() < FOLDS:
        return None
    training = Training(corpus.select(np.flatnonzero(is_taught)), layer)
    own = progress.part(0, 1 if is_taught.all() else 0.6)
    if encoder:
        found = encoder_opinion(training, encoder, own)
    else:
        found = unseen_opinion(training, own, folds)
    if is_taught.all():
        return found
    rest = corpus.select(np.flatnonzero(~is_taught))
    guessed = opinion_of(rest, training, encoder, progress.part(0.6, 1))
    labels = found.labels.including(guessed.labels)
    shares = np.empty((corpus.token_count, len(labels)), dtype=np.float32)
    taught = np.repeat(is_taught, corpus.lengths)
    shares[taught], shares[~taught] = found.over(labels), guessed.over(labels)
    return Probabilities(labels, shares)


def damped_opinion(training: Training, progress: Progress) -> Probabilities:
    """It sees every sentence, so it knows rare names, but too faintly to recite their labels."""
    return _DAMPED.fit(training, progress).probabilities(training.corpus, progress.quiet())


def informed_opinion(
    unseen: Floats, training: Training, grammar: Grammar, progress: Progress
) -> Floats:
    """P(true label | words, given labels), through a channel that is fitted by EM."""
    offsets, channel_progress = training.corpus.offsets, progress.part(0.6, 1)
    posterior = _with_shapes(unseen, training, grammar, progress.part(0, 0.6))
    weights = grammar.weights_of(posterior, offsets, _CHANNEL_FLOOR / len(grammar.labels))
    channel = Channel(grammar.labels, training.labels, offsets)
    for _ in channel_progress.each(range(_CHANNEL_ROUNDS)):
        evidence = channel.estimate(channel.count_marginals(posterior))
        np.take(evidence, channel.observations, axis=0, out=posterior, mode="clip")
        posterior *= weights
        grammar.normalise(posterior, offsets, progress.quiet())
    return posterior


def _with_shapes(
    unseen: Floats, training: Training, grammar: Grammar, progress: Progress
) -> Floats:
    """A model of the words' shapes alone shows the channel names that are missed every time."""
    shapes = replace(training.corpus, words=training.corpus.words.map(word_shape))
    model = _SHAPES.fit(replace(training, corpus=shapes), progress)
    mixed = model.probabilities(shapes, progress.quiet()).over(grammar.labels)
    # Shapes say much of names in English, and next to nothing in a script with no capitals.
    share = _MOST_FROM_SHAPES * worth(mixed, unseen, training.labels.ids_in(grammar.labels))
    mixed *= share
    mixed += (1 - share) * unseen
    return mixed


def worth(weak: Floats, strong: Floats, given: Ints, enough: float = 1) -> float:
    """From 0 to 1, which it is if `weak` knows `enough` of what `strong` does of the labels."""
    tokens, by_chance = np.arange(len(given)), np.bincount(given)[given] / len(given)
    little, much = (
        np.log((each[tokens, given] + _LEAST_SHARE) / by_chance).mean() for each in (weak, strong)
    )
    return float(np.clip(little / max(enough * much, _LEAST_SHARE), 0, 1)) ** 4
