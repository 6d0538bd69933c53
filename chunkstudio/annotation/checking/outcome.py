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


def model_of(latest: Round, layer: str, encoder: str, progress: Progress) -> TrainedModel:
    """`layer` is the name or alias that the model will label.

    It learns every sentence as the round leaves it. It ignores POS tags, which new text may lack.
    """
    corpus = corrected(latest)
    if latest.checks.given.kind is Kind.SPANS:
        corpus = corpus.without_layer(POS)
    return train_model(_MODEL.with_encoder(encoder), corpus, layer, latest.checks.seed, progress)
