"""Tables of a team's agreement, and of how reliable each annotator is."""

import math
from collections import Counter
from collections.abc import Sequence

from chunkstudio.annotation.merging.agreement import Measures, TeamAgreement
from chunkstudio.annotation.merging.reliability import Reliability
from chunkstudio.figures.tables.table import Cell, Score, Table

ALL_LABELS = "(all)"
_MEASURES = ("F", "Kappa", "Alpha")


def team_table(agreement: TeamAgreement) -> Table:
    rows = [[name or ALL_LABELS, *_scores(each)] for name, each in agreement.whole.items()]
    caption = (
        f"Agreement of {len(agreement.names):,} annotators on {agreement.shared_sentences:,} "
        "sentences. F is over all pairs together, Cohen’s kappa is the mean of the pairs, and "
        "Krippendorff’s alpha is of the whole team. Kappa and alpha count tokens."
    )
    return Table(("Label", *_MEASURES), rows, caption)


def pair_table(agreement: TeamAgreement, label: str | None = None) -> Table:
    """For one label, the empty one being all together, or by default for each."""
    names, rows = agreement.names, []
    pairs = zip(agreement.firsts, agreement.seconds, agreement.sentences.tolist(), strict=True)
    for at, (first, second, sentences) in enumerate(pairs):
        for name in agreement.pairs if label is None else [label]:
            scores = _scores(Measures(*(values[at] for values in agreement.pairs[name])))
            of_label = [name or ALL_LABELS] * (label is None)
            rows.append([names[first], names[second], *of_label, sentences, *scores])
    keys, about = ("First", "Second", *["Label"] * (label is None)), f" about {label}" * bool(label)
    caption = f"Agreement of each pair{about}, on the sentences that both labelled."
    return Table((*keys, "Sentences", *_MEASURES), rows, caption, key_columns=len(keys))


def reliability_table(reliabilities: Sequence[Reliability]) -> Table:
    def scores(each: Reliability) -> list[Cell]:
        counts = each.counts
        known = (counts.precision, counts.found), (counts.recall, counts.gold)
        return [
            Score(x) if n else None for x, n in (*known, (counts.f1, counts.found + counts.gold))
        ]

    header = ("Annotator", "Sentences", "Compared", "Precision", "Recall", "F", "Confusions")
    rows = [
        [x.name, x.sentences, x.compared, *scores(x), x.usual_confusions] for x in reliabilities
    ]
    caption = (
        "Each annotator against the merged layer. Only sentences that another annotator labelled "
        "too, or that were settled, are compared."
    )
    return Table(header, rows, caption)


def confusion_table(reliabilities: Sequence[Reliability]) -> Table:
    """A column for each annotator, and a row for each kind of mistake, the commonest first."""
    kinds = sum((each.confusions for each in reliabilities), Counter[str]()).most_common()
    rows: list[list[Cell]] = [
        [kind, *(each.confusions[kind] for each in reliabilities)] for kind, _ in kinds
    ]
    caption = "How often each annotator differs from the merged layer in this way."
    return Table(("Confusion", *(each.name for each in reliabilities)), rows, caption)


def _scores(measures: Measures) -> list[Cell]:
    return [None if math.isnan(each) else Score(float(each)) for each in measures]
