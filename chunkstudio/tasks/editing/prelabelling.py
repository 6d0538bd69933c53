"""Giving a corpus that is still being labelled a model's labels to start from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import NO_TAG, POS, Kind, Layer, Status
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model
from chunkstudio.models.trained import TrainedModel, train_model
from chunkstudio.project.editing.prelabelling import prelabel
from chunkstudio.project.edits import Edit
from chunkstudio.project.provenance import settled_tokens

DEFAULT_MODEL = "crf"


@dataclass(frozen=True)
class ModelToTrain:
    name: str
    source: Corpus
    layer: str


@dataclass(frozen=True, eq=False)
class Prediction:
    """A model's labels for the revision `before` of a corpus, in a layer of `labelled`."""

    before: Corpus
    labelled: Corpus
    layer: str
    model: str

    def as_copy(self) -> Corpus:
        return self.labelled.renamed(f"{self.before.name}, by {self.model}")

    def edit(self, corpus: Corpus, up_to: Status, edits: Sequence[Edit] = ()) -> Edit:
        """It spares the labels that the user has decided on in the corpus's `edits`."""
        settled = settled_tokens(corpus, self.layer, edits)
        predicted = self.labelled.layer(self.layer)
        return prelabel(corpus, self.before, predicted, self.model, up_to, settled)


def predict_for(
    corpus: Corpus, model: ModelToTrain | Path, progress: Progress = SILENT, *, encoder: str = ""
) -> Prediction:
    """Label the corpus with a model that is trained now, or read from a file.

    `encoder` is the one to train with, or where to get the one that the file names.
    """
    ready = 0 if isinstance(model, Path) and not encoder else 0.7
    if isinstance(model, Path):
        trained = load_model(model)
        if encoder:
            trained = trained.with_encoder_from(encoder, progress.part(0, ready))
    else:
        spec = ModelSpec(model.name).with_encoder(encoder)
        trained = train_for(corpus, spec, model.source, model.layer, progress.part(0, ready))
    labelled = model_labels(trained, corpus, progress.part(ready, 1))
    return Prediction(corpus, labelled, labelled.layer(trained.layer).name, trained.spec.name)


def sentences_up_to(corpus: Corpus, layer: str | None, status: Status) -> int:
    """How many sentences `Prediction.edit` would take."""
    found = corpus.find_layer(layer or "")
    return len(corpus) if found is None else int((found.statuses <= status).sum())


def labels_changed(before: Corpus, after: Corpus, layer: str) -> int:
    old, new = before.find_layer(layer), after.find_layer(layer)
    if new is None:
        return 0
    same = old.column.matches(new.column) if old else new.column.where(new.kind.blank.__eq__)
    return int((~same).sum())


def suggested_source(
    corpus: Corpus, in_hand: str | None, corpora: Iterable[Corpus]
) -> tuple[Corpus, str] | None:
    """A corpus to learn from, and its layer.

    The user's own work in the layer in hand comes first. Raw text, and text that came with only
    POS tags, want what another corpus has. Among those, one called ``train`` wins, then the newest.
    """
    layer = corpus.find_layer(in_hand or "")
    others = [each for each in corpora if each.name != corpus.name][::-1]
    others.sort(key=lambda each: "train" not in each.name.lower())
    if layer is not None and (layer.statuses == Status.CHECKED).any():
        return corpus, layer.name
    is_finished = layer is None or layer.labelled.all()
    if is_finished and not corpus.layers_of(Kind.SPANS):
        for other in others:
            main = other.main_layer
            if main and not corpus.find_layer(main.name) and _is_trusted(main).any():
                return other, main.name
    if layer is None:
        return None
    for source in (corpus, *others):
        own = source.find_layer(layer.name)
        if own is not None and own.kind is layer.kind and _is_trusted(own).any():
            return source, own.name
    return corpus, layer.name


def train_for(
    target: Corpus, spec: ModelSpec, source: Corpus, layer: str, progress: Progress = SILENT
) -> TrainedModel:
    """A model that can label `target`, from the sentences that are labelled in `source`."""
    trusted = _is_trusted(source.layer(layer))
    if source is target and trusted.any():
        # A model that learnt from the last one's guesses would repeat them.
        source = source.select(np.flatnonzero(trusted))
    if source.layer(layer).kind is Kind.SPANS and not _is_tagged(target):
        source = source.without_layer(POS)
    return train_model(spec, source, layer, progress=progress)


def model_labels(trained: TrainedModel, corpus: Corpus, progress: Progress = SILENT) -> Corpus:
    if trained.needs_pos and not _is_tagged(corpus):
        raise ChunkStudioError(
            f"This model goes by POS tags, and {corpus.name} lacks them. Pre-label those first."
        )
    return trained.label(corpus, progress)


def _is_trusted(layer: Layer) -> Mask:
    return np.asarray(layer.statuses >= Status.GIVEN)


def _is_tagged(corpus: Corpus) -> bool:
    """Tagging one word of raw text leaves the others blank, which misleads a model of spans."""
    return corpus.pos is not None and bool(corpus.pos.where(NO_TAG.__eq__).mean() < 0.5)
