"""A model together with what it was trained to do."""

from dataclasses import dataclass, replace

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, Kind, Status, layer_title
from chunkstudio.models.encoder.source import Encoder
from chunkstudio.models.parts import parts_of, with_parts
from chunkstudio.models.protocol import Model, Training
from chunkstudio.models.registry import ModelSpec


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel:
    spec: ModelSpec
    # As it was asked for, so a model of ``chunk`` labels whichever layer has that alias.
    layer: str
    kind: Kind
    model: Model
    # True of a model of spans whose training corpus had POS tags.
    needs_pos: bool = False

    def __repr__(self) -> str:
        return f"<Model {self.spec}: {self.kind} of the {layer_title(self.layer)} layer>"

    def label(self, corpus: Corpus, progress: Progress = SILENT) -> Corpus:
        """The corpus with this model's labels in its layer, where every sentence is predicted."""
        labels = self.model.predict(corpus, progress)
        return corpus.with_column(self.layer, labels, self.kind, Status.PREDICTED)

    @property
    def encoder(self) -> Encoder | None:
        return next(parts_of(self.model, Encoder), None)

    def with_encoder_from(self, name: str, progress: Progress = SILENT) -> "TrainedModel":
        """The model with its encoder, if it has one, from a source that the user names."""
        moved = with_parts(self.model, Encoder, lambda old: old.from_source(name, progress))
        return replace(self, model=moved)


def train_model(
    spec: ModelSpec,
    corpus: Corpus,
    layer: str = CHUNK,
    seed: int = 1,
    progress: Progress = SILENT,
) -> TrainedModel:
    training = Training(corpus, layer, seed)
    return TrainedModel(spec, layer, training.kind, spec.fit(training, progress), training.uses_pos)
