"""Labels, buttons and fields in one call each. Their text is never read as markup."""

import html
from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontDatabase, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionSlider,
    QToolButton,
)

from chunkstudio.gui.theme import icon as named_icon


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles: ``title``, ``heading``, ``hint``, ``warning`` and ``error``."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    made.setIndent(0)
    return made


def heading(text: str) -> QLabel:
    return label(text, "heading")


def hint(text: str = "") -> QLabel:
    return label(text, "hint", wrap=True)


class Remark(QLabel):
    """A line of warning, error or advice, which takes no room while it has nothing to say."""

    def __init__(self, role: str) -> None:
        super().__init__(wordWrap=True, indent=0, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.hide()

    def say(self, text: str = "") -> None:
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(QLabel):
    """One line that takes the room there is. If that is too little, its tooltip has the rest."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._whole = ""

    def say(self, text: str) -> None:
        self._whole = text
        self.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width()))
        self.setToolTip(tooltip(text) if self.text() != text else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.say(self._whole)


def empty_screen(text: str) -> QLabel:
    """Stands in for a result that is not there yet, and says what to do next."""
    made = hint(text)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setMargin(40)
    return made


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so the user's text goes through here."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """The user's text for a button, tab or menu item, where ``&`` would mark a shortcut."""
    return text.replace("&", "&&")


def button(
    text: str, run: Callable[[], object], *, role: str = "", icon: str = "", tip: str = ""
) -> QPushButton:
    """Roles: ``primary``, for the one thing to do on a screen, ``link`` and ``chip``."""
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    made.setAutoDefault(False)
    if icon:
        made.setIcon(named_icon(icon, "white") if role == "primary" else named_icon(icon))
    made.clicked.connect(lambda: run())
    return made


def menu_button(text: str, fill: Callable[[QMenu], object], *, tip: str = "") -> QPushButton:
    """A button whose menu is filled anew each time that it opens."""
    made = button(text, lambda: None, role="menu", tip=tip)
    menu = QMenu(made)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    made.setMenu(menu)
    return made


def menu_item(
    menu: QMenu, text: str, run: Callable[[], object], *, checked: bool | None = None
) -> QAction:
    action = menu.addAction(literal(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: run())
    return action


def action_button(action: QAction, *, with_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setAutoRaise(True)
    made.setAccessibleName(action.iconText())
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def check_box(text: str, *, checked: bool = False, tip: str = "") -> QCheckBox:
    made = QCheckBox(literal(text))
    made.setChecked(checked)
    made.setToolTip(tooltip(tip))
    return made


def choice(options: Iterable[str] = (), tip: str = "") -> QComboBox:
    made = QComboBox()
    made.addItems(list(options))
    made.setToolTip(tooltip(tip))
    keep_narrow(made)
    return made


def keep_narrow(box: QComboBox) -> None:
    """Stop a long item from widening the panel."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(8)


def number(value: int, minimum: int, maximum: int, *, suffix: str = "", tip: str = "") -> QSpinBox:
    made = QSpinBox()
    made.setRange(minimum, maximum)
    made.setValue(value)
    made.setSuffix(suffix)
    made.setToolTip(tooltip(tip))
    return made


def titled_choice(titles: Mapping[str, str], automatic: str = "", tip: str = "") -> QComboBox:
    """A list whose `currentData` is the chosen key, or None for a first, `automatic` entry."""
    box = choice([automatic] if automatic else [], tip)
    for key, title in titles.items():
        box.addItem(title, key)
    return box


def file_view(name: str) -> QPlainTextEdit:
    """Shows a file's lines as they are."""
    view = QPlainTextEdit()
    view.setAccessibleName(name)
    view.setReadOnly(True)
    view.setTabChangesFocus(True)
    view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    return view


class Slider(QSlider):
    """A press anywhere on the groove brings the handle there, ready to be dragged."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        handle = self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and not handle.contains(point):
            place, span = point.x() - handle.width() // 2, self.width() - handle.width()
            self.setValue(
                QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, span)
            )
        super().mousePressEvent(event)
