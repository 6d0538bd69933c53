"""Accuracy against the number of answers, with a user simulated from gold tags."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.agreement import selection_of
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.lists import Answers
from chunkstudio.adaptation.questions import STRATEGIES, questions, strategy_name
from chunkstudio.adaptation.rows import AskRow
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.models.tnt.tagger import TrigramTagger

# The paper's best: its questions, and the trigrams on which the two linear taggers agree.
WITH_TRIGRAMS = "suffix+trigrams"
SIMULATED_STRATEGIES = (*STRATEGIES, WITH_TRIGRAMS)
DEFAULT_COUNTS = (0, 10, 25, 74, 200)

_USUAL_SHARE = 0.1


def simulate(
    adapter: Adapter,
    strategy: str,
    counts: Sequence[int] = DEFAULT_COUNTS,
    progress: Progress = SILENT,
    *,
    ask_on_test: bool = False,
    seed: int = 1,
) -> list[AskRow]:
    """Each tagger's test scores after each number of answers.

    `ask_on_test` is the paper's protocol: questions and answers come from the test set itself,
    which flatters the scores.
    """
    name = strategy_name(strategy, SIMULATED_STRATEGIES)
    asking = "suffix" if name == WITH_TRIGRAMS else name
    test, tnt, asked = adapter.test, None, adapter
    progress.update(0, f"Simulating {name}")
    if name == WITH_TRIGRAMS:
        agreed = selection_of(adapter, "maxent+svm", "trigrams")
        tnt = adapter.taggers.tnt.adding_trigrams(agreed.trigrams)
    if ask_on_test:
        asked = Adapter(replace(adapter.domains, pool=test), progress.quiet(), adapter.taggers)
    answers = simulated_answers(asked, asking, max(counts, default=0), seed)
    labels = (name, "test" if ask_on_test else "pool", "simulated")
    return _curve(asked, answers, counts, labels, progress, tnt, ranked=asking != "suffix")


def replay(
    adapter: Adapter, answers: Answers, counts: Sequence[int], progress: Progress = SILENT
) -> list[AskRow]:
    """Each tagger's test scores after the first so many of a person's answers."""
    return _curve(adapter, answers, counts, ("lexicon", "pool", "lexicon"), progress)


def simulated_answers(adapter: Adapter, strategy: str, count: int, seed: int = 1) -> Answers:
    """Answers read off the pool's gold tags: those with a tenth of a word's uses, commonest first.

    Under `suffix` they are all its tags, as in the paper. A word with no usable tag is skipped.
    """
    check_answerable(adapter.domains)
    least = 0 if strategy == "suffix" else _USUAL_SHARE
    answers: dict[str, tuple[str, ...]] = {}
    for question in questions(adapter, strategy, seed):
        if len(answers) == count:
            break
        gold = adapter.domains.pool.column("pos").take(adapter.uses(question.word)).strings()
        usable = Counter(tag for tag in gold if tag in adapter.taggers.labels)
        if tags := tuple(tag for tag, uses in usable.most_common() if uses >= least * len(gold)):
            answers[question.word] = tags
    return answers


def check_answerable(domains: Domains) -> None:
    pool = domains.pool
    if pool.pos is None:
        raise ChunkStudioError(f"A simulated user needs gold tags, and {pool.name} has none.")
    domains.check_tagset(pool)


def parse_counts(text: str) -> list[int]:
    """``0,10,25`` as sorted numbers of answers."""
    parts = text.replace(";", ",").replace(",", " ").split()
    if not parts or not all(part.isdecimal() for part in parts):
        raise ChunkStudioError(f"Give numbers of answers as 0,10,25, not {text!r}.")
    return sorted(set(map(int, parts)))


def _curve(
    adapter: Adapter,
    answers: Answers,
    counts: Sequence[int],
    labels: tuple[str, str, str],
    progress: Progress,
    tnt: TrigramTagger | None = None,
    *,
    ranked: bool = True,
) -> list[AskRow]:
    strategy, asked_on, user = labels
    rows = []
    for count in progress.each(counts):
        given = dict(list(answers.items())[:count])
        tagged = adapter.tag_test(adapter.advice(given, ranked=ranked), progress.quiet(), tnt)
        rows += [
            AskRow(
                strategy,
                tagger,
                count,
                **asdict(adapter.score(tags)),
                answers_given=len(given),
                asked_on=asked_on,
                user=user,
            )
            for tagger, tags in tagged.items()
        ]
    return rows
