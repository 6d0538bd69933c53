from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chunkstudio.corpus.document import Document
from chunkstudio.corpus.filters import (
    Filters,
    carried_over,
    matching_documents,
    passing,
    stray_labels,
)
from chunkstudio.corpus.layer import Status
from chunkstudio.project.editing.retyping import join_sentences, split_sentence
from tests.support import bracketed, rich_corpora

SELDOM = st.sampled_from([False, False, False, True])
FILTERS = st.builds(
    Filters,
    statuses=st.frozensets(st.sampled_from(Status), max_size=3),
    flagged=SELDOM,
    noted=SELDOM,
    blank=SELDOM,
    ill_formed=SELDOM,
    matching=SELDOM,
    differs_from=st.sampled_from(["", "", "other"]),
    documents=st.sampled_from(["", "", "year=0"]),
)


@settings(max_examples=60)
@given(rich_corpora(), FILTERS)
def test_a_sentence_passes_if_it_meets_every_filter(corpus, filters):
    rows, statuses = corpus.labels("ner"), corpus.status("ner")
    others = [[label.replace("LOC", "PER") for label in row] for row in rows]
    corpus = corpus.with_labels("other", others)
    found = np.arange(corpus.token_count) % 7 == 0

    def meets(n):
        pairs = zip(["O", *rows[n]], rows[n], strict=False)
        conditions = {
            "statuses": Status.named(statuses[n]) in filters.statuses,
            "flagged": corpus.info.flags[n],
            "noted": corpus.info.notes[n],
            "blank": set(rows[n]) == {"O"},
            "ill_formed": any(x == "I-PER" and not last.endswith("PER") for last, x in pairs),
            "matching": any(token % 7 == 0 for token in range(*corpus.bounds(n))),
            "differs_from": rows[n] != others[n],
            "documents": corpus.document_of(n).metadata["year"] == 0,
        }
        return all(met for name, met in conditions.items() if getattr(filters, name))

    expected = [meets(n) for n in range(len(corpus))]
    assert passing(corpus, corpus.layer("ner"), filters, found).tolist() == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("year=19", []),
        ("year = 1996", [0]),
        ("meta.source=Reuters", [0]),
        ("topics=sport", [1]),
        ("document=b.txt", [1]),
        ("REUT", [0, 1]),
        ("id=7", [1]),
    ],
)
def test_documents_are_found_by_exact_value_or_by_text(query, expected):
    documents = (
        Document("a.txt", {"year": 1996, "meta": {"source": "Reuters"}}),
        Document("b.txt", {"topics": ["arts", "sport"], "url": "reuters.example/?id=7"}),
    )
    corpus = replace(bracketed("a/A"), documents=documents)
    assert np.flatnonzero(matching_documents(corpus, query)).tolist() == expected


def test_what_was_shown_stays_shown_through_a_split_and_a_join():
    corpus, shown = bracketed("a/A", "b/A c/A", "d/A"), np.array([1])
    split = split_sentence(corpus, 2).apply(corpus)
    assert carried_over(shown, corpus, split).tolist() == [False, True, True, False]
    joined = join_sentences(corpus, 1).apply(corpus)
    assert carried_over(shown, corpus, joined).tolist() == [True, False]


def test_stray_labels_are_found_throughout_a_long_corpus():
    corpus = bracketed("a/A b/A").select([0] * 12_000).with_labels("ner", [["I-X", "I-X"]] * 12_000)
    assert stray_labels(corpus, corpus.layer("ner")).tolist() == [True, False] * 12_000
