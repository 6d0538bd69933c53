"""Errors whose message is written for the user."""

from pathlib import Path


class ChunkStudioError(Exception):
    """Something the user can put right. It is shown as its message alone, with no traceback."""


class InputError(ChunkStudioError):
    """A file that cannot be read, reported as ``FILE:LINE: cause``."""

    def __init__(self, cause: str, path: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause = cause
        self.path = path
        self.line = line

    def __str__(self) -> str:
        if self.path is None:
            return self.cause if self.line is None else f"line {self.line}: {self.cause}"
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"


class Cancelled(Exception):  # noqa: N818 - stopping on request is no error
    """Unwinds a job whose progress handle was cancelled."""


def missing_library(error: Exception) -> str:
    """Words the loader's error, which names the library, for the user."""
    return (
        f"The window needs a library that cannot be loaded: {error}. "
        "On Debian or Ubuntu, `make run` installs it; docs/install.md lists the packages."
    )
