"""Finding the projects that were never saved."""

from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from chunkstudio.base.errors import InputError
from chunkstudio.project.project import PROJECT_SUFFIX, Project, close_unsaved, unsaved_folder
from chunkstudio.project.store import history
from chunkstudio.project.store.contents import corpus_names, holds_work
from chunkstudio.project.store.database import Database
from chunkstudio.project.store.lock import InUseError
from chunkstudio.project.store.migrations.upgrading import is_kept_copy


@dataclass(frozen=True)
class Unsaved:
    """Enough of an unsaved project to tell it from the others."""

    path: Path
    modified: datetime
    corpora: tuple[str, ...] = ()
    last_edit: str | None = None
    # Why it cannot be read, if so.
    fault: str = ""


def unsaved_projects() -> list[Unsaved]:
    """All unsaved work that no window holds, latest first. No corpus is read for it."""
    return list(filter(None, map(_summary, _unsaved_paths())))


def recover_unsaved() -> tuple[Project | None, list[InputError]]:
    """The latest unsaved work that no window holds, and why any later file could not be read."""
    failures = []
    for path in _unsaved_paths():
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


def discard_unsaved(path: Path) -> None:
    """Delete the project, however damaged, unless a window has opened it meanwhile."""
    try:
        close_unsaved(Database(path))
    except InUseError:
        raise
    except InputError:
        with suppress(OSError):
            path.unlink()


def _unsaved_paths() -> list[Path]:
    paths = unsaved_folder().glob(f"[!.]*{PROJECT_SUFFIX}")
    return sorted((path for path in paths if not is_kept_copy(path)), key=_modified, reverse=True)


def _summary(path: Path) -> Unsaved | None:
    """None for a project that is in use or has no work."""
    modified = datetime.fromtimestamp(_modified(path))
    try:
        with closing(Database(path)) as database:
            database.check(thoroughly=False)
            with database.reading() as connection:
                names = tuple(corpus_names(connection).values())
                summary = Unsaved(path, modified, names, history.next_steps(connection)[0])
                return summary if holds_work(connection) else None
    except InUseError:
        return None
    except InputError as error:
        return Unsaved(path, modified, fault=error.cause)


def _modified(path: Path) -> float:
    """When the file last changed, or 0 if it is gone."""
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
