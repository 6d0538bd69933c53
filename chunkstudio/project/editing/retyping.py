"""Edits of words and of where sentences end. Labels and places in the source file stay put."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.source import NEW_TOKEN
from chunkstudio.corpus.spans import OUTSIDE, join_label, split_label
from chunkstudio.project.editing.labelling import opening, quoted_words
from chunkstudio.project.edits import BLANKS, Splice


class _Token(NamedTuple):
    word: str
    pos: str = BLANKS["pos"]
    chunk: str = OUTSIDE
    origin: int = NEW_TOKEN


def replace_words(corpus: Corpus, start: int, stop: int, words: Sequence[str]) -> Splice:
    """Put `words` in place of these tokens of a sentence: to edit, split, join, add or delete."""
    if any(word.splitlines() != [word] or "\t" in word or not word.strip() for word in words):
        raise ChunkStudioError("A word cannot be empty, or hold a tab or a line break.")
    sentence = corpus.sentence_of(start)
    old = _tokens(corpus, sentence)
    first = corpus.bounds(sentence)[0]
    begin, end, typed = start - first, stop - first, list(words)
    while begin < end and typed and old[begin].word == typed[0]:
        begin, typed = begin + 1, typed[1:]
    while begin < end and typed and old[end - 1].word == typed[-1]:
        end, typed = end - 1, typed[:-1]
    rest = old[end:]
    if begin == end:
        inside = bool(rest) and begin > 0 and _continues(old[begin - 1], rest[0])
        middle = [_Token(word, chunk=rest[0].chunk if inside else OUTSIDE) for word in typed]
    else:
        middle = _inherit(old[begin:end], typed)
        dropped = old[begin + len(typed) : end]
        before = [*old[:begin], *middle][-1:]
        runs_on = before and all(_continues(before[0], token) for token in dropped + rest[:1])
        if dropped and not runs_on:
            rest = _opened(rest)
    new = [*old[:begin], *middle, *rest]
    if not new and len(corpus) == 1:
        raise ChunkStudioError("A corpus must keep at least one word.")
    description = f"{'Retype' if words else 'Delete'} {quoted_words(corpus, start, stop)}"
    return _splice(corpus, sentence, [old], [new] if new else [], description)


def split_sentence(corpus: Corpus, token: int) -> Splice:
    """Start a new sentence at the token."""
    sentence = corpus.sentence_of(token)
    old, position = _tokens(corpus, sentence), token - corpus.bounds(sentence)[0]
    if position == 0:
        raise ChunkStudioError("A sentence starts at this word already.")
    halves = [old[:position], _opened(old[position:])]
    return _splice(corpus, sentence, [old], halves, f"Split sentence {sentence + 1:,}")


def join_sentences(corpus: Corpus, sentence: int) -> Splice:
    """Join the sentence to the one before it."""
    if sentence == 0:
        raise ChunkStudioError("There is no sentence before this one to join it to.")
    before, after = _tokens(corpus, sentence - 1), _tokens(corpus, sentence)
    description = f"Join sentences {sentence:,} and {sentence + 1:,}"
    return _splice(corpus, sentence - 1, [before, after], [before + _opened(after)], description)


def _inherit(old: list[_Token], words: list[str]) -> list[_Token]:
    """Each word takes an old token's place, and any more run on from the last of them."""
    chunk_type = split_label(old[-1].chunk)[1]
    chunk = OUTSIDE if old[-1].chunk == OUTSIDE else join_label("I", chunk_type)
    kept = [token._replace(word=word) for token, word in zip(old, words, strict=False)]
    return kept + [_Token(word, old[-1].pos, chunk) for word in words[len(old) :]]


def _continues(before: _Token, token: _Token) -> bool:
    prefix, chunk_type = split_label(before.chunk)
    return prefix != OUTSIDE and token.chunk == join_label("I", chunk_type)


def _opened(tokens: list[_Token]) -> list[_Token]:
    return [token._replace(chunk=opening(token.chunk)) for token in tokens[:1]] + tokens[1:]


def _tokens(corpus: Corpus, sentence: int) -> list[_Token]:
    words, pos, chunks = corpus[sentence]
    start, stop = corpus.bounds(sentence)
    return list(
        map(
            _Token,
            words,
            pos or [BLANKS["pos"]] * len(words),
            chunks or [OUTSIDE] * len(words),
            [NEW_TOKEN] * len(words) if corpus.origins is None else corpus.origins[start:stop],
        )
    )


def _splice(
    corpus: Corpus, first: int, old: list[list[_Token]], new: list[list[_Token]], description: str
) -> Splice:
    if any(len(sentence) > MAX_SENTENCE_TOKENS for sentence in new):
        raise ChunkStudioError(
            f"The sentence would pass the limit of {MAX_SENTENCE_TOKENS:,} tokens."
        )

    def passage(sentences: list[list[_Token]]) -> Corpus:
        tokens = [token for sentence in sentences for token in sentence]
        pos = Column.from_strings([token.pos for token in tokens])
        chunks = Column.from_strings([token.chunk for token in tokens])
        return Corpus(
            words=Column.from_strings([token.word for token in tokens]),
            offsets=offsets_from_lengths(np.array([len(each) for each in sentences], np.int32)),
            pos=None if corpus.pos is None else pos,
            chunks=None if corpus.chunks is None else chunks,
            origins=np.array([token.origin for token in tokens], dtype=np.int32),
        )

    return Splice(description, first, passage(old), passage(new))
