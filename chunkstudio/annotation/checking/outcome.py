"""What the user takes away from a round: a corpus, and a model of it."""

from dataclasses import replace

import numpy as np

from chunkstudio.annotation.checking.rounds import Round
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Kind, Status
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.trained import TrainedModel, train_model

_MODEL = ModelSpec("crf")


def corrected(latest: Round) -> Corpus:
    checks, labels = latest.checks, latest.labels()
    corpus, layer = checks.corpus, checks.layer
    is_predicted = ~checks.given.labelled & latest.can_label
    is_predicted[corpus.sentences_with(~labels.matches(checks.given.column))] = True
    statuses = np.where(is_predicted & ~checks.checked, np.uint8(Status.PREDICTED), layer.statuses)
    return corpus.with_layer(replace(layer.with_column(labels), statuses=statuses))


def model_of(
    corpus: Corpus, layer: str, encoder: str, seed: int, progress: Progress
) -> TrainedModel:
    """A model of spans ignores POS tags, which new text may lack."""
    if corpus.layer(layer).kind is Kind.SPANS:
        corpus = corpus.without_layer(POS)
    return train_model(_MODEL.with_encoder(encoder), corpus, layer, seed, progress)
