"""``chunkstudio hand-out``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.cli.options import Reading
from chunkstudio.cli.terminal import progress_bar, remark
from chunkstudio.tasks.merging.handing_out import WORK_FORMATS, HandOut, people_named


def hand_out(
    source: Annotated[Path, Argument(metavar="CORPUS", help="The text to be labelled.")],
    people: Annotated[str, Option(metavar="NAME,...", help="Their names, or how many they are.")],
    out: Annotated[Path, Option(metavar="FOLDER", help="It gets a file for each person.")],
    reading: Reading,
    overlap: Annotated[
        float, Option(metavar="PERCENT", help="How much of the text goes to several people.")
    ] = HandOut.overlap,
    copies: Annotated[int, Option(metavar="N", help="To how many that goes.")] = HandOut.copies,
    layer: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="A layer to put into the files. May be repeated. Default: none."
        ),
    ] = None,
    to: Annotated[
        str, Option(metavar="FORMAT", help=f"{', '.join(WORK_FORMATS)}.")
    ] = HandOut.file_format,
    seed: Annotated[int, Option(metavar="N", help="It decides who gets what.")] = HandOut.seed,
) -> None:
    """Split a corpus into a file for each annotator, with ids by which merge joins them again."""
    plan = HandOut(people_named(people), overlap, copies, layer or (), to, seed)
    corpus = reading.read(source)
    with progress_bar("Handing out") as progress:
        files = plan.write(corpus, out, progress)
    for path, part in files.items():
        remark(f"{path}: {len(part):,} sentences, {part.token_count:,} tokens")
