"""Says what is missing when Qt cannot open a window, where Qt itself would abort."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QMessageLogContext, QtMsgType, qInstallMessageHandler

from chunkstudio.base.errors import missing_library


@contextmanager
def explaining_abort() -> Iterator[None]:
    """Around the creation of the application, end with one message if Qt gives up."""

    def handle(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(f"chunkstudio: {_diagnosis() or message}", file=sys.stderr, flush=True)
            os._exit(1)  # Qt aborts as soon as this handler returns.

    qInstallMessageHandler(handle)
    try:
        yield
    finally:
        qInstallMessageHandler(None)


def _diagnosis() -> str:
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    plugin = plugins / "platforms" / "libqxcb.so"
    if not plugin.exists() or os.environ.get("QT_QPA_PLATFORM", "xcb") not in ("", "xcb"):
        return ""
    if not (display := os.environ.get("DISPLAY")):
        return (
            "There is no display to open the window on: DISPLAY is not set. "
            "The commands work without one; see `chunkstudio --help`."
        )
    try:
        # Whichever library is missing, Qt blames the cursor library. The loader names the real one.
        ctypes.CDLL(str(plugin))
    except OSError as error:
        return missing_library(error)
    return f"Cannot connect to the display {display}, which DISPLAY names."
