"""Light and dark colours, the style sheet and icons."""

from dataclasses import asdict, dataclass
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from chunkstudio.base.resources import resource_path
from chunkstudio.gui.preferences import preferences

APPEARANCES = ("System", "Light", "Dark")

# Legible on both backgrounds, so that icons need no redrawing when the theme changes.
_ICON_GREY = "#7d8796"


@dataclass(frozen=True)
class Colours:
    is_dark: bool
    window: str
    sidebar: str
    base: str
    stripe: str
    border: str
    text: str
    muted: str
    accent: str
    accent_fill: str
    accent_tint: str
    error: str
    error_tint: str
    warning: str
    warning_tint: str


LIGHT = Colours(
    is_dark=False,
    window="#f4f5f7",
    sidebar="#e9ebef",
    base="#ffffff",
    stripe="#f7f8fa",
    border="#d3d7de",
    text="#1d232b",
    muted="#626c7a",
    accent="#1663c7",
    accent_fill="#1663c7",
    accent_tint="#d9e7fa",
    error="#b3261e",
    error_tint="#fbe4e2",
    warning="#975a00",
    warning_tint="#ffefc2",
)
DARK = Colours(
    is_dark=True,
    window="#23272e",
    sidebar="#1b1e24",
    base="#181b20",
    stripe="#1e2228",
    border="#3b424d",
    text="#e6e9ee",
    muted="#9aa4b2",
    accent="#7ab2fa",
    accent_fill="#2a6fcb",
    accent_tint="#24395a",
    error="#ff9a91",
    error_tint="#4a2321",
    warning="#f2bf5c",
    warning_tint="#483a17",
)


def colours() -> Colours:
    """The colours in force. A widget that keeps any asks again on a `PaletteChange` event."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def icon(name: str, colour: str = _ICON_GREY) -> QIcon:
    """A Material Design icon by name, such as ``play`` or ``folder-open-outline``."""
    made: QIcon = qtawesome.icon(f"mdi6.{name}", color=colour)
    return made


def swatch(colour: str) -> QIcon:
    """A square that keeps its colour in a selected row."""
    square, made = QPixmap(14, 14), QIcon()
    square.fill(QColor(colour))
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
        made.addPixmap(square, mode)
    return made


def appearance() -> str:
    return str(preferences().value("appearance", "System"))


def set_appearance(chosen: str) -> None:
    preferences().setValue("appearance", chosen)
    apply_theme()


def apply_theme() -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = {"Light": LIGHT, "Dark": DARK}.get(appearance(), DARK if system_is_dark else LIGHT)
    template = Template(resource_path("window.qss").read_text(encoding="utf-8"))
    style_sheet = template.substitute(asdict(chosen), icons=resource_path("icons").as_posix())
    if style_sheet != application.styleSheet():
        application.setStyleSheet("")
        application.setStyle("Fusion")
        application.setPalette(_palette(chosen))
        application.setStyleSheet(style_sheet)


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.window))
    text_roles = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (chosen.window, (role.Window,)),
        (chosen.border if chosen.is_dark else chosen.stripe, (role.Button,)),
        (chosen.base, (role.Base, role.ToolTipBase)),
        (chosen.stripe, (role.AlternateBase,)),
        (chosen.border, (role.Mid,)),
        (chosen.text, text_roles),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Link,)),
        (chosen.accent_fill, (role.Highlight, role.Accent)),
        ("#ffffff", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in text_roles:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(_ICON_GREY))
    return palette
