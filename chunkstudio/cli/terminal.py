"""What commands share: results on standard output, progress and remarks on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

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
    from rich import console, progress

    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
    task = display.add_task(title, total=1)

    def show(fraction: float, message: str) -> None:
        if display.disable and message not in ("", display.tasks[0].description):
            remark(message)
        display.update(task, completed=fraction, description=message or None)

    handle = Progress(show)
    with display:
        try:
            yield handle
        finally:
            handle.cancel()  # After Ctrl+C, worker threads must stop too.
