import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from tests.support import bracketed, corpora


@given(corpora(), st.data())
def test_selecting_equals_picking_from_a_list(corpus, data):
    chosen = data.draw(st.lists(st.integers(0, len(corpus) - 1), min_size=1))
    assert list(corpus.select(chosen)) == [corpus[number] for number in chosen]


@given(corpora(), corpora())
def test_concatenating_equals_adding_lists(first, second):
    assert list(Corpus.concatenate([first, second])) == [*first, *second]


@given(corpora())
def test_dropping_tokens_drops_the_sentences_that_it_empties(corpus):
    kept = corpus.keep_tokens(corpus.words.where(str.islower))
    expected = [[word for word in sentence.words if word.islower()] for sentence in corpus]
    assert [sentence.words for sentence in kept] == [words for words in expected if words]


@given(corpora())
def test_the_fingerprint_follows_content_and_not_storage(corpus):
    first = np.array([0])
    edited = corpus.chunks.with_strings(first, ["B-NEW"])
    restored = edited.with_strings(first, [corpus.chunks[0]]).compact()
    assert corpus.with_column("chunk", edited) != corpus
    assert corpus.without_layer("chunk") != corpus
    assert corpus.with_column("chunk", restored).renamed("other") == corpus


def test_sentence_breaks_are_part_of_the_fingerprint():
    assert bracketed("a/DT", "b/DT") != bracketed("a/DT b/DT")


@pytest.mark.parametrize(
    ("sentences", "cause"),
    [
        ([(["a"], ["DT"]), (["b", "c"], ["DT"])], "Sentence 2 has 2 words and 1 POS"),
        ([(["a"], None, ["O"]), (["b"],)], "Sentence 2 has 1 words and 0 chunk"),
        ([(["a"],), ([],)], "Sentence 2 has no words"),
        ([("ab cd",)], "must be lists"),
        ([(["a", "b"], "NN")], "must be lists"),
    ],
)
def test_ragged_sentences_are_refused(sentences, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        Corpus.from_sentences(sentences)


def test_negative_numbers_select_from_the_end(news):
    last = len(news) - 1
    assert news.select([-2, 0, -1]).words == news.select([last - 1, 0, last]).words
