"""The memory-based model, its settings, and one search for several values of k."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chunkstudio.base.arrays import Doubles, Ints, Longs
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.settings import Settings, setting
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.models.checks import require, require_ids, require_shape, require_weights
from chunkstudio.models.encoding import stored
from chunkstudio.models.frequency import commonest_first
from chunkstudio.models.mbl.features import gain_ratios, tagged_features, untagged_features
from chunkstudio.models.mbl.neighbours import Neighbours, Patterns, find_neighbours
from chunkstudio.models.mbl.voting import elect
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import ModelKind, Training

# A batch of queries may hold this many label counts, or so many for each training instance. Each
# batch streams the whole training set, so a fixed size would make the time quadratic.
_BATCH_COUNTS = 1 << 24
_BATCH_COUNTS_PER_INSTANCE = 32


@stored("mbl.MblSettings", "k pos_behind pos_ahead ties")
@dataclass(frozen=True)
class MblSettings(Settings):
    k: int = setting(3, "Nearest distances whose instances vote.", minimum=1, maximum=128)
    pos_behind: int = setting(
        3, "POS tags before the word. Osborne's text says 4.", minimum=0, maximum=4
    )
    pos_ahead: int = setting(
        2, "POS tags after the word. Osborne's text says 1.", minimum=0, maximum=4
    )
    ties: str = setting(
        "frequency",
        "frequency: exact matches vote alone, and the commoner label wins a tie. "
        "timbl: exact matches get no such right, and a tie first tries k + 1.",
        choices=("frequency", "timbl"),
    )


@stored("mbl.Memory", "settings uses_pos values weights instances labels")
@dataclass(frozen=True, eq=False)
class Memory:
    settings: MblSettings
    uses_pos: bool
    # For each feature, its values and its gain ratio.
    values: tuple[Vocabulary, ...]
    weights: Doubles
    # [feature, instance]
    instances: Ints
    labels: Column

    def check(self) -> None:
        one_word = Corpus.from_sentences([Sentence(["a"], ["DT"])])
        count = len(instance_features(one_word, self.settings, self.uses_pos))
        require(len(self.values) == count and len(self.labels))
        require_weights(self.weights, count, signed=False)
        require_shape(self.instances, count, len(self.labels))
        for ids, values in zip(self.instances, self.values, strict=True):
            require_ids(ids, len(values))

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        return self.predict_for([self.settings.k], corpus, progress)[0]

    def predict_for(self, ks: Sequence[int], corpus: Corpus, progress: Progress) -> list[Column]:
        """The labels for each value of k, from one search."""
        like_timbl = self.settings.ties == "timbl"
        winners = np.empty((len(ks), corpus.token_count), dtype=np.int32)
        searches = self._search(corpus, max(ks) + like_timbl, progress)
        for tokens, (found, _, places, counts) in searches:
            for row, k in enumerate(ks):
                winners[row, tokens] = elect(found, places, counts, k, like_timbl)
        return [Column(ids, self.labels.vocabulary) for ids in winners]

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        """Each label's share of the votes."""
        labels = self.labels.vocabulary
        shares = np.empty((corpus.token_count, len(labels)), dtype=np.float32)
        for tokens, (found, _, _, counts) in self._search(corpus, self.settings.k, progress):
            is_filled = np.arange(len(counts))[:, None] < found
            votes = counts.sum(axis=0, where=is_filled[:, :, None])
            shares[tokens] = votes / votes.sum(axis=1, keepdims=True)
        return Probabilities(labels, shares)

    def _search(
        self, corpus: Corpus, distances: int, progress: Progress
    ) -> Iterator[tuple[Longs, Neighbours]]:
        """Each batch of tokens, with their neighbours at so many distances."""
        columns = instance_features(corpus, self.settings, self.uses_pos)
        queries = np.stack([c.ids_in(v) for c, v in zip(columns, self.values, strict=True)])
        patterns, label_count = Patterns.of(self.weights), len(self.labels.vocabulary)
        room = max(_BATCH_COUNTS, _BATCH_COUNTS_PER_INSTANCE * len(self.labels))
        size = room // (patterns.most_within(distances) * (label_count + 2))
        total, by_word = corpus.token_count, _word_order(queries)
        for start in range(0, total, size):
            stop = min(start + size, total)
            neighbours = find_neighbours(
                *self._by_word,
                label_count,
                queries.take(by_word[start:stop], axis=1),
                patterns,
                distances,
                self.settings.ties != "timbl",
                progress.part(start / total, stop / total),
            )
            yield by_word[start:stop], neighbours

    @cached_property
    def _by_word(self) -> tuple[Ints, Ints]:
        """The instances and their labels, in the order that the search needs."""
        order = _word_order(self.instances)
        return self.instances.take(order, axis=1), self.labels.ids.take(order)


def _word_order(instances: Ints) -> Longs:
    """Sorting numbers that carry their places is several times as fast as `argsort`."""
    numbered = (instances[0].astype(np.int64) << 32) + np.arange(instances.shape[1])
    return np.asarray(np.sort(numbered) & 0xFFFFFFFF)


def instance_features(corpus: Corpus, settings: MblSettings, uses_pos: bool) -> list[Column]:
    if uses_pos:
        return tagged_features(corpus, settings.pos_behind, settings.pos_ahead)
    return untagged_features(corpus)


def fit_mbl(training: Training, settings: MblSettings, progress: Progress) -> Memory:
    labels = commonest_first(training.labels)
    features = instance_features(training.corpus, settings, training.uses_pos)
    columns = [column.compact() for column in features]
    progress.check()
    return Memory(
        settings,
        training.uses_pos,
        tuple(column.vocabulary for column in columns),
        gain_ratios(columns, labels),
        np.stack([column.ids for column in columns]),
        labels,
    )


def _predict_each(
    training: Training, wanted: Sequence[MblSettings], test: Corpus, progress: Progress
) -> list[Column]:
    labelled: dict[MblSettings, Column] = {}
    for settings in progress.each(wanted):
        if settings not in labelled:
            family = [each for each in wanted if replace(each, k=settings.k) == settings]
            memory = fit_mbl(training, settings, progress.quiet())
            columns = memory.predict_for([each.k for each in family], test, progress.quiet())
            labelled.update(zip(family, columns, strict=True))
    return [labelled[settings] for settings in wanted]


MBL = ModelKind(
    "mbl",
    "Memory-based learning: the label of the most similar training tokens (IB1-IG).",
    MblSettings,
    fit_mbl,
    _predict_each,
)
