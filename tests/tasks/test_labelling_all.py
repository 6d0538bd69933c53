import numpy as np
import pytest
from hypothesis import given, settings

from chunkstudio.corpus.filters import stray_labels
from chunkstudio.corpus.search import Query, search
from chunkstudio.corpus.spans import sentence_spans
from chunkstudio.tasks.editing.labelling import label_uses
from chunkstudio.tasks.editing.labelling_all import LabelAll, means_whole_spans, preview_label_all
from tests.support import bracketed, rich_corpora

ACME = bracketed("[ORG Acme/A Corp/A] left/A", "[ORG Acme/A]", "Acme/A")


def spans(corpus):
    return [sentence_spans(row) for row in corpus.labels("ner")]


@settings(max_examples=30)
@given(rich_corpora())
def test_relabelling_whole_spans_moves_no_boundary_and_spares_checked_sentences(corpus):
    matches = search(corpus, Query("label:PER", layer="ner"))
    preview = preview_label_all(corpus, matches, LabelAll("them", "ner", "LOC", whole_spans=True))
    expected = [
        row if status == "checked" else [span._replace(type="LOC") for span in row]
        for row, status in zip(spans(corpus), corpus.status("ner"), strict=True)
    ]
    assert spans(preview.result) == expected
    assert preview.result.status("ner") == corpus.status("ner")
    people = sum(span.type == "PER" for row in spans(corpus) for span in row)
    assert preview.changing + preview.spared_as_checked == people
    strays = np.flatnonzero(stray_labels(corpus, corpus.layer("ner")))
    assert label_uses(corpus.layer("ner"), strays)["PER"] == people


@pytest.mark.parametrize(
    ("text", "expected"),
    [("label:ORG", True), ("chunk:B-ORG", True), ("Corp", False), ("label:O", False)],
)
def test_only_a_search_for_spans_means_whole_spans(text, expected):
    query = Query(text)
    assert means_whole_spans(ACME, query, search(ACME, query), ACME.layer("chunk")) is expected


def test_the_selected_occurrence_is_labelled_though_its_sentence_is_checked():
    corpus = ACME.with_labels("chunk", ACME.labels("chunk"), status="checked")
    request = LabelAll("Acme", "chunk", "FIRM", example=3)
    preview = preview_label_all(corpus, search(corpus, Query("Acme")), request)
    assert preview.result.labels("chunk") == [["B-ORG", "I-ORG", "O"], ["B-FIRM"], ["O"]]
    assert (preview.changing, preview.spared_as_checked) == (1, 2)
