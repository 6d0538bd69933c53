"""``chunkstudio score``."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from chunkstudio.cli.options import Encoding
from chunkstudio.cli.terminal import print_text
from chunkstudio.tasks.experiments.analysing import score_file


def score(
    file: Annotated[Path, Argument(help="Columns, of which the last two are gold and predicted.")],
    encoding: Encoding = "utf-8",
) -> None:
    """Score predicted labels, and print what conlleval prints."""
    print_text(score_file(file, encoding))
