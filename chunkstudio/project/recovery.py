"""Finding work again: projects that were never saved, and the files that were opened lately."""

import json
from contextlib import suppress
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import write_bytes
from chunkstudio.base.folders import data_folder
from chunkstudio.project.database import InUseError
from chunkstudio.project.project import PROJECT_SUFFIX, Project, unsaved_folder

MAX_RECENT = 10


def recover_unsaved() -> tuple[Project | None, list[InputError]]:
    """The latest unsaved work that no window holds, and why any later file could not be read."""
    failures = []
    for path in sorted(unsaved_folder().glob(f"[!.]*{PROJECT_SUFFIX}"), key=_modified)[::-1]:
        try:
            project = Project.open(path)
        except InUseError:
            continue
        except InputError as error:
            failures.append(error)
            continue
        if project.has_work:
            return project, failures
        project.close()
    return None, failures


def recent_projects() -> list[Path]:
    """The project files that still exist, latest first."""
    return [path for path in _remembered() if _modified(path)]


def remember_project(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *_remembered()]))[:MAX_RECENT]
    # The list is a convenience, whose failure must not stop a project from opening.
    with suppress(ChunkStudioError, OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        write_bytes(_recent_list(), json.dumps([str(each) for each in paths]).encode())


def _remembered() -> list[Path]:
    try:
        return [Path(each) for each in json.loads(_recent_list().read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def _recent_list() -> Path:
    return data_folder() / "recent.json"


def _modified(path: Path) -> float:
    """When the file last changed, or 0 if it is gone."""
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
