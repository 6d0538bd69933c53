"""The per-user folders that the program writes to."""

import os
from pathlib import Path

import platformdirs

# Moves every folder below under one root, for a portable install or a test.
HOME_VARIABLE = "CHUNKSTUDIO_HOME"

_USER = platformdirs.PlatformDirs("chunkstudio", appauthor=False)


def data_folder() -> Path:
    """Holds what must last: projects never saved, window settings and the log."""
    return _folder("data", _USER.user_data_path)


def cache_folder() -> Path:
    """Holds what can be made again: downloads and compiled kernels."""
    return _folder("cache", _USER.user_cache_path)


def _folder(name: str, default: Path) -> Path:
    home = os.environ.get(HOME_VARIABLE)
    return Path(home, name) if home else default
