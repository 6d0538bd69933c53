"""What the tagger sees of a token's surroundings, as numbered predicates.

Predicates that always hold together form a bundle, such as the four suffixes of one ending. A
token's context is one bundle in each of a few slots, so training multiplies 7 rows and not 17.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Ints, Longs
from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.encoding import stored
from chunkstudio.models.features import places_among
from chunkstudio.models.maxent.spelling import BUNDLE_SIZE, NO_KEY, Spelling
from chunkstudio.models.sentences import shifted_ids
from chunkstudio.models.tokens import Tokens

NEIGHBOURS = (-2, -1, 1, 2)
# Pads a bundle. It is what a vocabulary gives for a predicate that it lacks.
NO_PREDICATE = UNKNOWN


class Contexts(NamedTuple):
    # [token, slot]: a row of `bundles`. Row 0 is the empty bundle.
    slots: Ints
    # [bundle, member]: a predicate or NO_PREDICATE.
    bundles: Ints


@stored("maxent.Predicates", "known spellings label_count")
@dataclass(frozen=True, eq=False)
class Predicates:
    """Numbers predicates in blocks: the token, its neighbours, spellings, then label histories."""

    known: Vocabulary
    # The sorted keys of the affixes and traits that training saw.
    spellings: Longs
    label_count: int

    @property
    def _spelling_start(self) -> int:
        # Each position has a predicate for every known token and one for "outside the sentence".
        return (1 + len(NEIGHBOURS)) * (len(self.known) + 1)

    @property
    def history_start(self) -> int:
        """Where the previous label's predicates begin. Those of the previous two follow them."""
        return self._spelling_start + len(self.spellings)

    def __len__(self) -> int:
        return self.history_start + (self.label_count + 1) * (self.label_count + 2)

    def contexts(self, known_ids: Ints, spelling: Spelling, corpus: Corpus) -> Contexts:
        """Slots for the token or its head, its tail, and its four neighbours."""
        first_spelt = 1 + self._spelling_start
        bundles = np.full(
            (first_spelt + len(spelling.bundles), BUNDLE_SIZE), NO_PREDICATE, dtype=np.int32
        )
        bundles[1:first_spelt, 0] = np.arange(self._spelling_start)
        places = places_among(self.spellings, spelling.bundles.ravel()).reshape(-1, BUNDLE_SIZE)
        seen = places != UNKNOWN
        bundles[first_spelt:] = np.where(seen, self._spelling_start + places, NO_PREDICATE)

        slots = np.zeros((len(known_ids), 2 + len(NEIGHBOURS)), dtype=np.int32)
        rare = known_ids == UNKNOWN
        slots[:, 0] = 1 + known_ids
        slots[rare, 0] = first_spelt + spelling.heads
        slots[rare, 1] = first_spelt + spelling.tails
        for block, distance in enumerate(NEIGHBOURS, start=1):
            ids = shifted_ids(known_ids, corpus, distance, outside=len(self.known))
            slots[:, 1 + block] = (1 + block * (len(self.known) + 1) + ids) * (ids != UNKNOWN)
        return Contexts(slots, bundles)

    def with_history(self, contexts: Contexts, labels: Ints, corpus: Corpus) -> Contexts:
        """Add a slot for the two labels before each token, which training knows."""
        states = self.label_count + 1
        before, previous = (shifted_ids(labels, corpus, d, self.label_count) for d in (-2, -1))
        pairs = before * states + previous
        occurs = np.bincount(pairs) > 0
        seen = np.flatnonzero(occurs)
        bundles = np.full((len(seen), BUNDLE_SIZE), NO_PREDICATE, dtype=np.int32)
        bundles[:, 0] = self.history_start + seen % states
        bundles[:, 1] = self.history_start + states + seen
        rows = len(contexts.bundles) - 1 + np.cumsum(occurs, dtype=np.int32)
        return Contexts(
            np.column_stack([contexts.slots, rows[pairs]]), np.vstack([contexts.bundles, bundles])
        )


def find_predicates(
    tokens: Tokens, labels: Column, corpus: Corpus, cutoff: int
) -> tuple[Predicates, Contexts]:
    """The predicates of a training set, and its contexts. Tokens seen `cutoff` times are known."""
    frequent = np.flatnonzero(np.bincount(tokens.ids) >= cutoff)
    known = Vocabulary(sorted(tokens.letters.take(frequent).strings()))
    known_ids = tokens.ids_in(known)
    spelling = Spelling.of(tokens, known_ids == UNKNOWN)
    spellings = np.unique(spelling.bundles[spelling.bundles != NO_KEY])
    predicates = Predicates(known, spellings, len(labels.vocabulary))
    contexts = predicates.contexts(known_ids, spelling, corpus)
    return predicates, predicates.with_history(contexts, labels.ids, corpus)
