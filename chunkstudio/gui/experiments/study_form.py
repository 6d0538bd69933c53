"""The fields of a study. Each kind of study shows only its own."""

from typing import get_args

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.corpus.layer import CHUNK
from chunkstudio.experiments.runs import NOISE_IN
from chunkstudio.gui.experiments.check_grid import CheckGrid
from chunkstudio.gui.experiments.model_fields import ModelFields
from chunkstudio.gui.experiments.plugin_dialog import PluginDialog
from chunkstudio.gui.noise.other_labels import OtherLabels
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import (
    button,
    check_box,
    choice,
    heading,
    hint,
    number,
    titled_choice,
    tooltip,
)
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.layer_picker import LayerPicker
from chunkstudio.gui.widgets.layout import STRETCH, Collapsible, column, form, holder, row
from chunkstudio.gui.widgets.settings_form import SettingsForm
from chunkstudio.noise.noisy import LABEL_SETTINGS, NoiseSettings
from chunkstudio.noise.registry import NOISE_MODELS, noise_models
from chunkstudio.project.study_choices import KINDS, Interjections, StudyChoices, StudyKind

_SUMMARIES: dict[StudyKind, str] = {
    "noise": "",
    "domain": "Train on one kind of text, test on another.",
    "mix": "Train on another domain, and add ever more of the test set's own.",
    "learning": "Train on ever more of one corpus.",
}
_INTERJECTIONS: tuple[Interjections, ...] = get_args(Interjections)
_VARIATIONS = ("", "k=1,3,5,7,9,11", "iterations=20,40,60,80,100", "order=1,2,3")
_HELD_OUT_PERCENT = 10


class StudyForm(QWidget):
    changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.kind = choice(KINDS.values())
        self.train = CorpusPicker(studio, ["train"], layer=CHUNK)
        self.other = CorpusPicker(studio, ["dialog", "spoken", "speech"], layer=CHUNK)
        self.test = CorpusPicker(studio, ["test"], layer=CHUNK)
        # Of the two corpora that a study may train on. Only one is in sight.
        self._layers = [LayerPicker(studio, picker) for picker in (self.train, self.other)]
        self.models = ModelFields(self)
        self.noises = CheckGrid({name: m.summary for name, m in NOISE_MODELS.items()}, columns=3)
        self.noise_in = titled_choice({x: title.capitalize() for x, title in NOISE_IN.items()})
        self.noise_labels = OtherLabels(studio, self)
        self.rates = QLineEdit()
        self.rates.setToolTip(
            tooltip("A list such as 0, 25, 50, or FIRST:LAST:STEP as in 0:100:5.")
        )
        self.steps = number(1, 1, 100, tip="How many equal steps lead to the whole corpus.")
        self.interjections = choice(
            (each.capitalize() for each in _INTERJECTIONS),
            "Whether interjections stay in the training data. Compare runs both ways.",
        )
        self.seeds = number(1, 1, 100, tip="Runs at each point. Two or more show the spread.")
        self.variation = choice(_VARIATIONS, "Each model with this setting runs at every value.")
        self.variation.setEditable(True)
        # Or a typed "k=1,3" would grow into the longer example.
        self.variation.setCompleter(None)  # type: ignore[arg-type]
        self.held_out = check_box(
            "Pick the best on held-out data",
            tip=f"Also trains without {_HELD_OUT_PERCENT}% of the sentences and scores on those, "
            "so that the test set plays no part in the choice. It takes twice as long.",
        )
        self.noise_settings = SettingsForm(NoiseSettings, without=LABEL_SETTINGS)
        self.scheduler = QLineEdit(placeholderText="tcp://HOST:8786")
        self._own = button("Add your own…", lambda: PluginDialog(studio).open(), role="link")
        self._lay_out()
        self._offer_noises()
        self.reset()
        in_hand, test = studio.layer_of(self.train.name), self.test.corpus
        if in_hand and test and test.find_layer(in_hand):
            self._pick_layer(None)
        for picker in self._layers:
            picker.activated.connect(lambda: self._pick_layer(self.layer.name))
        self.kind.currentIndexChanged.connect(self._show_kind)
        for signal in (self.noises.changed, self.train.changed, self._layers[0].changed):
            signal.connect(self._show_other_labels)
        studio.plugins_changed.connect(self._follow_plugins)
        for signal in (
            *(self.noise_labels.changed, self.noise_in.currentIndexChanged),
            *(each.changed for each in (self.train, self.other, self.test, self.models)),
            *(picker.changed for picker in self._layers),
            *(self.noises.changed, self.noise_settings.changed, self.rates.textChanged),
            *(self.steps.valueChanged, self.seeds.valueChanged, self.held_out.toggled),
            *(box.currentTextChanged for box in (self.kind, self.interjections, self.variation)),
        ):
            signal.connect(self.changed)

    @property
    def layer(self) -> LayerPicker:
        return self._layers[StudyChoices(self._kind).crosses_domains]

    def choices(self) -> StudyChoices:
        return StudyChoices(
            kind=self._kind,
            train=self.train.name or "",
            other=self.other.name or "",
            test=self.test.name or "",
            models=self.models.models(),
            variation=self.variation.currentText().strip(),
            held_out=_HELD_OUT_PERCENT * self.held_out.isChecked(),
            noises=self.noises.checked(),
            rates=self.rates.text(),
            noise_settings=self.noise_settings.settings().changed(),
            steps=self.steps.value(),
            interjections=_INTERJECTIONS[self.interjections.currentIndex()],
            seeds=self.seeds.value(),
            layer=self.layer.name or CHUNK,
            noise_in=self.noise_in.currentData(),
            noise_labels=self._is_paired * (self.noise_labels.corpus.name or ""),
            noise_layer=self._is_paired * (self.noise_labels.layer.name or ""),
        )

    def reset(self) -> None:
        self.set_choices(StudyChoices(held_out=_HELD_OUT_PERCENT))

    def set_choices(self, choices: StudyChoices) -> None:
        with QSignalBlocker(self):
            self.kind.setCurrentText(KINDS[choices.kind])
            for picker, name in zip(
                (self.train, self.other, self.test),
                (choices.train, choices.other, choices.test),
                strict=True,
            ):
                if picker.findData(name) >= 0:
                    picker.pick(name)
            self._pick_layer(choices.layer)
            self.models.set_models(choices.models)
            self.variation.setEditText(choices.variation)
            self.held_out.setChecked(bool(choices.held_out))
            self.noise_labels.pick(choices.noise_labels, choices.noise_layer)
            self.noise_in.setCurrentIndex(self.noise_in.findData(choices.noise_in))
            self.noises.check(choices.noises)
            self.rates.setText(choices.rates)
            self.noise_settings.set_settings(NoiseSettings.parse(choices.noise_settings))
            self.steps.setValue(choices.steps)
            self.interjections.setCurrentIndex(_INTERJECTIONS.index(choices.interjections))
            self.seeds.setValue(choices.seeds)
        self._show_kind()
        self.changed.emit()

    @property
    def _kind(self) -> StudyKind:
        return list(KINDS)[self.kind.currentIndex()]

    @property
    def _is_paired(self) -> bool:
        ours = filter(None, map(NOISE_MODELS.get, self.noises.checked()))
        return self._kind == "noise" and any(each.is_paired for each in ours)

    def _offer_noises(self) -> None:
        self.noises.offer_plugins(
            {name: x.summary for name, x in noise_models().items() if x.plugin}
        )

    def _follow_plugins(self) -> None:
        self.models.offer_plugins()
        self._offer_noises()
        self.changed.emit()

    def _show_other_labels(self) -> None:
        for picker in (self.noise_labels.corpus, self.noise_labels.layer):
            self._axes.setRowVisible(picker, self._is_paired)
        if self._is_paired:
            self.noise_labels.suggest(self.train.corpus, self.layer.name)

    def _pick_layer(self, name: str | None) -> None:
        for picker in self._layers:
            picker.pick(name)

    def _lay_out(self) -> None:
        self._summary = hint()
        self.other.setAccessibleName("Other domain")
        self._corpora = form(
            ("Study", self.kind),
            ("Train on", self.other),
            ("Train on", self.train),
            ("Test on", self.test),
            *(("Layer", picker) for picker in self._layers),
        )
        self._corpora.insertRow(1, self._summary)
        self._noise = holder(column(heading("Noise"), self.noises, gap=4))
        self._axes = form(
            ("Errors from", self.noise_labels.corpus),
            ("Its layer", self.noise_labels.layer),
            ("Noise in", self.noise_in),
            ("Rates (%)", self.rates),
            ("Steps", self.steps),
            ("Interjections", self.interjections),
            ("Seeds", self.seeds),
        )
        self._fillers = Collapsible("Fillers and function words", self.noise_settings)
        cluster_help = hint(
            "The address of a Dask scheduler. If empty, runs use this machine's cores."
        )
        tucked_away = column(
            Collapsible("Model settings", self.models.settings),
            Collapsible(
                "Vary a setting", holder(column(form(("Vary", self.variation)), self.held_out))
            ),
            self._fillers,
            Collapsible(
                "Cluster", holder(column(form(("Scheduler", self.scheduler)), cluster_help))
            ),
            gap=0,
        )
        models = column(
            row(heading("Models"), STRETCH, self._own),
            self.models.grid,
            self.models.encoder_row,
            gap=4,
        )
        self.setLayout(column(self._corpora, models, self._noise, self._axes, tucked_away))

    def _show_kind(self) -> None:
        kind = self._kind
        crosses_domains = StudyChoices(kind).crosses_domains
        self._summary.setText(_SUMMARIES[kind])
        self._corpora.setRowVisible(self._summary, bool(_SUMMARIES[kind]))
        self._corpora.setRowVisible(self.other, crosses_domains)
        self._corpora.setRowVisible(self.train, kind != "domain")
        self._corpora.labelForField(self.train).setProperty(
            "text", "Add" if kind == "mix" else "Train on"
        )
        for picker in self._layers:
            self._corpora.setRowVisible(picker, picker is self.layer)
        self._axes.setRowVisible(self.rates, kind == "noise")
        self._axes.setRowVisible(self.noise_in, kind == "noise")
        self._show_other_labels()
        self._axes.setRowVisible(self.steps, kind in ("mix", "learning"))
        self._axes.setRowVisible(self.interjections, crosses_domains)
        self._noise.setVisible(kind == "noise")
        self._fillers.setVisible(kind == "noise")
