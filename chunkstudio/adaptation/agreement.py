"""Kübler and Baucom's experiments with training data on which taggers agree."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from chunkstudio.adaptation.adapter import BASE_TAGGERS, Adapter
from chunkstudio.adaptation.rows import AgreementRow
from chunkstudio.adaptation.selection import AGREEMENTS, PAIRS, Selection, select
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.tnt.model import Tnt
from chunkstudio.scoring.tags import commonest_confusions, mcnemar

EXPERIMENTS = ("baseline", "sentences", "transitions", "cut", "tenths")


@dataclass(frozen=True)
class _Condition:
    experiment: str
    source_tokens: int
    agreement: str = "none"
    added: str = "nothing"


def agreement_study(
    adapter: Adapter,
    progress: Progress = SILENT,
    *,
    taggers: Sequence[str] = BASE_TAGGERS,
    on_row: Callable[[AgreementRow], object] = lambda _: None,
) -> list[AgreementRow]:
    """Every experiment for each of `taggers`. All three select the data, whichever are retrained.

    `on_row` gets the rows as they come, in any thread.
    """
    study = _Study(adapter, progress)
    plans = {name: study.conditions(name) for name in taggers}
    total = sum(_cost(name, each) for name, plan in plans.items() for each in plan)
    done: list[float] = []
    failed = threading.Event()

    def run_all(tagger: str) -> list[AgreementRow]:
        rows = []
        for condition in plans[tagger]:
            if failed.is_set():
                break
            rows.append(study.run(tagger, condition))
            on_row(rows[-1])
            done.append(_cost(tagger, condition))
            progress.update(sum(done) / total)
        return rows

    progress.update(0, "Retraining with the agreed data")
    # A thread for each tagger, since two SVMs could not train at once.
    with ThreadPoolExecutor(len(BASE_TAGGERS)) as threads:
        try:
            rows = [row for lane in threads.map(run_all, plans) for row in lane]
        except KeyboardInterrupt:
            progress.cancel()
            raise
        finally:
            failed.set()
    return in_order(rows)


def in_order(rows: Sequence[AgreementRow]) -> list[AgreementRow]:
    return sorted(
        rows, key=lambda row: (EXPERIMENTS.index(row.experiment), BASE_TAGGERS.index(row.tagger))
    )


def selection_of(adapter: Adapter, agreement: str, added: str) -> Selection:
    """What a row of the study added."""
    return select(adapter.domains.pool, adapter.baseline, agreement, added.removesuffix("+words"))


def _cost(tagger: str, condition: _Condition) -> float:
    retrains = tagger != "tnt" and condition.experiment != "baseline"
    return condition.source_tokens * (1 if retrains else 0.02)


class _Study:
    def __init__(self, adapter: Adapter, progress: Progress) -> None:
        self._adapter = adapter
        self._source = adapter.domains.source
        self._gold = adapter.test.column(POS)
        self._progress = progress.quiet()
        # One order of the source's sentences, so that each cut holds the smaller ones.
        self._shuffled = generator("source cuts").permutation(len(self._source))
        self._shuffled_sizes = np.cumsum(self._source.lengths[self._shuffled])
        # Test tags by tagger, source size, agreement and what was added.
        self._tags = {
            (name, self._source.token_count, "none", "nothing"): tags
            for name, tags in adapter.tag_test(adapter.apply({}), self._progress).items()
        }

    def conditions(self, tagger: str) -> list[_Condition]:
        whole = self._source.token_count
        cut = self._reachable(int(selection_of(self._adapter, "all", "sentences").taken.sum()))
        tenths = [self._reachable(whole * tenth // 10) for tenth in range(1, 11)]
        transitions = [
            _Condition("transitions", whole, agreement, added)
            for added in ("trigrams", "ngrams", "trigrams+words", "ngrams+words")
            for agreement in ("all", *PAIRS)
        ]
        return [
            _Condition("baseline", whole),
            *(_Condition("sentences", whole, agreement, "sentences") for agreement in AGREEMENTS),
            *(transitions if tagger == "tnt" else ()),
            _Condition("cut", cut),
            _Condition("cut", cut, "all", "sentences"),
            *(_Condition("tenths", size, "all", "sentences") for size in dict.fromkeys(tenths)),
        ]

    def run(self, tagger: str, condition: _Condition) -> AgreementRow:
        size, agreement, added = condition.source_tokens, condition.agreement, condition.added
        selection = None if added == "nothing" else selection_of(self._adapter, agreement, added)
        key = (tagger, size, agreement, added)
        if key not in self._tags:
            self._tags[key] = self._tag(tagger, condition, selection)
        tags, before = self._tags[key], self._tags.get((tagger, size, "none", "nothing"))
        scores = self._adapter.score(tags)
        return AgreementRow(
            tagger=tagger,
            agreement=agreement,
            added=added,
            tokens_added=0 if selection is None else int(selection.taken.sum()),
            accuracy=scores.accuracy,
            known_accuracy=scores.known_accuracy,
            unknown_accuracy=scores.unknown_accuracy,
            p_value=None if before is None or before is tags else mcnemar(self._gold, before, tags),
            confusions=tuple(commonest_confusions(self._gold, tags)),
            experiment=condition.experiment,
            source_tokens=size,
        )

    def _tag(self, tagger: str, condition: _Condition, selection: Selection | None) -> Column:
        test = self._adapter.test
        if selection is not None and condition.experiment == "transitions":
            tnt = self._adapter.taggers.tnt.adding_trigrams(selection.trigrams)
            if condition.added.endswith("+words"):
                tnt = tnt.adding_words(selection.corpus.words, selection.corpus.column(POS).ids)
            return Tnt(uses_pos=False, pos_ahead=0, tagger=tnt).predict(test, self._progress)
        count = int(np.searchsorted(self._shuffled_sizes, condition.source_tokens)) + 1
        parts = [self._source.select(np.sort(self._shuffled[:count]))]
        if selection is not None:
            parts.append(selection.corpus)
        model = ModelSpec(tagger).fit(Training(Corpus.concatenate(parts), POS), self._progress)
        return model.predict(test, self._progress)

    def _reachable(self, tokens: int) -> int:
        """The size of the smallest cut with at least so many tokens, or of the whole source."""
        sizes = self._shuffled_sizes
        return int(sizes[min(int(np.searchsorted(sizes, tokens)), len(sizes) - 1)])
