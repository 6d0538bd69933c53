"""TnT over any column of tokens: a lexicon, a suffix guesser and label trigrams."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Integers, Ints
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.models.checks import require, require_counts, require_ids
from chunkstudio.models.encoding import stored
from chunkstudio.models.sentences import sentence_batches
from chunkstudio.models.tnt import lattice
from chunkstudio.models.tnt.candidates import MOST_CANDIDATES, Candidates
from chunkstudio.models.tnt.suffixes import Suffixes
from chunkstudio.models.tnt.transitions import Transitions

BEAM = 1000
# As an exponent of the priors, it gives an exact tie to the commoner label.
_NEARLY_ONE = 1 - 1e-4


@stored("tnt.TrigramTagger", "labels words lexicon suffixes transitions beam")
@dataclass(frozen=True)
class TrigramTagger:
    labels: Vocabulary
    words: Vocabulary
    # How often each word had each label.
    lexicon: Candidates
    suffixes: Suffixes
    transitions: Transitions
    beam: int

    def check(self) -> None:
        lexicon, label_count = self.lexicon, len(self.labels)
        require(self.transitions.label_count == label_count and 2 <= self.beam < 2**63)
        require(len(lexicon) == len(self.words) > 0 and lexicon.sizes.all())
        require_ids(lexicon.labels, label_count)
        require_counts(lexicon.weights, len(lexicon.labels))
        require(self.priors.all())
        require_ids(self.suffixes.labels, label_count)

    @classmethod
    def fit(
        cls, words: Column, labels: Column, offsets: Ints, order: int = 3, beam: int = BEAM
    ) -> "TrigramTagger":
        words, labels = words.compact(), labels.compact()
        lexicon = Candidates.tally(words.ids, labels.ids, None, len(words.vocabulary))
        suffixes = Suffixes.collect(words.vocabulary, lexicon)
        transitions = Transitions.count(labels.ids, offsets, len(labels.vocabulary), order)
        return cls(labels.vocabulary, words.vocabulary, lexicon, suffixes, transitions, beam)

    @cached_property
    def priors(self) -> Doubles:
        counts = np.bincount(self.lexicon.labels, self.lexicon.weights, len(self.labels))
        return np.asarray(counts / counts.sum())

    def adding_trigrams(self, trigrams: Integers) -> "TrigramTagger":
        return replace(self, transitions=self.transitions.adding(trigrams))

    def adding_words(self, words: Column, labels: Ints) -> "TrigramTagger":
        """This tagger with more labelled tokens in its lexicon, and the same transitions."""
        words = words.compact()
        vocabulary = self.words.including(words.vocabulary)
        lexicon = Candidates.tally(
            np.concatenate([self.lexicon.rows, words.ids_in(vocabulary)]),
            np.concatenate([self.lexicon.labels, labels]),
            np.concatenate([self.lexicon.weights, np.ones(len(labels))]),
            len(vocabulary),
        )
        suffixes = Suffixes.collect(vocabulary, lexicon)
        return replace(self, words=vocabulary, lexicon=lexicon, suffixes=suffixes)

    def candidates(self, words: Vocabulary) -> Candidates:
        """P(label | word) for each word, from the lexicon or else from its ending."""
        known = self.words.ids_of(words)
        unknown = np.flatnonzero(known == UNKNOWN)
        seen = self.lexicon.take(np.maximum(known, 0)).heaviest(MOST_CANDIDATES)
        seen = replace(seen, weights=seen.weights / seen.totals()[seen.rows])
        guessed = self.suffixes.guess([words[word] for word in unknown.tolist()], self.priors)
        return seen.replacing(unknown, guessed)

    def decode(
        self, words: Ints, offsets: Ints, candidates: Candidates, progress: Progress = SILENT
    ) -> Column:
        """The likeliest labels for `words`, which number the rows of `candidates`."""
        labels = np.empty(len(words), dtype=np.int32)
        self._run(lattice.best_labels, words, offsets, candidates, labels, progress)
        return Column(labels, self.labels)

    def posteriors(
        self, words: Ints, offsets: Ints, candidates: Candidates, progress: Progress = SILENT
    ) -> Floats:
        """P(label | sentence) as (tokens, labels)."""
        shares = np.zeros((len(words), len(self.labels)), dtype=np.float32)
        self._run(lattice.add_posteriors, words, offsets, candidates, shares, progress)
        return shares

    def _run(
        self,
        search: Callable[..., None],
        words: Ints,
        offsets: Ints,
        candidates: Candidates,
        out: Any,
        progress: Progress,
    ) -> None:
        emissions = lattice.Emissions(
            np.append(candidates.starts, candidates.starts[-1] + 1),
            np.append(candidates.labels, np.int32(len(self.labels))),
            np.append(candidates.weights / self.priors[candidates.labels] ** _NEARLY_ONE, 1.0),
        )
        for batch in sentence_batches(offsets, progress):
            search(words, batch, emissions, self.transitions.tables, float(self.beam), out)
