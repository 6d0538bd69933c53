import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.patterns import TooSlowError
from chunkstudio.corpus.search import Query, occurrences, search
from tests.support import WORDS, bracketed, corpora

CORPUS = bracketed(
    "[NP The/DT old/JJ dog/NN] [VP saw/VBD] [NP the/DT saw/NN] ./.",
    "[NP AT&T/NNP] [VP paid/VBD] [NP its/PRP$ $/$ 5/CD] */SYM 10:30/CD the/DT",
    "[NP dog/NN]",
)


def found(query):
    matches = search(CORPUS, query)
    return [" ".join(CORPUS.words.strings(s, s + matches.length)) for s in matches.starts]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Query("the"), ["The", "the", "the"]),
        (Query("The", match_case=True), ["The"]),
        (Query("  the   old "), ["The old"]),
        (Query("the dog"), []),
        (Query("pos:dt * pos:NN"), ["The old dog"]),
        (Query("saw&POS:NN"), ["saw"]),
        (Query("pos:CD&label:O"), ["10:30"]),
        (Query("label:VP label:B-NP"), ["saw the", "paid its"]),
        (Query("pos:PRP$ $"), ["its $"]),
        (Query("at&t"), ["AT&T"]),
        (Query("word:*"), ["*"]),
        (Query(r"\d+", regex=True), ["5"]),
        (Query("pos:NN.* pos:VB.", regex=True), ["dog saw", "AT&T paid"]),
        (Query("label:.*&\\.", regex=True), []),
        (Query(""), []),
        (Query("* " * 40), []),
    ],
)
def test_queries(query, expected):
    assert found(query) == expected


def test_a_bad_pattern_or_a_missing_layer_is_named():
    with pytest.raises(ChunkStudioError, match=r"\(a is not a regular expression"):
        search(CORPUS, Query("(a", regex=True))
    with pytest.raises(ChunkStudioError, match="no POS layer"):
        search(CORPUS.without_layer("pos"), Query("pos:NN"))


def by_brute_force(corpus, phrase):
    starts = []
    for sentence in range(len(corpus)):
        token, stop = corpus.bounds(sentence)
        while token + len(phrase) <= stop:
            hit = corpus.words.strings(token, token + len(phrase)) == phrase
            starts += [token] * hit
            token += len(phrase) if hit else 1
    return starts


@given(
    corpora(words=st.sampled_from("ab")), st.lists(st.sampled_from("ab"), min_size=1, max_size=3)
)
def test_phrases_agree_with_brute_force(corpus, phrase):
    matches = search(corpus, Query(" ".join(phrase)))
    assert matches.starts.tolist() == by_brute_force(corpus, phrase)
    assert matches.mask(corpus.token_count).sum() == len(matches) * len(phrase)


@given(corpora(words=WORDS), st.integers(1, 3))
def test_occurrences_agree_with_brute_force(corpus, length):
    phrase = corpus[0].words[:length]
    assert occurrences(corpus, 0, len(phrase)).starts.tolist() == by_brute_force(corpus, phrase)


def test_occurrences_can_ignore_case():
    assert len(occurrences(CORPUS, 0, 1)) == 1
    assert len(occurrences(CORPUS, 0, 1, match_case=False)) == 3


LONG_WORDS = bracketed(
    f"{'a' * 60}bc/NN singing/VBG a-very-long-hyphenated-compound-word-indeed/NN"
)


def test_a_pattern_that_would_take_re_years_finds_its_word():
    assert search(LONG_WORDS, Query(r"(\w+-?)+ing", regex=True)).starts.tolist() == [1]


@pytest.mark.parametrize("pattern", [r"(a|aa)+\1b", "(?R)"])
def test_a_hopeless_pattern_is_stopped(pattern):
    with pytest.raises(TooSlowError, match="takes too long"):
        search(LONG_WORDS, Query(pattern, regex=True), seconds=0.05)


def test_so_is_an_endless_phrase():
    with pytest.raises(TooSlowError):
        search(LONG_WORDS, Query("a " * 1_000_000), seconds=0.05)


@pytest.mark.parametrize("pattern", ["a{999999999}", "((a{999}){999}){999}", "(" * 30 + ")+" * 30])
def test_a_pattern_that_would_fill_the_memory_is_not_compiled(pattern):
    with pytest.raises(ChunkStudioError, match="too many repeats"):
        search(LONG_WORDS, Query(pattern, regex=True))


@pytest.mark.parametrize(
    "pattern", [".*ing", r"\d+(\.\d{1,2})?", "[A-Z][a-z]{2,}", "(?!the)t.*", r"(\w)\1.*|.*-.*"]
)
def test_patterns_match_as_they_do_in_re(news, pattern):
    expected = [n for n, word in enumerate(news.words.strings()) if re.fullmatch(pattern, word)]
    assert search(news, Query(pattern, regex=True, match_case=True)).starts.tolist() == expected
