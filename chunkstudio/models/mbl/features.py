"""The features of an instance, and how much each one counts."""

import numpy as np

from chunkstudio.base.arrays import Doubles, Ints, Longs
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.models.sentences import shifted


def tagged_features(corpus: Corpus, pos_behind: int, pos_ahead: int) -> list[Column]:
    """The word, and the POS tags in a window around it."""
    tags = corpus.column(POS)
    window = range(-pos_behind, pos_ahead + 1)
    return [corpus.words, *(shifted(tags, corpus, distance) for distance in window)]


def untagged_features(corpus: Corpus) -> list[Column]:
    """Where there is no POS: the word and its neighbours, their endings, and the word's shape."""
    words = corpus.words.map(str.lower)
    endings = words.map(lambda word: word[-2:])
    return [
        words,
        words.map(lambda word: word[-3:]),
        corpus.words.map(_shape),
        *(shifted(column, corpus, side) for column in (words, endings) for side in (-1, 1)),
    ]


def gain_ratios(features: list[Column], labels: Column) -> Doubles:
    """What each feature tells about the label, as a share of the feature's own entropy."""
    sizes = np.bincount(labels.ids)
    # NumPy sorts narrow integers in linear time.
    by_label = np.argsort(labels.ids.astype(np.min_scalar_type(len(sizes))), kind="stable")

    def gain_ratio(values: Ints) -> float:
        own = _entropy(np.bincount(values))
        groups = np.split(values.take(by_label), np.cumsum(sizes)[:-1])
        within_labels = sum(len(some) * _entropy(np.bincount(some)) for some in groups)
        return max(1 - within_labels / len(values) / own, 0.0) if own else 0.0

    return np.array([gain_ratio(feature.ids) for feature in features])


def _entropy(counts: Longs) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


def _shape(word: str) -> str:
    first = word[:1]
    kind = "A" if first.isupper() else "a" if first.isalpha() else "0" if first.isdigit() else "."
    return kind + "-" * ("-" in word)
