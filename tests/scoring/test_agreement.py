import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.project.editing.labelling import copy_labels
from chunkstudio.scoring.agreement import find_differences, measure_agreement
from tests.support import LABELS, bracketed, corpora


@st.composite
def versions(draw):
    corpus = draw(corpora())
    labels = [draw(st.just(label) | LABELS) for label in corpus.chunks.strings()]
    return corpus, corpus.with_column("chunk", Column.from_strings(labels))


@given(versions())
def test_kappa_is_that_of_scikit_learn(pair):
    one, other = (corpus.chunks.strings() for corpus in pair)
    assume(len({*one, *other}) > 1)
    assert measure_agreement(*pair).kappa == pytest.approx(cohen_kappa_score(one, other))


@given(versions())
def test_taking_each_difference_settles_it_alone(pair):
    first, second = pair
    differences = find_differences(first, second)
    for number in range(len(differences)):
        first = copy_labels(first, second, "chunk", differences[number]).apply(first)
        assert len(find_differences(first, second)) < len(differences) - number
    assert first == second


def test_differences_are_whole_chunks_and_single_tags():
    first = bracketed("[NP a/A b/A] [NP c/A d/A] [VP e/A] [PP f/A]", "[NP g/A h/A]")
    second = bracketed("[NP a/A] [NP b/A c/A d/A] [VP e/A] f/A", "[NP g/A h/B]")
    chunks, tags = find_differences(first, second), find_differences(first, second, "pos")
    assert [chunks[0], chunks[1], len(chunks)] == [range(4), range(5, 6), 2]
    assert [tags[0], len(tags)] == [range(7, 8), 1]
    assert measure_agreement(first, second).spans.f1 == pytest.approx(200 * 2 / 9)


def test_one_label_throughout_is_full_agreement():
    corpus = bracketed("a/A b/A")
    assert measure_agreement(corpus, corpus).kappa == 1
    assert len(find_differences(corpus, corpus)) == 0


@pytest.mark.parametrize(
    ("sentences", "cause"),
    [
        (["a/A", "b/A x/A"], "sentence 2 has “c” in one and “x”"),
        (["a/A", "b/A"], "sentence 2 has 2 words in one and 1"),
        (["a/A"], "one has 2 sentences and the other 1"),
    ],
)
def test_other_texts_are_refused_where_they_part(sentences, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        measure_agreement(bracketed("a/A", "b/A c/A"), bracketed(*sentences))
