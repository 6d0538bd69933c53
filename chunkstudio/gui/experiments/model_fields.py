"""Which models a study uses, and with what settings."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from chunkstudio.gui.widgets.controls import check_box, choice
from chunkstudio.gui.widgets.encoder_picker import EncoderPicker
from chunkstudio.gui.widgets.layout import column, form, holder
from chunkstudio.gui.widgets.settings_form import SettingsForm
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec, model_kind


class CheckGrid(QWidget):
    """A check box for each name, with its description as a tooltip."""

    changed = Signal()

    def __init__(self, descriptions: Mapping[str, str], columns: int) -> None:
        super().__init__()
        self.boxes = {name: check_box(name, tip=tip) for name, tip in descriptions.items()}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        rows = -(-len(self.boxes) // columns)
        for number, box in enumerate(self.boxes.values()):
            grid.addWidget(box, number % rows, number // rows)
            box.toggled.connect(self.changed)

    def checked(self) -> tuple[str, ...]:
        return tuple(name for name, box in self.boxes.items() if box.isChecked())

    def check(self, names: Iterable[str]) -> None:
        wanted = set(names)
        for name, box in self.boxes.items():
            box.setChecked(name in wanted)


class ModelFields(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        kinds = [model_kind(name) for name in MODEL_NAMES]
        self.grid = CheckGrid({kind.name: kind.summary for kind in kinds}, columns=2)
        self.forms: dict[str, SettingsForm[Any]] = {
            kind.name: SettingsForm(kind.settings, without=["encoder"])
            for kind in kinds
            if kind.settings.describe()
        }
        self.encoder = EncoderPicker()
        self.encoder_row = holder(form(("Encoder", self.encoder)))
        self.edited = choice(self.forms)
        self.settings = holder(column(form(("Settings of", self.edited)), *self.forms.values()))
        self.edited.currentTextChanged.connect(self._show_form)
        self.grid.changed.connect(self._offer_encoder)
        self.grid.changed.connect(self.changed)
        self.encoder.changed.connect(self.changed)
        for each in self.forms.values():
            each.changed.connect(self.changed)
        for name, box in self.grid.boxes.items():
            box.toggled.connect(partial(self._follow, name))
        self._show_form()
        self._offer_encoder()

    def models(self) -> tuple[str, ...]:
        """Each checked model as ``name:key=value``."""
        given = {name: self.forms[name].settings().changed() for name in self.forms}
        specs = [ModelSpec(name, given.get(name, "")) for name in self.grid.checked()]
        return tuple(str(spec.with_encoder(self.encoder.name)) for spec in specs)

    def set_models(self, models: Sequence[str]) -> None:
        specs = list(map(ModelSpec.parse, models))
        self.grid.check(spec.name for spec in specs)
        self.encoder.pick(next((spec.encoder for spec in specs if spec.encoder), ""))
        for spec in specs:
            if spec.name in self.forms:
                self.forms[spec.name].set_settings(spec.settings)

    def _follow(self, name: str, checked: bool) -> None:
        """The model that was just checked is the one whose settings are wanted."""
        if checked:
            self.edited.setCurrentText(name)

    def _offer_encoder(self) -> None:
        checked = map(ModelSpec, self.grid.checked())
        self.encoder_row.setEnabled(any(spec.takes_encoder for spec in checked))

    def _show_form(self) -> None:
        for name, each in self.forms.items():
            each.setVisible(name == self.edited.currentText())
