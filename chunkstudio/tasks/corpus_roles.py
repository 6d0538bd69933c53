"""Which part each of several corpora that were opened together most likely plays."""

import re
from collections.abc import Callable, Sequence

from chunkstudio.corpus.corpus import Corpus

_HELD_OUT = re.compile(r"(?<![a-z])(test|dev|valid|eval)", re.IGNORECASE)
_SOURCE = re.compile("source|train", re.IGNORECASE)
_TARGET = re.compile("target|pool", re.IGNORECASE)


def training_and_test(corpora: Sequence[Corpus]) -> tuple[str, str]:
    """By their names, and then by size. A corpus that is alone is both."""
    train, *others = sorted(corpora, key=lambda x: (_is_held_out(x), -x.token_count))
    tests = sorted(others, key=lambda x: ("test" not in x.name.lower(), not _is_held_out(x)))
    return train.name, (tests[0] if tests else train).name


def source_target_and_test(corpora: Sequence[Corpus]) -> tuple[str | None, str | None, str | None]:
    """By their names and tags, and then by size. A role that none of them fits is None."""
    left = sorted(corpora, key=lambda each: -each.token_count)

    def take(fits: Callable[[Corpus], object]) -> str | None:
        place = next((at for at, each in enumerate(left) if fits(each)), None)
        return None if place is None else left.pop(place).name

    source = take(lambda each: each.pos is not None and _SOURCE.search(each.name))
    target = take(lambda each: each.pos is None or _TARGET.search(each.name))
    test = take(_is_held_out) if target or len(left) > 2 else None
    if source is None and (target or len(left) > 1):
        source = take(lambda each: each.pos is not None)
    return source, target or take(lambda _: True), test


def _is_held_out(corpus: Corpus) -> bool:
    return _HELD_OUT.search(corpus.name) is not None
