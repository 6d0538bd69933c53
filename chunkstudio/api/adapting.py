"""Adapting a tagger to a new domain, as studies whose results are tables."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.agreement import agreement_study
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.questions import DEFAULT_STRATEGY, strategy_name
from chunkstudio.adaptation.rows import confusions_text
from chunkstudio.adaptation.simulation import (
    DEFAULT_COUNTS,
    SIMULATED_STRATEGIES,
    parse_counts,
    simulate,
)
from chunkstudio.api.arguments import Names, listed
from chunkstudio.api.corpora import CorpusOrPath, as_corpus

if TYPE_CHECKING:
    from pandas import DataFrame


def adapt_agree(source: CorpusOrPath, pool: CorpusOrPath, test: CorpusOrPath) -> "DataFrame":
    """The rows of ``chunkstudio adapt agree``."""
    from pandas import DataFrame

    rows = agreement_study(_adapter(source, pool, test))
    return DataFrame(
        [asdict(row) | {"confusions": confusions_text(row.confusions)} for row in rows]
    )


def adapt_ask(
    source: CorpusOrPath,
    pool: CorpusOrPath,
    test: CorpusOrPath,
    *,
    strategies: Names = DEFAULT_STRATEGY,
    answers: Iterable[int] | str = DEFAULT_COUNTS,
    seed: int = 1,
) -> "DataFrame":
    """The rows of ``chunkstudio adapt ask --simulate``."""
    from pandas import DataFrame

    names = [strategy_name(name, SIMULATED_STRATEGIES) for name in listed(strategies)]
    counts = parse_counts(answers if isinstance(answers, str) else ",".join(map(str, answers)))
    adapter = _adapter(source, pool, test)
    return DataFrame(
        [asdict(r) for name in names for r in simulate(adapter, name, counts, seed=seed)]
    )


def _adapter(source: CorpusOrPath, pool: CorpusOrPath, test: CorpusOrPath) -> Adapter:
    return Adapter(Domains.of(as_corpus(source), as_corpus(pool), as_corpus(test)))
