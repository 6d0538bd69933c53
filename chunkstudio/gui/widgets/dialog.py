"""Dialogs that ask for a few choices, or for a yes, and then do one thing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QDialog, QMessageBox, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, button
from chunkstudio.gui.widgets.layout import STRETCH, column, row

_Button = QMessageBox.StandardButton


class TaskDialog(QDialog):
    """A dialog with Cancel and one button that goes ahead, which Enter presses.

    `run` closes it once the work is stored. If that is refused, it says why and keeps the input.
    """

    def __init__(self, studio: Studio, title: str, action: str, run: Callable[[], object]) -> None:
        super().__init__(studio.window)
        self.studio = studio
        self.go_ahead = button(action, partial(self._try, run), role="primary")
        self.refusal = Remark("error")
        self.go_ahead.setDefault(True)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def button_row(self, leave: str = "Cancel") -> QBoxLayout:
        return column(self.refusal, row(STRETCH, button(leave, self.reject), self.go_ahead))

    def _try(self, run: Callable[[], object]) -> None:
        self.refusal.say()
        try:
            run()
        except ChunkStudioError as error:
            if not self.isVisible():
                raise
            self.refusal.say(error.plain_message)


def question_box(
    parent: QWidget, title: str, text: str, buttons: _Button, default: _Button
) -> QMessageBox:
    """A box to `exec` once. Its text may name the user's files, so it is never read as markup."""
    box = QMessageBox(QMessageBox.Icon.Question, title, text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def confirm(parent: QWidget, title: str, question: str) -> bool:
    """Ask before doing what undo cannot take back."""
    text = f"{question} This cannot be undone."
    box = question_box(parent, title, text, _Button.Yes | _Button.No, _Button.No)
    return box.exec() == _Button.Yes


def agree(parent: QWidget, title: str, question: str, action: str) -> bool:
    box = question_box(parent, title, question, _Button.Ok | _Button.Cancel, _Button.Ok)
    box.button(_Button.Ok).setText(action)
    return box.exec() == _Button.Ok


def tell(parent: QWidget, title: str, text: str) -> None:
    box = question_box(parent, title, text, _Button.Ok, _Button.Ok)
    box.setIcon(QMessageBox.Icon.Information)
    box.exec()
