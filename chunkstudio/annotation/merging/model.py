"""One layer from a team's ballots: by a vote, or by a model of each annotator.

The model is Dawid and Skene's (1979) on a chain of well-formed labels:

    weight(true label) = P(true | the words) * (product of P(given | true, who, their last label))^k

docs/methods/merging.md gives the reasons.
"""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from chunkstudio.annotation.merging.habits import Habits
from chunkstudio.annotation.merging.team import Team
from chunkstudio.annotation.suspects.opinions import FOLDS, opinion_of_all
from chunkstudio.base.arrays import Doubles, Floats, pair_counts
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Status
from chunkstudio.corpus.spans import repaired
from chunkstudio.models.sequences import Grammar

# Rounds of training the model of the words, each followed by steps of EM.
_ROUNDS, _STEPS, _FOLDS = 4, 3, 3
# Annotators make the same errors, so n of them count as n / (1 + this * (n - 1)).
_CORRELATION = 0.3
# Added to the shares of a model of the words, which is too sure of itself.
_LEAST_SHARE = 0.002
# No weight falls under this, so that a label which was given always outweighs one that was not.
_FLOOR = 1e-6


class Method(StrEnum):
    MODEL = "model"
    VOTE = "vote"


@dataclass(frozen=True, eq=False)
class Consensus:
    team: Team
    # A checked sentence has its own, and so does one that nobody labelled.
    labels: Column
    # For each sentence, how many of those labels are expected to be wrong.
    doubts: Doubles

    @property
    def corpus(self) -> Corpus:
        """The team's, with these labels: given where all agree, and otherwise predicted."""
        team, layer = self.team, self.team.merged
        statuses = np.where(team.disputed, Status.PREDICTED, Status.GIVEN).astype(np.uint8)
        statuses = np.where(team.checked | (team.turnout == 0), layer.statuses, statuses)
        return team.corpus.with_layer(replace(layer.with_column(self.labels), statuses=statuses))


def merge(team: Team, method: Method, encoder: str = "", progress: Progress = SILENT) -> Consensus:
    """Every word gets a label that some annotator gave it, so what all agree on stays."""
    progress.update(0, "Merging")
    election = _Election(team)
    if method is Method.VOTE or not team.disputed.any() or (team.turnout > 0).sum() < FOLDS:
        return election.consensus()
    habits = Habits(team, election.grammar.labels)
    election.refine(habits, None, correlation=0)
    rounds = progress.part(0, 0.25 if encoder else 1)
    for done in range(_ROUNDS):
        opinion = election.opinion("", rounds.part(done / _ROUNDS, (done + 1) / _ROUNDS).quiet())
        if encoder and done == _ROUNDS - 1:
            opinion *= election.opinion(encoder, progress.part(0.25, 1))
            opinion **= 0.5
            opinion /= opinion.sum(axis=1, keepdims=True)
        prior = election.grammar.weights_of(opinion, team.corpus.offsets, _LEAST_SHARE)
        election.refine(habits, prior, _CORRELATION)
        rounds.update((done + 1) / _ROUNDS)
    return election.consensus()


class _Election:
    """Each token's shares of the labels, which start as its votes."""

    def __init__(self, team: Team) -> None:
        corpus, own = team.corpus, team.merged.column
        self._team, self._offsets = team, corpus.offsets
        self._is_heard = np.repeat(team.turnout > 0, corpus.lengths)
        self._is_kept = ~self._is_heard | np.repeat(team.checked, corpus.lengths)
        kept = self._well_formed(own).take(self._is_kept).compact()
        labels = _ranked(team.labels, team.kind).including(kept.vocabulary)
        self.grammar = Grammar.of(labels, team.kind)
        labels = self.grammar.labels
        shape = corpus.token_count, len(labels)
        votes = pair_counts(team.tokens, team.labels.ids_in(labels), shape)
        votes[self._is_kept] = 0
        votes[self._is_kept, kept.ids_in(labels)] = 1
        self._is_barred = votes == 0
        self._voters = votes.sum(axis=1, keepdims=True, dtype=np.float32)
        self._shares = votes.astype(np.float32) / self._voters
        self._chosen = Column(votes.argmax(axis=1).astype(np.int32), labels)

    def opinion(self, encoder: str, progress: Progress) -> Floats:
        """What models of the other sentences, as they are now merged, make of the words."""
        corpus = self.consensus().corpus
        found = opinion_of_all(corpus, self._team.layer, encoder, progress, _FOLDS)
        assert found is not None
        labels = self.grammar.labels
        return found.over(labels.including(found.labels))[:, : len(labels)] + np.float32(_FLOOR**2)

    def refine(self, habits: Habits, prior: Floats | None, correlation: float) -> None:
        """Some steps of EM. With no `prior` from the words, labels weigh as they are common."""
        for step in range(_STEPS):
            weights = self._weights(
                habits, self._base_rates() if prior is None else prior, correlation
            )
            if step == _STEPS - 1:
                self._chosen = self.grammar.likeliest(weights, self._offsets)
            self._shares = self.grammar.normalise(weights, self._offsets)

    def consensus(self) -> Consensus:
        team, chosen = self._team, self._chosen
        wrong = 1 - self._shares[np.arange(len(chosen)), chosen.ids].astype(np.float64)
        doubts = np.add.reduceat(wrong * team.disputed_tokens, self._offsets[:-1])
        labels = self._well_formed(chosen).overlaid(team.merged.column, self._is_kept)
        return Consensus(team, labels, doubts)

    def _base_rates(self) -> Floats:
        rates = self._shares[self._is_heard].mean(axis=0)
        return self.grammar.weights_of(
            np.tile(rates, (len(self._shares), 1)), self._offsets, _FLOOR
        )

    def _weights(self, habits: Habits, prior: Floats, correlation: float) -> Floats:
        weights = habits.log_evidence(self._shares)
        weights[self._is_barred] = -np.inf
        weights -= weights.max(axis=1, keepdims=True)
        weights /= 1 + correlation * (self._voters - 1)
        np.exp(np.maximum(weights, np.log(_FLOOR)), out=weights)
        weights *= np.maximum(prior, _FLOOR)
        weights[self._is_barred] = 0
        return weights

    def _well_formed(self, labels: Column) -> Column:
        return repaired(labels, self._offsets) if self._team.kind is Kind.SPANS else labels


def _ranked(labels: Column, kind: Kind) -> Vocabulary:
    """In the order in which they win ties: O, and then by how common their type or tag is."""
    used, uses = labels.compact(), Counter[str]()
    for label, count in used.tally().items():
        uses[kind.label_name(label)] += count
    uses[""] = len(labels) + 1 if kind is Kind.SPANS else 0
    return Vocabulary(sorted(used.vocabulary, key=lambda x: -uses[kind.label_name(x)]))
