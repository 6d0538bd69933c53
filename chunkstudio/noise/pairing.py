"""Another labelling of a corpus's sentences, carried as a layer through sampling and splitting."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from chunkstudio.base.arrays import Ints, run_members
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer, Status, layer_title

# No layer of the user's has a space in its name.
OTHER_LABELS = "other labels"
ABSENT = -1
_QUOTED_WORDS = 6


@dataclass(frozen=True, eq=False)
class Labelling:
    """One layer of a corpus, whose sentences are another's, in any order and perhaps with more."""

    corpus: Corpus
    layer: str

    @classmethod
    def beside(cls, layer: Layer, corpus: Corpus, name: str = "") -> "Labelling":
        """Of the layer that has `name`, or else of the one that answers to `layer`."""
        if name:
            found = corpus.layer(name)
        else:
            named = (corpus.find_layer(each) for each in (layer.name, layer.alias))
            kindred = [each for each in named if each and each.kind is layer.kind][:1]
            kindred = kindred or corpus.layers_of(layer.kind)
            if not kindred:
                raise ChunkStudioError(f"{corpus.name} has no layer of {layer.kind}.")
            if kindred[1:]:
                raise ChunkStudioError(
                    f"{corpus.name} has no {layer_title(layer.name)} layer. Name one of "
                    f"{', '.join(each.name for each in kindred)} in the settings",
                    option=f"labels_layer={kindred[0].name}",
                )
            found = kindred[0]
        _check_alike(layer, found, corpus.name)
        return cls(corpus, found.name)

    def carried_by(self, corpus: Corpus, layer: str) -> Corpus:
        """The corpus with these labels as the layer `OTHER_LABELS`."""
        theirs, rows = self.corpus, counterparts(corpus, self.corpus)
        if (rows == ABSENT).any() and theirs.words == corpus.words:  # Only the breaks differ.
            theirs, rows = theirs.cut_at(corpus.offsets), np.arange(len(corpus), dtype=np.int32)
        absent = rows == ABSENT
        if (lacking := np.flatnonzero(absent & corpus.layer(layer).labelled)).size:
            words = corpus[int(lacking[0])].words
            quoted = " ".join(words[:_QUOTED_WORDS]) + " …" * (len(words) > _QUOTED_WORDS)
            raise ChunkStudioError(
                f"{theirs.name} must label the same text as {corpus.name}, and lacks "
                f"{len(lacking):,} of its {len(corpus):,} sentences. The first is “{quoted}”."
            )
        tokens = run_members(theirs.offsets[rows], corpus.lengths).clip(0, theirs.token_count - 1)
        other = theirs.layer(self.layer).take(tokens, rows)
        statuses = np.where(absent, np.uint8(Status.UNLABELLED), other.statuses)
        return corpus.with_layer(replace(other, name=OTHER_LABELS, alias="", statuses=statuses))


def counterparts(corpus: Corpus, other: Corpus) -> Ints:
    """For each sentence, the one in `other` that has its words, or ABSENT.

    Of several, it is the next after the last one taken, since each may be labelled differently.
    """
    if np.array_equal(corpus.offsets, other.offsets) and corpus.words == other.words:
        return np.arange(len(corpus), dtype=np.int32)
    places: dict[bytes, list[int]] = defaultdict(list)
    for number, words in enumerate(_sentences(other.words.ids, other.offsets)):
        places[words].append(number)
    rows, last = np.full(len(corpus), ABSENT, dtype=np.int32), ABSENT
    ids = corpus.words.ids_in(other.words.vocabulary)
    for number, words in enumerate(_sentences(ids, corpus.offsets)):
        if found := places.get(words):
            rows[number] = last = found[bisect_right(found, last) % len(found)]
    return rows


def _sentences(ids: Ints, offsets: Ints) -> list[bytes]:
    return [ids[start:stop].tobytes() for start, stop in pairwise(offsets.tolist())]


def _check_alike(ours: Layer, theirs: Layer, corpus: str) -> None:
    where = f"The {layer_title(theirs.name)} layer of {corpus}"
    if theirs.kind is not ours.kind:
        raise ChunkStudioError(f"{where} holds {theirs.kind}, and not {ours.kind}.")
    if not theirs.labelled.any():
        raise ChunkStudioError(f"{where} has no labels yet.")
    own, other = ours.label_counts(), theirs.label_counts()
    if own and other and own.keys().isdisjoint(other):
        raise ChunkStudioError(
            f"{where} has labels such as {next(iter(other))}, and none of those that it is to "
            f"replace, such as {next(iter(own))}."
        )
