"""Turns answers about words and patterns into emissions for TnT and biases for the others.

An answer gives only an order, and forcing fixed shares on a word overrules what its contexts say.
So each tagger keeps its own shares as far as the answer allows, pulled a little towards the fixed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from chunkstudio.adaptation.answers import Answers, Pattern, Topic, new_tags, tag_name
from chunkstudio.adaptation.tagset import checked_tags
from chunkstudio.base.arrays import Doubles, Floats
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.models.ensemble.advice import Advice, StandIn
from chunkstudio.models.ensemble.members import Taggers
from chunkstudio.models.probabilities import softmax

# Each tag of an answer is taken to be this much rarer than the one before.
_DECAY = 0.4
_PULL = 0.3
_LEAST_LISTED_SHARE = 0.13
# A tag that the source gives the word and the answer leaves out is rare, but not impossible.
_MOST_UNLISTED_SHARE = 0.03
_RULED_OUT = -100.0
_ROUNDS = 20


class _Row(NamedTuple):
    """Of `Advice`."""

    shares: Doubles
    biases: Floats


class Adviser:
    """It remembers each answer's row. Any thread may ask."""

    def __init__(
        self,
        taggers: Taggers,
        scores: Callable[[Topic], list[Floats]],
        source_tags: Callable[[Topic], Iterable[str]],
    ) -> None:
        """`scores` gives each member's log probabilities (uses, labels) for a topic's uses."""
        self._taggers, self._scores, self._source_tags = taggers, scores, source_tags
        self._advised = cache(self._advise)

    def advice(self, answers: Answers, *, ranked: bool) -> Advice:
        words = {each.lower(): tags for each, tags in answers.items() if isinstance(each, str)}
        patterns = {each: tags for each, tags in answers.items() if isinstance(each, Pattern)}
        added = new_tags(answers.values(), self._taggers.labels)
        advice = replace(Advice.none(self._taggers), new_labels=added)
        labels, topics = advice.labels(self._taggers), [*words.items(), *patterns.items()]
        if not (rows := [self._advised(topic, tuple(tags), ranked) for topic, tags in topics]):
            return advice
        return replace(
            advice,
            words=Vocabulary(words),
            patterns=tuple(each.text for each in patterns),
            shares=np.array([row.shares for row, _ in rows]),
            biases=np.array([row.biases for row, _ in rows]),
            stand_ins=tuple(
                StandIn(number, label, labels.id_of(tag))
                for number, (_, stand_ins) in enumerate(rows)
                for tag, label in stand_ins.items()
            ),
        )

    def _advise(
        self, topic: Topic, tags: tuple[str, ...], ranked: bool
    ) -> tuple[_Row, dict[str, int]]:
        """Also gives the label that stands in for each new tag."""
        labels, scores = self._taggers.labels, self._scores(topic)
        names = [tag_name(tag) for tag in checked_tags(tags, labels)]
        new, own = [name for name in names if name not in labels], labels.ids_of(names).tolist()
        stand_ins = dict(zip(new, _likeliest_others(len(new), own, scores), strict=True))
        listed = [stand_ins.get(name, label) for name, label in zip(names, own, strict=True)]
        in_source = labels.ids_of(self._source_tags(topic)).tolist()
        unlisted = [label for label in in_source if ranked and label not in listed]
        return _row(listed, unlisted, scores, ranked=ranked), stand_ins


def _likeliest_others(count: int, listed: Sequence[int], scores: Sequence[Floats]) -> list[int]:
    shares = np.sum([softmax(each).sum(axis=0) for each in scores], axis=0)
    free = [label for label in np.argsort(-shares, kind="stable").tolist() if label not in listed]
    return free[:count]


def _row(
    listed: Sequence[int], unlisted: Sequence[int], scores: Sequence[Floats], *, ranked: bool
) -> _Row:
    size = scores[0].shape[1]
    fixed = (_DECAY if ranked else 1.0) ** np.arange(len(listed))
    fixed /= fixed.sum()
    shares = np.zeros(size)
    shares[listed] = fixed
    biases = np.full((len(scores), size), _RULED_OUT, dtype=np.float32)
    if not len(scores[0]):
        biases[:, listed] = np.log(fixed)
        return _Row(shares, biases)
    allowed = [*listed, *unlisted]
    for member, all_scores in enumerate(scores):
        own = all_scores[:, allowed]
        rare = np.minimum(softmax(own).mean(axis=0)[len(listed) :], _MOST_UNLISTED_SHARE)
        rare = np.maximum(rare, 1e-9) / max(1, 2 * rare.sum())
        usual = softmax(own[:, : len(listed)]).mean(axis=0).astype(np.float64)
        usual = (1 - _PULL) * (_in_order(usual) if ranked else usual) + _PULL * fixed
        biases[member, allowed] = _matching(own, np.concatenate([usual * (1 - rare.sum()), rare]))
        shares[allowed[len(listed) :]] += rare / (2 * len(scores))
    return _Row(shares, biases)


def _in_order(shares: Doubles) -> Doubles:
    """The nearest shares that never rise, of which none is negligible."""
    from scipy.optimize import isotonic_regression

    falling = np.maximum(isotonic_regression(shares, increasing=False).x, _LEAST_LISTED_SHARE)
    return np.asarray(falling / falling.sum())


def _matching(scores: Floats, goal: Doubles) -> Floats:
    """The bias under which the uses' probabilities average to `goal`, by iterative scaling."""
    bias = np.zeros(len(goal), dtype=np.float32)
    for _ in range(_ROUNDS):
        bias += np.log(goal / softmax(scores + bias).mean(axis=0))
    return np.asarray(bias - bias.max())
