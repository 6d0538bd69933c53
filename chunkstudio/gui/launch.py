"""Starts the application and runs it until its window closes."""

import signal
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from chunkstudio.base.resources import resource_path
from chunkstudio.base.version import VERSION
from chunkstudio.gui.platform import explaining_abort
from chunkstudio.gui.shell.errors import report_error
from chunkstudio.gui.shell.first_run import compile_kernels_once
from chunkstudio.gui.shell.main_window import MainWindow
from chunkstudio.gui.studio import Notice
from chunkstudio.gui.theme import apply_theme
from chunkstudio.tasks.projects import starting_project

_COMPILE_DELAY_MS = 1000


def run_window(paths: Sequence[Path]) -> int:
    window = start_window(paths)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    QTimer.singleShot(_COMPILE_DELAY_MS, window, partial(compile_kernels_once, window.studio))
    QTimer.singleShot(_COMPILE_DELAY_MS, window, window.plugins.load_installed)
    return QApplication.exec()


def start_window(paths: Sequence[Path] = ()) -> MainWindow:
    with explaining_abort():
        application = QApplication(["chunkstudio"])
    application.setApplicationDisplayName("ChunkStudio")
    application.setApplicationVersion(VERSION)
    application.setDesktopFileName("chunkstudio")
    application.setWindowIcon(QIcon(str(resource_path("icons", "chunkstudio.png"))))
    apply_theme()
    application.styleHints().colorSchemeChanged.connect(apply_theme)
    project, news, warnings = starting_project()
    window = MainWindow(project)
    if warnings:
        window.studio.complain("\n".join(warnings))
    elif news and window.banner.notice is None:
        window.studio.noticed.emit(Notice(news))
    sys.excepthook = lambda _, error, __: report_error(window.studio, error)
    window.show()
    QTimer.singleShot(0, window, partial(window.files.open_paths, paths))
    return window
