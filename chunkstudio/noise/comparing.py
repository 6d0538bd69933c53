"""Noise that is already there: two versions of a text, lined up word by word."""

from difflib import SequenceMatcher

import numpy as np

from chunkstudio.base.arrays import Ints, Longs, run_members
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.noise.noisy import INSERTED, Change, Noisy


def compared(clean: Corpus, layer: str, noisy: Corpus, noisy_layer: str) -> Noisy:
    """What makes the one into the other. Both have the same number of sentences."""
    partners = _partners(clean, noisy, _marks(clean, layer, noisy, noisy_layer))
    paired = partners != INSERTED
    changes = np.where(paired, 0, Change.INSERTED).astype(np.uint8)

    def flag(theirs: Column | None, ours: Column | None, change: Change) -> None:
        if theirs is not None and ours is not None:
            differs = ~ours.take(paired).matches(theirs.take(partners[paired]))
            changes[paired] |= differs * np.uint8(change)

    flag(clean.words, noisy.words, Change.RESPELT)
    if clean.layer(layer).kind is noisy.layer(noisy_layer).kind:
        flag(clean.column(layer), noisy.column(noisy_layer), Change.RELABELLED)
        both = clean.layer(layer).labelled & noisy.layer(noisy_layer).labelled
        changes[np.repeat(~both, noisy.lengths)] &= ~np.uint8(Change.RELABELLED)
    if clean.find_layer(layer) is not clean.find_layer(POS):
        flag(clean.pos, noisy.pos, Change.RETAGGED)
    result = Noisy(noisy, noisy_layer, partners, changes)
    for event, count in (
        ("labels changed", np.count_nonzero(changes & Change.RELABELLED)),
        ("words changed", np.count_nonzero(changes & Change.RESPELT)),
        ("POS tags changed", np.count_nonzero(changes & Change.RETAGGED)),
        ("words put in", np.count_nonzero(~paired)),
        ("words left out", clean.token_count - np.count_nonzero(paired)),
    ):
        if count:
            result = result.counting(int(count), clean.token_count, event, "tokens")
    return result


def _marks(clean: Corpus, layer: str, noisy: Corpus, noisy_layer: str) -> tuple[Longs, Longs]:
    """For each token of both, a hash of its word and labels, which tells namesakes apart."""
    pairs = [(clean.words, noisy.words), (clean.column(layer), noisy.column(noisy_layer))]
    if clean.pos is not None and noisy.pos is not None:
        pairs.append((clean.pos, noisy.pos))
    one, other = (np.sum([x.hashes() for x in side], axis=0) for side in zip(*pairs, strict=True))
    return one, other


def _partners(clean: Corpus, noisy: Corpus, marks: tuple[Longs, Longs]) -> Ints:
    """For each noisy token, its clean one or INSERTED. A replaced word is still that token."""
    partners = run_members(clean.offsets[:-1], noisy.lengths).astype(np.int32)
    words = clean.words.ids, noisy.words.ids_in(clean.words.vocabulary)
    differs = words[1] != words[0].take(partners, mode="clip")
    # One changed word cannot be a shift, so most sentences need no search.
    several = np.add.reduceat(differs.astype(np.int32), noisy.offsets[:-1]) > 1
    for sentence in np.flatnonzero(several | (clean.lengths != noisy.lengths)).tolist():
        old, new = slice(*clean.bounds(sentence)), slice(*noisy.bounds(sentence))
        exact, loose = ((x[old].tolist(), y[new].tolist()) for x, y in (marks, words))
        pairs = np.array(_nested(*exact) or _nested(*loose) or _matched(*loose))
        partners[new] = INSERTED
        partners[new.start + pairs[:, 1]] = old.start + pairs[:, 0]
    return partners


def _nested(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """The places that go together if words were only added or only dropped. difflib may miss it."""
    if len(old) < len(new):
        return [(place, other) for other, place in _nested(new, old)]
    rest = iter(enumerate(old))
    places = [next((place for place, each in rest if each == wanted), -1) for wanted in new]
    return [] if places[-1] < 0 else list(zip(places, range(len(new)), strict=True))


def _matched(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    blocks = SequenceMatcher(None, old, new).get_opcodes()
    return [x for _, a, b, c, d in blocks for x in zip(range(a, b), range(c, d), strict=False)]
