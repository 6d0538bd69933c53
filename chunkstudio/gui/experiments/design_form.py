"""The fields of a study. Each kind of study shows only its own."""

from typing import get_args

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.gui.experiments.parser_fields import CheckGrid, ParserFields
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import check_box, choice, heading, hint, number, tooltip
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.layout import Collapsible, column, form, holder
from chunkstudio.gui.widgets.settings_form import SettingsForm
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import NOISE_MODELS
from chunkstudio.project.design import KINDS, Design, Interjections, Kind

_SUMMARIES: dict[Kind, str] = {
    "noise": "",
    "domain": "Train on one kind of text, test on another.",
    "mix": "Train on another domain, and add ever more of the test set's own.",
    "learning": "Train on ever more of one corpus.",
}
_INTERJECTIONS: tuple[Interjections, ...] = get_args(Interjections)
_VARIATIONS = ("", "k=1,3,5,7,9,11", "iterations=20,40,60,80,100", "order=1,2,3")
_HELD_OUT_PERCENT = 10


class DesignForm(QWidget):
    changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.kind = choice(KINDS.values())
        self.train = CorpusPicker(studio, ["train"], layer="chunk")
        self.other = CorpusPicker(studio, ["dialog", "spoken", "speech"], layer="chunk")
        self.test = CorpusPicker(studio, ["test"], layer="chunk")
        self.parsers = ParserFields(self)
        self.noises = CheckGrid({name: m.summary for name, m in NOISE_MODELS.items()}, columns=3)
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
        self.variation = choice(_VARIATIONS, "Each parser with this setting runs at every value.")
        self.variation.setEditable(True)
        # Or a typed "k=1,3" would grow into the longer example.
        self.variation.setCompleter(None)  # type: ignore[arg-type]
        self.held_out = check_box(
            "Pick the best on held-out data",
            tip=f"Also trains without {_HELD_OUT_PERCENT}% of the sentences and scores on those, "
            "so that the test set plays no part in the choice. It takes twice as long.",
        )
        self.noise_settings = SettingsForm(NoiseSettings)
        self.scheduler = QLineEdit(placeholderText="tcp://HOST:8786")
        self._lay_out()
        self.set_design(Design(held_out=_HELD_OUT_PERCENT))
        self.kind.currentIndexChanged.connect(self._show_kind)
        for signal in (
            *(each.changed for each in (self.train, self.other, self.test, self.parsers)),
            *(self.noises.changed, self.noise_settings.changed, self.rates.textChanged),
            *(self.steps.valueChanged, self.seeds.valueChanged, self.held_out.toggled),
            *(box.currentTextChanged for box in (self.kind, self.interjections, self.variation)),
        ):
            signal.connect(self.changed)

    def design(self) -> Design:
        return Design(
            kind=self._kind,
            train=self.train.name or "",
            other=self.other.name or "",
            test=self.test.name or "",
            parsers=self.parsers.parsers(),
            variation=self.variation.currentText().strip(),
            held_out=_HELD_OUT_PERCENT * self.held_out.isChecked(),
            noises=self.noises.checked(),
            rates=self.rates.text(),
            noise_settings=self.noise_settings.settings().changed(),
            steps=self.steps.value(),
            interjections=_INTERJECTIONS[self.interjections.currentIndex()],
            seeds=self.seeds.value(),
        )

    def set_design(self, design: Design) -> None:
        with QSignalBlocker(self):
            self.kind.setCurrentText(KINDS[design.kind])
            for picker, name in zip(
                (self.train, self.other, self.test),
                (design.train, design.other, design.test),
                strict=True,
            ):
                if picker.findData(name) >= 0:
                    picker.pick(name)
            self.parsers.set_parsers(design.parsers)
            self.variation.setEditText(design.variation)
            self.held_out.setChecked(bool(design.held_out))
            self.noises.check(design.noises)
            self.rates.setText(design.rates)
            self.noise_settings.set_settings(NoiseSettings.parse(design.noise_settings))
            self.steps.setValue(design.steps)
            self.interjections.setCurrentIndex(_INTERJECTIONS.index(design.interjections))
            self.seeds.setValue(design.seeds)
        self._show_kind()
        self.changed.emit()

    @property
    def _kind(self) -> Kind:
        return list(KINDS)[self.kind.currentIndex()]

    def _lay_out(self) -> None:
        self._summary = hint()
        self.other.setAccessibleName("Other domain")
        self._corpora = form(
            ("Study", self.kind),
            ("Train on", self.other),
            ("Train on", self.train),
            ("Test on", self.test),
        )
        self._corpora.insertRow(1, self._summary)
        self._noise = holder(column(heading("Noise"), self.noises, gap=4))
        self._axes = form(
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
            Collapsible("Parser settings", self.parsers.settings),
            Collapsible(
                "Vary a setting", holder(column(form(("Vary", self.variation)), self.held_out))
            ),
            self._fillers,
            Collapsible(
                "Cluster", holder(column(form(("Scheduler", self.scheduler)), cluster_help))
            ),
            gap=0,
        )
        parsers = column(heading("Parsers"), self.parsers.grid, gap=4)
        self.setLayout(column(self._corpora, parsers, self._noise, self._axes, tucked_away))

    def _show_kind(self) -> None:
        kind = self._kind
        crosses_domains = Design(kind).crosses_domains
        self._summary.setText(_SUMMARIES[kind])
        self._corpora.setRowVisible(self._summary, bool(_SUMMARIES[kind]))
        self._corpora.setRowVisible(self.other, crosses_domains)
        self._corpora.setRowVisible(self.train, kind != "domain")
        self._corpora.labelForField(self.train).setProperty(
            "text", "Add" if kind == "mix" else "Train on"
        )
        self._axes.setRowVisible(self.rates, kind == "noise")
        self._axes.setRowVisible(self.steps, kind in ("mix", "learning"))
        self._axes.setRowVisible(self.interjections, crosses_domains)
        self._noise.setVisible(kind == "noise")
        self._fillers.setVisible(kind == "noise")
