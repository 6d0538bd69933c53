"""The settings of the noise preview."""

import random
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, Signal

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Slider, choice, hint, number
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.settings_form import SettingsForm
from chunkstudio.noise.noisy import NoiseSettings, Noisy
from chunkstudio.noise.registry import NOISE_MODELS, apply_noise

_FIRST_RATE = 25
_LARGEST_SEED = 999_999


@dataclass(frozen=True)
class Request:
    """The settings at one moment, which a job can take with it."""

    corpus: Corpus
    model: str
    rate: int
    seed: int
    settings: NoiseSettings

    def noisy(self) -> Noisy:
        return apply_noise(self.corpus, self.model, self.rate, self.seed, self.settings)

    def noisy_corpus(self) -> Corpus:
        return self.noisy().corpus.renamed(f"{self.corpus.name} {self.model} {self.rate}")


class NoiseFields(QObject):
    changed = Signal()

    def __init__(self, studio: Studio, parent: QObject) -> None:
        super().__init__(parent)
        self.corpus = CorpusPicker(studio)
        self.model = choice(NOISE_MODELS)
        self.summary = hint()
        self.slider = Slider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, 100)
        self.slider.setValue(_FIRST_RATE)
        self.slider.setAccessibleName("Rate slider")
        self.rate = number(_FIRST_RATE, 0, 100, suffix=" %")
        self.seed = number(1, 0, _LARGEST_SEED, tip="The same seed gives the same noise.")
        self.seed.setAccessibleName("Seed")
        self.settings = SettingsForm(NoiseSettings)
        self.slider.valueChanged.connect(self.rate.setValue)
        self.rate.valueChanged.connect(self.slider.setValue)
        self.model.currentTextChanged.connect(self._describe_model)
        for signal in (
            self.corpus.changed,
            self.model.currentTextChanged,
            self.rate.valueChanged,
            self.seed.valueChanged,
            self.settings.changed,
        ):
            signal.connect(self.changed)
        self._describe_model()

    def request(self) -> Request:
        return Request(
            self.corpus.required(),
            self.model.currentText(),
            self.rate.value(),
            self.seed.value(),
            self.settings.settings(),
        )

    def reroll(self) -> None:
        self.seed.setValue((self.seed.value() + random.randrange(1, 1000)) % 1000)

    def _describe_model(self) -> None:
        self.summary.setText(NOISE_MODELS[self.model.currentText()].summary)
