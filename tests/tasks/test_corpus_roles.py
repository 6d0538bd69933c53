from itertools import permutations

import pytest

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.tasks.corpus_roles import source_target_and_test, training_and_test


def corpora(listing):
    """From ``name:size``. A name that ends in ``.txt`` has no tags."""
    for name, size in (each.split(":") for each in listing.split()):
        tags = None if name.endswith(".txt") else ["X"] * int(size)
        yield Corpus.from_sentences([(["word"] * int(size), tags)], name)


@pytest.mark.parametrize(
    ("listing", "roles"),
    [
        ("a:5", ("a", "a")),
        ("a:5 b:2", ("a", "b")),
        ("TEST.conll:9 latest:2", ("latest", "TEST.conll")),
        ("train:5 dev:3 test:2", ("train", "test")),
    ],
)
def test_training_and_test_in_any_order(listing, roles):
    assert set(map(training_and_test, permutations(corpora(listing)))) == {roles}


@pytest.mark.parametrize(
    ("listing", "roles"),
    [
        ("calls.txt:5", (None, "calls.txt", None)),
        ("source:5", ("source", None, None)),
        ("pool:9 test:5", (None, "pool", "test")),
        ("test:5", (None, "test", None)),
        ("news:2 calls.txt:9", ("news", "calls.txt", None)),
        ("news:9 calls:2", ("news", "calls", None)),
        ("news:9 calls.test:2", ("news", "calls.test", None)),
        ("calls.txt:9 calls.test:2", (None, "calls.txt", "calls.test")),
        ("news:9 pool:5 calls.test:2", ("news", "pool", "calls.test")),
    ],
)
def test_source_target_and_test_in_any_order(listing, roles):
    assert set(map(source_target_and_test, permutations(corpora(listing)))) == {roles}
