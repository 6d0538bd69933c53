"""Accuracy against the number of answers, with a user simulated from gold tags."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.agreement import selection_of
from chunkstudio.adaptation.domains import Domains, has_tags
from chunkstudio.adaptation.lists import Answers
from chunkstudio.adaptation.questions import STRATEGIES, questions, strategy_name
from chunkstudio.adaptation.rows import AskRow
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.layer import POS
from chunkstudio.models.tnt.tagger import TrigramTagger

# The paper's best: its questions, and the trigrams on which the two linear taggers agree.
WITH_TRIGRAMS = "suffix+trigrams"
SIMULATED_STRATEGIES = (*STRATEGIES, WITH_TRIGRAMS)

_USUAL_SHARE = 0.1


def simulate(
    adapter: Adapter,
    strategy: str,
    counts: Sequence[int],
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
    pool = adapter.domains.pool
    is_gold = pool.labelled_tokens(POS)
    answers: dict[str, tuple[str, ...]] = {}
    for question in questions(adapter, strategy, seed):
        if len(answers) == count:
            break
        tokens = adapter.uses(question.word)
        gold = pool.column(POS).take(tokens[is_gold[tokens]]).strings()
        usable = Counter(tag for tag in gold if tag in adapter.taggers.labels)
        if tags := tuple(tag for tag, uses in usable.most_common() if uses >= least * len(gold)):
            answers[question.word] = tags
    return answers


def check_answerable(domains: Domains) -> None:
    pool = domains.pool
    if not has_tags(pool):
        raise ChunkStudioError(f"A simulated user needs gold tags, and {pool.name} has none.")
    domains.check_tagset(pool)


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
        for tagger, tags in tagged.items():
            scores = adapter.score(tags)
            row = AskRow(
                strategy=strategy,
                tagger=tagger,
                answers=count,
                accuracy=scores.accuracy,
                known_accuracy=scores.known_accuracy,
                unknown_accuracy=scores.unknown_accuracy,
                answers_given=len(given),
                asked_on=asked_on,
                user=user,
            )
            rows.append(row)
    return rows
