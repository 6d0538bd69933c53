import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.sampling import sample_corpus, split_corpus

NUMBERS = Corpus.from_sentences([([str(number)],) for number in range(100)])


def numbers(corpus):
    return [int(word) for word in corpus.words.strings()]


def test_a_split_shares_out_every_sentence_in_order():
    first, rest = map(numbers, split_corpus(NUMBERS, 0.8, seed=1))
    assert len(first) == 80
    assert first == sorted(first) != list(range(80))
    assert sorted(first + rest) == list(range(100))
    assert numbers(split_corpus(NUMBERS, 0.8, seed=1)[0]) == first
    assert numbers(split_corpus(NUMBERS, 0.8, seed=2)[0]) != first


def test_no_part_is_empty_and_no_seed_takes_the_start():
    assert numbers(split_corpus(NUMBERS, 0.001, seed=None)[0]) == [0]
    assert numbers(split_corpus(NUMBERS, 0.999, seed=None)[1]) == [99]


def test_larger_samples_hold_smaller_ones():
    small, large = (set(numbers(sample_corpus(NUMBERS, size, seed=3))) for size in (10, 30))
    assert small < large


def test_impossible_requests_are_named():
    with pytest.raises(ChunkStudioError, match="between 0 and 1"):
        split_corpus(NUMBERS, 80, seed=1)
    with pytest.raises(ChunkStudioError, match="two sentences"):
        split_corpus(NUMBERS.select([0]), 0.5, seed=1)
    with pytest.raises(ChunkStudioError, match="from 1 to 100"):
        sample_corpus(NUMBERS, 101, seed=1)
