"""A CRF whose true labels are hidden, and whose training labels are a noisy copy of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Doubles
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.seeds import generator
from chunkstudio.base.settings import setting
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.channel import Channel, Confusions
from chunkstudio.models.checks import require_ids, require_sorted
from chunkstudio.models.crf.dense_model import Crf
from chunkstudio.models.crf.design import Design
from chunkstudio.models.crf.disfluency import (
    FLUENT,
    Disfluencies,
    SkippedLabels,
    find_disfluencies,
)
from chunkstudio.models.crf.lattice import Text
from chunkstudio.models.crf.model import CrfSettings, finished
from chunkstudio.models.crf.trainer import Trainer, all_sentences, trusted, unlabelled
from chunkstudio.models.crf.wide_model import WideCrf
from chunkstudio.models.crf.wide_trainer import HIDDEN_BEAM, WideTrainer
from chunkstudio.models.encoder.model import WithEncoder
from chunkstudio.models.encoder.training import head_trainer
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Model, ModelKind, Training

_PROBE_EPOCHS = 2
_PROBE_ESTIMATES_PER_EPOCH = 16
_PROBE_DAMPING = 10
_FINAL_EPOCHS = 3


@dataclass(frozen=True)
class RobustSettings(CrfSettings):
    skip_disfluencies: bool = setting(
        True, "Look for fillers and repeated words in the training text, and read across them."
    )


@stored("crf.Robust", "crf confusions disfluencies skipped_labels")
@dataclass(frozen=True)
class Robust:
    crf: Crf | WideCrf | WithEncoder
    confusions: Confusions
    disfluencies: Disfluencies
    skipped_labels: SkippedLabels

    def check(self) -> None:
        skipped = self.skipped_labels
        require_sorted(skipped.contexts)
        require_ids(skipped.label_ids, len(self.crf.labels), len(skipped.contexts))

    @property
    def labels(self) -> Vocabulary:
        return self.crf.labels

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        kinds = self.disfluencies.kinds(corpus)
        fluent = self.crf.predict(corpus.keep_tokens(kinds == FLUENT), progress)
        return self.skipped_labels.fill(corpus, kinds, fluent)

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        """A skipped token's label follows by rule from those beside it, and counts as certain."""
        kinds = self.disfluencies.kinds(corpus)
        is_fluent = kinds == FLUENT
        fluent = self.crf.probabilities(corpus.keep_tokens(is_fluent), progress)
        if is_fluent.all():
            return fluent
        filled = self.skipped_labels.fill(corpus, kinds, fluent.likeliest())
        shares = np.eye(len(fluent.labels), dtype=np.float32)[filled.ids]
        shares[is_fluent] = fluent.shares
        return Probabilities(fluent.labels, shares)

    def findings(self) -> str:
        """What training found out about its data, in a few lines."""
        lines = [str(self.confusions)]
        if self.disfluencies.fillers:
            lines.append(f"Fillers, which are read across: {' '.join(self.disfluencies.fillers)}")
        if self.disfluencies.skips_repeats:
            lines.append("Words are often repeated, so repeats are read across.")
        return "\n".join(lines)


def fit_robust(training: Training, settings: RobustSettings, progress: Progress) -> Model:
    disfluencies = Disfluencies(Vocabulary())
    if settings.skip_disfluencies:
        disfluencies = find_disfluencies(training, progress.part(0, 0.02))
    kinds = disfluencies.kinds(training.corpus)
    fluent = training.corpus.keep_tokens(kinds == FLUENT)
    progress = progress.part(0.02, 1)
    crf: Crf | WideCrf | WithEncoder
    if settings.chosen_encoder:
        with head_trainer(training, fluent, settings.for_head, progress) as trainer:
            trainer.progress.update(0, "Training the CRF")
            found = _see_through(training, fluent, settings, trainer.progress.part(0, 0.4))
            crf = WithEncoder(
                found.crf, trainer.fit(found.corrected, trainer.progress.part(0.4, 1))
            )
    else:
        found = _see_through(training, fluent, settings, progress)
        crf = found.crf
    skipped = SkippedLabels.count(training.corpus, kinds, found.corrected, training.labels)
    return finished(Robust(crf, found.confusions, disfluencies, skipped), training, settings)


class _Findings(NamedTuple):
    crf: Crf | WideCrf
    confusions: Confusions
    # The labels that the training text is thought to have.
    corrected: Column


def _see_through(
    training: Training, corpus: Corpus, settings: RobustSettings, progress: Progress
) -> _Findings:
    design = Design(training, corpus, progress)
    states, rows = design.states, design.text.rows
    spelling = np.pad(states.spelling(), ((0, states.width - len(states)), (0, 0)))
    channel = Channel(states.labels, corpus.column(training.layer), corpus.offsets, spelling)
    random = generator("robust", training.seed)
    text = Text(rows, corpus.offsets, channel.observations, channel.uniform(50))
    counts = _probe(text, channel, design, random, progress.part(0, 0.3))

    # The more labels are wrong, the more slowly and briefly they may be learned from.
    doubt = channel.confusions(counts).error_rate / 100
    epochs = max(1, round(settings.epochs * (1 - 0.4 * doubt)))
    trainer = design.trainer(
        all_sentences(design.text),
        random,
        rate=settings.rate,
        dropout=settings.dropout + (1 - settings.dropout) * 0.3 * doubt,
        damping=settings.damping + 30 * doubt**1.5,
    )
    _give_head_start(trainer, design, progress.quiet())
    for epoch in progress.part(0.3, 0.8).each(range(epochs)):
        if epoch % 2 == 0:
            text = text._replace(evidence=channel.estimate(counts))
        counts = trainer.learn(text, all_sentences(text), progress.quiet())

    # The labels are now as good as they will get, so they are learned as `crf` learns its own.
    path = trainer.best_path(text, progress.quiet())
    corrected = trusted(rows, corpus.offsets, path, states.width)
    for _ in progress.part(0.8, 1).each(range(_FINAL_EPOCHS)):
        trainer.learn(corrected, all_sentences(text), progress.quiet(), settings.margin)

    return _Findings(design.model(trainer), channel.confusions(counts), states.labels_of(path))


def _probe(
    text: Text, channel: Channel, design: Design, random: Generator, progress: Progress
) -> Doubles:
    """A first count of the channel, from a model too damped to learn any label by heart."""
    trainer = design.trainer(
        all_sentences(design.text), random, rate=0.1, dropout=0.4, damping=_PROBE_DAMPING
    )
    _give_head_start(trainer, design, progress.quiet())
    sentences = all_sentences(text)
    pieces = min(_PROBE_ESTIMATES_PER_EPOCH, len(sentences))
    parts = [
        part
        for _ in range(_PROBE_EPOCHS)
        for part in np.array_split(random.permutation(sentences), pieces)
    ]
    for part in progress.each(parts):
        counts = trainer.learn(text, part, progress.quiet())
        text = text._replace(evidence=channel.uniform(channel.confusions(counts).error_rate))
    words = unlabelled(text.rows, text.offsets, design.states.width)
    return channel.count_path(trainer.best_path(words, progress.quiet()))


def _give_head_start(trainer: Trainer | WideTrainer, design: Design, progress: Progress) -> None:
    """Learn the given labels once if the beam cannot hold every state, or it would pick blindly."""
    if len(design.states) > HIDDEN_BEAM.size:
        trainer.learn(design.text, all_sentences(design.text), progress, CrfSettings().margin)


ROBUST = ModelKind(
    "robust",
    "A CRF that learns how its training labels are wrong, and sees through it.",
    RobustSettings,
    fit_robust,
)
