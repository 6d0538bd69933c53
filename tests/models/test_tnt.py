import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.tnt.model import Tnt
from chunkstudio.models.tnt.tagger import TrigramTagger
from chunkstudio.scoring.spans import score_labels
from tests.support import bracketed, corpora

NO_BEAM = 10**30


def fitted(corpus, order=3, beam=NO_BEAM):
    return TrigramTagger.fit(corpus.words, corpus.pos, corpus.offsets, order, beam)


def brants_transitions(corpus, order):
    """P(c | a, b) by deleted interpolation, straight from the paper. None marks the ends."""
    padded = [[None, None, *sentence.pos, None] for sentence in corpus]
    three = Counter(tuple(tags[i : i + 3]) for tags in padded for i in range(len(tags) - 2))
    seen = list(three.elements())
    two, one = Counter(t[1:] for t in seen), Counter(t[2] for t in seen)
    before_two, before_one = Counter(t[:2] for t in seen), Counter(t[1] for t in seen)

    def estimates(a, b, c, less=0):
        pairs = (
            (one[c], len(seen)),
            (two[b, c], before_one[b]),
            (three[a, b, c], before_two[a, b]),
        )
        return [(part - less) / max(whole - less, 1) for part, whole in pairs[:order]]

    votes = Counter([0, *(np.argmax(estimates(*trigram, less=1)) for trigram in seen)])
    return lambda *tags: sum(votes[n] * p for n, p in enumerate(estimates(*tags))) / votes.total()


def every_path(corpus, words, order):
    move = brants_transitions(corpus, order)
    pairs = Counter(zip(corpus.words.strings(), corpus.pos.strings(), strict=True))
    tags = Counter(corpus.pos.strings())
    paths = {}
    for path in itertools.product(*([t for t in tags if pairs[word, t]] for word in words)):
        padded = [None, None, *path, None]
        moves = math.prod(move(*padded[i : i + 3]) for i in range(len(path) + 1))
        paths[path] = moves * math.prod(
            pairs[w, t] / tags[t] for w, t in zip(words, path, strict=True)
        )
    return paths


@pytest.mark.parametrize("order", [1, 2, 3])
@given(corpus=corpora())
def test_the_lattice_agrees_with_enumeration(order, corpus):
    tagger, words = fitted(corpus, order), corpus[0].words[:5]
    paths = every_path(corpus, words, order)
    text = Corpus.from_sentences([(words,), (words,)])
    arguments = (text.words.ids, text.offsets, tagger.candidates(text.words.vocabulary))

    best = tuple(tagger.decode(*arguments).strings(len(words)))
    assert paths[best] == pytest.approx(max(paths.values()), rel=5e-3)
    expected = np.zeros((len(words), len(tagger.labels)))
    for path, chance in paths.items():
        expected[range(len(words)), tagger.labels.ids_of(path)] += chance / sum(paths.values())
    assert tagger.posteriors(*arguments) == pytest.approx(np.tile(expected, (2, 1)), abs=2e-3)
    found = Tnt(uses_pos=False, pos_ahead=0, tagger=tagger).probabilities(text)
    assert found.over(tagger.labels)[: len(words)] == pytest.approx(expected, abs=2e-3)


def test_unknown_words_follow_successive_abstraction(news):
    tagger = fitted(news)
    counts = Counter(news.words.strings())
    tokens = zip(news.words.strings(), news.pos.ids_in(tagger.labels), strict=True)
    rare = [(word, tag) for word, tag in tokens if counts[word] <= 10]
    theta = tagger.priors.std(ddof=1)
    words = Vocabulary(["zorping", "Zorping", "blorping", "quuxly", "9,999", "ж", "xinternational"])
    guessed = tagger.candidates(words)
    for row, word in enumerate(words):
        expected = tagger.priors
        for length in range(min(len(word), 10) + 1):
            ending = word[len(word) - length :]
            alike = [
                t for w, t in rare if w.endswith(ending) and w[0].isupper() == word[0].isupper()
            ]
            if alike:
                shares = np.bincount(alike, minlength=len(expected)) / len(alike)
                expected = (shares + theta * expected) / (1 + theta)
        entry, found = guessed.take(np.array([row])), np.zeros(len(expected))
        found[entry.labels] = entry.weights
        assert found == pytest.approx(expected, abs=1e-4)


def test_a_tie_goes_to_the_commoner_label():
    corpus = bracketed("x/A x/Z y/Z y/Z", "w/Z w/A")
    tagger = ModelSpec.parse("tnt:order=1").fit(Training(corpus, "pos"))
    assert tagger.predict(corpus).strings() == ["Z"] * 6


def test_added_trigrams_and_words_equal_training_on_them(news, dialogue):
    extra = dialogue.select([n for n, each in enumerate(dialogue) if "UH" not in each.pos])
    tagger, whole = fitted(news), fitted(Corpus.concatenate([news, extra]))
    mark, tags = len(tagger.labels), extra.pos.ids_in(tagger.labels)
    padded = [[mark, mark, *tags[slice(*extra.bounds(n))], mark] for n in range(len(extra))]
    trigrams = np.array([each[i : i + 3] for each in padded for i in range(len(each) - 2)])
    grown = tagger.adding_trigrams(trigrams).adding_words(extra.words, tags)
    words = dialogue.words
    first, second = (
        each.posteriors(words.ids, dialogue.offsets, each.candidates(words.vocabulary))
        for each in (grown, whole)
    )
    assert np.allclose(first, second, atol=1e-5)


def test_a_thousand_labels_in_the_longest_sentence():
    random = np.random.default_rng(1)
    numbers = random.permutation(10_000) % 1000
    words = ["any" if random.random() < 0.05 else f"w{number}" for number in numbers]
    corpus = Corpus.from_sentences([(words, [f"T{number}" for number in numbers])])
    tagger = ModelSpec("tnt").fit(Training(corpus, "pos"))
    assert tagger.predict(corpus).matches(corpus.pos).mean() > 0.94
    assert len(tagger.predict(Corpus.from_sentences([(["ж"] * 10_000,)]))) == 10_000


@pytest.mark.parametrize(("spec", "f1"), [("tnt", 83.1), ("tnt:pos_ahead=2", 78.0)])
def test_both_readings_of_osbornes_tokens(spec, f1, conll_train, conll_test):
    predicted = ModelSpec.parse(spec).fit(Training(conll_train)).predict(conll_test)
    scores = score_labels(conll_test.chunks, predicted, conll_test.offsets)
    assert scores.f1 == pytest.approx(f1, abs=0.15)
