"""Adapting a tagger to a new domain, as studies whose results are tables."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.api.arguments import (
    Names,
    Numbers,
    Seeds,
    listed,
    name_of,
    opened,
    reals,
    seeds_of,
    whole,
    wholes,
)
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.adapting.studies import AgreementStudy, QuestionStudy
from chunkstudio.tasks.files.corpora import CorpusOrPath

if TYPE_CHECKING:
    from pandas import DataFrame


def adapt_agree(
    source: CorpusOrPath,
    pool: CorpusOrPath,
    test: CorpusOrPath,
    *,
    taggers: Names = AgreementStudy.TAGGERS,
) -> "DataFrame":
    """The rows of ``chunkstudio adapt agree``."""
    from pandas import DataFrame

    rows = AgreementStudy(listed(taggers)).run(_inputs(source, pool, test))
    return DataFrame([row.cells() for row in rows])


def adapt_ask(
    source: CorpusOrPath,
    pool: CorpusOrPath,
    test: CorpusOrPath,
    *,
    strategies: Names = QuestionStudy.DEFAULT_STRATEGY,
    answers: Numbers = QuestionStudy.DEFAULT_COUNTS,
    seed: int = QuestionStudy.DEFAULT_SEED,
    ask_on_test: bool = False,
    seeds: Seeds = 1,
    error_rates: Numbers = 0,
    against: str | None = None,
    encoder: str | Path | None = None,
) -> "DataFrame":
    """The rows of ``chunkstudio adapt ask --simulate``."""
    from pandas import DataFrame

    counts, seed = wholes(answers, "A number of answers"), whole(seed, "The seed")
    study = QuestionStudy(
        listed(strategies),
        counts,
        ask_on_test=ask_on_test,
        seed=seed,
        seeds=seeds_of(seeds),
        error_rates=reals(error_rates, "An error rate"),
        against=name_of(against or ""),
    )
    inputs = replace(_inputs(source, pool, test), encoder=str(encoder or ""))
    return DataFrame([row.cells() for row in study.run(inputs)])


def _inputs(source: CorpusOrPath, pool: CorpusOrPath, test: CorpusOrPath) -> Inputs:
    return Inputs(opened(source), opened(pool), opened(test))
