"""The three kinds of noise of Osborne (2002). Each strikes tokens independently."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from chunkstudio.base.arrays import Integers, Mask
from chunkstudio.corpus.column import UNKNOWN, Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import NO_TAG, POS, UPOS, Kind, Layer
from chunkstudio.corpus.spans import OUTSIDE, continuing, split_label
from chunkstudio.noise.noisy import Change, NoiseSettings, Noisy

# Universal Dependencies has a tag of its own for a filled pause.
_PAUSE_TAGS = {UPOS: "INTJ"}


def white(noisy: Noisy, chance: float, random: Generator, _: NoiseSettings) -> Noisy:
    """Redraw labels uniformly from all that the layer uses, the true one included."""
    labels, labelled = noisy.labels.compact(), noisy.labelled_tokens()
    struck = random.random(len(labels)) < chance
    used = np.arange(len(labels.vocabulary), dtype=np.int32)
    if labelled is not None:
        struck &= labelled
        used = np.unique(labels.ids[labelled]) if labelled.any() else used
    drawn = random.integers(len(used), size=len(labels), dtype=np.int32)
    drawn = drawn if labelled is None else used[drawn]
    # np.where branches on each token, which takes seven times as long on a random mask.
    redrawn = Column(labels.ids + struck * (drawn - labels.ids), labels.vocabulary)
    changed = redrawn.ids != labels.ids
    chances = len(labels) if labelled is None else int(labelled.sum())
    return (
        noisy.relabelled(redrawn, changed)
        .counting(int(np.count_nonzero(struck)), chances, "labels redrawn", "tokens")
        .counting(int(np.count_nonzero(changed)), chances, "labels changed", "tokens")
    )


def filled(noisy: Noisy, chance: float, random: Generator, settings: NoiseSettings) -> Noisy:
    """Put a pause before words. It copies the label before it, or has O at a sentence's start.

    In other layers of spans it lies within a span or outside any, so that those stay as they are.
    """
    token_count = noisy.corpus.token_count
    noisy, pauses = noisy.doubled(random.random(token_count) < chance, Change.PAUSE, before=True)
    corpus, target = noisy.corpus, noisy.corpus.find_layer(noisy.layer)
    starts = corpus.offsets[:-1]
    opening_pauses = starts[noisy.changes[starts] == Change.PAUSE]
    for layer in corpus.all_layers:
        labels = layer.column
        if layer.kind is Kind.TAGS:
            is_pos = layer is target or layer is noisy.corpus.find_layer(POS)
            tag = settings.filler_tag if is_pos else _PAUSE_TAGS.get(layer.name, NO_TAG)
            labels = labels.with_strings(_in_labelled(pauses, corpus, layer), [tag])
        elif layer is target:
            ids = labels.ids.copy()
            ids[pauses] = ids[pauses - 1]
            labels = Column(ids, labels.vocabulary).with_strings(opening_pauses, [OUTSIDE])
        else:
            # So far a pause has the label of the word after it.
            inside = labels.take(pauses).matches(labels.take(pauses - 1).map(continuing))
            labels = labels.with_strings(np.union1d(pauses[~inside], opening_pauses), [OUTSIDE])
        corpus = corpus.with_layer(layer.with_column(labels))
    corpus = replace(corpus, words=corpus.words.with_strings(pauses, [settings.filler]))
    return replace(noisy, corpus=corpus).counting(len(pauses), token_count, "pauses", "tokens")


def repeat(noisy: Noisy, chance: float, random: Generator, settings: NoiseSettings) -> Noisy:
    """Double words that stand before a function word. The copy continues the word's spans."""
    eligible = _before_function_word(noisy.corpus, settings)
    struck = eligible & (random.random(len(eligible)) < chance)
    noisy, copies = noisy.doubled(struck, Change.REPEAT, before=False)
    corpus, target = noisy.corpus, noisy.corpus.find_layer(noisy.layer)
    for layer in corpus.layers_of(Kind.SPANS):
        labels = layer.column.compact()
        copied = labels.take(copies)
        continued = copied.map(continuing)
        # No label is invented for the parser: CoNLL-2000's training set has B-LST and no I-LST.
        vocabulary = labels.vocabulary.including(() if layer is target else continued.vocabulary)
        ids, inside = labels.ids.copy(), continued.ids_in(vocabulary)
        is_span = copied.where(lambda label: split_label(label)[0] != OUTSIDE)
        ids[copies] = np.where(is_span & (inside != UNKNOWN), inside, copied.ids)
        corpus = corpus.with_layer(replace(layer, column=Column(ids, vocabulary)))
    return replace(noisy, corpus=corpus).counting(
        len(copies), int(eligible.sum()), "repeats", "tokens before a function word"
    )


def _in_labelled(tokens: Integers, corpus: Corpus, layer: Layer) -> Integers:
    if layer.labelled.all():
        return tokens
    return tokens[layer.labelled[corpus.sentences_of(tokens)]]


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
