"""Loading plug-ins at the user's word, and again whenever they save one of those files."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

from chunkstudio.base.plugins.files import source_files
from chunkstudio.base.plugins.registry import installation_faults
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.file_dialogs import PYTHON_FILES, ask_open_paths
from chunkstudio.tasks.plugins import load_plugin, reload_edited

# An editor may save in several steps.
_SETTLE_MS = 300


class PluginLoader(QObject):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio = studio
        self._complaint = ""
        self._watcher = QFileSystemWatcher(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._watcher.fileChanged.connect(lambda: self._settle.start())
        self._settle.timeout.connect(self._reload)
        studio.plugins_requested.connect(self.load)

    def ask(self) -> None:
        self.load(ask_open_paths(self._studio.window, "Load plug-in", PYTHON_FILES))

    def load(self, paths: Sequence[Path]) -> None:
        if paths:
            self._studio.jobs.start(
                f"load plug-ins {paths}",
                "Loading plug-ins",
                lambda _: [name for path in paths for name in load_plugin(path)],
                lambda names: self._studio.inform(f"Loaded {', '.join(names)}."),
                on_ended=self._follow,
            )

    def load_installed(self) -> None:
        """Ahead of need, since a package may take seconds to import."""
        jobs = self._studio.jobs
        jobs.start("plug-ins", "", lambda _: installation_faults(), self._complain, visible=False)

    def _reload(self) -> None:
        jobs, title = self._studio.jobs, "Loading plug-ins again"
        if jobs.is_running(title):
            self._settle.start()
        else:
            jobs.start(
                title, title, lambda _: reload_edited(), self._complain, on_ended=self._follow
            )

    def _complain(self, faults: list[str]) -> None:
        self._studio.resolved.emit(self._complaint)
        self._complaint = " ".join(faults)
        if faults:
            self._studio.complain(self._complaint)

    def _follow(self) -> None:
        # A file that was saved by replacing it is no longer watched.
        for path in source_files():
            if path.exists() and str(path) not in self._watcher.files():
                self._watcher.addPath(str(path))
        self._studio.plugins_changed.emit()
