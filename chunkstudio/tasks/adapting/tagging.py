"""Tagging the target with the adapted tagger, and labelling its spans by the new tags."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import Answers
from chunkstudio.adaptation.domains import Mappings, foreign_tags, has_tags, tagset_of
from chunkstudio.adaptation.places import Places
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Kind, Layer, Status
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.trained import TrainedModel
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.predicting import Predictor
from chunkstudio.tasks.training import train_on_layer


class Tagged(NamedTuple):
    corpus: Corpus
    tagger: TrainedModel


def tag_target(
    inputs: Inputs, answers: Answers, progress: Progress = SILENT, adapter: Adapter | None = None
) -> Tagged:
    """All of the target, as it was but for predicted POS tags. An `adapter` saves training."""
    if adapter is None:
        adapter, progress = inputs.train(progress.part(0, 0.95)), progress.part(0.95, 1)
    tagger = adapter.tagger(answers)
    spellings, tags = adapter.domains.spellings, tagger.model.predict(inputs.target, progress)
    tags = Places(spellings.apply(inputs.target), spellings).pinned(tags, answers)
    tagged = inputs.target.with_column(POS, tags, Kind.TAGS, Status.PREDICTED)
    return Tagged(tagged.renamed(f"{inputs.target.name} tagged"), tagger)


def unseen_tags(tagged: Corpus, training: Corpus) -> list[str]:
    """The text's tags that a model would go by and never meet in training, the commonest first."""
    return list(foreign_tags(tagged, tagset_of(training))) if has_tags(training) else []


def label_spans(
    tagged: Corpus,
    training: Corpus,
    layer: str,
    spec: ModelSpec,
    progress: Progress = SILENT,
    *,
    read_as: Mapping[str, str] | None = None,
) -> Corpus:
    """The tagged text with the spans that a model learns from a layer of another corpus.

    `read_as` has tags for the model to see in place of some of the text's, such as UH for FILLER.
    """
    original = training.layer(layer)
    model = train_on_layer(training, spec, original.name, progress.part(0, 0.9))
    existing = tagged.find_layer(original.name)
    if existing is None or existing.name.lower() != original.name.lower():
        # Entities may answer to the name ``chunk``, and chunks must not take their place.
        blank = Layer.unlabelled(original.name, original.kind, tagged.token_count, len(tagged))
        tagged = tagged.with_layer(replace(blank, alias=original.alias))
    seen = Mappings(read_as or {}).apply(tagged)
    labelled = Predictor(model).label(seen, progress.part(0.9, 1)).with_layer(tagged.layer(POS))
    return labelled.renamed(f"{tagged.name} with {original.name}")
