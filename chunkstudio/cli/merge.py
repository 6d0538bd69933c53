"""``chunkstudio merge``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.cli.options import Reading, Writing, tell_losses
from chunkstudio.cli.terminal import progress_bar, remark
from chunkstudio.figures.description.heat_map import MEASURES
from chunkstudio.figures.render.styles import STYLES
from chunkstudio.figures.tables.merging import reliability_table, team_table
from chunkstudio.tasks.files.corpora import export_every_sentence
from chunkstudio.tasks.merging import outputs
from chunkstudio.tasks.merging.choosing import Choice
from chunkstudio.tasks.merging.merging import METHODS, Merging, Roster

_TABLE = "csv, tsv, xlsx, tex or html"


def merge(
    sources: Annotated[
        list[Path],
        Argument(
            metavar="FILE...",
            help="A file or folder for each annotator, or one with a column or a name for each.",
        ),
    ],
    out: Annotated[Path, Option(metavar="FILE", help="The merged corpus, or - to print it.")],
    reading: Reading,
    writing: Writing,
    method: Annotated[
        str, Option(metavar="NAME", help=" or ".join(METHODS) + ".")
    ] = Merging.method,
    layer: Annotated[
        str, Option(metavar="NAME", help="The layer to merge. Default: spans, if there are any.")
    ] = "",
    encoder: Annotated[
        str,
        Option(metavar="NAME", help="Also hear this pretrained encoder: a hub name, or a folder."),
    ] = "",
    checked: Annotated[
        Path | None, Option(metavar="FILE", help="Some of the sentences, with their right labels.")
    ] = None,
    report: Annotated[
        Path | None,
        Option(
            metavar="F.csv", help=f"Each annotator's precision, recall and confusions: {_TABLE}."
        ),
    ] = None,
    agreement: Annotated[
        Path | None, Option(metavar="F.csv", help="The team's agreement, overall and by label.")
    ] = None,
    pairs: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Each pair's agreement: a table, or a heat map (pdf, svg, png). Repeatable.",
        ),
    ] = None,
    measure: Annotated[
        str, Option(metavar="NAME", help=f"Of the heat map: {', '.join(MEASURES)}.")
    ] = outputs.HeatMapLook.measure,
    style: Annotated[
        str, Option(metavar="NAME", help=f"Its size: {', '.join(STYLES)}.")
    ] = outputs.HeatMapLook.style,
    unmatched: Annotated[
        Path | None, Option(metavar="F.csv", help="All that could not be matched exactly.")
    ] = None,
) -> None:
    """Merge several annotators' labels into one layer."""
    merging, inputs = Merging(method, encoder), [*sources, checked]
    writing.check(out, inputs)
    outputs.check_reports([report, agreement, unmatched], pairs or [], out, inputs)
    heat_map = outputs.HeatMapLook(measure, style)
    with progress_bar("Merging") as progress:
        corpora = [reading.read(each) for each in sources]
        roster = Roster.of(Choice.among(corpora, layer), progress.part(0, 0.1))
        if checked is not None:
            roster = roster.with_checked(reading.read(checked))
        merged = roster.merged(merging, progress.part(0.1, 1))
    exported = export_every_sentence(merged.corpus, out, writing.options)
    for line in (*roster.notes(), *exported.remarks, merged.summary):
        remark(line)
    tell_losses(exported.file_format, exported.losses)
    if report is not None:
        outputs.write_report(reliability_table(merged.reliabilities), report)
    if agreement is not None:
        outputs.write_report(team_table(roster.agreement), agreement)
    if unmatched is not None:
        outputs.write_report(roster.unmatched_table(), unmatched)
    for path in pairs or ():
        if warning := outputs.write_pairs(roster.agreement, path, heat_map):
            remark(warning)
