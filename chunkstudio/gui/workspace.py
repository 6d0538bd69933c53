"""The base of the screens in the sidebar."""

from collections.abc import Iterable, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QMenu, QSpinBox, QStackedWidget, QTabBar, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.studio import Studio

STACK_NAME = "workspace stack"


class Workspace(QWidget):
    """A screen, built when it is first shown. The window remembers its named splitters."""

    # (keys, what they do) for keys that a widget handles itself, for the shortcut sheet.
    key_help: Sequence[tuple[str, str]] = ()

    def __init__(self, studio: Studio) -> None:
        # Built in its place: Qt restyles every widget inside one that changes its parent.
        super().__init__(studio.window.findChild(QStackedWidget, STACK_NAME))
        self.studio = studio
        self.menu = QMenu(self)

    def add_commands(self, commands: Iterable[Command]) -> list[QAction]:
        """Add a group to this workspace's menu, which is in the menu bar while it shows."""
        actions = [make_action(command, self) for command in commands]
        self.menu.addSeparator()
        self.menu.addActions(actions)
        return actions

    def add_submenu(self, title: str, commands: Iterable[Command]) -> QMenu:
        submenu = self.menu.addMenu(title)
        submenu.addActions([make_action(command, self) for command in commands])
        return submenu

    def remember(self, field: QTabBar | QComboBox | QSpinBox, name: str) -> None:
        """The project keeps the tab, item or number under this name, and reopens with it."""
        # Qt's own name for the value of each kind of field.
        value = "value" if isinstance(field, QSpinBox) else "currentIndex"
        first = field.property(value)

        def restore() -> None:
            kept = self.studio.bookmarks.chosen.get(name, first)
            if isinstance(field, QSpinBox) or 0 <= kept < field.count():
                field.setProperty(value, kept)

        def note(chosen: int) -> None:
            self.studio.bookmarks.chosen[name] = chosen

        restore()
        self.studio.project_replaced.connect(restore)
        if isinstance(field, QSpinBox):
            field.valueChanged.connect(note)
        elif isinstance(field, QTabBar):
            field.currentChanged.connect(note)
        else:
            field.currentIndexChanged.connect(note)

    def set_up_for(self, names: Sequence[str]) -> None:
        """Choose these corpora. A screen that follows the current corpus has nothing to do."""

    def begin(self) -> None:
        """Do what the screen's main button does."""

    def command_line(self) -> Sequence[str | Corpus]:
        """The arguments of ``chunkstudio`` that repeat what is on screen.

        A corpus stands for its file. The window writes one if it was edited or has none.
        """
        raise ChunkStudioError("No command repeats this screen.")
