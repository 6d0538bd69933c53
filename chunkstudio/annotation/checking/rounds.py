"""One round of the loop: what it has learnt, what it would change, and what it asks next."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.annotation.checking.checks import Checks, Trial
from chunkstudio.annotation.checking.choosing import Question, Reason, choose
from chunkstudio.annotation.checking.corrector import correct
from chunkstudio.annotation.checking.evidence import Evidence
from chunkstudio.annotation.checking.guard import judge
from chunkstudio.annotation.checking.trials import Trials
from chunkstudio.base.arrays import Doubles, Floats
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.scoring.agreement import Differences, differing_stretches

# The first rounds are shorter, since the first checks teach most.
_FIRST_ROUND, _FULL_ROUND = 5, 25
_LEAST_WEIGHT = 1e-12


@dataclass(frozen=True, eq=False)
class Round:
    checks: Checks
    evidence: Evidence
    probabilities: Probabilities
    likeliest: Column
    # For each token, the log-odds of the likeliest label against the given one.
    odds: Floats
    questions: list[Question]
    # The changes to given labels that the guard allows, and the chance that each is right.
    fixes: Differences
    chances: Doubles

    @property
    def learnt(self) -> int:
        return int(self.checks.checked.sum())

    @property
    def can_label(self) -> bool:
        """Whether it has anything to go by for a sentence that came unlabelled."""
        return bool(self.learnt or self.evidence.opinions)

    def is_over(self, checked: int) -> bool:
        """Whether it is time to learn again, now that so many sentences are checked."""
        return abs(checked - self.learnt) >= min(max(self.learnt, _FIRST_ROUND), _FULL_ROUND)

    def trial(self, corpus: Corpus, sentence: int, *, was_asked: bool) -> Trial | None:
        """For a sentence of any revision, unless it has changed or this round knows its answer."""
        own = self.checks.corpus
        number = own.info.number_of(int(corpus.info.ids[sentence]))
        if number is None or self.checks.checked[number]:
            return None
        start, stop = own.bounds(number)
        if own.words.strings(start, stop) != corpus.words.strings(*corpus.bounds(sentence)):
            return None
        given = tuple(self.evidence.given.strings(start, stop))
        suggested = tuple(self.likeliest.strings(start, stop)) if self.can_label else given
        odds = tuple(round(each, 2) for each in self.odds[start:stop].tolist())
        return Trial(self.learnt, was_asked, given, suggested, odds)

    def labels(self) -> Column:
        """Checked sentences as checked, given ones with the fixes, and the likeliest elsewhere."""
        checks, corpus = self.checks, self.checks.corpus
        taken = self.fixes.mask(corpus.token_count)
        # A stray I- beside a fix could run on from it, so such a sentence is repaired.
        fixed = corpus.tokens_of(corpus.sentences_with(taken))
        labels = checks.given.column.overlaid(self.evidence.given, fixed)
        taken |= ~checks.given_tokens & self.can_label
        labels = labels.overlaid(self.likeliest, taken)
        return labels.overlaid(checks.layer.column, checks.checked_tokens)


def learn(checks: Checks, evidence: Evidence, strategy: str, progress: Progress) -> Round:
    corpus, given = checks.corpus, evidence.given
    grammar, weights = correct(checks, evidence, progress.part(0, 0.9))
    likeliest = grammar.likeliest(weights, corpus.offsets, progress.quiet())
    tokens, has_label = np.arange(len(weights)), np.repeat(checks.given.labelled, corpus.lengths)
    given_ids = np.where(has_label, given.ids_in(grammar.labels), likeliest.ids)
    odds = np.log(weights[tokens, likeliest.ids] + _LEAST_WEIGHT)
    odds -= np.log(weights[tokens, given_ids] + _LEAST_WEIGHT)

    shares = grammar.normalise(weights, corpus.offsets, progress.quiet())
    doubts, suspicions = 1 - shares.max(axis=1), has_label * (1 - shares[tokens, given_ids])
    is_informed = len(grammar.labels) > 1
    words = evidence.likeness.words
    questions = choose(checks, strategy if is_informed else "random", words, doubts, suspicions)

    changes = differing_stretches(given, likeliest, corpus.offsets, checks.given.kind)
    is_open = checks.given.labelled & ~checks.checked
    changes = changes.take(is_open[corpus.sentences_of(changes.starts)])
    allowed, chances = judge(Trials(checks).record(), changes.sums(odds))
    fixes = changes.take(allowed)
    found = Probabilities(grammar.labels, shares)
    return Round(checks, evidence, found, likeliest, odds, questions, fixes, chances[allowed])


def next_question(checks: Checks, latest: Round | None) -> tuple[int, Reason] | None:
    """The first of the round's questions that is still open, or else a sentence at random."""
    for sentence_id, reason in latest.questions if latest else ():
        sentence = checks.corpus.info.number_of(sentence_id)
        if sentence is not None and checks.askable[sentence]:
            return sentence, reason
    if not checks.askable.any():
        return None
    return int(checks.random_order[checks.askable[checks.random_order].argmax()]), Reason.RANDOM
