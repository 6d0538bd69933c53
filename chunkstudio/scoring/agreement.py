"""How far two labellings of the same words agree, and where they do not."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Ints, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.layer import CHUNK, Kind, Layer
from chunkstudio.corpus.spans import continuations
from chunkstudio.scoring.spans import Scores, percentage, score_labels


@dataclass(frozen=True)
class Agreement:
    """`spans` takes the first version as gold; its F is the same either way. Tags have none."""

    same_labels: float
    kappa: float
    spans: Scores | None
    sentences: int


@dataclass(frozen=True, eq=False)
class Differences:
    """Stretches of tokens, in order, that cut no span of either version.

    Either side's labels for a stretch can therefore replace the other's on their own.
    """

    starts: Ints
    stops: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, number: int) -> range:
        return range(int(self.starts[number]), int(self.stops[number]))

    def take(self, chosen: Mask) -> "Differences":
        return Differences(self.starts[chosen], self.stops[chosen])

    def sums(self, values: Doubles | Floats | Mask) -> Doubles:
        """For each stretch, the sum of its tokens' values."""
        so_far = np.append(0, np.cumsum(values, dtype=np.float64))
        return np.asarray(so_far[self.stops] - so_far[self.starts])

    def mask(self, token_count: int) -> Mask:
        """Which tokens are in a stretch."""
        steps = np.zeros(token_count + 1, dtype=np.int8)
        steps[self.starts] += 1
        steps[self.stops] -= 1
        return np.cumsum(steps[:-1], dtype=np.int8).astype(bool)


def check_same_text(first: Corpus, second: Corpus) -> None:
    """Refuse corpora that are not versions of one text, naming where they part."""
    common = min(len(first), len(second))
    unequal = np.flatnonzero(first.lengths[:common] != second.lengths[:common])
    sentence = int(unequal[0]) if len(unequal) else common
    aligned = slice(int(first.offsets[sentence]))
    same = first.words.take(aligned).matches(second.words.take(aligned))
    if not same.all():
        token = int(same.argmin())
        sentence = first.sentence_of(token)
        one, other = first.words[token], second.words[token]
        cause = f"sentence {sentence + 1:,} has “{one}” in one and “{other}” in the other"
    elif sentence < common:
        counts = f"{first.lengths[sentence]:,} words in one and {second.lengths[sentence]:,}"
        cause = f"sentence {sentence + 1:,} has {counts} in the other"
    elif len(first) != len(second):
        cause = f"one has {len(first):,} sentences and the other {len(second):,}"
    else:
        return
    raise ChunkStudioError(f"{first.name} and {second.name} are not the same text: {cause}.")


def is_same_text(first: Corpus, second: Corpus) -> bool:
    return np.array_equal(first.offsets, second.offsets) and first.words == second.words


def counterpart(layer: Layer, corpus: Corpus) -> Layer | None:
    """The corpus's layer to set beside this one: of the same name or alias, or else kind."""
    candidates = (*map(corpus.find_layer, (layer.name, layer.alias)), *corpus.all_layers)
    return next((x for x in candidates if x and x.kind is layer.kind), None)


def measure_agreement(
    first: Corpus, second: Corpus, layer: str = CHUNK, second_layer: str = ""
) -> Agreement:
    """Over the sentences that both have labelled. `second_layer` is by default `layer`."""
    second_layer = second_layer or layer
    _check_comparable(first, second, layer, second_layer)
    both = first.layer(layer).labelled & second.layer(second_layer).labelled
    if not both.any():
        raise ChunkStudioError("No sentence is labelled in both.")
    if not both.all():
        first, second = (each.select(np.flatnonzero(both)) for each in (first, second))
    one, other = first.column(layer), second.column(second_layer)
    has_spans = first.layer(layer).kind is Kind.SPANS
    return Agreement(
        same_labels=percentage(int(one.matches(other).sum()), len(one)),
        kappa=cohens_kappa(one, other),
        spans=score_labels(one, other, first.offsets) if has_spans else None,
        sentences=len(first),
    )


def _check_comparable(first: Corpus, second: Corpus, layer: str, second_layer: str) -> None:
    check_same_text(first, second)
    one, other = first.layer(layer), second.layer(second_layer)
    if one.kind is not other.kind:
        raise ChunkStudioError(
            f"The layer {one.name} holds {one.kind} and {other.name} {other.kind}, "
            "so they cannot be compared."
        )


def cohens_kappa(one: Column, other: Column) -> float:
    """Agreement on tokens beyond chance. It is 1 where both use one and the same label only."""
    vocabulary = one.vocabulary.including(other.vocabulary)
    first, second = one.ids_in(vocabulary), other.ids_in(vocabulary)
    shares = [np.bincount(ids, minlength=len(vocabulary)) / len(ids) for ids in (first, second)]
    observed, by_chance = float(np.mean(first == second)), float(shares[0] @ shares[1])
    return 1.0 if observed == 1 else (observed - by_chance) / (1 - by_chance)


def find_differences(
    first: Corpus, second: Corpus, layer: str = CHUNK, second_layer: str = ""
) -> Differences:
    _check_comparable(first, second, layer, second_layer or layer)
    one, other = first.column(layer), second.column(second_layer or layer)
    return differing_stretches(one, other, first.offsets, first.layer(layer).kind)


def differing_stretches(one: Column, other: Column, offsets: Ints, kind: Kind) -> Differences:
    # Two versions differ little, so spans are read only in the sentences where they do.
    text = Corpus.of(one, offsets)
    sentences = text.sentences_with(~one.matches(other))
    tokens = text.tokens_of(sentences).astype(np.int32)
    one, other = one.take(tokens), other.take(tokens)
    # A stretch may end before any token that continues a span in neither version.
    tied = np.zeros(len(tokens) + 1, dtype=bool)
    if kind is Kind.SPANS:
        bounds = offsets_from_lengths(text.lengths[sentences])
        tied[:-1] = continuations(one, bounds) | continuations(other, bounds)
    cuts = np.flatnonzero(~tied)
    differing = np.unique(cuts.searchsorted(np.flatnonzero(~one.matches(other)), side="right"))
    return Differences(tokens[cuts[differing - 1]], tokens[cuts[differing] - 1] + 1)
