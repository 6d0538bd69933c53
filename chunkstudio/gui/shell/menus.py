"""The menu bar."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from chunkstudio.base.version import VERSION
from chunkstudio.formats.datasets.public import DATASETS
from chunkstudio.gui import project_files, theme
from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.shell.files import FileCommands
from chunkstudio.gui.shell.plugins import PluginLoader
from chunkstudio.gui.shell.shortcut_sheet import ShortcutSheet
from chunkstudio.gui.shell.workspaces import WORKSPACES, WorkspaceStack
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.downloads import get_dataset
from chunkstudio.gui.widgets.controls import literal
from chunkstudio.project.command_line import command_text
from chunkstudio.project.recent import recent_projects

_ZOOM_RANGE = (-3, 12)

_ABOUT = f"""ChunkStudio {VERSION}
For people who own labelled text and doubt it. MIT licence.

It implements Osborne (2002), Shallow Parsing using Noisy and Non-Stationary Training Material, \
and Kübler and Baucom (2011), Fast Domain Adaptation for Part of Speech Tagging for Dialogues."""


class MenuBar(QMenuBar):
    def __init__(
        self, studio: Studio, stack: WorkspaceStack, files: FileCommands, plugins: PluginLoader
    ) -> None:
        super().__init__()
        self._studio = studio
        self._stack = stack
        self._menus = [self._file_menu(files, plugins), self._edit_menu(), self._view_menu()]
        self._menus.append(self._help_menu())
        stack.shown.connect(self._arrange)

    def _arrange(self, title: str) -> None:
        self.clear()
        *leading, help_menu = self._menus
        for menu in (*leading, self._stack.workspace(title).menu, help_menu):
            if not menu.isEmpty():
                self.addMenu(menu)

    def _add(self, menu: QMenu, *commands: Command) -> list[QAction]:
        actions = [make_action(command, self._studio.window) for command in commands]
        menu.addActions(actions)
        return actions

    def _file_menu(self, files: FileCommands, plugins: PluginLoader) -> QMenu:
        studio, menu = self._studio, QMenu("&File", self)
        self._add(
            menu,
            Command("&Open…", files.open_files, "Ctrl+O", "folder-open-outline"),
            Command("Open &folder…", files.open_folder),
            Command("&Import with preview…", files.import_file, "Ctrl+I"),
        )
        self._add(
            menu.addMenu("&Public corpora"),
            *(Command(d.title, partial(get_dataset, studio, key)) for key, d in DATASETS.items()),
        )
        self._add(menu, Command("&Export corpus…", files.export_current, "Ctrl+Shift+E", "export"))
        menu.addSeparator()
        self._add(
            menu, Command("&New project", partial(project_files.new_project, studio), "Ctrl+N")
        )
        self._recent = menu.addMenu("&Recent projects")
        menu.aboutToShow.connect(self._list_recent)
        self._add(
            menu,
            Command(
                "&Save project",
                partial(project_files.save_project, studio),
                "Ctrl+S",
                "content-save-outline",
            ),
            Command(
                "Save project &as…", partial(project_files.save_project_as, studio), "Ctrl+Shift+S"
            ),
        )
        menu.addSeparator()
        self._add(
            menu,
            Command("&Load plug-in…", plugins.ask),
            Command("Reproduce both papers…", self._reproduce),
            Command("Encoder cache…", self._show_cache),
        )
        menu.addSeparator()
        self._add(menu, Command("&Quit", studio.window.close, "Ctrl+Q"))
        return menu

    def _edit_menu(self) -> QMenu:
        studio, menu = self._studio, QMenu("&Edit", self)
        self._undo, self._redo = self._add(
            menu,
            Command("&Undo", self._undo_step, "Ctrl+Z", "undo"),
            Command("&Redo", self._redo_step, "Ctrl+Shift+Z; Ctrl+Y", "redo"),
        )
        for signal in (
            *(studio.corpus_edited, studio.corpora_changed, studio.file_changed),
            *(studio.record_stepped, studio.record_travelled),
        ):
            signal.connect(self._describe_history)
        self._describe_history()
        menu.addSeparator()
        self._add(menu, Command("Copy as &command", self._copy_command, "Ctrl+Shift+C", "console"))
        return menu

    def _view_menu(self) -> QMenu:
        studio, menu = self._studio, QMenu("&View", self)
        for number, (title, entry) in enumerate(WORKSPACES.items(), start=1):
            show = partial(studio.show_workspace, title)
            self._add(menu, Command(title, show, f"Ctrl+{number}", entry.icon))
        menu.addSeparator()
        self._switches = self._add(
            menu,
            Command("&POS tags", partial(self._toggle, "show_pos"), "Ctrl+Shift+P"),
            Command("Raw &BIO labels", partial(self._toggle, "raw_labels"), "Ctrl+Shift+B"),
        )
        studio.display_changed.connect(self._show_switches)
        self._show_switches()
        self._add(
            menu,
            Command("&Larger text", partial(self._zoom, 1), "Ctrl++; Ctrl+="),
            Command("&Smaller text", partial(self._zoom, -1), "Ctrl+-"),
        )
        group = QActionGroup(self)
        choices = (Command(name, partial(theme.set_appearance, name)) for name in theme.APPEARANCES)
        for action in self._add(menu.addMenu("&Appearance"), *choices):
            group.addAction(action).setCheckable(True)
            action.setChecked(action.text() == theme.appearance())
        return menu

    def _help_menu(self) -> QMenu:
        window, menu = self._studio.window, QMenu("&Help", self)
        self._add(
            menu,
            Command("&Keyboard shortcuts", self._show_shortcuts, "F1", "keyboard-outline"),
            Command("&About ChunkStudio", partial(QMessageBox.about, window, "About", _ABOUT)),
        )
        return menu

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_projects():
            reopen = partial(project_files.open_project, self._studio, path)
            make_action(Command(literal(str(path)), reopen), self._recent)
        self._recent.setEnabled(not self._recent.isEmpty())

    def _reproduce(self) -> None:
        from chunkstudio.gui.reproduce import reproduce_papers

        reproduce_papers(self._studio)

    def _show_cache(self) -> None:
        from chunkstudio.gui.cache_dialog import CacheDialog

        CacheDialog(self._studio).open()

    def _undo_step(self) -> None:
        # What changes may be on another screen, so it is named too.
        step = self._studio.project.undo_text
        self._studio.project.undo()
        self._studio.inform(f"Undone: {step}")

    def _redo_step(self) -> None:
        step = self._studio.project.redo_text
        self._studio.project.redo()
        self._studio.inform(f"Redone: {step}")

    def _describe_history(self) -> None:
        project = self._studio.project
        steps = ((self._undo, "&Undo", project.undo_text), (self._redo, "&Redo", project.redo_text))
        for action, verb, step in steps:
            action.setEnabled(step is not None)
            action.setText(verb if step is None else f"{verb}: {literal(step)}")

    def _copy_command(self) -> None:
        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._studio.inform(f"Copied: {text}")

        arguments = self._stack.workspace(self._stack.title).command_line()
        self._studio.jobs.start("command", "Copying", partial(command_text, arguments), copy)

    def _toggle(self, name: str) -> None:
        self._studio.change_display(**{name: not getattr(self._studio.display, name)})

    def _show_switches(self) -> None:
        display = self._studio.display
        for action, on in zip(self._switches, (display.show_pos, display.raw_labels), strict=True):
            action.setCheckable(True)
            action.setChecked(on)

    def _zoom(self, step: int) -> None:
        smallest, largest = _ZOOM_RANGE
        zoom = self._studio.display.zoom + step
        self._studio.change_display(zoom=min(max(zoom, smallest), largest))

    def _show_shortcuts(self) -> None:
        ShortcutSheet(self._studio.window, self._menus, self._stack).show()
