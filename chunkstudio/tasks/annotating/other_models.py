"""Another model's predictions as a layer of a project, with its probabilities kept beside it."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer, Status
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.sequences import Grammar
from chunkstudio.project.edits import LayerChange
from chunkstudio.project.project import Project
from chunkstudio.scoring.agreement import is_same_text
from chunkstudio.tasks.files.predictions import OtherModel, as_probabilities

_KIND = "probabilities"
_LAYER = "predicted"


class Predictions(NamedTuple):
    corpus: Corpus
    layer: Layer
    probabilities: Probabilities


def reading(corpus: Corpus, layer: str, path: Path) -> Callable[[Progress], Predictions]:
    """The slow work of reading predictions for a layer. Give its result to `add_predictions`."""

    def read(_: Progress) -> Predictions:
        own = corpus.layer(layer)
        found = OtherModel(path).probabilities(corpus, own)
        grammar = Grammar.of(found.labels, own.kind)
        column = grammar.likeliest(found.over(grammar.labels), corpus.offsets)
        statuses = Status.PREDICTED.for_each(len(corpus))
        theirs = replace(own, alias="", statuses=statuses).with_column(column)
        return Predictions(corpus, theirs, found)

    return read


def add_predictions(project: Project, predictions: Predictions) -> str:
    """Gives the name of the new layer."""
    before, layer, found = predictions
    corpus = project.corpora.get(before.name)
    if corpus is None or not is_same_text(corpus, before):
        raise ChunkStudioError(f"{before.name} changed while the predictions were read.")
    names = (_LAYER + str(number) * (number > 1) for number in count(1))
    layer = replace(layer, name=next(name for name in names if not corpus.find_layer(name)))
    shares = found.shares.astype("<f2").tobytes()
    project.put_record(_KIND, _key(corpus, layer), {"labels": list(found.labels)}, shares)
    description = f"Add predictions as the layer {layer.name}"
    project.apply(corpus.name, LayerChange(description, len(corpus.all_layers), None, layer))
    return layer.name


def probabilities_of(project: Project, corpus: Corpus, layer: Layer) -> Probabilities:
    """Those that came with the layer while it is as it came, and otherwise from its labels."""
    key = _key(corpus, layer)
    if (record := project.records(_KIND).get(key)) and (stored := project.blob(_KIND, key)):
        shares = np.frombuffer(stored, dtype="<f2").reshape(corpus.token_count, -1)
        return Probabilities(Vocabulary(record["labels"]), shares.astype(np.float32))
    return as_probabilities(corpus, layer)


def _key(corpus: Corpus, layer: Layer) -> str:
    digest = hashlib.sha256()
    for column in (corpus.words, layer.column):
        digest.update(column.hashes().data)
    return digest.hexdigest()
