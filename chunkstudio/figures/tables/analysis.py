"""The tables of one run's analysis."""

import numpy as np

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Kind
from chunkstudio.corpus.statistics import cross_tally, percentages
from chunkstudio.experiments.analysis import Analysis
from chunkstudio.figures.tables.table import Cell, Score, Table, marking_best
from chunkstudio.scoring.errors import NO_SPAN, Confusion
from chunkstudio.scoring.spans import Counts, Scores

_MOST_LABELS = 50
_RARE_PERCENT = 5


def type_table(name: str, analysis: Analysis, rival: tuple[str, Scores] | None = None) -> Table:
    """Scores in all and for each type or tag, commonest first, with a rival's F beside them."""
    scores, is_tags = analysis.scores, analysis.kind is Kind.TAGS
    types = sorted(scores.by_type, key=lambda each: -scores.by_type[each].gold)
    header = ["Tag" if is_tags else "Type", "Gold", "Found", "Correct", "Precision", "Recall", "F"]

    def row(title: str, counts: Counts, theirs: Counts | None) -> list[Cell]:
        cells: list[Cell] = [title, counts.gold, counts.found, counts.correct]
        cells += [Score(counts.precision), Score(counts.recall)]
        if rival is None:
            return [*cells, Score(counts.f1)]
        their_f1 = 0.0 if theirs is None else theirs.f1
        return [
            *cells,
            *marking_best([Score(counts.f1), Score(their_f1)]),
            Score(counts.f1 - their_f1),
        ]

    their_types = {} if rival is None else rival[1].by_type
    rows = [row("All", scores, rival[1] if rival else None)]
    rows += [row(each, scores.by_type[each], their_types.get(each)) for each in types]
    caption = f"Scores by {analysis.unit}{'' if is_tags else ' type'} for {name}."
    caption += " Over all tags, each score is the accuracy." if is_tags else ""
    if rival is None:
        return Table(header, rows, caption)
    return Table(
        [*header, "Other F", "Difference"], rows, f"{caption} The other run is {rival[0]}."
    )


def confusion_table(name: str, confusion: Confusion) -> Table:
    """Gold down the side and predictions along the top, the commonest first."""
    totals = confusion.counts.sum(axis=0) + confusion.counts.sum(axis=1)
    commonest = np.argsort(-totals, kind="stable")[:_MOST_LABELS].tolist()
    order = sorted(commonest, key=lambda each: confusion.labels[each] == NO_SPAN)
    labels = [confusion.labels[each] for each in order]
    counts = confusion.counts[np.ix_(order, order)].tolist()
    cut = f" The {_MOST_LABELS} commonest are shown." if len(totals) > _MOST_LABELS else ""
    return Table(
        ["Gold", *labels],
        [[label, *row] for label, row in zip(labels, counts, strict=True)],
        f"Confusions of {name}: gold in rows, predicted in columns.{cut}",
    )


def label_shift_table(first: Corpus, second: Corpus, layer: str) -> Table:
    """P(label | POS) in two corpora, for the tags that both have, the second's commonest first."""
    ours, theirs = (cross_tally(c.column(POS), c.column(layer)) for c in (first, second))
    rows: list[list[Cell]] = []
    for tag in filter(ours.__contains__, theirs):
        before, after = percentages(ours[tag]), percentages(theirs[tag])
        for label in {**after, **before}:
            shares = before.get(label, 0.0), after.get(label, 0.0)
            if max(shares) >= _RARE_PERCENT:
                rows.append([tag, label, *map(Score, shares), Score(shares[1] - shares[0])])
    return Table(
        ["POS", "Label", first.name, second.name, "Difference"],
        rows,
        f"P(label | POS) in percent. Labels under {_RARE_PERCENT}% in both corpora are left out.",
        key_columns=2,
    )
