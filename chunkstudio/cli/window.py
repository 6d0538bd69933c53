"""``chunkstudio [FILE...]``: the only command that imports Qt."""

import difflib
from collections.abc import Sequence
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError, missing_library


def open_window(arguments: Sequence[str], commands: Sequence[str]) -> int:
    paths = [Path(argument) for argument in arguments]
    if paths and not paths[0].exists():
        similar = difflib.get_close_matches(arguments[0], commands, n=1)
        advice = f"Did you mean `{similar[0]}`?" if similar else "See `chunkstudio --help`."
        raise ChunkStudioError(f"There is no file or command {arguments[0]}. {advice}")
    try:
        from chunkstudio.gui.launch import run_window
    except ImportError as error:
        raise ChunkStudioError(missing_library(error)) from error
    return run_window(paths)
