"""The fields in which a figure gets its final wording, ranges and legend."""

from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.figures.description.figure import Figure, LegendPlace
from chunkstudio.gui.widgets.controls import choice, heading, label
from chunkstudio.gui.widgets.layout import column, form, holder, row
from chunkstudio.tasks.experiments.figure_edits import FigureEdits

_LEGEND_PLACES: tuple[LegendPlace, ...] = get_args(LegendPlace)


class FigureForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.title = self._field("Title", "None")
        self.x_label, self.y_label = self._field("X label"), self._field("Y label")
        self.x_ends = [self._field(f"X {end}", "auto") for end in ("from", "to")]
        self.y_ends = [self._field(f"Y {end}", "auto") for end in ("from", "to")]
        self.legend = choice(place.capitalize() for place in _LEGEND_PLACES)
        self.legend.currentIndexChanged.connect(self.changed)
        self.names: dict[str, QLineEdit] = {}
        self._name_fields = holder(column())
        fields = form(
            ("Title", self.title),
            ("X label", self.x_label),
            ("X range", row(self.x_ends[0], label("to"), self.x_ends[1])),
            ("Y label", self.y_label),
            ("Y range", row(self.y_ends[0], label("to"), self.y_ends[1])),
            ("Legend", self.legend),
        )
        self._layout = column(fields, heading("Names of curves and panels"), self._name_fields)
        self.setLayout(self._layout)

    def fill(self, figure: Figure, edits: FigureEdits) -> None:
        fields = (self.title, self.x_label, self.y_label, *self.x_ends, *self.y_ends)
        texts = (edits.title, edits.x_label, edits.y_label, *edits.x_ends, *edits.y_ends)
        for field, text in zip(fields, texts, strict=True):
            field.setText(text)
        for field in self.x_ends:
            field.setEnabled(not figure.x_names)
        self.legend.setCurrentText(edits.legend.capitalize())
        self.names = {name: self._field(f"Name for {name}", name) for name in edits.wording}
        for name, field in self.names.items():
            field.setText(edits.wording[name])
        self._name_fields.deleteLater()
        self._name_fields = holder(column(*self.names.values(), gap=4))
        self._layout.addWidget(self._name_fields)

    def edits(self, style: str) -> FigureEdits:
        return FigureEdits(
            self.title.text(),
            self.x_label.text(),
            self.y_label.text(),
            style,
            (self.x_ends[0].text(), self.x_ends[1].text()),
            (self.y_ends[0].text(), self.y_ends[1].text()),
            _LEGEND_PLACES[self.legend.currentIndex()],
            {name: field.text() for name, field in self.names.items()},
        )

    def _field(self, name: str, placeholder: str = "") -> QLineEdit:
        field = QLineEdit(placeholderText=placeholder)
        field.setAccessibleName(name)
        field.textEdited.connect(self.changed)
        return field
