"""The loop for a program, which learns whenever a round is over and waits for that."""

import operator
from collections.abc import Sequence
from dataclasses import replace

from chunkstudio.annotation.checking.checks import Checks, as_given
from chunkstudio.annotation.checking.choosing import DEFAULT_STRATEGY
from chunkstudio.annotation.checking.estimate import Estimate, error_rate
from chunkstudio.annotation.checking.evidence import (
    Evidence,
    encoder_knowledge,
    gather_evidence,
    model_knowledge,
)
from chunkstudio.annotation.checking.outcome import corrected, model_of
from chunkstudio.annotation.checking.rounds import Round, learn, next_question
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.label_lists import sentence_column
from chunkstudio.corpus.layer import Kind, Layer, Status, kind_of
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.trained import TrainedModel


def first_checks(corpus: Corpus, layer: str, seed: int) -> Checks:
    return Checks(corpus, as_given(corpus.layer(corpus.layer(layer).name), corpus), seed=seed)


def all_evidence(
    checks: Checks, encoder: str, predictions: Probabilities | None, progress: Progress
) -> Evidence:
    # The encoder is first, so that a wrong name or a failed download does not wait for the rest.
    sources = [encoder_knowledge(checks, encoder, progress.part(0, 0.9))] if encoder else []
    sources += [] if predictions is None else [model_knowledge(predictions)]
    return gather_evidence(checks, progress.part(0.9 * bool(encoder), 1)).knowing(*sources)


class Loop:
    """Ask `next` which sentence to check, and tell `check` its right labels.

    The same seed and checks give the same course, whatever else is called between them.
    """

    def __init__(
        self,
        checks: Checks,
        evidence: Evidence,
        layer: str,
        encoder: str = "",
        strategy: str = DEFAULT_STRATEGY,
        progress: Progress = SILENT,
    ) -> None:
        """`layer` is the name or alias by which the user knows the layer of the `checks`."""
        self._checks, self._evidence = checks, evidence
        self._layer, self._encoder = layer, encoder
        self._strategy, self._progress = strategy, progress
        # The round that suggests and asks, and one that may have learnt from later checks too.
        self._round = self._newest = learn(checks, evidence, strategy, progress)

    def next(self) -> int | None:
        """The number of the sentence to check, from 0, or None when all are checked."""
        question = next_question(self._checks, self._present_round())
        return None if question is None else question[0]

    def suggestion(self, sentence: int) -> list[str]:
        """The sentence's likeliest labels. Those of a checked one are as they were checked."""
        number, corpus = self._number(sentence), self._checks.corpus
        if not self._checks.checked[number]:
            trial = self._present_round().trial(corpus, number, was_asked=True)
            assert trial is not None
            return list(trial.suggested)
        return self._checks.layer.column.strings(*corpus.bounds(number))

    def check(self, sentence: int, labels: Sequence[str]) -> None:
        """Give any sentence its right labels, IOB2 or tags. Checking it again corrects them."""
        number = self._number(sentence)
        self._settle_kind(number, labels)
        checks = self._checks
        corpus, layer, trials = checks.corpus, checks.layer, checks.trials
        column = sentence_column(layer, corpus.offsets, number, labels)
        if not checks.checked[number]:
            was_asked = number == self.next()
            trial = self._round.trial(corpus, number, was_asked=was_asked)
            assert trial is not None
            trials = {**trials, int(corpus.info.ids[number]): trial}
        statuses = layer.statuses.copy()
        statuses[number] = Status.CHECKED
        corpus = corpus.with_layer(replace(layer.with_column(column), statuses=statuses))
        self._checks = replace(checks, corpus=corpus, trials=trials)

    def result(self) -> Corpus:
        """Checked sentences as checked. The others are predicted wherever the loop changes them."""
        return corrected(self._newest_round())

    def model(self) -> TrainedModel:
        """A model of `result`, for new text."""
        return model_of(
            self.result(), self._layer, self._encoder, self._checks.seed, self._progress
        )

    def estimate(self) -> Estimate:
        """``(low, rate, high)``: the percentage of labels that were wrong as they came."""
        return error_rate(self._checks)

    def _settle_kind(self, sentence: int, labels: Sequence[str]) -> None:
        """A layer that has no label yet holds tags if its first labels are plainly no spans."""
        checks, layer = self._checks, self._checks.layer
        if layer.labelled.any() or layer.label_set or not isinstance(labels, list | tuple):
            return
        if layer.kind is Kind.SPANS and kind_of(self._layer, map(str, labels)) is Kind.TAGS:
            corpus = checks.corpus
            tags = Layer.unlabelled(layer.name, Kind.TAGS, corpus.token_count, len(corpus))
            # Labels that are refused must settle nothing.
            sentence_column(tags, corpus.offsets, sentence, labels)
            self._checks = replace(checks, corpus=corpus.with_layer(tags), given=tags)
            self._evidence = replace(self._evidence, basis=self._checks, given=tags.column)
            self._round = self._newest_round()

    def _present_round(self) -> Round:
        if self._round.is_over(int(self._checks.checked.sum())):
            self._round = self._newest_round()
        return self._round

    def _newest_round(self) -> Round:
        if self._newest.checks is not self._checks:
            self._newest = learn(self._checks, self._evidence, self._strategy, self._progress)
        return self._newest

    def _number(self, sentence: int) -> int:
        count = len(self._checks.corpus)
        if not hasattr(sentence, "__index__") or not 0 <= operator.index(sentence) < count:
            raise ChunkStudioError(f"Sentences are numbered 0 to {count - 1:,}, not {sentence!r}.")
        return operator.index(sentence)
