"""A model together with what it was trained to do."""

from dataclasses import dataclass

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus, Layer
from chunkstudio.models.protocol import Model, Training
from chunkstudio.models.registry import ModelSpec


@dataclass(frozen=True, eq=False)
class TrainedModel:
    spec: ModelSpec
    layer: Layer
    model: Model
    # True of a chunker whose training corpus had POS tags.
    needs_pos: bool = False

    def label(self, corpus: Corpus, progress: Progress = SILENT) -> Corpus:
        """The corpus with this model's labels as its layer."""
        return corpus.with_layer(self.layer, self.model.predict(corpus, progress))


def train_model(
    spec: ModelSpec,
    corpus: Corpus,
    layer: Layer = "chunk",
    seed: int = 1,
    progress: Progress = SILENT,
) -> TrainedModel:
    training = Training(corpus, layer, seed)
    return TrainedModel(spec, layer, spec.fit(training, progress), training.uses_pos)
