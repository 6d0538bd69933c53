"""Every key, gathered from the menus and workspaces that define them."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from chunkstudio.gui.actions import plain_text, shortcut_text
from chunkstudio.gui.sentences.view import KEY_HELP
from chunkstudio.gui.shell.workspaces import WORKSPACES, WorkspaceStack
from chunkstudio.gui.widgets.layout import MARGIN, column
from chunkstudio.gui.widgets.table import Cell, DataTable


class ShortcutSheet(QDialog):
    def __init__(self, parent: QWidget, menus: Iterable[QMenu], stack: WorkspaceStack) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        groups = {
            # The workspace on screen comes first.
            stack.title: [],
            "Sentences": list(KEY_HELP),
            "Everywhere": [keys for menu in menus for keys in _keys_in(menu)],
        }
        for title in WORKSPACES:
            workspace = stack.workspace(title)
            groups[title] = [*workspace.key_help, *_keys_in(workspace.menu)]
        rows = [
            (Cell("" if number else title, bold=True), keys, action)
            for title, group in groups.items()
            for number, (keys, action) in enumerate(group)
        ]
        self.table = DataTable("Keyboard shortcuts")
        self.table.show_rows(("Where", "Keys", "Action"), rows)
        self.setLayout(column(self.table, margin=MARGIN))
        self.resize(700, 600)


def _keys_in(menu: QMenu) -> list[tuple[str, str]]:
    submenus = (each for each in menu.children() if isinstance(each, QMenu))
    actions = [*menu.actions(), *(action for each in submenus for action in each.actions())]
    # Two pages of one workspace may have the same keys.
    return list(dict.fromkeys((shortcut_text(x), plain_text(x)) for x in actions if x.shortcuts()))
