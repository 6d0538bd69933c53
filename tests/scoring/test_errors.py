from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.corpus.column import Column
from chunkstudio.corpus.spans import sentence_spans
from chunkstudio.scoring.errors import (
    NO_SPAN,
    errors_not_shared,
    find_errors,
    label_confusion,
    type_confusion,
)
from chunkstudio.scoring.spans import score_labels
from tests.support import LABELS, bracketed, corpora

GOLD = bracketed("[NP a/D b/N] [VP c/V] d/X", "[NP e/N] f/X [PP g/P]")


def errors_of(*sentences):
    return find_errors(GOLD.chunks, bracketed(*sentences).chunks, GOLD.offsets)


@st.composite
def predictions(draw):
    corpus = draw(corpora())
    labels = draw(st.lists(LABELS, min_size=corpus.token_count, max_size=corpus.token_count))
    return corpus, corpus.with_column("chunk", Column.from_strings(labels))


def test_each_kind_of_error_is_found_with_its_sentence():
    assert errors_of("[NP a/D] [NP b/N] [NP c/V] d/X", "e/N [VP f/X] [PP g/P]") == [
        (0, 2, 0, "boundary", "NP", "NP"),
        (2, 3, 0, "type", "VP", "NP"),
        (4, 5, 1, "missed", "NP", ""),
        (5, 6, 1, "spurious", "", "VP"),
    ]


def test_a_place_where_both_go_wrong_is_shared_whatever_the_kind():
    ours = errors_of("a/D b/N [NP c/V] [NP d/X]", "[NP e/N] [VP f/X] [PP g/P]")
    theirs = errors_of("[VP a/D b/N] [VP c/V] [VP d/X]", "[NP e/N] f/X g/P")
    assert [(e.start, e.kind) for e in errors_not_shared(ours, theirs)] == [
        (2, "type"),
        (5, "spurious"),
    ]
    assert [(e.start, e.kind) for e in errors_not_shared(theirs, ours)] == [(6, "missed")]


@given(predictions())
def test_errors_equal_those_found_by_comparing_every_pair_of_chunks(pair):
    gold, predicted = pair
    expected = []
    for sentence, (right, guessed) in enumerate(zip(gold, predicted, strict=True)):
        wanted, found = sentence_spans(right.chunks), sentence_spans(guessed.chunks)
        first = gold.bounds(sentence)[0]
        for chunk in set(wanted) - set(found):
            rivals = [f for f in found if f.start < chunk.stop and chunk.start < f.stop]
            kind = "missed" if not rivals else "type" if rivals[0][:2] == chunk[:2] else "boundary"
            expected.append((first + chunk.start, first + chunk.stop, sentence, kind))
        expected += [
            (first + chunk.start, first + chunk.stop, sentence, "spurious")
            for chunk in found
            if set(right.chunks[chunk.start : chunk.stop]) == {"O"}
        ]
    errors = find_errors(gold.chunks, predicted.chunks, gold.offsets)
    assert [error[:4] for error in errors] == sorted(expected)


@given(predictions())
def test_label_confusion_counts_each_token(pair):
    gold, predicted = pair
    confusion = label_confusion(gold.chunks, predicted.chunks)
    cells = {
        (right, guessed): confusion.counts[row, column]
        for row, right in enumerate(confusion.labels)
        for column, guessed in enumerate(confusion.labels)
        if confusion.counts[row, column]
    }
    assert cells == Counter(zip(gold.chunks.strings(), predicted.chunks.strings(), strict=True))


@given(predictions())
def test_type_confusion_adds_up_to_the_scores(pair):
    gold, predicted = pair
    confusion = type_confusion(gold.chunks, predicted.chunks, gold.offsets)
    by_type = score_labels(gold.chunks, predicted.chunks, gold.offsets).by_type
    assert confusion.labels == (*by_type, NO_SPAN)
    for number, counts in enumerate(by_type.values()):
        assert confusion.counts[number].sum() == counts.gold
        assert confusion.counts[:, number].sum() == counts.found
        assert confusion.counts[number, number] == counts.correct
