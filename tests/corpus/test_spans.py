from hypothesis import given

from chunkstudio.corpus.spans import (
    Span,
    find_spans,
    ill_formed,
    repaired,
    sentence_labels,
    sentence_spans,
)
from tests.support import corpora


def test_a_stray_inside_label_opens_a_chunk():
    labels = ["I-NP", "I-NP", "B-NP", "I-work-of-art", "O", "I-NP"]
    assert sentence_spans(labels) == [
        (0, 2, "NP"),
        (2, 3, "NP"),
        (3, 4, "work-of-art"),
        (5, 6, "NP"),
    ]


@given(corpora())
def test_whole_corpus_spans_equal_those_read_a_sentence_at_a_time(corpus):
    spans = find_spans(corpus.chunks, corpus.offsets)
    assert list(map(Span, spans.starts, spans.stops, spans.types.strings())) == [
        (offset + start, offset + stop, chunk_type)
        for offset, sentence in zip(corpus.offsets, corpus, strict=False)
        for start, stop, chunk_type in sentence_spans(sentence.chunks)
    ]


@given(corpora())
def test_repair_changes_just_the_ill_formed_labels(corpus):
    mended = repaired(corpus.chunks, corpus.offsets)
    expected = [sentence_labels(sentence_spans(each.chunks), len(each.words)) for each in corpus]
    assert [each.chunks for each in corpus.with_column("chunk", mended)] == expected
    assert (~mended.matches(corpus.chunks) == ill_formed(corpus.chunks, corpus.offsets)).all()
