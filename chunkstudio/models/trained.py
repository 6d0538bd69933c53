"""A model together with what it was trained to do."""

from dataclasses import dataclass

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, Kind, Status
from chunkstudio.models.protocol import Model, Training
from chunkstudio.models.registry import ModelSpec


@dataclass(frozen=True, eq=False)
class TrainedModel:
    spec: ModelSpec
    # As it was asked for, so a model of ``chunk`` labels whichever layer has that alias.
    layer: str
    kind: Kind
    model: Model
    # True of a model of spans whose training corpus had POS tags.
    needs_pos: bool = False

    def label(self, corpus: Corpus, progress: Progress = SILENT) -> Corpus:
        """The corpus with this model's labels in its layer, where every sentence is predicted."""
        labels = self.model.predict(corpus, progress)
        return corpus.with_column(self.layer, labels, self.kind, Status.PREDICTED)


def train_model(
    spec: ModelSpec,
    corpus: Corpus,
    layer: str = CHUNK,
    seed: int = 1,
    progress: Progress = SILENT,
) -> TrainedModel:
    training = Training(corpus, layer, seed)
    return TrainedModel(spec, layer, training.kind, spec.fit(training, progress), training.uses_pos)
