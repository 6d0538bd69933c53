"""A linear-chain CRF that trusts its training labels."""

from dataclasses import dataclass, replace

from chunkstudio.base.arrays import Ints
from chunkstudio.base.progress import Progress
from chunkstudio.base.seeds import generator
from chunkstudio.base.settings import setting
from chunkstudio.models.crf.dense_model import Crf
from chunkstudio.models.crf.design import Design
from chunkstudio.models.crf.interjections import across_rare_interjections
from chunkstudio.models.crf.trainer import all_sentences
from chunkstudio.models.crf.wide_model import WideCrf
from chunkstudio.models.cross_validation import fold_by_fold, held_out
from chunkstudio.models.encoder.model import WithEncoder
from chunkstudio.models.encoder.settings import EncoderSetting, HeadSettings
from chunkstudio.models.encoder.training import head_trainer
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Model, ModelKind, Training


@dataclass(frozen=True)
class CrfSettings(EncoderSetting):
    epochs: int = setting(9, "Passes over the training data.", minimum=1, maximum=1000)
    dropout: float = setting(
        0.3, "The share of features hidden at each step of training.", minimum=0, maximum=0.9
    )
    rate: float = setting(0.1, "AdaGrad's learning rate.", minimum=0.001, maximum=0.5)
    margin: float = setting(
        2.5, "The lead in score that training asks of the right label.", minimum=0, maximum=6
    )
    damping: float = setting(
        0.1,
        "The larger, the more often a feature must be seen before it counts.",
        minimum=0.01,
        maximum=100,
    )
    skip_interjections: bool = setting(
        True, "Read across words tagged UH or INTJ, if the training text has too few to learn from."
    )

    @property
    def for_head(self) -> HeadSettings:
        return HeadSettings(self.encoder, self.epochs)


def fit_crf(training: Training, settings: CrfSettings, progress: Progress) -> Model:
    fit = _fit_with_encoder if settings.chosen_encoder else _fit_alone
    return finished(fit(training, settings, progress), training, settings)


def finished(model: Model, training: Training, settings: CrfSettings) -> Model:
    """The model with the rule for interjections, if the settings ask for it."""
    return across_rare_interjections(model, training) if settings.skip_interjections else model


def _fit_alone(training: Training, settings: CrfSettings, progress: Progress) -> Crf | WideCrf:
    design = Design(training, training.corpus, progress)
    return _fit(design, all_sentences(design.text), training.seed, settings, progress)


def _fit_with_encoder(training: Training, settings: CrfSettings, progress: Progress) -> WithEncoder:
    with head_trainer(training, training.corpus, settings.for_head, progress) as trainer:
        head = trainer.fit(training.labels, trainer.progress.part(0, 0.7))
    progress = trainer.progress.part(0.7, 1)
    progress.update(0, "Training the CRF")
    return WithEncoder(_fit_alone(training, settings, progress), head)


def _fit(
    design: Design, sentences: Ints, seed: int, settings: CrfSettings, progress: Progress
) -> Crf | WideCrf:
    trainer = design.trainer(
        sentences,
        generator("crf", seed),
        rate=settings.rate,
        dropout=settings.dropout,
        damping=settings.damping,
    )
    for _ in progress.each(range(settings.epochs)):
        trainer.learn(design.text, sentences, progress.quiet(), settings.margin)
    return design.model(trainer)


def _held_out(
    training: Training, settings: CrfSettings, folds: Ints, progress: Progress
) -> Probabilities:
    """The folds share their features, so a word that is in two sentences is known to each."""
    if settings.chosen_encoder:
        return held_out(replace(CRF, held_out=None), settings, training, folds, progress)
    design = Design(training, training.corpus, progress)

    def fit(sentences: Ints, share: Progress) -> Model:
        model = _fit(design, sentences, training.seed, settings, share)
        return finished(
            model, replace(training, corpus=training.corpus.select(sentences)), settings
        )

    return fold_by_fold(fit, training.corpus, design.states.labels, folds, progress)


CRF: ModelKind[CrfSettings] = ModelKind(
    "crf",
    "A conditional random field: the best on clean data.",
    CrfSettings,
    fit_crf,
    held_out=_held_out,
)
