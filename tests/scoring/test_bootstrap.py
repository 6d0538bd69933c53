import numpy as np
import pytest
from scipy import stats

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.noise.registry import apply_noise
from chunkstudio.scoring.bootstrap import f1_interval, paired_bootstrap
from chunkstudio.scoring.spans import score_labels


def system(corpus, rate, seed):
    return apply_noise(corpus, "annotator", rate, seed).corpus


def tallies(gold, predicted):
    pairs = ((gold.select([s]), predicted.select([s])) for s in range(len(gold)))
    scores = [score_labels(a.chunks, b.chunks, a.offsets) for a, b in pairs]
    return np.array([(each.correct, each.gold + each.found) for each in scores]).T


def difference(correct, chunks, other_correct, other_chunks, axis=-1):
    return 200 * (
        correct.sum(axis) / chunks.sum(axis) - other_correct.sum(axis) / other_chunks.sum(axis)
    )


@pytest.fixture(scope="module")
def close_pair(news):
    first, second = system(news, 10, 1), system(news, 12, 2)
    result = paired_bootstrap(news.chunks, first.chunks, second.chunks, news.offsets)
    return result, tallies(news, first), tallies(news, second)


def test_the_interval_is_that_of_scipy(close_pair):
    result, first, second = close_pair
    theirs = stats.bootstrap(
        (*first, *second), difference, paired=True, method="percentile", random_state=1
    ).confidence_interval
    assert result.difference.value == pytest.approx(difference(*first, *second))
    assert (result.difference.low, result.difference.high) == pytest.approx(theirs, abs=0.1)


def test_the_p_value_is_near_that_of_swapping_sentences_at_random(close_pair):
    result, first, second = close_pair
    swapped = np.random.default_rng(1).random((5000, 1, first.shape[1])) < 0.5
    one, other = np.where(swapped, first, second), np.where(swapped, second, first)
    chance = difference(one[:, 0], one[:, 1], other[:, 0], other[:, 1])
    expected = np.mean(np.abs(chance) >= abs(result.difference.value))
    assert result.p_value == pytest.approx(expected, abs=0.02)


def test_equal_systems_do_not_differ_and_distant_ones_do(news):
    good, bad = system(news, 5, 1).chunks, system(news, 40, 1).chunks
    same = paired_bootstrap(news.chunks, good, good, news.offsets, resamples=300)
    assert (same.p_value, same.difference.low, same.difference.high) == (1, 0, 0)
    assert paired_bootstrap(news.chunks, good, bad, news.offsets, resamples=999).p_value == 0.001


def test_one_system_has_an_interval_around_its_score(news):
    labels = system(news, 20, 1).chunks
    interval = f1_interval(news.chunks, labels, news.offsets)
    assert interval.value == pytest.approx(score_labels(news.chunks, labels, news.offsets).f1)
    assert interval.low < interval.value < interval.high


def test_too_few_resamples_are_refused(news):
    with pytest.raises(ChunkStudioError, match="from 100"):
        paired_bootstrap(news.chunks, news.chunks, news.chunks, news.offsets, resamples=0)
