"""Training a model for a corpus that is still being labelled, and asking it for labels."""

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import NO_TAG, POS, Kind
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.trained import TrainedModel, train_model


def train_for(
    target: Corpus, spec: ModelSpec, source: Corpus, layer: str, progress: Progress = SILENT
) -> TrainedModel:
    """A model that can label `target`, from the sentences that are labelled in `source`."""
    if source.layer(layer).kind is Kind.SPANS and not _is_tagged(target):
        source = source.without_layer(POS)
    return train_model(spec, source, layer, progress=progress)


def model_labels(trained: TrainedModel, corpus: Corpus, progress: Progress = SILENT) -> Corpus:
    if trained.needs_pos and not _is_tagged(corpus):
        raise ChunkStudioError(
            f"This model goes by POS tags, and {corpus.name} lacks them. Pre-label those first."
        )
    return trained.label(corpus, progress)


def _is_tagged(corpus: Corpus) -> bool:
    """Tagging one word of raw text leaves the others blank, which misleads a model of spans."""
    return corpus.pos is not None and bool(corpus.pos.where(NO_TAG.__eq__).mean() < 0.5)
