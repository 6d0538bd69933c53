"""Assembles the window. What it can do lives in the workspaces."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from chunkstudio.gui.preferences import preferences
from chunkstudio.gui.project_files import last_workspace, tell_of_kept_copy
from chunkstudio.gui.shell.banner import Banner
from chunkstudio.gui.shell.errors import report_error
from chunkstudio.gui.shell.files import FileCommands
from chunkstudio.gui.shell.interpreter import InterpreterSettings
from chunkstudio.gui.shell.job_bar import JobBar
from chunkstudio.gui.shell.menus import MenuBar
from chunkstudio.gui.shell.plugins import PluginLoader
from chunkstudio.gui.shell.quitting import may_quit
from chunkstudio.gui.shell.sidebar import Sidebar
from chunkstudio.gui.shell.workspaces import WorkspaceStack
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.layout import holder, row
from chunkstudio.project.project import Project

_FIRST_SIZE = QSize(1400, 880)
# Room for the title bar, whose size is not known until the window shows.
_FRAME = QSize(0, 40)


class MainWindow(QMainWindow):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.studio = studio = Studio(self, project)
        self.files = FileCommands(studio)
        self.plugins = PluginLoader(studio)
        self.stack = WorkspaceStack(studio)
        self.sidebar = Sidebar(studio, self.files)
        self.job_bar = JobBar(studio.jobs)
        self._interpreter = InterpreterSettings(studio.jobs)

        self.setMenuBar(MenuBar(studio, self.stack, self.files, self.plugins))
        content = holder(row(self.sidebar, self.stack, gap=0))
        self.setCentralWidget(content)
        self.banner = Banner(studio, content)
        self.statusBar().addPermanentWidget(self.banner.news)
        self.statusBar().addPermanentWidget(self.job_bar, 1)
        self.setAcceptDrops(True)

        studio.jobs.failed.connect(partial(report_error, studio, from_job=True))
        studio.workspace_requested.connect(self.stack.show_workspace)
        studio.work_requested.connect(self.stack.work_on)
        studio.file_changed.connect(self._show_title)
        self.stack.shown.connect(self.sidebar.mark_workspace)
        self.stack.shown.connect(self.banner.leave)
        self._show_title()
        self.stack.show_workspace(last_workspace(studio) or "Start")
        tell_of_kept_copy(studio)

        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize((self.screen().availableSize() - _FRAME).boundedTo(_FIRST_SIZE))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.files.open_paths([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if not may_quit(self.studio):
            event.ignore()
            return
        preferences().setValue("geometry", self.saveGeometry())
        self.stack.remember_layout()
        # A job that is compiling cannot stop at once, and nobody should have to watch it.
        self.hide()
        self.studio.jobs.shut_down()
        self.studio.close_project()
        self._interpreter.restore()

    def _show_title(self) -> None:
        path = self.studio.project.path
        self.setWindowTitle("Unsaved project" if path is None else path.stem)
