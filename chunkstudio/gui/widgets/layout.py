"""Boxes, forms, panels and splitters with the window's spacing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QSplitter,
    QToolButton,
    QWidget,
)

from chunkstudio.gui.theme import icon

GAP = 8
MARGIN = 12
PANEL_WIDTH = 270

# Empty room that grows, as an item of a row or column.
STRETCH = None

Item = QWidget | QLayout | None


def row(*items: Item, margin: int = 0, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    """Items side by side. Spare room goes to `grow`, if that is given."""
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, gap, grow)


def column(*items: Item, margin: int = 0, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, gap, grow)


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Labelled fields. Each label is also its field's name for a screen reader."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for label, field in rows:
        layout.addRow(label, field)
        if isinstance(field, QWidget) and not field.accessibleName():
            field.setAccessibleName(label)
    return layout


def holder(layout: QLayout, role: str = "") -> QFrame:
    """A layout as a widget. The role ``card`` gives it a border."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(content)
    return area


def side_panel(*items: Item, footer: QLayout | None = None) -> QWidget:
    """A workspace's settings, which scroll above a footer that stays in sight."""
    settings = scrolling(holder(column(*items, STRETCH, margin=MARGIN)))
    layout = column(settings, gap=0)
    if footer is not None:
        footer.setContentsMargins(MARGIN, GAP, MARGIN, MARGIN)
        layout.addLayout(footer)
    panel = holder(layout)
    panel.setMinimumWidth(PANEL_WIDTH)
    return panel


def split(
    name: str, *widgets: QWidget, sizes: list[int], grow: int = 1, vertical: bool = False
) -> QSplitter:
    """A splitter whose sizes are remembered under `name`. Widget number `grow` takes spare room."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setObjectName(name)
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    for widget in widgets:
        splitter.addWidget(widget)
    splitter.setStretchFactor(grow, 1)
    splitter.setSizes(sizes)
    return splitter


class Collapsible(QWidget):
    """A heading that shows and hides what most people never need."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.toggle = QToolButton()
        self.toggle.setText(title)
        self.toggle.setProperty("role", "heading")
        self.toggle.setCheckable(True)
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.toggled.connect(self._show)
        self._content = content
        self.setLayout(column(row(self.toggle, STRETCH), content, gap=4))
        self._show(False)

    def _show(self, shown: bool) -> None:
        self.toggle.setIcon(icon("chevron-down" if shown else "chevron-right"))
        self._content.setVisible(shown)


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: int, gap: int, grow: Item
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(gap)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item, int(item is grow))
        else:
            box.addLayout(item, int(item is grow))
    return box
