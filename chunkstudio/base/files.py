"""Writing files so that a failure leaves the old ones, or none."""

import os
import shutil
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError

STANDARD_OUTPUT = "-"


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """Yield a sibling file to write, which takes the place of `path` if the block succeeds."""
    with _naming_failure(path):
        if _is_stream(path):
            yield Path(path)
            return
        target = Path(os.path.realpath(path))
        with _sibling(path) as sibling:
            yield sibling
            _make_heir(sibling, target)
            sibling.replace(target)


def write_bytes(path: Path | str, content: bytes) -> None:
    """Write the whole file or nothing. The path ``-`` is standard output."""
    if str(path) == STANDARD_OUTPUT:
        with _naming_failure("to standard output"):
            sys.stdout.buffer.write(content)
            sys.stdout.buffer.flush()
        return
    with replacing(path) as sibling:
        sibling.write_bytes(content)


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write them all, with the folders that they need, or leave everything as it was.

    None takes its place until all are on the disk, and a failure after that is undone.
    """
    if any(path.parts[0] == STANDARD_OUTPUT for path in files):
        raise ChunkStudioError(
            "Cannot write several files to standard output. Name a file or a folder."
        )
    # The siblings go first, so that a folder that was made is empty when it is removed.
    with ExitStack() as new_folders, ExitStack() as siblings, ExitStack() as moves:
        staged = {}
        for path, content in files.items():
            with _naming_failure(path):
                _make_folder(path.parent, new_folders)
                staged[path] = siblings.enter_context(_sibling(path))
                staged[path].write_bytes(content)
        for path, sibling in staged.items():
            with _naming_failure(path):
                target = Path(os.path.realpath(path))
                if target.exists():
                    _make_heir(sibling, target)
                    # A copy, so that a kill finds the file in its place at every moment.
                    old = siblings.enter_context(_sibling(path))
                    shutil.copy2(target, old)
                    moves.callback(_undo, old.replace, target)
                else:
                    moves.callback(_undo, target.unlink)
                sibling.replace(target)
        moves.pop_all()
        new_folders.pop_all()


def make_folder(folder: Path) -> None:
    with _naming_failure(folder):
        _make_folder(folder, ExitStack())


def check_writable(path: Path | str, inputs: Iterable[Path | None] = ()) -> None:
    """Fail now, and not after an hour's work, if `path` cannot be written or is among `inputs`."""
    with _naming_failure(path):
        if str(path) == STANDARD_OUTPUT or _is_stream(path):
            return
        for each in inputs:
            if each is not None and _is_same_file(path, each):
                raise ChunkStudioError(
                    f"{path} is one of the inputs. Give the output another name."
                )
        with _sibling(path):
            pass


def _make_heir(sibling: Path, target: Path) -> None:
    """Ready a file to take another's place: safe on the disk, and with its permissions."""
    with sibling.open("r+b") as written:
        os.fsync(written.fileno())
    if target.exists():
        shutil.copymode(target, sibling)


def _make_folder(folder: Path, removals: ExitStack) -> None:
    for each in reversed([folder, *folder.parents]):
        if each.is_file():
            raise ChunkStudioError(f"Cannot write into {each}: it is a file, not a folder.")
        if not each.is_dir():
            each.mkdir()
            removals.callback(_undo, each.rmdir)


def _undo(step: Callable[..., object], *arguments: Path) -> None:
    """The failure that is being undone is the one to report."""
    with suppress(OSError):
        step(*arguments)


def _is_same_file(first: Path | str, second: Path) -> bool:
    try:
        return second.samefile(first)
    except OSError:  # A new output, or an input whose reader will name the cause.
        return False


def _is_stream(path: Path | str) -> bool:
    """Renaming a file over /dev/null or a pipe would replace it."""
    return Path(path).is_char_device() or Path(path).is_fifo()


@contextmanager
def _sibling(path: Path | str) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise ChunkStudioError(f"Cannot write {path}: it is a folder.")
    if not target.parent.is_dir():
        raise ChunkStudioError(f"Cannot write {path}: there is no folder {target.parent}.")
    if target.exists() and not os.access(target, os.W_OK):
        raise ChunkStudioError(f"Cannot write {path}: the file is read-only.")
    sibling = target.with_name(f".{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        sibling.touch()
        yield sibling
    finally:
        with suppress(OSError):
            sibling.unlink()


@contextmanager
def _naming_failure(path: Path | str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # Whoever was reading has had enough, as `head` does.
        raise
    except OSError as error:
        raise ChunkStudioError(f"Cannot write {path}: {error.strerror or error}.") from error
