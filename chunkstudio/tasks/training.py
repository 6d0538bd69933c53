"""Training a model on one layer of a corpus."""

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, POS, Kind, layer_title
from chunkstudio.models.crf.robust import Robust
from chunkstudio.models.parts import parts_of
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.trained import TrainedModel, train_model
from chunkstudio.tasks.choosing_layers import labelled_layer

DEFAULT_LAYER = CHUNK
DEFAULT_SEED = 1


def train_on_layer(
    corpus: Corpus,
    spec: ModelSpec,
    layer: str = DEFAULT_LAYER,
    progress: Progress = SILENT,
    *,
    ignore_pos: bool = False,
    seed: int = DEFAULT_SEED,
) -> TrainedModel:
    """A model of the layer's labelled sentences. One of spans goes by any POS tags too."""
    name = labelled_layer(corpus, layer)
    if ignore_pos and corpus.layer(name).kind is Kind.SPANS:
        corpus = corpus.without_layer(POS)
    return train_model(spec, corpus, name, seed, progress)


def training_report(trained: TrainedModel, corpus: Corpus) -> list[str]:
    """What the model learnt from, and whatever it noticed there."""
    layer = corpus.layer(trained.layer)
    tokens, left_out = int(corpus.lengths[layer.labelled].sum()), int((~layer.labelled).sum())
    lines = [
        f"Trained {trained.spec} on the {layer_title(layer.name)} labels of {tokens:,} tokens."
    ]
    if left_out:
        lines.append(f"Unlabelled sentences left out: {left_out:,} of {len(corpus):,}.")
    lines.extend(robust.findings() for robust in parts_of(trained.model, Robust))
    return lines
