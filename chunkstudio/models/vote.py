"""Osborne's ensemble: a majority of maxent, mbl and tnt for each token."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.settings import Settings, setting
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.checks import require
from chunkstudio.models.encoding import stored
from chunkstudio.models.maxent.model import MAXENT, MaxentSettings
from chunkstudio.models.mbl.model import MBL, MblSettings
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import Model, ModelKind, Training
from chunkstudio.models.tnt.model import TNT, TntSettings


@dataclass(frozen=True)
class VoteSettings(Settings):
    iterations: int = setting(100, "Rounds of training for maxent.", minimum=1, maximum=10_000)
    k: int = setting(3, "Nearest distances that vote in mbl.", minimum=1, maximum=128)
    order: int = setting(3, "Length of the label n-grams of tnt.", minimum=1, maximum=3)


def members(name: str, settings: VoteSettings) -> list[tuple[ModelKind[Any], Settings]]:
    """The three voters of the vote with this name, its default first."""
    voters: list[tuple[ModelKind[Any], Settings]] = [
        (MAXENT, MaxentSettings(iterations=settings.iterations)),
        (MBL, MblSettings(k=settings.k)),
        (TNT, TntSettings(order=settings.order)),
    ]
    return sorted(voters, key=lambda voter: name != f"vote-{voter[0].name}")


def majority(ballots: Sequence[Column]) -> Column:
    """The label that two of three columns have, else that of the first."""
    default, second, third = ballots
    vocabulary = default.vocabulary.including(second.vocabulary)
    return Column(
        np.where(second.matches(third), second.ids_in(vocabulary), default.ids), vocabulary
    )


@stored("models.Vote", "voters")
@dataclass(frozen=True, eq=False)
class MajorityVote:
    # The default comes first.
    voters: tuple[Model, ...]

    def check(self) -> None:
        require(len(self.voters) == 3)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        quiet = progress.quiet()
        return majority([voter.predict(corpus, quiet) for voter in progress.each(self.voters)])

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        """Each label's chance of winning, if every voter drew its own by its probabilities."""
        quiet = progress.quiet()
        found = [voter.probabilities(corpus, quiet) for voter in progress.each(self.voters)]
        labels = Vocabulary().including(label for each in found for label in each.labels)
        default, second, third = (each.over(labels) for each in found)
        agreed = second * third
        differing = np.maximum(1 - agreed.sum(axis=1, keepdims=True), 0)
        return Probabilities(labels, agreed + differing * default)


def _fit_vote(
    name: str, training: Training, settings: VoteSettings, progress: Progress
) -> MajorityVote:
    return MajorityVote(
        tuple(
            kind.fit(training, its_settings, progress.part(done / 3, (done + 1) / 3))
            for done, (kind, its_settings) in enumerate(members(name, settings))
        )
    )


def _vote_kind(default: str) -> ModelKind[VoteSettings]:
    name = f"vote-{default}"
    summary = f"A majority of maxent, mbl and tnt; {default} decides when all three differ."
    return ModelKind(name, summary, VoteSettings, partial(_fit_vote, name))


VOTE_MAXENT = _vote_kind("maxent")
VOTE_MBL = _vote_kind("mbl")
VOTE_TNT = _vote_kind("tnt")
