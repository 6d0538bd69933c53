"""The project files that were opened lately."""

import json
import os
from contextlib import suppress
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import make_folder, write_bytes
from chunkstudio.base.folders import data_folder

_MOST_KEPT = 10


def recent_projects() -> list[Path]:
    """Those that still exist, latest first."""
    return [path for path in _remembered() if os.path.exists(path)]  # noqa: PTH110 - Path's can raise


def remember_project(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *_remembered()]))[:_MOST_KEPT]
    # The list is a convenience, whose failure must not stop a project from opening.
    with suppress(ChunkStudioError):
        make_folder(data_folder())
        write_bytes(_recent_list(), json.dumps([str(each) for each in paths]).encode())


def _remembered() -> list[Path]:
    try:
        return [Path(each) for each in json.loads(_recent_list().read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def _recent_list() -> Path:
    return data_folder() / "recent.json"
