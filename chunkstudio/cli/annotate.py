"""``chunkstudio annotate``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.annotation.checking.choosing import DEFAULT_STRATEGY, STRATEGIES
from chunkstudio.annotation.checking.results import write_simulation
from chunkstudio.cli.options import PredictionsFile, Reading, check_table
from chunkstudio.cli.terminal import progress_bar
from chunkstudio.tasks.annotating.programs import DEFAULT_BUDGETS, Helps, simulate_checking


def annotate(
    source: Annotated[
        Path, Argument(metavar="CORPUS", help="Labelled, unlabelled or partly each.")
    ],
    simulate: Annotated[
        Path, Option(metavar="GOLD", help="The same words with right labels, to answer from.")
    ],
    out: Annotated[Path, Option(metavar="F.csv", help="The table: csv, tsv, xlsx, or - to print.")],
    reading: Reading,
    more_strategies: Annotated[list[str] | None, Argument(metavar="", hidden=True)] = None,
    tokens: Annotated[
        str, Option(metavar="N,...", help="Score after this many checked tokens.")
    ] = DEFAULT_BUDGETS,
    strategies: Annotated[
        list[str] | None,
        Option(
            "--strategy",
            metavar="NAME...",
            help=f"What to ask about: {', '.join(STRATEGIES)}. Default: {DEFAULT_STRATEGY}.",
        ),
    ] = None,
    seeds: Annotated[int, Option(metavar="N", help="Repeat with the seeds from 1 to N.")] = 1,
    layer: Annotated[
        str | None, Option(metavar="NAME", help="Default: GOLD's spans, if it has any.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="A pretrained encoder: a hub name, or a folder.")
    ] = None,
    predictions: PredictionsFile = None,
    words: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A word list for a first labelling. May be repeated."),
    ] = None,
) -> None:
    """Measure how far checking a few sentences fixes or labels the rest.

    To check them yourself, open the corpus in the window and go to Annotate.
    """
    check_table(out, [source, simulate, predictions, *(words or ())])
    corpus, gold = reading.read(source), reading.read_labelled(simulate)
    helps = Helps(encoder or "", reading.predictions(predictions), words or ())
    # An option takes one value, so in `--strategy mixed random` the second is an argument.
    listed = [*(strategies or ()), *(more_strategies or ())]
    names = [name for each in listed for name in each.split(",")]
    with progress_bar("Simulating") as progress:
        rows = simulate_checking(corpus, gold, layer, helps, tokens, names, seeds, progress)
    write_simulation(rows, out)
