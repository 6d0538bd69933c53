"""A run's analysis, worked out in a job so that showing it costs the window little."""

from dataclasses import dataclass

from chunkstudio.base.progress import Progress
from chunkstudio.experiments.analysis import Analysis, Comparison, compare
from chunkstudio.figures.tables.analysis import confusion_table, type_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.scoring.bootstrap import CONFIDENCE, f1_interval
from chunkstudio.scoring.errors import ChunkError, label_confusion, type_confusion

_SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Findings:
    analysis: Analysis
    rival: Analysis | None
    verdict: str
    types: Table
    # Of chunk types, then of single labels.
    confusions: tuple[Table, Table]
    # Lists to choose from, by what they hold.
    errors: dict[str, list[ChunkError]]


def examine(
    name: str, analysis: Analysis, rival: tuple[str, Analysis] | None, progress: Progress
) -> Findings:
    gold, offsets = analysis.test.column("chunk"), analysis.test.offsets
    errors = {"All errors": analysis.errors}
    if rival is None:
        verdict = f"F {f1_interval(gold, analysis.predicted, offsets, progress)}"
    else:
        comparison = compare(analysis, rival[1], progress)
        verdict = _verdict(comparison)
        errors = {
            "Only this run's": comparison.only_first,
            "Only the other's": comparison.only_second,
            **errors,
        }
    return Findings(
        analysis,
        rival[1] if rival else None,
        verdict,
        type_table(name, analysis.scores, (rival[0], rival[1].scores) if rival else None),
        (
            confusion_table(name, type_confusion(gold, analysis.predicted, offsets)),
            confusion_table(name, label_confusion(gold, analysis.predicted)),
        ),
        errors,
    )


def _verdict(comparison: Comparison) -> str:
    test = comparison.bootstrap
    difference = test.difference
    p_value = "p < 0.001" if test.p_value < 0.001 else f"p = {test.p_value:.3f}"
    reading = "significant" if test.p_value < _SIGNIFICANCE else "not significant"
    return (
        f"F {test.first.value:.2f} against {test.second.value:.2f}: {difference.value:+.2f} "
        f"({CONFIDENCE}% interval {difference.low:+.2f} to {difference.high:+.2f}), "
        f"{p_value} by paired bootstrap, {reading}"
    )
