"""``chunkstudio review``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.annotation.suspects.finding import review_corpus
from chunkstudio.cli.options import Reading, check_table
from chunkstudio.cli.terminal import progress_bar, remark


def review(
    source: Annotated[Path, Argument(metavar="CORPUS", help="The labelled corpus to doubt.")],
    out: Annotated[Path, Option(metavar="F.csv", help="The table: csv, tsv, xlsx, or - to print.")],
    reading: Reading,
    every_token: Annotated[
        bool, Option("--all", help="List every token, and not just those with a suggestion.")
    ] = False,
    layer: Annotated[
        str | None,
        Option(case_sensitive=False, help="The labels to review. Chunks, if there are any."),
    ] = None,
) -> None:
    """List the labels that are likely to be wrong, the most suspect first."""
    check_table(out, [source])
    corpus = reading.read(source)
    with progress_bar("Reviewing") as progress:
        found = review_corpus(corpus, layer, progress)
    found.write(out, every_token)
    remark(f"{len(found.suggestions):,} suggestions for {corpus.token_count:,} tokens.")
    remark(str(found.confusions))
