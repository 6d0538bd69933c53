"""Training, using and scoring a single model, and finding label errors with one."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.api.arguments import name_of, opened, whole
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.corpus.label_lists import LabelLists
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model
from chunkstudio.models.trained import TrainedModel
from chunkstudio.scoring.spans import Scores
from chunkstudio.tasks.choosing_layers import labelled_layer
from chunkstudio.tasks.files.corpora import CorpusOrPath
from chunkstudio.tasks.files.predictions import OtherModel
from chunkstudio.tasks.predicting import Predictor
from chunkstudio.tasks.reviewing import find_errors
from chunkstudio.tasks.scoring import gaps_warning, score_layer
from chunkstudio.tasks.training import DEFAULT_LAYER, DEFAULT_SEED, train_on_layer

if TYPE_CHECKING:
    from pandas import DataFrame


def train(
    corpus: CorpusOrPath,
    model: str,
    *,
    layer: str = DEFAULT_LAYER,
    seed: int = DEFAULT_SEED,
    ignore_pos: bool = False,
) -> TrainedModel:
    """Train a model, named as on the command line: ``crf`` or ``mbl:k=5``."""
    spec, seed = ModelSpec.parse(name_of(model)), whole(seed, "The seed")
    return train_on_layer(opened(corpus), spec, layer, ignore_pos=ignore_pos, seed=seed)


def predict(
    model: TrainedModel | Path | str,
    corpus: CorpusOrPath,
    *,
    tagger: TrainedModel | Path | str | None = None,
    encoder: str | Path | None = None,
) -> Corpus:
    """The corpus with the model's labels in place of any that it had in that layer.

    A `tagger` first gives it the POS tags that a model of spans goes by. If the model's encoder
    is not on this computer, `encoder` gives its folder, or its name to download it.
    """
    predictor = Predictor(_trained(model), None if tagger is None else _trained(tagger))
    if encoder:
        predictor = predictor.with_encoder_from(str(encoder))
    return predictor.label(opened(corpus))


def score(
    gold: CorpusOrPath,
    predicted: CorpusOrPath | LabelLists,
    *,
    layer: str = DEFAULT_LAYER,
    strict: bool = False,
    scheme: str | None = None,
) -> Scores:
    """Precision, recall, F and accuracy in percent, over the sentences labelled in `gold`.

    `predicted` may be a list of labels for each sentence.
    Tags have only an accuracy. If `strict`, a span counts only if its labels are well-formed in
    the `scheme` of the files, which by default is that of the gold labels.
    """
    gold = opened(gold)
    if isinstance(predicted, list | tuple) and not any(isinstance(x, Sentence) for x in predicted):
        predicted = gold.with_labels(labelled_layer(gold, layer), predicted)
    predicted = opened(predicted)  # type: ignore[arg-type]
    scores = score_layer(gold, predicted, layer, strict=strict, scheme=scheme)
    if warning := gaps_warning(gold, predicted, layer):
        warnings.warn(warning, stacklevel=2)
    return scores


def find_label_errors(
    corpus: CorpusOrPath,
    *,
    layer: str | None = None,
    every_token: bool = False,
    encoder: str | Path | None = None,
    predictions: CorpusOrPath | None = None,
) -> "DataFrame":
    """The rows of ``chunkstudio review``, most suspect first."""
    from pandas import DataFrame

    other = None if predictions is None else OtherModel(predictions)
    found = find_errors(opened(corpus), layer, encoder=str(encoder or ""), predictions=other)
    return DataFrame(list(found.rows(every_token)), columns=list(found.COLUMNS))


def _trained(model: TrainedModel | Path | str) -> TrainedModel:
    if isinstance(model, Path | str):
        return load_model(model)
    if not isinstance(model, TrainedModel):
        raise ChunkStudioError(f"Give a model from cs.train first, not a {type(model).__name__}.")
    return model
