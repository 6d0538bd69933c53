import gc
import sys
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QApplication

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.shell.errors import ErrorDialog
from chunkstudio.gui.shell.main_window import MainWindow
from chunkstudio.gui.theme import apply_theme
from chunkstudio.tasks.projects import starting_project
from tests.gui.driver import User


@pytest.fixture
def launch(qtbot):
    """Opens the real window. The test fails on an unexpected error or a leftover thread."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    threads_before = set(threading.enumerate())
    failing_hook = sys.excepthook
    windows = []

    def hook(kind, error, trace):
        if isinstance(error, ChunkStudioError):
            windows[-1].studio.refuse(error)
        else:
            failing_hook(kind, error, trace)

    def open_window():
        apply_theme()
        window = MainWindow(starting_project().project)
        windows.append(window)
        window.resize(1280, 720)
        window.show()
        return User(window)

    # Each collection would otherwise go through all that every test module has imported.
    gc.freeze()
    sys.excepthook = hook
    yield open_window
    sys.excepthook = failing_hook
    crashes = [dialog.details for window in windows for dialog in window.findChildren(ErrorDialog)]
    for window in reversed(windows):
        if window.isVisible():
            window.close()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.unfreeze()
    assert not crashes, crashes[0]
    assert not [
        thread for thread in set(threading.enumerate()) - threads_before if not thread.daemon
    ]


@pytest.fixture
def user(launch):
    return launch()
