"""Several models on one training set, doing what they have in common once."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from chunkstudio.base.errors import Cancelled, ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.vote import VoteSettings, majority, members


class Prediction(NamedTuple):
    """Labels for the test corpus, or the reason there are none."""

    spec: ModelSpec
    labels: Column | None
    # Shared work counts in full for each model that used it.
    seconds: float
    error: str = ""


def predict_all(
    specs: Sequence[ModelSpec], training: Training, test: Corpus, progress: Progress = SILENT
) -> Iterator[Prediction]:
    """Train each model and label `test`, yielding in the order of `specs`.

    Votes reuse their members' labels, one fit serves every iteration count and one search every
    k. A model that fails gives its error, and the rest carry on.
    """
    if training.uses_pos and test.pos is None:
        training = replace(training, corpus=training.corpus.without_layer(POS))
    needs = [base_models(spec) for spec in specs]
    distinct = list(dict.fromkeys(base for needed in needs for base in needed))
    done: dict[ModelSpec, Prediction] = {}
    for spec, needed in zip(specs, needs, strict=True):
        for base in needed:
            if base not in done:
                kin = [each for each in distinct if each.name == base.name]
                group = kin if base.kind.predict_each else [base]
                start, end = len(done) / len(distinct), (len(done) + len(group)) / len(distinct)
                predictions = _attempt(group, training, test, progress.part(start, end))
                done.update(zip(group, predictions, strict=True))
        yield combined(spec, [done[base] for base in needed])


def base_models(spec: ModelSpec) -> list[ModelSpec]:
    """What must be trained: a vote's voters, its default first, or else the model itself.

    Equal settings give equal specs, however they were written.
    """
    settings = spec.settings
    if isinstance(settings, VoteSettings):
        return [ModelSpec(kind.name, its.changed()) for kind, its in members(spec.name, settings)]
    return [ModelSpec(spec.name, settings.changed())]


def combined(spec: ModelSpec, parts: Sequence[Prediction]) -> Prediction:
    """A model's prediction from those of its `base_models`."""
    seconds = sum(part.seconds for part in parts)
    ballots = [part.labels for part in parts if part.labels is not None]
    if len(ballots) < len(parts):
        return Prediction(spec, None, seconds, next(p.error for p in parts if p.labels is None))
    return Prediction(spec, ballots[0] if len(ballots) == 1 else majority(ballots), seconds)


def _attempt(
    group: list[ModelSpec], training: Training, test: Corpus, progress: Progress
) -> list[Prediction]:
    start = time.perf_counter()
    try:
        columns = _predict(group, training, test, progress)
    except Cancelled:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, ChunkStudioError) else repr(error)
        return [Prediction(spec, None, time.perf_counter() - start, cause) for spec in group]
    seconds = time.perf_counter() - start
    return [Prediction(spec, labels, seconds) for spec, labels in zip(group, columns, strict=True)]


def _predict(
    group: list[ModelSpec], training: Training, test: Corpus, progress: Progress
) -> list[Column]:
    predict_each = group[0].kind.predict_each
    # An empty corpus goes on to `fit`, which refuses it.
    if predict_each is not None and len(training.corpus):
        return predict_each(training, [spec.settings for spec in group], test, progress)
    model = group[0].fit(training, progress.part(0, 0.9))
    return [model.predict(test, progress.part(0.9, 1))]
