"""The maximum entropy chunker, its settings, and one fit for several iteration counts."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chunkstudio.base.arrays import Doubles
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.settings import Settings, setting
from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.models.checks import (
    require,
    require_ids,
    require_sorted,
    require_starts,
    require_within,
)
from chunkstudio.models.encoding import stored
from chunkstudio.models.frequency import commonest_first
from chunkstudio.models.linear.melt import fit_melt
from chunkstudio.models.maxent.beam import search
from chunkstudio.models.maxent.features import Features, select_features
from chunkstudio.models.maxent.predicates import Contexts, Predicates, find_predicates
from chunkstudio.models.maxent.scaling import scale
from chunkstudio.models.maxent.spelling import Spelling
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Model, ModelKind, Training
from chunkstudio.models.tokens import osborne_tokens


@stored("maxent.MaxentSettings", "iterations pos_ahead cutoff beam")
@dataclass(frozen=True)
class MaxentSettings(Settings):
    iterations: int = setting(100, "Rounds of iterative scaling.", minimum=1, maximum=10_000)
    pos_ahead: int = setting(2, "Following POS tags in each token.", minimum=0, maximum=4)
    cutoff: int = setting(
        5, "Times a token or feature must be seen to be kept.", minimum=1, maximum=1_000
    )
    beam: int = setting(5, "Label sequences kept while searching.", minimum=1, maximum=100)


@stored("maxent.Maxent", "settings uses_pos labels predicates features weights")
@dataclass(frozen=True, eq=False)
class Maxent:
    settings: MaxentSettings
    uses_pos: bool
    labels: Vocabulary
    predicates: Predicates
    features: Features
    weights: Doubles

    def check(self) -> None:
        predicates, features = self.predicates, self.features
        require(predicates.label_count == len(self.labels) > 0)
        require_sorted(predicates.spellings)
        require_ids(features.labels, len(self.labels))
        require_starts(features.starts, len(features.labels))
        require(len(features.starts) == len(predicates) + 1)
        require_within(self.weights, 0, sys.float_info.max, len(features.labels))

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        return self.decode(self.contexts(corpus), corpus, progress)

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        """The chance of each label, summed over the histories that the beam holds at its token."""
        shares = np.zeros((corpus.token_count, len(self.labels)), dtype=np.float32)
        parameters = self.predicates, self.features, self.weights
        contexts = self.contexts(corpus)
        search(*parameters, contexts, corpus.offsets, self.settings.beam, progress, shares)
        return Probabilities(self.labels, shares)

    def contexts(self, corpus: Corpus) -> Contexts:
        tokens = osborne_tokens(corpus, self.settings.pos_ahead, self.uses_pos)
        known_ids = tokens.ids_in(self.predicates.known)
        spelling = Spelling.of(tokens, known_ids == UNKNOWN)
        return self.predicates.contexts(known_ids, spelling, corpus)

    def decode(self, contexts: Contexts, corpus: Corpus, progress: Progress) -> Column:
        parameters = self.predicates, self.features, self.weights
        ids = search(*parameters, contexts, corpus.offsets, self.settings.beam, progress)
        return Column(ids, self.labels)


def fit_maxent(training: Training, settings: MaxentSettings, progress: Progress) -> Model:
    if training.kind is Kind.TAGS:
        return fit_melt(training, progress)
    return _fit_each(training, [settings], progress)[0]


def _predict_each(
    training: Training, wanted: Sequence[MaxentSettings], test: Corpus, progress: Progress
) -> list[Column]:
    if training.kind is Kind.TAGS:
        tagger = fit_melt(training, progress.part(0, 0.9))
        return [tagger.predict(test, progress.part(0.9, 1))] * len(wanted)
    families: dict[MaxentSettings, list[MaxentSettings]] = {}
    for settings in wanted:
        families.setdefault(replace(settings, iterations=1, beam=1), []).append(settings)
    labelled = {}
    for done, family in enumerate(families.values()):
        part = progress.part(done / len(families), (done + 1) / len(families))
        models = _fit_each(training, family, part)
        contexts = models[0].contexts(test)
        for model in models:
            labelled[model.settings] = model.decode(contexts, test, progress.quiet())
    return [labelled[settings] for settings in wanted]


def _fit_each(
    training: Training, family: Sequence[MaxentSettings], progress: Progress
) -> list[Maxent]:
    """A model for each of several settings that differ only in iterations and beam."""
    corpus, cutoff, uses_pos = training.corpus, family[0].cutoff, training.uses_pos
    labels = commonest_first(training.labels)
    tokens = osborne_tokens(corpus, family[0].pos_ahead, uses_pos)
    progress.check()
    predicates, contexts = find_predicates(tokens, labels, corpus, cutoff)
    progress.check()
    features, observed = select_features(predicates, contexts, labels.ids, cutoff)
    iterations = [settings.iterations for settings in family]
    weights = scale(features, observed, contexts, predicates.label_count, iterations, progress)
    return [
        Maxent(each, uses_pos, labels.vocabulary, predicates, features, weights[each.iterations])
        for each in family
    ]


MAXENT = ModelKind(
    "maxent",
    "Maximum entropy: Ratnaparkhi's tagger for chunks, and one after MElt for POS.",
    MaxentSettings,
    fit_maxent,
    _predict_each,
)
