"""What the tags on either side of a word's uses say that the word is, by naive Bayes.

Taggers take a new word for a noun, and are sure of it. But "um" stands where no noun does, and
where the words stand that answers have made interjections.
"""

from typing import NamedTuple

import numpy as np

from chunkstudio.adaptation.adapter import Adapter, Outcome
from chunkstudio.base.arrays import Doubles, Integers, Mask, pair_counts
from chunkstudio.models.ensemble.voting import ENSEMBLE
from chunkstudio.models.sentences import shifted_ids

# The uses of one word are not independent, so together they count as at most so many.
_MOST_EVIDENCE = 6
_SMOOTHING = 10
# Only the commonest are compared with each tag, since that needs arrays of words by tags.
_COMPARED_WORDS = 3000


class Company(NamedTuple):
    """For each word of the pool."""

    # The share of its uses that fit another tag than they have.
    misfit: Doubles
    # How many fit a tag that answers have spread.
    taught: Doubles


def company(adapter: Adapter, outcome: Outcome, is_new: Mask) -> Company:
    """`is_new` marks the words that the source lacks."""
    tags, size = outcome.tags[ENSEMBLE].ids, len(outcome.poll.labels) + 1
    all_counts = adapter.words.counts()
    common = np.argsort(-all_counts, kind="stable")[:_COMPARED_WORDS]
    rows = np.full(len(all_counts), len(common))
    rows[common] = np.arange(len(common))
    rows, counts = rows[adapter.words.ids], all_counts[common, None]

    def by_word(labels: Integers) -> Doubles:
        return pair_counts(rows, labels, (len(common) + 1, size))[:-1].astype(np.float64)

    now = by_word(tags)
    evidence = np.zeros(now.shape)
    for distance in (-1, 1):
        beside = shifted_ids(tags, adapter.domains.pool, distance, size - 1)
        pairs = pair_counts(tags, beside, (size, size)).astype(np.float64)
        pairs += _SMOOTHING * (pairs.sum(axis=0) + 1) / pairs.sum()
        evidence += by_word(beside) @ np.log(pairs / pairs.sum(axis=1, keepdims=True)).T
    evidence *= np.minimum(1, _MOST_EVIDENCE / counts)
    prior = (now[is_new[common]] > 0).sum(axis=0) + 0.01
    fits = prior * np.exp(evidence - evidence.max(axis=1, keepdims=True))
    fits[:, -1] = 0  # The edge of a sentence is no tag.
    misfits = fits / np.maximum(fits.sum(axis=1, keepdims=True), 1e-300) * (counts - now)
    changed = tags[tags != adapter.baseline[ENSEMBLE].ids]
    spread = np.bincount(changed, minlength=size) / (np.bincount(tags, minlength=size) + 5)

    found = Company(np.full(len(all_counts), 0.5), np.zeros(len(all_counts)))
    found.misfit[common] = misfits.sum(axis=1) / counts[:, 0]
    found.taught[common] = misfits @ spread**2
    return found
