"""What commands share: results on standard output, progress and remarks on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from chunkstudio.base.files import STANDARD_OUTPUT, write_bytes
from chunkstudio.base.progress import Progress


def print_text(text: str) -> None:
    """UTF-8 on standard output, as tables are, whatever the locale can spell."""
    write_bytes(STANDARD_OUTPUT, text.encode(errors="surrogateescape"))


def remark(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Show a bar on a terminal, and a line for each new message in a log."""
    with _bar(title) if sys.stderr.isatty() else nullcontext(_log(title)) as show:
        handle = Progress(show)
        try:
            yield handle
        finally:
            handle.cancel()  # After Ctrl+C, worker threads must stop too.


def _log(title: str) -> Callable[[float, str], None]:
    latest = title

    def show(_fraction: float, message: str) -> None:
        nonlocal latest
        if message not in ("", latest):
            remark(latest := message)

    return show


@contextmanager
def _bar(title: str) -> Iterator[Callable[[float, str], None]]:
    from rich import console, progress

    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = display.add_task(title, total=1)
    with display:
        yield lambda done, message: display.update(
            task, completed=done, description=message or None
        )
