"""Accuracy against the number of answers, a simulated user's or a person's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.agreement import selection_of
from chunkstudio.adaptation.answers import Answers
from chunkstudio.adaptation.questions import STRATEGIES, strategy_name
from chunkstudio.adaptation.rows import AskRow
from chunkstudio.adaptation.simulated_user import Interview, User
from chunkstudio.base.arrays import Mask
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.layer import POS
from chunkstudio.models.tnt.tagger import TrigramTagger
from chunkstudio.scoring.tags import mcnemar_of

# The paper's best: its questions, and the trigrams on which the two linear taggers agree.
WITH_TRIGRAMS = "suffix+trigrams"
SIMULATED_STRATEGIES = (*STRATEGIES, WITH_TRIGRAMS)
LEXICON = "lexicon"


class Scored(NamedTuple):
    row: AskRow
    # Which tokens of the test set the row's tagger has right.
    right: Mask


class _Stage(NamedTuple):
    allowed: int
    given: int
    answers: Answers


def simulate(
    adapter: Adapter,
    strategy: str,
    counts: Sequence[int],
    progress: Progress = SILENT,
    *,
    ask_on_test: bool = False,
    user: User | None = None,
) -> list[Scored]:
    """Each tagger's test scores after each of some rising numbers of answers.

    `ask_on_test` is the paper's protocol: questions and answers come from the test set itself,
    which flatters the scores.
    """
    name, user = strategy_name(strategy, SIMULATED_STRATEGIES), user or User()
    asking = "suffix" if name == WITH_TRIGRAMS else name
    test, tnt, asked = adapter.test, None, adapter
    progress.update(0, f"Simulating {name}")
    if name == WITH_TRIGRAMS:
        agreed = selection_of(adapter, "maxent+svm", "trigrams")
        tnt = adapter.taggers.tnt.adding_trigrams(agreed.trigrams)
    if ask_on_test:
        asked = Adapter(replace(adapter.domains, pool=test), progress.quiet(), adapter.taggers)
    stages = _stages(Interview(asked, asking, user).answers(progress.quiet()), counts, progress)
    blank = replace(
        _blank(name, "simulated"),
        asked_on="test" if ask_on_test else "pool",
        seed=user.seed,
        error_rate=user.error_rate,
    )
    return _scored(asked, stages, blank, progress.quiet(), tnt, ranked=asking != "suffix")


def replay(
    adapter: Adapter, answers: Answers, counts: Sequence[int], progress: Progress = SILENT
) -> list[Scored]:
    """Each tagger's test scores after the first so many of a person's answers."""
    stages = (
        _Stage(count, min(count, len(answers)), dict(islice(answers.items(), count)))
        for count in progress.each(counts)
    )
    return _scored(adapter, stages, _blank(LEXICON, LEXICON), progress.quiet())


def tested(scored: Sequence[Scored], against: str) -> list[AskRow]:
    """The rows, with McNemar's test against one strategy's with the same user.

    A lexicon has no seed: it meets a strategy's first user, or else every user meets it.
    """
    rivals: dict[tuple[object, ...], Mask] = {}
    for row, right in scored:
        if row.strategy == against:
            rivals[row.tagger, row.answers, row.seed, row.error_rate] = right
            rivals.setdefault((row.tagger, row.answers), right)

    def with_test(row: AskRow, right: Mask) -> AskRow:
        user = () if LEXICON in (row.strategy, against) else (row.seed, row.error_rate)
        rival = rivals.get((row.tagger, row.answers, *user))
        if rival is None or row.strategy == against:
            return row
        return replace(row, against=against, p_value=mcnemar_of(right, rival))

    return [with_test(*each) for each in scored]


def _stages(
    states: Iterator[Answers], counts: Sequence[int], progress: Progress
) -> Iterator[_Stage]:
    stage = _Stage(0, 0, {})
    for count in counts:
        for answers in islice(states, count - stage.given):
            stage = _Stage(count, stage.given + 1, answers)
            progress.update(stage.given / counts[-1])
        yield stage._replace(allowed=count)


def _blank(strategy: str, user: str) -> AskRow:
    return AskRow(strategy, "", 0, 0, None, None, answers_given=0, asked_on="pool", user=user)


def _scored(
    adapter: Adapter,
    stages: Iterable[_Stage],
    blank: AskRow,
    progress: Progress,
    tnt: TrigramTagger | None = None,
    *,
    ranked: bool = True,
) -> list[Scored]:
    scored = []
    for stage in stages:
        outcome = adapter.apply(stage.answers, progress, ranked=ranked)
        for tagger, tags in adapter.tag_test(outcome, progress, tnt).items():
            scores = adapter.score(tags)
            row = replace(
                blank,
                tagger=tagger,
                answers=stage.allowed,
                accuracy=scores.accuracy,
                known_accuracy=scores.known_accuracy,
                unknown_accuracy=scores.unknown_accuracy,
                answers_given=stage.given,
            )
            scored.append(Scored(row, adapter.test.column(POS).matches(tags)))
    return scored
