"""Turns a corpus into a sparse matrix, and a solver's coefficients into a tagger."""

import threading
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import Any

import numpy as np

from chunkstudio.base.arrays import Floats, Ints, Longs
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.models.features import joined_hashes
from chunkstudio.models.linear.classes import AmbiguityClasses
from chunkstudio.models.linear.features import POS_TEMPLATES, TokenKeys
from chunkstudio.models.linear.index import NO_FEATURE, KeyIndex
from chunkstudio.models.linear.tagger import GreedyTagger, LinearTagger, SparseTagger
from chunkstudio.models.protocol import Training
from chunkstudio.models.sentences import sentence_trigrams
from chunkstudio.models.sparse_weights import MOST_DENSE_COLUMNS, SPARSE_ROW_COST, SparseWeights

# Gives the coefficients (labels, features) for a sparse matrix and its rows' labels.
Solver = Callable[[Any, Ints], Any]
# For many labels: learns the weights in place, from features (tokens, templates) and labels.
SparseSolver = Callable[[Ints, Ints, SparseWeights, Progress], None]

# In a very large corpus, only the commonest features are kept.
_MOST_WEIGHTS = 20_000_000
# Smaller ones are about half of all, and change hardly a label.
_LEAST_SPARSE_WEIGHT = 0.01
# Stopping early is meant, and so is a tiny corpus with many labels.
_EXPECTED_WARNINGS = "The max_iter was reached|Liblinear failed to|The number of unique classes"
# Only the progress bar depends on this guess at a solver's speed.
_SECONDS_PER_ENTRY_AND_LABEL = 3e-8


def fit_linear(
    training: Training,
    templates: Sequence[str],
    solver: Solver,
    sparse_solver: SparseSolver,
    progress: Progress,
    guesses: Column | None = None,
) -> GreedyTagger:
    progress.check()
    corpus, labels = training.corpus, training.labels
    size = len(labels.vocabulary)
    templates = (*templates, *(POS_TEMPLATES if training.uses_pos else ()))
    tokens = TokenKeys(corpus)
    classes = AmbiguityClasses.count(tokens.words, labels)
    given = {"class": tokens.words.map(classes.of)}
    if guesses is not None:
        given["guess"] = guesses
    keyed = [tokens.of(template, given) for template in progress.part(0, 0.1).each(templates)]
    trigrams = sentence_trigrams(labels.ids, corpus.offsets, size)
    earlier, previous, _ = trigrams[trigrams[:, 2] != size].T
    previous_keys = Vocabulary(f"previous {label}" for label in range(size + 1)).hashes
    pair_keys = joined_hashes(previous_keys[:, None], previous_keys)
    keyed += [previous_keys[previous], pair_keys[earlier, previous]]
    is_dense = size <= MOST_DENSE_COLUMNS
    most = _MOST_WEIGHTS // (size if is_dense else SPARSE_ROW_COST)
    kept = _frequent_keys(keyed, most, progress.part(0.1, 0.15))
    index = KeyIndex(kept)
    features = np.column_stack([index.find(keys) for keys in progress.part(0.15, 0.2).each(keyed)])
    del keyed
    pair_rows = index.find(pair_keys.ravel()).reshape(pair_keys.shape)
    parts = labels.vocabulary, templates, classes, kept, index.find(previous_keys), pair_rows
    solving = progress.part(0.2, 1)
    if is_dense:
        return LinearTagger(*parts, _solve(solver, features, len(kept), labels, solving))
    weights = SparseWeights.observed(features.T, labels.ids, len(kept), size, progress.quiet())
    sparse_solver(features, labels.ids, weights, solving)
    return SparseTagger(*parts, weights.pruned(_LEAST_SPARSE_WEIGHT))


def _frequent_keys(keyed: list[Longs], most: int, progress: Progress) -> Longs:
    """The sorted keys that occur twice, or all of them in a corpus too small to spare any."""
    tallies = [np.unique(keys, return_counts=True) for keys in progress.each(keyed)]
    keys, counts = (np.concatenate(parts) for parts in zip(*tallies, strict=True))
    repeated = most if len(keyed[0]) < 10_000 else int((counts > 1).sum())
    return np.unique(keys[np.argsort(-counts, kind="stable")[: min(most, repeated)]])


def _solve(
    solver: Solver, features: Ints, feature_count: int, labels: Column, progress: Progress
) -> Floats:
    from scipy.sparse import csr_matrix

    size = len(labels.vocabulary)
    weights = np.zeros((feature_count + 1, size), dtype=np.float32)
    if size == 1:
        return weights
    present = features != NO_FEATURE
    starts = np.append(0, np.cumsum(present.sum(axis=1))).astype(np.int32)
    ones = np.ones(starts[-1], dtype=np.float32)
    matrix = csr_matrix((ones, features[present], starts), shape=(len(features), feature_count))
    # A filter that is put back afterwards would not be thread-safe.
    warnings.filterwarnings("ignore", _EXPECTED_WARNINGS)
    seconds = 1 + _SECONDS_PER_ENTRY_AND_LABEL * len(ones) * size
    coefficients = _await(lambda: solver(matrix, labels.ids), seconds, progress)
    # For two labels scikit-learn gives the second one's row alone.
    weights[:-1, size - len(coefficients) :] = coefficients.T
    return weights


def _await(work: Callable[[], Any], expected_seconds: float, progress: Progress) -> Any:
    """Run a solver, which nothing can interrupt, in a thread that Cancel leaves behind to end."""
    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, name="linear solver", daemon=True)
    started = time.monotonic()
    thread.start()
    while not wait([outcome], timeout=0.4).done:
        progress.update(1 - 0.2 ** ((time.monotonic() - started) / expected_seconds))
    thread.join()
    return outcome.result()
