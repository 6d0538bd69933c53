"""From beliefs about single labels to suggestions of whole, well-formed spans, with reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chunkstudio.annotation.suspects.beliefs import Beliefs
from chunkstudio.base.arrays import Doubles, Mask
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Layer, span_noun
from chunkstudio.corpus.spans import bracketed, ill_formed, is_inside, sentence_spans
from chunkstudio.scoring.agreement import Differences

# The likeliest labels come first. Then the given ones count for less, to find the runners-up.
_HANDICAPS = (1.0, 0.1)


@dataclass(frozen=True)
class Suggestion:
    """New labels for a run of tokens that cuts no span, whether given or suggested."""

    layer: str
    kind: Kind
    start: int
    words: tuple[str, ...]
    given: tuple[str, ...]
    suggested: tuple[str, ...]
    # From 0 to 1: the score of the most suspect token that would change.
    score: float
    reason: str

    @property
    def stop(self) -> int:
        return self.start + len(self.words)

    @property
    def changed(self) -> list[int]:
        """The positions in `words` whose labels would change."""
        return [at for at, label in enumerate(self.given) if label != self.suggested[at]]

    @property
    def error_type(self) -> str:
        if self.kind is Kind.TAGS:
            return "Wrong tag"
        given, suggested = sentence_spans(self.given), sentence_spans(self.suggested)
        if given == suggested:
            return "Ill-formed labels"
        if not given or not suggested:
            return f"{'Spurious' if given else 'Missed'} {span_noun(self.layer)}"
        same_ends = [span[:2] for span in given] == [span[:2] for span in suggested]
        return "Wrong type" if same_ends else "Wrong boundary"

    @property
    def phrase(self) -> str:
        return " ".join(self.words)

    @property
    def change(self) -> str:
        """What happens to the labels, such as ``ORG → LOC``, whatever the words."""
        if self.kind is Kind.TAGS:
            return f"{' '.join(self.given)} → {' '.join(self.suggested)}"
        given, suggested = sentence_spans(self.given), sentence_spans(self.suggested)
        old, new = (" ".join(each.type for each in side) or "none" for side in (given, suggested))
        moves = given and suggested and [x[:2] for x in given] != [x[:2] for x in suggested]
        return f"{old} → {new}" + ", other ends" * bool(moves)

    @property
    def likeness(self) -> tuple[tuple[str, ...], ...]:
        """Equal for suggestions that make one change to one phrase."""
        return self.words, self.given, self.suggested

    def written(self, labels: Sequence[str]) -> str:
        """The words with these labels, as ``[NP the cat] sat`` or ``cat/NN``."""
        if self.kind is Kind.TAGS:
            return " ".join(f"{word}/{tag}" for word, tag in zip(self.words, labels, strict=True))
        return bracketed(self.words, labels)


def suggest(
    corpus: Corpus, layer: str, beliefs: Beliefs, scores: Doubles, progress: Progress
) -> list[Suggestion]:
    """Suggestions that do not overlap, the most suspect first."""
    given, kind = corpus.column(layer), corpus.layer(layer).kind
    stray = ill_formed(given, corpus.offsets) & (kind is Kind.SPANS)
    noun = span_noun(corpus.layer(layer).name)
    taken = np.zeros(corpus.token_count, dtype=bool)
    suggestions = []
    for handicap in _HANDICAPS:
        proposed = _likeliest_labels(corpus, given, beliefs, handicap, progress)
        changed = ~given.matches(proposed)
        suspicion = np.where(changed, scores, -1)
        for start, stop in _runs(corpus, layer, proposed, changed):
            progress.check()
            if taken[start:stop].any():
                continue
            taken[start:stop] = True
            worst = start + int(suspicion[start:stop].argmax())
            strays = np.flatnonzero(stray[start:stop]).tolist()
            reasons = [f"{given[start + at]} continues no {noun}." for at in strays[:1]]
            reasons += _reasons(corpus, beliefs, worst, given[worst], proposed[worst])
            words, before, after = (
                tuple(column.strings(start, stop)) for column in (corpus.words, given, proposed)
            )
            score = float(scores[worst])
            suggestions.append(
                Suggestion(layer, kind, start, words, before, after, score, " ".join(reasons))
            )
    return sorted(suggestions, key=lambda each: (-each.score, each.start))


def changes_in(
    corpus: Corpus, layer: Layer, new: Column, stretches: Differences, scores: Doubles
) -> list[Suggestion]:
    """The stretches as changes from the layer's labels to the `new` ones, with no reason."""
    columns = corpus.words, layer.column, new
    changes = []
    for number, score in enumerate(scores.tolist()):
        at = stretches[number]
        words, before, after = (tuple(each.strings(at.start, at.stop)) for each in columns)
        changes.append(
            Suggestion(layer.name, layer.kind, at.start, words, before, after, score, "")
        )
    return changes


def _likeliest_labels(
    corpus: Corpus, given: Column, beliefs: Beliefs, handicap: float, progress: Progress
) -> Column:
    """The well-formed labels with the greatest product of probabilities."""
    weights = beliefs.combined.copy()
    weights[np.arange(len(weights)), given.ids_in(beliefs.grammar.labels)] *= handicap
    return beliefs.grammar.likeliest(weights, corpus.offsets, progress.quiet())


def _runs(corpus: Corpus, layer: str, proposed: Column, changed: Mask) -> list[tuple[int, int]]:
    """The shortest runs of tokens around the changes at whose ends both labellings have a gap."""
    tied = np.zeros(corpus.token_count + 1, dtype=bool)
    if corpus.layer(layer).kind is Kind.SPANS:
        # A stray I- is tied too, since a change before it could make it run on.
        tied[:-1] = corpus.column(layer).where(is_inside) | proposed.where(is_inside)
    tied[corpus.offsets] = False
    cuts = np.flatnonzero(~tied)
    runs = np.flatnonzero(np.logical_or.reduceat(changed, cuts[:-1]))
    return list(zip(cuts[runs].tolist(), cuts[runs + 1].tolist(), strict=True))


def _reasons(corpus: Corpus, beliefs: Beliefs, token: int, given: str, proposed: str) -> list[str]:
    old, new = beliefs.grammar.labels.ids_of([given, proposed])
    word, held_out = corpus.words[token], beliefs.held_out[token]
    reasons = [
        f"A model that never saw this sentence finds “{word}” {_chance(held_out[new])} likely "
        f"to be {proposed}, and {_chance(held_out[old])} to be {given}."
    ]
    if agreeing := [who for who, likeliest in beliefs.advisers if likeliest[token] == new]:
        reasons.insert(0, f"Going by {' and '.join(agreeing)}, “{word}” is {proposed}.")
    precedents = beliefs.precedents
    votes = precedents.votes[token]
    if votes[old] or votes[new]:
        phrase = " ".join(corpus.words.strings(precedents.starts[token], precedents.stops[token]))
        place = "Elsewhere" if phrase == word else f"In “{phrase}” elsewhere"
        reasons.append(
            f"{place} it is {_times(votes[new])} {proposed} and {_times(votes[old])} {given}."
        )
    return reasons


def _chance(probability: float) -> str:
    if not 0.01 <= probability <= 0.99:
        return "under 1%" if probability < 0.01 else "over 99%"
    return f"{probability:.0%}"


def _times(count: float) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(int(count), f"{count:,.0f} times")
