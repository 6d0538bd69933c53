"""``chunkstudio convert``: a corpus from one format into another."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.cli.options import Reading, Writing, check_output
from chunkstudio.cli.terminal import progress_bar
from chunkstudio.corpus.schemes import SCHEMES
from chunkstudio.formats.writing import export_losses


def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A file, gzipped or not, or a folder.")],
    target: Annotated[Path, Argument(metavar="OUT", help="A file, or - for standard output.")],
    writing: Writing,
    reading: Reading,
    scheme: Annotated[
        str | None,
        Option(metavar="NAME", help=f"Scheme to write: {', '.join(SCHEMES)}. Default: IN's."),
    ] = None,
) -> None:
    """Convert a corpus to another format, scheme or encoding."""
    writing.check(target, [None if source.is_file() else source])
    with progress_bar("Converting") as progress:
        corpus = reading.read(source, progress.part(0, 0.5))
        # A file may be converted in place, unless it is the only copy of what would be lost.
        if export_losses(corpus, writing.format_for(corpus, target), scheme):
            check_output(target, [source])
        writing.write(corpus, target, scheme, progress.part(0.5, 1))
