import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.base.errors import Cancelled
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.models.features import word_shape
from chunkstudio.models.linear.classes import AmbiguityClasses
from chunkstudio.models.linear.features import TokenKeys
from chunkstudio.models.linear.index import NO_FEATURE, KeyIndex
from chunkstudio.models.linear.melt import TEMPLATES
from chunkstudio.models.linear.training import fit_linear
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from tests.support import bracketed, corpora


@given(corpora())
def test_tokens_share_a_key_just_when_they_share_the_feature(corpus):
    def at(words, place):
        return words[place] if 0 <= place < len(words) else None

    features = [
        (at(each.words, n - 2), at(each.pos, n + 1))
        for each in corpus
        for n in range(len(each.pos))
    ]
    keys = TokenKeys(corpus).of("word:-2 pos:1", {}).tolist()
    assert len(set(features)) == len(set(keys)) == len(set(zip(features, keys, strict=True)))


@given(st.sets(st.integers(-(2**63), 2**63 - 1)), st.sets(st.integers(-(2**63), 2**63 - 1)))
def test_the_index_finds_what_a_list_does(kept, others):
    known, asked = sorted(kept), [*others, *kept]
    found = KeyIndex(np.array(known, dtype=np.int64)).find(np.array(asked, dtype=np.int64))
    assert found.tolist() == [known.index(key) if key in kept else NO_FEATURE for key in asked]


def test_shapes():
    assert [word_shape(word) for word in ("McCoy-2", "Éa", "1,000")] == ["AaAa-0", "Aa", "0,0"]


def test_a_word_borrows_the_class_of_its_lower_case_or_last_part():
    corpus = bracketed("one/CD one/CD one/NN rare/JJ")
    classes = AmbiguityClasses.count(corpus.words, corpus.pos)
    found = [classes.of(word) for word in ("one", "ONE", "fifty-one", "rare")]
    assert found == ["0 CD NN", "1 CD NN", "2 CD NN", ""]


def test_decoding_gives_the_scores_of_the_classifier(news):
    from sklearn.linear_model import RidgeClassifier

    corpus, expected = news.select(range(30)), []

    def solve(matrix, labels):
        classifier = RidgeClassifier(fit_intercept=False, alpha=0.01).fit(matrix, labels)
        expected.append(classifier.decision_function(matrix))
        return classifier.coef_

    tagger = fit_linear(Training(corpus, "pos"), TEMPLATES, solve, None, SILENT)
    scores = tagger.scores(tagger.features(TokenKeys(corpus), corpus.words.map(tagger.classes.of)))
    # With the gold labels chosen, decoding meets the histories that training saw.
    assert (tagger.decode(scores, corpus.offsets) == corpus.pos.ids_in(tagger.labels)).all()
    assert np.allclose(scores, expected[0], atol=1e-4)


@pytest.mark.parametrize("name", ["maxent", "svm"])
def test_a_tagger_is_about_as_sure_as_it_is_right(name, conll_train):
    train, test = conll_train.select(range(1500)), conll_train.select(range(1500, 1700))
    found = ModelSpec(name).fit(Training(train, "pos")).probabilities(test)
    right = found.likeliest().matches(test.pos).mean()
    assert found.shares.max(axis=1).mean() == pytest.approx(right, abs=0.1)


def test_cancel_does_not_wait_for_the_solver(news):
    progress, released = Progress(), threading.Event()

    def solve(matrix, labels):
        progress.cancel()
        released.wait()

    with pytest.raises(Cancelled):
        fit_linear(Training(news, "pos"), TEMPLATES, solve, None, progress)
    released.set()
