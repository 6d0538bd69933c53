"""The three kinds of noise of Osborne (2002). Each strikes tokens independently."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Mask
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.spans import OUTSIDE, join_label, split_label
from chunkstudio.noise.noisy import Change, NoiseSettings, Noisy


def white(noisy: Noisy, chance: float, random: Generator, _: NoiseSettings) -> Noisy:
    """Redraw labels uniformly from all that the corpus uses, the true one included."""
    labels = noisy.corpus.labels("chunk").compact()
    struck = random.random(len(labels)) < chance
    drawn = random.integers(len(labels.vocabulary), size=len(labels), dtype=np.int32)
    # np.where branches on each token, which takes seven times as long on a random mask.
    redrawn = Column(labels.ids + struck * (drawn - labels.ids), labels.vocabulary)
    changed = redrawn.ids != labels.ids
    return (
        noisy.relabelled(redrawn, changed)
        .counting(int(np.count_nonzero(struck)), len(labels), "labels redrawn", "tokens")
        .counting(int(np.count_nonzero(changed)), len(labels), "labels changed", "tokens")
    )


def filled(noisy: Noisy, chance: float, random: Generator, settings: NoiseSettings) -> Noisy:
    """Put a pause before words. It copies the label before it, or has O at a sentence's start."""
    token_count = noisy.corpus.token_count
    noisy, pauses = noisy.doubled(random.random(token_count) < chance, Change.PAUSE, before=True)
    corpus = noisy.corpus
    labels = corpus.labels("chunk")
    ids = labels.ids.copy()
    ids[pauses] = ids[pauses - 1]
    starts = corpus.offsets[:-1]
    opening_pauses = starts[noisy.changes[starts] == Change.PAUSE]
    corpus = replace(
        corpus,
        words=corpus.words.with_strings(pauses, [settings.filler]),
        pos=None if corpus.pos is None else corpus.pos.with_strings(pauses, [settings.filler_tag]),
        chunks=Column(ids, labels.vocabulary).with_strings(opening_pauses, [OUTSIDE]),
    )
    return replace(noisy, corpus=corpus).counting(len(pauses), token_count, "pauses", "tokens")


def repeat(noisy: Noisy, chance: float, random: Generator, settings: NoiseSettings) -> Noisy:
    """Double words that stand before a function word. The copy continues the word's chunk."""
    eligible = _before_function_word(noisy.corpus, settings)
    struck = eligible & (random.random(len(eligible)) < chance)
    noisy, copies = noisy.doubled(struck, Change.REPEAT, before=False)
    labels = noisy.corpus.labels("chunk").compact()

    def continued(label: str) -> str:
        prefix, chunk_type = split_label(label)
        inside = join_label("I", chunk_type)
        # No label is invented: CoNLL-2000's training set has B-LST and no I-LST.
        return inside if prefix == "B" and inside in labels.vocabulary else label

    ids = labels.ids.copy()
    ids[copies] = labels.take(copies).map(continued).ids_in(labels.vocabulary)
    corpus = replace(noisy.corpus, chunks=Column(ids, labels.vocabulary))
    return replace(noisy, corpus=corpus).counting(
        len(copies), int(eligible.sum()), "repeats", "tokens before a function word"
    )


def _before_function_word(corpus: Corpus, settings: NoiseSettings) -> Mask:
    if corpus.pos is None:
        is_function_word = np.ones(corpus.token_count, dtype=bool)
    elif settings.function_tags:
        is_function_word = corpus.pos.where(settings.function_tags.split().__contains__)
    else:
        prefixes = tuple(settings.content_tags.split())
        is_function_word = ~corpus.pos.where(lambda tag: tag.startswith(prefixes))
    before = np.roll(is_function_word, -1)
    before[corpus.offsets[1:] - 1] = False
    return before
