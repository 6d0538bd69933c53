"""The fields in which a figure gets its final wording, ranges and legend."""

from dataclasses import replace
from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.figures.description.figure import Figure, LegendPlace, Limits, parse_end
from chunkstudio.gui.widgets.controls import choice, heading, label
from chunkstudio.gui.widgets.layout import column, form, holder, row

_LEGEND_PLACES: tuple[LegendPlace, ...] = get_args(LegendPlace)


class FigureForm(QWidget):
    """What was typed stays for the next figure with the same axes, such as one with more seeds."""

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
        self._wording: dict[str, str] = {}
        self._axes: object = None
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

    def fill(self, figure: Figure) -> None:
        if self._axes != (axes := (figure.title, figure.x_label, figure.y_label)):
            self._axes = axes
            for field, text in zip((self.title, self.x_label, self.y_label), axes, strict=True):
                field.setText(text)
            for field in (*self.x_ends, *self.y_ends):
                field.clear()
        for field in self.x_ends:
            field.setEnabled(not figure.x_names)
        self._wording |= self._typed_names()
        shown = [name for name in figure.names() if name not in figure.hidden]
        self.names = {name: self._field(f"Name for {name}", name) for name in shown}
        for name, field in self.names.items():
            field.setText(self._wording.get(name, figure.worded(name)))
        self._name_fields.deleteLater()
        self._name_fields = holder(column(*self.names.values(), gap=4))
        self._layout.addWidget(self._name_fields)

    def applied_to(self, figure: Figure) -> Figure:
        return replace(
            figure,
            title=self.title.text(),
            x_label=self.x_label.text(),
            y_label=self.y_label.text(),
            x_limits=_limits(self.x_ends),
            y_limits=_limits(self.y_ends),
            legend=_LEGEND_PLACES[self.legend.currentIndex()],
            wording=self._typed_names(),
        )

    def _typed_names(self) -> dict[str, str]:
        return {name: field.text() for name, field in self.names.items()}

    def _field(self, name: str, placeholder: str = "") -> QLineEdit:
        field = QLineEdit(placeholderText=placeholder)
        field.setAccessibleName(name)
        field.textEdited.connect(self.changed)
        return field


def _limits(fields: list[QLineEdit]) -> Limits:
    return parse_end(fields[0].text()), parse_end(fields[1].text())
