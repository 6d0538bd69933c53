"""Which part each of several corpora that were opened together most likely plays."""

import re
from collections.abc import Sequence

from chunkstudio.corpus.corpus import Corpus

_HELD_OUT = re.compile(r"(?<![a-z])(test|dev|valid|eval)", re.IGNORECASE)


def training_and_test(corpora: Sequence[Corpus]) -> tuple[str, str]:
    """By their names, and then by size. A corpus that is alone is both."""
    train, *others = sorted(corpora, key=lambda x: (_is_held_out(x), -x.token_count))
    tests = sorted(others, key=lambda x: ("test" not in x.name.lower(), not _is_held_out(x)))
    return train.name, (tests[0] if tests else train).name


def source_target_and_test(corpora: Sequence[Corpus]) -> tuple[str | None, str, str | None]:
    """The source is the largest with POS tags, unless that would leave no target."""
    tagged = [each for each in corpora if each.pos is not None]
    test = next((each.name for each in tagged if _is_held_out(each)), None)
    if len(corpora) == len(tagged) <= 2:
        test = None
    rest = (each for each in corpora if each.name != test)
    source, *others = sorted(rest, key=lambda x: (x.pos is None, -x.token_count))
    if source.pos is None or not others:
        return None, source.name, test
    return source.name, min(others, key=lambda x: x.pos is not None).name, test


def _is_held_out(corpus: Corpus) -> bool:
    return _HELD_OUT.search(corpus.name) is not None
