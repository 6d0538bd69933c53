"""Dialogs that ask for a few choices, or for a yes, and then do one thing."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QDialog, QMessageBox, QWidget

from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button
from chunkstudio.gui.widgets.layout import STRETCH, row


class TaskDialog(QDialog):
    """A dialog with Cancel and one button that goes ahead, which Enter presses."""

    def __init__(self, studio: Studio, title: str, action: str, run: Callable[[], object]) -> None:
        super().__init__(studio.window)
        self.studio = studio
        self.go_ahead = button(action, run, role="primary")
        self.go_ahead.setDefault(True)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def button_row(self) -> QBoxLayout:
        return row(STRETCH, button("Cancel", self.reject), self.go_ahead)


def confirm(parent: QWidget, title: str, question: str) -> bool:
    """Ask before doing what undo cannot take back."""
    buttons = QMessageBox.StandardButton
    text = f"{question} This cannot be undone."
    box = QMessageBox(QMessageBox.Icon.Question, title, text, buttons.Yes | buttons.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(buttons.No)
    answer = box.exec()
    box.deleteLater()
    return answer == buttons.Yes
