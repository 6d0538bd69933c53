"""The checking loop for a program, and for a simulated user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from chunkstudio.annotation.checking.checks import Checks
from chunkstudio.annotation.checking.choosing import DEFAULT_STRATEGY, strategy_named
from chunkstudio.annotation.checking.evidence import Evidence
from chunkstudio.annotation.checking.loop import Loop, all_evidence, first_checks
from chunkstudio.annotation.checking.results import Simulated
from chunkstudio.annotation.checking.simulation import simulate
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.seeds import seed_list
from chunkstudio.base.whole_numbers import whole_numbers
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import ALIAS_KINDS, UPOS, XPOS, Kind
from chunkstudio.project.editing.layers import add_layer
from chunkstudio.scoring.agreement import check_same_text
from chunkstudio.tasks.choosing_layers import labelled_layer
from chunkstudio.tasks.editing.word_lists import list_in_file, preview_list
from chunkstudio.tasks.files.predictions import OtherModel

DEFAULT_BUDGETS = "1000,3000"


@dataclass(frozen=True)
class Helps:
    """What the user brings to the loop, besides the corpus."""

    encoder: str = ""
    predictions: OtherModel | None = None
    word_lists: Sequence[Path | str] = ()


def start_loop(
    corpus: Corpus, layer: str, helps: Helps, seed: int = 1, progress: Progress = SILENT
) -> Loop:
    """A missing layer is added. It holds spans, unless its name or first labels say tags."""
    name = layer.strip()
    kind = Kind.TAGS if name.lower() in (UPOS, XPOS) else ALIAS_KINDS.get(name.lower(), Kind.SPANS)
    checks, evidence = _start(corpus, name, kind, helps, progress)
    return Loop(replace(checks, seed=seed), evidence, name, helps.encoder)


def simulate_checking(
    corpus: Corpus,
    gold: Corpus,
    layer: str | None,
    helps: Helps,
    budgets: str | Iterable[int] = DEFAULT_BUDGETS,
    strategies: Sequence[str] = (),
    seeds: int | Sequence[int] = 1,
    progress: Progress = SILENT,
) -> list[Simulated]:
    """A row for each strategy, seed from 1, and budget of tokens. `layer` is by default gold's."""
    amounts = whole_numbers(budgets, "Write the numbers of tokens as 1000,3000")
    names = dict.fromkeys(map(strategy_named, strategies or [DEFAULT_STRATEGY]))
    chosen = seed_list(seeds)
    if (main := gold.main_layer) is None:
        raise ChunkStudioError(f"{gold.name} has no labels for the simulated user to answer with.")
    check_same_text(corpus, gold)
    name = labelled_layer(gold, layer or main.alias or main.name)
    truth = gold.layer(name)
    name = name if corpus.find_layer(name) else truth.name
    if (own := corpus.find_layer(name)) is not None and own.kind is not truth.kind:
        raise ChunkStudioError(f"{own.name} holds {own.kind}, and the gold layer {truth.kind}.")
    ready = 0.5 if helps.encoder else 0.1
    checks, evidence = _start(corpus, name, truth.kind, helps, progress.part(0, ready))
    runs, rest = list(product(names, chosen)), progress.part(ready, 1)
    rows: list[Simulated] = []
    for done, (strategy, seed) in enumerate(runs):
        share = rest.part(done / len(runs), (done + 1) / len(runs))
        share.update(0, f"Checking by {strategy}, seed {seed}")
        rows += simulate(replace(checks, seed=seed), evidence, truth, strategy, amounts, share)
    return [row._replace(encoder=helps.encoder) for row in rows]


def _start(
    corpus: Corpus, name: str, kind: Kind, helps: Helps, progress: Progress
) -> tuple[Checks, Evidence]:
    if not len(corpus):
        raise ChunkStudioError(f"{corpus.name} has no sentences to check.")
    if corpus.find_layer(name) is None:
        corpus = add_layer(corpus, name, kind).apply(corpus)
    name = corpus.layer(name).name
    if helps.word_lists:
        corpus = preview_list(corpus, name, "".join(map(list_in_file, helps.word_lists))).result
    checks = first_checks(corpus, name, 1)
    other = helps.predictions.probabilities(corpus, checks.layer) if helps.predictions else None
    return checks, all_evidence(checks, helps.encoder, other, progress)
