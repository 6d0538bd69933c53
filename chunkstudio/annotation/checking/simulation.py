"""The loop with a simulated user, who answers from gold labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from chunkstudio.annotation.checking.checks import Checks
from chunkstudio.annotation.checking.evidence import Evidence
from chunkstudio.annotation.checking.loop import Loop
from chunkstudio.annotation.checking.results import Simulated
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.scoring.spans import percentage, score_labels


def simulate(
    checks: Checks,
    evidence: Evidence,
    gold: Layer,
    strategy: str,
    budgets: Sequence[int],
    progress: Progress,
) -> Iterator[Simulated]:
    """A row for each budget, in tokens and ascending. The last check is the last that fits in it.

    Sentences with no gold labels are neither asked about nor scored.
    """
    corpus, given = checks.corpus, checks.given
    unknown = frozenset(corpus.info.ids[~gold.labelled].tolist())
    loop = Loop(
        replace(checks, skipped=unknown), evidence, given.name, "", strategy, progress.quiet()
    )
    scored = np.repeat(gold.labelled, corpus.lengths)
    offsets = corpus.select(np.flatnonzero(gold.labelled)).offsets

    def scores(labels: Column) -> tuple[float, float | None, float | None, float]:
        """Tags have an accuracy alone, which then stands for F."""
        expected, found = gold.column.take(scored), labels.take(scored)
        accuracy = percentage(int(expected.matches(found).sum()), len(expected))
        if gold.kind is Kind.TAGS:
            return accuracy, None, None, accuracy
        spans = score_labels(expected, found, offsets)
        return spans.f1, spans.precision, spans.recall, accuracy

    judged = scored & np.repeat(given.labelled, corpus.lengths)
    wrong = percentage(int((~given.column.matches(gold.column))[judged].sum()), int(judged.sum()))
    as_given, tokens, sentences = scores(checks.layer.column)[0], 0, 0
    for budget in budgets:
        while (sentence := loop.next()) is not None:
            labels = gold.column.strings(*corpus.bounds(sentence))
            if tokens + len(labels) > budget:
                break
            loop.check(sentence, labels)
            tokens, sentences = tokens + len(labels), sentences + 1
            progress.update(tokens / budgets[-1])
        found = scores(loop.result().layer(given.name).column)
        spent = strategy, checks.seed, budget, sentences
        low, rate, high = loop.estimate()
        yield Simulated(*spent, *found, as_given, tokens, wrong, low, rate, high, given.name)
