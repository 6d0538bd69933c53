"""Checking a few sentences, so that the rest can be fixed or labelled."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.annotation.checking.choosing import DEFAULT_STRATEGY
from chunkstudio.annotation.checking.loop import Loop
from chunkstudio.annotation.checking.results import Simulated
from chunkstudio.api.arguments import Names, Numbers, Seeds, listed, opened, seeds_of, whole, wholes
from chunkstudio.tasks.annotating.programs import (
    DEFAULT_BUDGETS,
    Helps,
    simulate_checking,
    start_loop,
)
from chunkstudio.tasks.files.corpora import CorpusOrPath
from chunkstudio.tasks.files.predictions import OtherModel
from chunkstudio.tasks.training import DEFAULT_LAYER, DEFAULT_SEED

if TYPE_CHECKING:
    from pandas import DataFrame

Paths = Path | str | Sequence[Path | str]


def annotate(
    corpus: CorpusOrPath,
    layer: str = DEFAULT_LAYER,
    encoder: str | Path | None = None,
    seed: int = DEFAULT_SEED,
    *,
    predictions: CorpusOrPath | None = None,
    words: Paths = (),
) -> Loop:
    """Start the checking loop on a layer, which may be labelled, partly labelled or missing.

    `predictions` are another model's, and `words` are word lists for a first labelling.
    """
    helps = _helps(encoder, predictions, words)
    return start_loop(opened(corpus), layer, helps, whole(seed, "The seed"))


def annotate_simulate(
    corpus: CorpusOrPath,
    gold: CorpusOrPath,
    *,
    tokens: Numbers = DEFAULT_BUDGETS,
    strategies: Names = DEFAULT_STRATEGY,
    seeds: Seeds = 1,
    layer: str | None = None,
    encoder: str | Path | None = None,
    predictions: CorpusOrPath | None = None,
    words: Paths = (),
) -> "DataFrame":
    """The rows of ``chunkstudio annotate --simulate``."""
    from pandas import DataFrame

    budgets, helps = (
        wholes(tokens, "A number of tokens"),
        _helps(encoder, predictions, words),
    )
    rows = simulate_checking(
        opened(corpus),
        opened(gold),
        layer,
        helps,
        budgets,
        listed(strategies),
        seeds_of(seeds),
    )
    return DataFrame([row.cells() for row in rows], columns=list(Simulated._fields))


def _helps(encoder: str | Path | None, predictions: CorpusOrPath | None, words: Paths) -> Helps:
    other = None if predictions is None else OtherModel(predictions)
    return Helps(str(encoder or ""), other, [words] if isinstance(words, str | Path) else words)
