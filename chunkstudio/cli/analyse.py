"""``chunkstudio analyse``: where a parser fails, and whether a difference is real."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import STANDARD_OUTPUT
from chunkstudio.cli.options import Encoding, Reading, check_output, check_table, with_groups
from chunkstudio.cli.terminal import print_text, remark
from chunkstudio.corpus.statistics import cross_tally, percentages
from chunkstudio.experiments import analysis as analyses
from chunkstudio.experiments.analysis import ERROR_COLUMNS, Analysis, read_analysis
from chunkstudio.experiments.results import read_rows
from chunkstudio.experiments.summary import best_settings
from chunkstudio.figures.render.sentence import export_sentences
from chunkstudio.formats.tables.records import write_records
from chunkstudio.scoring.bootstrap import RESAMPLES, f1_interval
from chunkstudio.scoring.errors import ERROR_KINDS, ChunkError, label_confusion, type_confusion
from chunkstudio.scoring.report import conlleval_report

analyse = typer.Typer(
    help="Look into predictions, results and corpora.", no_args_is_help=True, rich_markup_mode=None
)

Predictions = Annotated[
    Path, typer.Argument(help="Its last two columns are gold and predicted labels, as for `score`.")
]
ErrorTable = Annotated[
    Path | None, typer.Option(metavar="FILE", help="List the errors here, with their sentences.")
]
Table = Annotated[Path, typer.Option(metavar="FILE", help="Where to write the table.")]
_PRINTED = Path(STANDARD_OUTPUT)


@dataclass(frozen=True)
class Gold:
    reading: Reading
    test: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The gold corpus. Predictions may then be in any format, with no gold column.",
        ),
    ] = None

    def analyse(self, file: Path) -> Analysis:
        test = None if self.test is None else self.reading.read(self.test)
        return read_analysis(file, test, self.reading.options)


@analyse.command()
@with_groups
def errors(file: Predictions, gold: Gold, out: ErrorTable = None) -> None:
    """Scores by type, F's interval, and errors by kind."""
    check_table(out or _PRINTED, [file, gold.test])
    analysis = gold.analyse(file)
    if out is not None:
        write_records(out, ERROR_COLUMNS, map(analysis.described, analysis.errors))
    interval = f1_interval(analysis.test.column("chunk"), analysis.predicted, analysis.test.offsets)
    lines = conlleval_report(analysis.scores).splitlines()
    _summarise([*lines, f"F: {interval}", f"Errors: {_by_kind(analysis.errors)}"], out)


@analyse.command()
@with_groups
def confusion(
    file: Predictions,
    gold: Gold,
    tokens: Annotated[bool, typer.Option("--tokens", help="Count labels, not chunks.")] = False,
    out: Table = _PRINTED,
) -> None:
    """A confusion matrix, with a row for each gold type."""
    check_table(out, [file, gold.test])
    analysis = gold.analyse(file)
    pair = analysis.test.column("chunk"), analysis.predicted
    matrix = label_confusion(*pair) if tokens else type_confusion(*pair, analysis.test.offsets)
    rows = zip(matrix.labels, matrix.counts.tolist(), strict=True)
    write_records(out, ["gold", *matrix.labels], ([label, *counts] for label, counts in rows))


@analyse.command()
@with_groups
def compare(
    first: Predictions,
    second: Predictions,
    gold: Gold,
    out: ErrorTable = None,
    resamples: Annotated[int, typer.Option(metavar="N", help="Bootstrap draws.")] = RESAMPLES,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the draws.")] = 1,
) -> None:
    """Test whether two systems differ, and list where.

    Gives a paired bootstrap interval and p-value, and the errors that only one system makes.
    """
    check_table(out or _PRINTED, [first, second, gold.test])
    one = gold.analyse(first)
    other = read_analysis(second, one.test, gold.reading.options)
    comparison = analyses.compare(one, other, resamples=resamples, seed=seed)
    sides = ((first, one, comparison.only_first), (second, other, comparison.only_second))
    if out is not None:
        rows = ([str(path), *side.described(e)] for path, side, only in sides for e in only)
        write_records(out, ["only_in", *ERROR_COLUMNS], rows)
    bootstrap = comparison.bootstrap
    lines = [
        f"F of {first}: {bootstrap.first}",
        f"F of {second}: {bootstrap.second}",
        f"Difference: {bootstrap.difference}, p = {bootstrap.p_value:.2g}",
        *(f"Errors only in {path}: {_by_kind(only)}" for path, _, only in sides),
    ]
    _summarise(lines, out)


@analyse.command()
@with_groups
def sentence(
    file: Predictions,
    number: Annotated[int, typer.Argument(help="The sentence, counted from 1.")],
    figure: Annotated[Path, typer.Argument(help="A .pdf, .svg or .png file.")],
    gold: Gold,
    style: Annotated[str, typer.Option(metavar="NAME", help="As for `plot`.")] = "acl",
) -> None:
    """Draw a sentence's gold chunks above the predicted ones."""
    check_output(figure, [file, gold.test])
    analysis = gold.analyse(file)
    if not 1 <= number <= len(analysis.test):
        raise ChunkStudioError(f"{file} has sentences 1 to {len(analysis.test):,}, not {number}.")
    predicted = analysis.test.with_column("chunk", analysis.predicted)
    tiers = [("gold", analysis.test[number - 1]), ("predicted", predicted[number - 1])]
    if warning := export_sentences(tiers, figure, style):
        remark(warning)


@analyse.command()
def best(
    results: Annotated[Path, typer.Argument(help="A table from `sweep` or `mix`.")],
    out: Table = _PRINTED,
    encoding: Encoding = "utf-8",
) -> None:
    """The best setting of each parser at each rate.

    It is picked by held-out F where the sweep measured that.
    """
    check_table(out, [results])
    winners = best_settings(read_rows(results, encoding))
    if not winners:
        raise ChunkStudioError(f"{results} has no parser with several settings. Sweep with --vary.")
    keys = ("parser", "noise", "rate", "settings", "train", "added", "share", "drop_interjections")
    rows = (
        [*point.first.cells(keys), round(point.mean(), 4), point.selection_measure]
        for point in winners
    )
    write_records(out, [*keys, "f1", "picked_by"], rows)
    if any(point.selection_measure == "f1" for point in winners):
        remark("Settings picked on the test set flatter their F. Sweep with --held-out 10.")


@analyse.command()
@with_groups
def labels(
    files: Annotated[list[Path], typer.Argument(help="Corpora with POS tags and chunks.")],
    reading: Reading,
    pos: Annotated[
        list[str] | None, typer.Option(metavar="TAG", help="Only this tag. May be repeated.")
    ] = None,
    out: Table = _PRINTED,
) -> None:
    """P(label | POS) in percent, for corpora side by side."""
    check_table(out, files)
    corpora = [reading.read(file) for file in files]
    tallies = [cross_tally(corpus.column("pos"), corpus.column("chunk")) for corpus in corpora]
    rows: list[list[object]] = []
    for tag in pos or dict.fromkeys(tag for tally in tallies for tag in tally):
        shares = [percentages(tally.get(tag, {})) for tally in tallies]
        if not any(shares):
            raise ChunkStudioError(f"No word has the POS tag {tag!r}.")
        for label in dict.fromkeys(label for each in shares for label in each):
            rows.append([tag, label, *(round(s.get(label, 0), 2) if s else None for s in shares)])
    write_records(out, ["pos", "label", *map(str, files)], rows)


def _by_kind(found: Sequence[ChunkError]) -> str:
    counts = Counter(error.kind for error in found)
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in ERROR_KINDS)


def _summarise(lines: Sequence[str], table: Path | None) -> None:
    """Standard output is for the table, if that is where it went."""
    if table == _PRINTED:
        remark("\n".join(lines))
    else:
        print_text("".join(f"{line}\n" for line in lines))
