"""Python as people type it."""

import random
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import chunkstudio as cs
from tests.support import bracketed


@pytest.mark.parametrize(
    "chosen",
    [slice(10), slice(-3, None), slice(None, None, -50), slice(5, 2), [3, -1], range(4), [], {2}],
)
def test_a_corpus_is_indexed_as_a_list_is(news, chosen):
    sentences = list(news)
    expected = sentences[chosen] if isinstance(chosen, slice) else [sentences[n] for n in chosen]
    assert list(news[chosen]) == expected
    assert news[chosen].layers == news.layers


def test_masks_numpy_numbers_and_sums(news):
    mask = [len(sentence.words) < 12 for sentence in news]
    short = [sentence for sentence in news if len(sentence.words) < 12]
    for given in (mask, np.array(mask), pd.Series(mask), (n for n, x in enumerate(mask) if x)):
        assert list(news.select(given)) == short
    assert news[np.int64(-1)] == news[np.array(-1)] == news[len(news) - 1]
    assert news[:7] + news[7:] == sum([news[:7], news[7:]]) == news
    assert all(each in list(news) for each in random.Random(1).sample(news, 3))
    with pytest.raises(IndexError, match="no sentence 999"):
        news[999]


@pytest.mark.parametrize(
    ("options", "points"),
    [
        ({"seeds": [7, 2]}, [(7, 10), (2, 10)]),
        ({"seeds": range(2), "rates": np.array([5])}, [(0, 5), (1, 5)]),
        ({"seeds": np.int64(2), "rates": "10%"}, [(1, 10), (2, 10)]),
        ({"rates": (x for x in (0, 2.5))}, [(1, 0), (1, 2.5)]),
    ],
)
def test_seeds_and_rates_are_one_or_many(news, options, points):
    rows = cs.sweep(
        news[:20], list(news[:20]), {"baseline"}, noises="white", **{"rates": 10} | options
    )
    assert list(zip(rows.seed, rows.rate, strict=True)) == points


def test_labels_are_scored_as_lists_and_a_model_is_named_by_its_file(news, tmp_path):
    cs.save_model(cs.train(news[:50], "baseline", seed=np.int32(1)), tmp_path / "m.csmodel")
    predicted = cs.predict(tmp_path / "m.csmodel", news)
    assert cs.score(news, predicted.labels("chunk")) == cs.score(news, predicted)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda c: c["chunk"], r"corpus.labels\('chunk'\)"),
        (lambda c: c[1.5], "whole numbers"),
        (lambda c: c[[True, False]], "mask has 2 values"),
        (lambda c: c[[0, 999]], "no sentence 999"),
        (lambda c: cs.train(cs.to_frame(c), "crf"), "cs.from_frame"),
        (lambda c: cs.train([c, c], "crf"), "Corpus.concatenate"),
        (lambda c: cs.train(c, len), "Register a function first"),
        (lambda c: cs.predict(c, "crf"), "a model from cs.train"),
        (lambda c: cs.add_noise(c, "white", [10, 20]), "rate must be a number"),
        (lambda c: cs.add_noise(c, "white", 10, seed=None), "seed must be a whole number"),
        (lambda c: cs.sweep(c, c, "tnt", seeds=[]), "at least one seed"),
        (lambda c: cs.sweep(c, c, "tnt", seeds=[1.5]), "whole number"),
        (lambda c: cs.sweep(c, c, "tnt", noise_in="dev"), "train, test, both"),
        (lambda c: cs.sweep(c, c, {"mbl": {"k": 7}}), "mbl:k=5"),
        (lambda c: cs.add_noise(c, "real", 9, settings={"labels": c}), "labels= or"),
        (lambda c: cs.plot(c, "figure.pdf"), "DataFrame or a path"),
    ],
)
def test_what_cannot_be_meant_gets_a_message(news, call, cause):
    with pytest.raises(cs.ChunkStudioError, match=cause):
        call(news[:5])


class Cells(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text)


def test_a_corpus_and_scores_show_in_a_notebook_with_their_text_as_text(news):
    corpus = bracketed("<script>/NN sleeps/VBZ").with_labels("chunk", [["B-<i>", "O"]]) + news
    shown, scores = Cells(corpus), cs.score(corpus, corpus)
    assert shown.texts[1:8] == ["<script>", "sleeps", "pos", "NN", "VBZ", "chunk", "<i>"]
    assert shown.texts[-1] == f"and {len(corpus) - 5} more"
    assert Cells(scores).texts[6:10] == ["All", "100.00", "100.00", "100.00"]
    assert not {"script", "i"} & (shown.tags | Cells(scores).tags)
    assert repr(scores).startswith("<Scores: F 100.00, precision 100.00")
    assert repr(cs.train(news, "baseline")) == "<Model baseline: spans of the chunk layer>"


def test_a_path_warns_wherever_read_would(tmp_path):
    path = tmp_path / "odd.jsonl"
    path.write_text('{"text": "Oslo won", "label": [[0, 3, "LOC"]]}\n')
    with pytest.warns(UserWarning, match=".") as read:
        cs.read(path)
    with pytest.warns(UserWarning, match=".") as trained:
        cs.train(path, "crf")
    assert str(trained[0].message) == str(read[0].message)
