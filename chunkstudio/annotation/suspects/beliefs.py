"""What each token's true label is likely to be, from four opinions that fail in different ways."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.annotation.suspects.consistency import Precedents, find_precedents
from chunkstudio.base.arrays import Floats, Ints
from chunkstudio.base.progress import Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.crf.channel import Channel
from chunkstudio.models.crf.features import collect_features
from chunkstudio.models.crf.lattice import Chain, Text
from chunkstudio.models.crf.states import States
from chunkstudio.models.crf.trainer import Trainer, all_sentences, marginals, trusted, unlabelled
from chunkstudio.models.protocol import Training

FOLDS = 5
# More rounds fit random slips better, and start to explain systematic errors away.
_CHANNEL_ROUNDS = 3
# Each opinion's power in the product.
_CHANNEL, _DAMPED, _HELD_OUT, _PRECEDENTS = 0.55, 0.3, 0.15, 0.3
_UNSEEN_VOTES = 0.5
_LEAST_PROBABILITY = 1e-6


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Probabilities are (tokens, labels), for the labels of `states`."""

    states: States
    combined: Floats
    # From models that never saw the token's sentence, and do not see its given label.
    held_out: Floats
    precedents: Precedents


def form_beliefs(corpus: Corpus, layer: str, progress: Progress) -> Beliefs:
    training = Training(corpus, layer)
    labels, offsets = training.labels, corpus.offsets
    states = States.of(labels.vocabulary, training.kind)
    progress.update(0, "Training on the corpus")
    features, rows = collect_features(corpus, training.uses_pos, states.width, progress)
    text = trusted(rows, offsets, states.path_of(labels, offsets), states.width)
    sentences, quiet = all_sentences(text), progress.quiet()
    random = generator("review")

    def train(chosen: Ints, epochs: int, damping: float, share: Progress) -> Chain:
        trainer = Trainer(states, len(features), random, rate=0.1, dropout=0.4, damping=damping)
        for _ in share.each(range(epochs)):
            trainer.learn(text, chosen, quiet)
        return trainer.chain

    def by_label(by_state: Floats) -> Floats:
        first_states = np.searchsorted(states.label_ids, np.arange(len(states.labels)))
        return np.add.reduceat(by_state, first_states, axis=1) + np.float32(_LEAST_PROBABILITY)

    folds = []
    for fold in range(FOLDS):
        share = progress.part(0.7 * fold / FOLDS, 0.7 * (fold + 1) / FOLDS)
        chain = train(sentences[sentences % FOLDS != fold], 4, 1, share)
        folds.append((chain, sentences[sentences % FOLDS == fold]))
    # This one sees every sentence, so it knows rare names, but too faintly to recite their labels.
    damped = train(sentences, 3, 10, progress.part(0.7, 0.8))

    progress.update(0.8, "Weighing the labels")
    words = unlabelled(rows, offsets, states.width)
    product = by_label(marginals([(damped, sentences)], words, quiet)) ** _DAMPED
    by_state = marginals(folds, words, quiet)
    held_out = by_label(by_state)
    channel = Channel(states, labels, offsets)
    for _ in progress.part(0.85, 1).each(range(_CHANNEL_ROUNDS)):
        evidence = channel.estimate(channel.count_marginals(by_state))
        by_state = marginals(folds, Text(rows, offsets, channel.observations, evidence), quiet)
    precedents = find_precedents(corpus, layer, states.labels, progress)

    product *= by_label(by_state) ** _CHANNEL
    product *= held_out**_HELD_OUT
    product *= (precedents.votes + _UNSEEN_VOTES) ** _PRECEDENTS
    product /= product.sum(axis=1, keepdims=True)
    return Beliefs(states, product, held_out, precedents)
