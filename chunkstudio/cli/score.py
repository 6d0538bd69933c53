"""``chunkstudio score``."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from chunkstudio.cli.options import Encoding
from chunkstudio.cli.terminal import print_text
from chunkstudio.formats.columns.predictions import read_predictions
from chunkstudio.scoring.chunks import score_labels
from chunkstudio.scoring.report import conlleval_report


def score(
    file: Annotated[Path, Argument(help="Columns, of which the last two are gold and predicted.")],
    encoding: Encoding = "utf-8",
) -> None:
    """Score predicted labels, and print what conlleval prints."""
    gold, predicted = read_predictions(file, encoding)
    labels = gold.column("pos") if gold.chunks is None else gold.chunks
    print_text(conlleval_report(score_labels(labels, predicted, gold.offsets)))
