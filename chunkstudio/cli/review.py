"""``chunkstudio review``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.cli.options import PredictionsFile, Reading, check_table
from chunkstudio.cli.terminal import progress_bar, remark
from chunkstudio.tasks.reviewing import find_errors


def review(
    source: Annotated[Path, Argument(metavar="CORPUS", help="The labelled corpus to doubt.")],
    out: Annotated[Path, Option(metavar="F.csv", help="The table: csv, tsv, xlsx, or - to print.")],
    reading: Reading,
    every_token: Annotated[
        bool, Option("--all", help="List every token, and not just those with a suggestion.")
    ] = False,
    layer: Annotated[
        str | None,
        Option(metavar="NAME", help="The layer to review. Default: spans, if there are any."),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help="Also ask this pretrained encoder: a hub name, or a folder."),
    ] = None,
    predictions: PredictionsFile = None,
) -> None:
    """List the labels that are likely to be wrong, the most suspect first."""
    check_table(out, [source, predictions])
    corpus = reading.read(source)
    other = reading.predictions(predictions)
    with progress_bar("Reviewing") as progress:
        found = find_errors(corpus, layer, progress, encoder=encoder or "", predictions=other)
    found.write(out, every_token)
    remark(f"{len(found.suggestions):,} suggestions for {len(found.tokens):,} tokens.")
    for line in found.confusions.listing():
        remark(line)
    remark("Errors that are made every time look right to a model. To measure the error rate,")
    remark("check some sentences in Annotate, or with cs.annotate.")
