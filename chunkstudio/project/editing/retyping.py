"""Edits of words and of where sentences end. Every layer, and each token's place, follows them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import NO_OFFSET
from chunkstudio.corpus.layer import NO_TAG, Kind, Layer
from chunkstudio.corpus.source import NEW_TOKEN
from chunkstudio.corpus.spans import OUTSIDE, continuing, opening
from chunkstudio.project.editing.labelling import quoted_words
from chunkstudio.project.edits import Splice, passage


def replace_words(corpus: Corpus, start: int, stop: int, words: Sequence[str]) -> Splice:
    """Put `words` in place of these tokens of a sentence: to edit, split, join, add or delete."""
    if any(word.splitlines() != [word] or "\t" in word or not word.strip() for word in words):
        raise ChunkStudioError("A word cannot be empty, or hold a tab or a line break.")
    sentence = corpus.sentence_of(start)
    old, first = passage(corpus, sentence, sentence + 1), corpus.bounds(sentence)[0]
    begin, end, typed = start - first, stop - first, list(words)
    while begin < end and typed and old.words[begin] == typed[0]:
        begin, typed = begin + 1, typed[1:]
    while begin < end and typed and old.words[end - 1] == typed[-1]:
        end, typed = end - 1, typed[:-1]
    if typed or end - begin < old.token_count:
        document = corpus.document_of(sentence)
        new = _retyped(old, begin, end, typed, document.text if document else "")
    elif len(corpus) > 1:
        new = old.select([])
    else:
        raise ChunkStudioError("A corpus must keep at least one word.")
    description = f"{'Retype' if words else 'Delete'} {quoted_words(corpus, start, stop)}"
    return _splice(description, sentence, old, new)


def split_sentence(corpus: Corpus, token: int) -> Splice:
    """Start a new sentence at the token. The first half keeps the id, the flag and the note."""
    sentence = corpus.sentence_of(token)
    old, position = passage(corpus, sentence, sentence + 1), token - corpus.bounds(sentence)[0]
    if position == 0:
        raise ChunkStudioError("A sentence starts at this word already.")
    offsets = np.array([0, position, old.token_count], dtype=np.int32)
    halves = _opened_at(old, position).cut_at(offsets)
    info = replace(
        halves.info,
        flags=np.append(old.info.flags, False),
        notes=Column.from_strings([old.info.notes[0], ""]),
    )
    return _splice(f"Split sentence {sentence + 1:,}", sentence, old, replace(halves, info=info))


def join_sentences(corpus: Corpus, sentence: int) -> Splice:
    """Join the sentence to the one before it, whose id the whole keeps.

    It has the flags and notes of both, and in each layer the less trusted of their statuses.
    """
    if sentence == 0:
        raise ChunkStudioError("There is no sentence before this one to join it to.")
    old = passage(corpus, sentence - 1, sentence + 1)
    if old.info.documents[0] != old.info.documents[1]:
        raise ChunkStudioError("The sentence before this one is in another document.")
    cut = _opened_at(old, int(old.offsets[1]))
    info = replace(
        old.info.take(slice(1)),
        flags=old.info.flags[:1] | old.info.flags[1:],
        notes=Column.from_strings(["\n".join(filter(None, old.info.notes.strings()))]),
    )
    layers = (replace(each, statuses=each.statuses.min(keepdims=True)) for each in cut.all_layers)
    new = replace(cut, offsets=old.offsets[::2], info=info, all_layers=tuple(layers))
    return _splice(f"Join sentences {sentence:,} and {sentence + 1:,}", sentence - 1, old, new)


def _splice(description: str, first: int, old: Corpus, new: Corpus) -> Splice:
    if new.lengths.max(initial=0) > MAX_SENTENCE_TOKENS:
        raise ChunkStudioError(
            f"The sentence would pass the limit of {MAX_SENTENCE_TOKENS:,} tokens."
        )
    return Splice(description, first, old, new)


def _opened_at(sentences: Corpus, token: int) -> Corpus:
    """The sentences with no span running on into the token."""
    for layer in sentences.layers_of(Kind.SPANS):
        column = layer.column.with_strings(np.array([token]), [opening(layer.column[token])])
        sentences = sentences.with_layer(replace(layer, column=column))
    return sentences


def _retyped(old: Corpus, begin: int, end: int, words: list[str], text: str) -> Corpus:
    """The sentence with other words from `begin` to `end`, each in an old one's place."""
    extents, origins = old.extents, old.origins
    if extents is not None:
        placed = np.array(_places(text, extents, begin, end, words), dtype=np.int32).reshape(-1, 2)
        extents = np.concatenate([extents[:begin], placed, extents[end:]])
    if origins is not None:
        inherited = [*origins[begin:end], *[NEW_TOKEN] * len(words)][: len(words)]
        origins = np.concatenate([origins[:begin], np.array(inherited, np.int32), origins[end:]])
    all_words = [*old.words.strings(0, begin), *words, *old.words.strings(end)]
    return replace(
        old,
        words=Column.from_strings(all_words),
        offsets=np.array([0, len(all_words)], dtype=np.int32),
        all_layers=tuple(_relabelled(each, begin, end, len(words)) for each in old.all_layers),
        extents=extents,
        origins=origins,
    )


def _relabelled(layer: Layer, begin: int, end: int, count: int) -> Layer:
    """The layer for `count` words from `begin` to `end`. Further ones run on from the last."""
    labels = layer.column.strings()
    before, old, after = labels[:begin], labels[begin:end], labels[end:]
    if layer.kind is Kind.TAGS:
        further = old[-1] if old else NO_TAG
    elif old:
        further = continuing(old[-1])
    else:
        is_inside = before and after and after[0] == continuing(before[-1])
        further = after[0] if is_inside else OUTSIDE
    start = [*before, *[*old, *[further] * count][:count]]
    if layer.kind is Kind.SPANS and (dropped := old[count:]) and after:
        runs_on = start and all(label == continuing(start[-1]) for label in [*dropped, after[0]])
        after[0] = after[0] if runs_on else opening(after[0])
    return replace(layer, column=Column.from_strings([*start, *after]))


def _places(
    text: str, extents: Ints, begin: int, end: int, words: list[str]
) -> list[tuple[int, int]]:
    """Where the new words stand in the text. Together they cover what the old ones did."""
    if begin == end:
        place = int(extents[begin - 1, 1] if begin else extents[0, 0])
        return [(place, place)] * len(words)
    old = [(start, stop) for start, stop in extents[begin:end].tolist()]
    start, stop = old[0][0], old[-1][1]
    if start != NO_OFFSET and "".join(words) == "".join(text[start:stop].split()):
        letters = [at for at in range(start, stop) if not text[at].isspace()]
        stops = np.cumsum([len(word) for word in words]).tolist()
        pairs = zip(words, stops, strict=True)
        return [(letters[after - len(word)], letters[after - 1] + 1) for word, after in pairs]
    kept = old[: len(words)]
    if kept:
        kept[-1] = (kept[-1][0], stop)
    return kept + [(stop, stop)] * (len(words) - len(kept))
