"""Counts as the window words them."""

from chunkstudio.corpus.corpus import Corpus


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def size_of(corpus: Corpus) -> str:
    return f"{counted(len(corpus), 'sentence')}, {counted(corpus.token_count, 'token')}"
