"""A model's labels as the starting point for annotation."""

import numpy as np

from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import LAYER_TITLES, Corpus, Layer
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.trained import TrainedModel, train_model
from chunkstudio.project.edits import BLANKS, Relabelling, labels_or_blanks, relabel


def train_for(
    target: Corpus, spec: ModelSpec, source: Corpus, layer: Layer, progress: Progress = SILENT
) -> TrainedModel:
    """A model that can label `target`. From the target itself it learns the labelled sentences."""
    if source is target:
        source = source.select(np.flatnonzero(labelled_sentences(source, layer)))
        if not len(source):
            raise ChunkStudioError(
                f"{source.name} has no {LAYER_TITLES[layer]} labels to learn from yet."
            )
    if layer == "chunk" and not _is_tagged(target):
        source = source.with_layer("pos", None)
    return train_model(spec, source, layer, progress=progress)


def model_labels(trained: TrainedModel, corpus: Corpus, progress: Progress = SILENT) -> Corpus:
    if trained.needs_pos and not _is_tagged(corpus):
        raise ChunkStudioError(
            f"This model chunks by POS tags, and {corpus.name} lacks them. Pre-label those first."
        )
    return trained.label(corpus, progress)


def _is_tagged(corpus: Corpus) -> bool:
    """Tagging one word of raw text leaves the others blank, which misleads a chunker."""
    blanks = labels_or_blanks(corpus, "pos").where(lambda tag: tag == BLANKS["pos"])
    return bool(blanks.mean() < 0.5)


def labelled_sentences(corpus: Corpus, layer: Layer) -> Mask:
    given = labels_or_blanks(corpus, layer).where(lambda label: label != BLANKS[layer])
    return np.asarray(np.logical_or.reduceat(given, corpus.offsets[:-1]))


def prelabel(
    corpus: Corpus, before: Corpus, predicted: Corpus, trained: TrainedModel, *, overwrite: bool
) -> Relabelling:
    """Give `corpus` the labels that were predicted for its revision `before`.

    Sentences that were edited while the model ran keep their labels. Unless `overwrite` is set,
    so do all that have any.
    """
    layer = trained.layer
    if corpus.words != before.words or not np.array_equal(corpus.offsets, before.offsets):
        raise ChunkStudioError(f"The words of {corpus.name} changed while the model ran.")
    kept = np.zeros(len(corpus), dtype=bool) if overwrite else labelled_sentences(corpus, layer)
    unedited = labels_or_blanks(corpus, layer).matches(labels_or_blanks(before, layer))
    kept[corpus.sentences_with(~unedited)] = True
    tokens = np.flatnonzero(np.repeat(~kept, corpus.lengths))
    labels = predicted.labels(layer).take(tokens)
    return relabel(corpus, layer, tokens, labels, f"Pre-label with {trained.spec.name}")
