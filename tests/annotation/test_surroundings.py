import numpy as np
import pytest
from hypothesis import given

from chunkstudio.annotation.suspects.consistency import word_means
from chunkstudio.annotation.suspects.surroundings import carelessness, neighbours_news
from tests.support import bracketed, corpora


@given(corpora())
def test_carelessness_is_the_doubt_nearby_over_the_usual(corpus):
    random, sentences = np.random.default_rng(1), corpus.sentence_numbers()
    doubts, labels = random.random(corpus.token_count), random.integers(2, size=corpus.token_count)
    usual = np.array(
        [doubts[labels == each].sum() / ((labels == each).sum() + 1) for each in labels]
    )
    found = np.transpose(carelessness(doubts, labels, corpus))
    for token, sentence in enumerate(sentences):
        apart = np.abs(sentences - sentence)
        own = (apart == 0) & (np.abs(np.arange(len(doubts)) - token) > 2)
        around = np.exp(-apart / 3) * (apart > 0) * (apart <= 12)
        expected = [(each @ doubts + 1) / (each @ usual + 1) for each in (own, around)]
        assert found[token] == pytest.approx(expected)


def test_a_neighbour_that_turns_out_a_determiner_speaks_for_a_noun_within_its_sentence():
    determiner, noun, verb = range(3)
    labels = np.array([determiner, noun, verb, verb] * 20, dtype=np.int32)
    unseen = np.full((len(labels), 3), 1 / 3, dtype=np.float32)
    informed = unseen.copy()
    informed[[0, 4]] = np.eye(3)[determiner]
    news = neighbours_news(informed, unseen, labels, np.array([0, 5, len(labels)], dtype=np.int32))
    assert news[1, noun] > 1 > news[1, verb]
    assert news[5] == pytest.approx(1)


def test_each_token_gets_the_mean_of_its_word():
    shares = np.float32([[1, 0], [0.3, 0.7], [0, 1]])
    means = word_means(bracketed("a/X b/X", "a/X").words, shares)
    assert means == pytest.approx(np.float32([[0.5, 0.5], [0.3, 0.7], [0.5, 0.5]]))
