"""Scores laid out as conlleval prints them, for scripts that parse its output."""

from chunkstudio.scoring.spans import Counts, Scores


def conlleval_report(scores: Scores) -> str:
    lines = [
        f"processed {scores.tokens} tokens with {scores.gold} phrases; "
        f"found: {scores.found} phrases; correct: {scores.correct}.",
        f"accuracy: {scores.accuracy:6.2f}%; {_measures(scores)}",
        *(
            f"{name:>17}: {_measures(counts)}  {counts.found}"
            for name, counts in scores.by_type.items()
        ),
    ]
    return "".join(f"{line}\n" for line in lines)


def _measures(counts: Counts) -> str:
    return (
        f"precision: {counts.precision:6.2f}%; recall: {counts.recall:6.2f}%; FB1: {counts.f1:6.2f}"
    )
