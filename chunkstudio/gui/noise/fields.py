"""The settings of the noise preview."""

import random

from PySide6.QtCore import QObject, Qt, Signal

from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Slider, choice, hint, number
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.layer_picker import LayerPicker
from chunkstudio.gui.widgets.settings_form import SettingsForm
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import NOISE_MODELS
from chunkstudio.tasks.adding_noise import Corruption

_FIRST_RATE = round(Corruption.rate)
_LARGEST_SEED = 999_999


class NoiseFields(QObject):
    changed = Signal()

    def __init__(self, studio: Studio, parent: QObject) -> None:
        super().__init__(parent)
        self.corpus = CorpusPicker(studio)
        self.layer = LayerPicker(studio, self.corpus, in_hand=True)
        self.model = choice(NOISE_MODELS)
        self.model.setCurrentText(Corruption.model)
        self.summary = hint()
        self.slider = Slider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, 100)
        self.slider.setValue(_FIRST_RATE)
        self.slider.setAccessibleName("Rate slider")
        self.rate = number(_FIRST_RATE, 0, 100, suffix=" %")
        self.seed = number(
            Corruption.seed, 0, _LARGEST_SEED, tip="The same seed gives the same noise."
        )
        self.seed.setAccessibleName("Seed")
        self.settings = SettingsForm(NoiseSettings)
        self.slider.valueChanged.connect(self.rate.setValue)
        self.rate.valueChanged.connect(self.slider.setValue)
        self.model.currentTextChanged.connect(self._describe_model)
        for signal in (
            self.corpus.changed,
            self.layer.changed,
            self.model.currentTextChanged,
            self.rate.valueChanged,
            self.seed.valueChanged,
            self.settings.changed,
        ):
            signal.connect(self.changed)
        self._describe_model()

    def corruption(self) -> Corruption:
        return Corruption(
            self.corpus.required(),
            self.model.currentText(),
            self.rate.value(),
            self.seed.value(),
            self.settings.settings(),
            self.layer.required(),
        )

    def reroll(self) -> None:
        self.seed.setValue((self.seed.value() + random.randrange(1, 1000)) % 1000)

    def _describe_model(self) -> None:
        self.summary.setText(NOISE_MODELS[self.model.currentText()].summary)
