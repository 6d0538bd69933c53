from collections import Counter

from hypothesis import given

from chunkstudio.corpus.spans import sentence_spans
from chunkstudio.corpus.statistics import corpus_statistics, percentages
from tests.support import bracketed, corpora


@given(corpora())
def test_tallies_agree_with_counting_strings(corpus):
    statistics = corpus_statistics(corpus)
    spans = [span for sentence in corpus for span in sentence_spans(sentence.chunks)]
    assert statistics.types == Counter(span.type for span in spans)
    assert Counter(statistics.span_lengths) == Counter(str(s.stop - s.start) for s in spans)
    assert statistics.sizes["Distinct words"] == len(set(corpus.words.strings()))
    pairs = {(p, c): n for p, row in statistics.labels_by_pos.items() for c, n in row.items()}
    assert pairs == Counter(zip(corpus.pos.strings(), corpus.chunks.strings(), strict=True))


def test_conll_2000_has_its_published_sizes(conll_train):
    statistics = corpus_statistics(conll_train)
    assert (statistics.sizes["Tokens"], statistics.sizes["Chunks"]) == (211_727, 106_978)
    assert next(iter(statistics.types.items())) == ("NP", 55_081)


def test_label_given_pos_is_a_distribution():
    corpus = bracketed("[NP a/DT dog/NN house/NN] [NP cats/NN] [VP run/VB] oh/NN")
    by_pos = corpus_statistics(corpus).labels_by_pos
    assert percentages(by_pos["NN"]) == {"I-NP": 50, "B-NP": 25, "O": 25}
    assert list(corpus.layer("chunk").label_counts()) == ["NP", "VP"]
    assert list(corpus.layer("pos").label_counts()) == ["NN", "DT", "VB"]


def test_raw_text_has_sizes_alone(news):
    raw = news.without_layer("pos").without_layer("chunk")
    statistics = corpus_statistics(raw)
    assert statistics.sizes["Sentences"] == len(news)
    assert statistics.labels == statistics.pos_tags == statistics.labels_by_pos == {}
    assert list(corpus_statistics(raw, "chunk").types) == []
