"""One description of a command, which feeds menus, buttons, keys and the shortcut sheet."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from chunkstudio.gui.theme import icon


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[], object]
    # Qt's portable spelling. Alternatives are joined by "; ", as in "Ctrl+Shift+Z; Ctrl+Y".
    keys: str = ""
    icon: str = ""
    tip: str = ""
    # If given, the keys work only while this widget has the focus.
    focus: QWidget | None = None


def make_action(command: Command, owner: QWidget) -> QAction:
    """An action whose keys work while `owner` is on screen."""
    action = QAction(command.text, owner)
    action.triggered.connect(lambda: command.run())
    if command.keys:
        action.setShortcuts(QKeySequence.listFromString(command.keys))
    if command.icon:
        action.setIcon(icon(command.icon))
    tip = command.tip or plain_text(action)
    action.setToolTip(f"{tip} ({shortcut_text(action)})" if command.keys else tip)
    if command.focus is not None:
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    (command.focus or owner).addAction(action)
    return action


def plain_text(action: QAction) -> str:
    return action.text().replace("&", "").removesuffix("…")


def shortcut_text(action: QAction) -> str:
    native = QKeySequence.SequenceFormat.NativeText
    return " or ".join(keys.toString(native) for keys in action.shortcuts())
