"""Training, using and scoring a single model, and finding label errors with one."""

from typing import TYPE_CHECKING

from chunkstudio.annotation.suspects.finding import COLUMNS, review_corpus
from chunkstudio.api.corpora import CorpusOrPath, as_corpus
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.trained import TrainedModel, train_model
from chunkstudio.scoring.chunks import Scores, score_labels

if TYPE_CHECKING:
    from pandas import DataFrame


def train(corpus: CorpusOrPath, model: str, *, layer: str = "chunk", seed: int = 1) -> TrainedModel:
    """Train a model, named as on the command line: ``crf`` or ``mbl:k=5``."""
    return train_model(ModelSpec.parse(model), as_corpus(corpus), layer, seed)


def predict(model: TrainedModel, corpus: CorpusOrPath) -> Corpus:
    """The corpus with the model's labels in place of any that it had in that layer."""
    return model.label(as_corpus(corpus))


def score(gold: CorpusOrPath, predicted: CorpusOrPath, *, layer: str = "chunk") -> Scores:
    """Precision, recall, F and accuracy in percent. POS tags have only an accuracy."""
    gold, predicted = as_corpus(gold), as_corpus(predicted)
    if gold.words != predicted.words:
        raise ChunkStudioError(f"{gold.name} and {predicted.name} do not have the same words.")
    return score_labels(gold.column(layer), predicted.column(layer), gold.offsets)


def find_label_errors(
    corpus: CorpusOrPath, *, layer: str | None = None, every_token: bool = False
) -> "DataFrame":
    """The rows of ``chunkstudio review``, most suspect first."""
    from pandas import DataFrame

    found = review_corpus(as_corpus(corpus), layer)
    return DataFrame(list(found.rows(every_token)), columns=list(COLUMNS))
